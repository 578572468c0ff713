import shutil
import socket
from functools import partial

import pytest
from anyio.to_thread import run_sync as in_thread
from hypothesis import given
from hypothesis import strategies as st

from actors.time import DAY, SECOND
from habitat.home import homes, integrity
from habitat.money import ledger
from habitat.records import journal
from habitat.records.life import LIFE
from society.features.federation.bridge.protocol import Terms
from society.features.federation.escape import deposits, quorum
from society.homes.backups.backup import back_up
from society.homes.backups.restore import restore
from society.homes.fork import fork
from society.homes.pod import keys, passage, seat
from tests.daemons import until, up
from tests.escape import SECRETS, bridge_of, bridged_home, escape, free_ports, life
from tests.homes import edit_config, make_home, table

KEEPS = "keep_pods = 1"


def depositing(dead_after):
    return f'[pod]\nkeeper = "south"\ndead_after = "{dead_after}"'


def terms(witnesses):
    names = tuple(f"w{n}" for n in range(witnesses))
    return Terms(keeper="south", witnesses=names, dead_after=800, key="0" * 64)


def alerts(society):
    return " ".join(
        t for (t,) in society.store.rows("SELECT text FROM events WHERE kind = 'alert'")
    )


@pytest.fixture
def ports():
    return dict(zip(("north", "south"), free_ports(2), strict=True))


@pytest.fixture
async def deposited(tmp_path, ports):
    """Both daemons have stopped, and south keeps a pod of Ada."""
    more = f'[budget]\ndaily_upkeep = "1"\n{depositing("3d")}'
    north = bridged_home(tmp_path, "north", "Ada", ports, more=more)
    south = bridged_home(tmp_path, "south", "Sable", ports, peer=KEEPS)
    async with up(north) as host:
        await until(lambda: journal.length(host.store, "Ada"))
        async with up(south) as keeper:
            await until(lambda: deposits.everyones(keeper.store))
    return north, south


def test_a_killed_hosts_agent_is_revived_and_there_is_still_only_one(tmp_path):
    assert "pass `society check`" in list(escape(tmp_path))[-1]


@pytest.mark.parametrize(("daemons", "needed"), [(2, 1), (3, 2), (4, 2), (5, 3), (6, 3)])
def test_a_quorum_is_the_keeper_in_a_majority_of_the_hosts_peers(daemons, needed):
    agreed = terms(daemons - 2)
    assert quorum.is_dead(agreed, 800, [800] * (needed - 1))
    assert not quorum.is_dead(agreed, 799, [800] * (daemons - 2))
    assert needed == 1 or not quorum.is_dead(agreed, 800, [800] * (needed - 2) + [799])


@given(st.lists(st.none() | st.integers(0, 2_000), max_size=6))
def test_no_quorum_can_form_while_witnesses_shield_a_lease(last_answers):
    agreed = terms(len(last_answers))
    answered = {f"w{n}": time for n, time in enumerate(last_answers) if time is not None}
    if (end := quorum.shielded_until(agreed, answered)) is not None:
        now = end + quorum.longest_inquest(agreed)
        silences = [DAY if time is None else now - time for time in last_answers]
        assert not quorum.is_dead(agreed, DAY, silences)


@pytest.mark.anyio
async def test_a_host_runs_a_day_alone_but_after_a_long_absence_waits_for_the_keeper(deposited):
    north, south = deposited
    async with up(north, later=DAY) as host:
        entries = journal.length(host.store, "Ada")
        await until(lambda: journal.length(host.store, "Ada") > entries)
    async with up(north, later=5 * DAY) as host:
        books = ledger.balance(host.store, "Ada"), host.store.value("SELECT count(*) FROM calls")
        assert host.agents["Ada"].may_think_at(0) is None
        await until(lambda: host.store.value("SELECT problem FROM bridge_peers"))
        await until(lambda: "Ada is held until south answers" in alerts(host))
        assert ledger.balance(host.store, "Ada") == books[0]
        assert host.store.value("SELECT count(*) FROM calls") == books[1]
        async with up(south, later=5 * DAY):  # It was down too, so it has no silence to go by.
            await until(lambda: host.store.value("SELECT count(*) FROM calls") > books[1])
    assert life(south, "Ada").born is None


@pytest.mark.anyio
async def test_a_lease_outlasts_its_config_until_the_operator_reclaims_the_agent(deposited):
    north, _ = deposited
    (north / "society.toml").write_text(
        '[society]\nmodel = "rules"\n[memory]\nembedder = "none"\n[[agents]]\nname = "Ada"'
    )
    async with up(north, later=5 * DAY) as host:
        await until(lambda: LIFE.get(host.store, "Ada").held)
    homes.submit(north, passage.RECLAIM, {"agent": "Ada"})
    async with up(north, later=5 * DAY) as host:
        assert host.agents["Ada"].may_think_at(0) == 0


@pytest.mark.anyio
async def test_a_pod_that_is_switched_off_is_taken_back(deposited, tmp_path):
    north, south = deposited
    snapshot = shutil.copytree(south, tmp_path / "snapshot")
    edit_config(north, "[pod]", "[pod]\nenabled = false")
    async with up(north) as host, up(south) as keeper:
        await until(lambda: LIFE.get(host.store, "Ada").lease is None)
        assert deposits.everyones(keeper.store) == []
    assert list(south.glob("keys/*.pod")) == []
    async with up(north), up(snapshot) as keeper:  # Its disk is put back, with the pod on it.
        await until(lambda: not deposits.everyones(keeper.store))


@pytest.mark.anyio
async def test_a_lease_binds_a_host_that_is_not_live_but_not_its_fork(deposited, tmp_path):
    north, _ = deposited
    edit_config(north, "[society]", "[society]\nlive = false")
    async with up(north, later=5 * DAY) as host:
        assert host.agents["Ada"].may_think_at(0) is None
        await until(lambda: "Ada is held" in alerts(host))
    await in_thread(fork, north, tmp_path / "fork")
    async with up(tmp_path / "fork", later=5 * DAY) as copy:
        assert copy.agents["Ada"].may_think_at(0) == 0


@pytest.mark.anyio
async def test_a_restored_keeper_revives_no_pod_from_its_backup(deposited):
    north, south = deposited
    await in_thread(back_up, south)
    assert "deposited anew: Ada" in (await in_thread(restore, south)).notes[-1]
    assert bridge_of(south)["kept"] == []
    assert deposits.file_of(south, "Ada").is_file()
    async with up(north), up(south) as keeper:
        await until(lambda: deposits.everyones(keeper.store))


@pytest.mark.anyio
async def test_a_host_that_lost_its_home_gets_its_agent_back_from_the_keeper(deposited, society):
    north, south = deposited
    key, pod = keys.of(north, "Ada"), deposits.file_of(south, "Ada")
    sealed, config = pod.read_bytes(), (north / "society.toml").read_text()
    [kept] = bridge_of(south)["kept"]
    lived = table(north, "journal")[: kept["entries"]]

    def lose_the_home():
        shutil.rmtree(north)
        make_home(north, config)

    lose_the_home()
    async with up(north) as host, up(south):
        await until(lambda: "is taken" in alerts(host))
    assert pod.read_bytes() == sealed
    lose_the_home()
    env = {"SOCIETY_POD_PASSPHRASE": SECRETS["BRIDGE_SECRET"]}
    await in_thread(partial(society, "pod", "import", north, pod, env=env))
    async with up(north) as host, up(south):
        await until(lambda: journal.length(host.store, "Ada") > len(lived))
        await until(lambda: pod.read_bytes() != sealed)
    assert table(north, "journal")[: len(lived)] == lived != []
    assert keys.of(north, "Ada") == key
    assert life(north, "Ada").lease is not None
    assert life(south, "Ada").born is None
    assert integrity.problems(north) == []


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("resident", "peer", "why"), [("Sable", "", "not set keep_pods"), ("ADA", KEEPS, "is taken")]
)
async def test_a_pod_that_could_not_be_revived_is_refused_at_once(
    tmp_path, ports, resident, peer, why
):
    north = bridged_home(tmp_path, "north", "Ada", ports, more=depositing("3d"))
    async with up(north) as host, up(bridged_home(tmp_path, "south", resident, ports, peer=peer)):
        await until(lambda: why in alerts(host))
        await until(lambda: LIFE.get(host.store, "Ada").lease is None)


@pytest.mark.anyio
async def test_with_three_a_cut_between_host_and_keeper_revives_nobody(tmp_path, monkeypatch):
    ports = dict(zip(("north", "south", "east"), free_ports(3), strict=True))
    pace, settle = {"poll": "200ms"}, seat.settle
    north = bridged_home(tmp_path, "north", "Ada", ports, more=depositing("4s"), **pace)
    poorer = '[budget]\nseed = "2.00"'
    south = bridged_home(tmp_path, "south", "Sable", ports, peer=KEEPS, more=poorer, **pace)
    east = bridged_home(tmp_path, "east", "Eko", ports, **pace)
    async with up(east):
        async with up(north), up(south) as keeper:
            await until(lambda: deposits.everyones(keeper.store))
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            edit_config(north, f":{ports['south']}", f":{deaf.getsockname()[1]}")
            edit_config(south, f":{ports['north']}", f":{deaf.getsockname()[1]}")
            async with up(south) as keeper:
                async with up(north) as host:
                    cut = host.clock.now()
                    await until(lambda: host.clock.now() > cut + 5 * SECOND)
                    assert LIFE.get(keeper.store, "Ada").born is None
                    stood = LIFE.get(host.store, "Ada")
                    assert stood.held or stood.lease > cut + 4 * SECOND  # Held, if starved of CPU.
                monkeypatch.setattr(seat, "settle", lambda *_: 1 / 0)  # As if it crashed there.
                await until(lambda: LIFE.get(keeper.store, "Ada").born)
                assert ledger.balance(keeper.store, "Ada") == 2_000_000
            monkeypatch.setattr(seat, "settle", settle)
            async with up(south) as keeper:
                await until(lambda: keeper.run.restarts)
    assert "Ada" in homes.load_config(south).agents
    assert len(table(south, "events", kind="arrival")) == 1
