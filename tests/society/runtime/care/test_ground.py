"""A home that is changed under its daemon, and a daemon that dies."""

import shutil
import sqlite3
from contextlib import closing

import anyio
import pytest

from actors.time import HOUR, MILLISECOND
from habitat.errors import Failure
from habitat.home import homes, integrity, standing
from habitat.locks import home_lock
from habitat.money.caps import real_spend
from society.homes.backups.backup import back_up
from society.homes.backups.restore import restore
from society.runtime import daemon
from tests.daemons import until
from tests.homes import run, running, small_home, society, table, wait_until
from tests.society.runtime.care.hook import CARE

BUSY = 'heartbeat = "100ms"\nheartbeat_min = "100ms"\nheartbeat_max = "100ms"'
QUIET = "[learning]\nenabled = false\n"


class Catcher:
    society = None

    def begin(self, society, until):
        self.society = society

    def refresh(self):
        pass

    def end(self, reason):
        pass


def paid_home(path, server, clock="real"):
    more = f"{server.toml('m')}\n{QUIET}{CARE}"
    options = {"agents": ["Ada"], "model": "m", "budget": "total_cap = 9", "more": more}
    return small_home(path / "home", clock=clock, each=BUSY, **options)


def removing(*names):
    def remove(home):
        for name in names:
            (home / name).unlink()

    return remove


def replacing(name):
    def replace(home):
        (home / "other").write_bytes(b"")
        (home / "other").replace(home / name)

    return replace


async def disturbed(home, server, change):
    """What the daemon ended with. No call that begins after the change is answered."""
    asked = []

    async def meanwhile():
        await until(lambda: len(server.exchanges) >= 3)
        change(home)
        asked.append(len(server.exchanges))

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(meanwhile)
        with pytest.raises(Failure) as raised:
            await daemon.run(home, daemon.Limit())
    assert len(server.exchanges) <= asked[0] + 1
    return str(raised.value)


def alerts(home):
    with homes.snapshot(home) as db:
        found = standing.of_society(db, homes.config_of(db, home), running=False)
    return [alert["text"] for alert in found["alerts"]]


CHANGES = {
    "all of the store": removing("society.db", "society.db-wal", "society.db-shm"),
    "the store": removing("society.db"),
    "another store": replacing("society.db"),
    "the log and its index": removing("society.db-wal", "society.db-shm"),
    "the log": removing("society.db-wal"),
    "another log": replacing("society.db-wal"),
    "the index": removing("society.db-shm"),
    "the lock": removing(".lock"),
    "another lock": replacing(".lock"),
    "the home": lambda home: home.rename(home.with_name("moved")),
}


@pytest.mark.anyio
@pytest.mark.parametrize("change", CHANGES)
async def test_it_stops_says_so_and_loses_nothing(tmp_path, server, hook, change):
    home = paid_home(tmp_path, server)
    said = await disturbed(home, server, CHANGES[change])
    assert "while the daemon ran, so it has stopped" in said
    assert hook.told() == [said]
    if change == "the home":
        assert not home.exists()
        home = home.with_name("moved")
    [alert] = alerts(home)
    assert said.startswith(alert)
    assert len(table(home, "journal")) >= 2
    with homes.snapshot(home) as db:
        assert real_spend(db) >= server.billed_micro_usd
    await daemon.run(home, daemon.Limit(100 * MILLISECOND))
    assert (hook.told(), integrity.problems(home)) == ([said], [])
    assert len(list(home.glob("backups/replaced-*/society.db"))) == (change == "another store")


@pytest.mark.anyio
async def test_a_virtual_run_stops_too_and_its_history_has_no_alert(tmp_path, server, hook):
    home = paid_home(tmp_path, server, clock="virtual")
    said = await disturbed(home, server, CHANGES["all of the store"])
    assert (hook.told(), alerts(home), integrity.problems(home)) == ([said], [], [])


@pytest.mark.anyio
async def test_a_home_that_is_deleted_does_not_come_back(tmp_path, server, hook):
    home = paid_home(tmp_path, server)
    said = await disturbed(home, server, shutil.rmtree)
    assert (hook.told(), home.exists()) == ([said], False)


@pytest.mark.anyio
async def test_a_log_that_is_emptied_stops_it_unless_it_was_copied_first(tmp_path, server, hook):
    home, catcher = paid_home(tmp_path, server), Catcher()

    async def meanwhile():
        await until(lambda: len(server.exchanges) >= 2)
        catcher.society.store.commit()
        with closing(sqlite3.connect(home / "society.db")) as other:
            assert other.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone() == (0, 0, 0)
        await until(lambda: len(server.exchanges) >= 5)
        (home / "society.db-wal").write_bytes(b"")

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(meanwhile)
        with pytest.raises(Failure, match=r"wal was written over.*society restore"):
            await daemon.run(home, daemon.Limit(), catcher)
    assert len(server.exchanges) >= 5


def test_a_lock_that_is_removed_lets_no_second_writer_in(tmp_path):
    with home_lock(tmp_path) as is_ours:
        (tmp_path / ".lock").unlink()
        with home_lock(tmp_path) as is_theirs:
            assert (is_ours, is_theirs, homes.is_running(tmp_path)) == (True, False, True)
    assert not homes.is_running(tmp_path)


def test_a_death_is_shown_by_status_and_is_one_alert_at_the_next_start(tmp_path, hook):
    home = small_home(tmp_path / "home", clock="real", more=QUIET + CARE)
    with running(home):
        wait_until(lambda: (home / "agents/Ada").exists() and table(home, "journal"))
        made = back_up(home)
    assert "not running: it died" in society("status", home).stdout
    [told] = alerts(home)
    for _ in range(2):
        anyio.run(daemon.run, home, daemon.Limit(50 * MILLISECOND))
    assert hook.told() == alerts(home) == [told]

    restore(tmp_path / "elsewhere", made.file)
    assert not any("died" in alert for alert in alerts(tmp_path / "elsewhere"))


def test_a_changed_row_is_one_alert_at_the_next_start(tmp_path, hook):
    home = small_home(tmp_path, clock="real", more=QUIET + CARE)
    anyio.run(daemon.run, home, daemon.Limit(50 * MILLISECOND))
    with closing(sqlite3.connect(home / "society.db")) as db, db:
        db.execute("UPDATE documents SET text = text || '!' WHERE id = 1")
    for _ in range(2):
        anyio.run(daemon.run, home, daemon.Limit(50 * MILLISECOND))
    [told] = alerts(home)
    assert ("a row of documents" in told, hook.told()) == (True, [told])


def test_a_death_on_the_virtual_clock_is_told_outside_the_history(tmp_path, hook):
    run(home := small_home(tmp_path, more=QUIET + CARE), "1h")
    with closing(sqlite3.connect(home / "society.db")) as db, db:
        db.execute("UPDATE runs SET stopped = NULL, reached = NULL, reason = NULL")
    [told] = alerts(home)
    anyio.run(daemon.run, home, daemon.Limit(HOUR))
    assert (hook.told(), alerts(home)) == ([told], [])


def test_a_store_that_lost_its_end_at_rest_is_found_and_the_caps_remember(tmp_path, server, hook):
    run(home := paid_home(tmp_path, server, clock="virtual"), "1s")
    older = (home / "society.db").read_bytes()
    run(home, "10s")
    (home / "society.db").write_bytes(older)
    assert "has lost its last" in integrity.problems(home)[0]
    for _ in range(2):
        homes.submit(home, "pause", {"agents": ["Ada"]})
    assert sum("has lost its last" in alert for alert in alerts(home)) == 1
    with homes.snapshot(home) as db:
        assert real_spend(db) == server.billed_micro_usd


@pytest.mark.anyio
async def test_an_older_store_that_is_copied_over_it_stops_it(tmp_path, server, hook):
    await daemon.run(home := paid_home(tmp_path, server), daemon.Limit(MILLISECOND))
    older = (home / "society.db").read_bytes()
    homes.submit(home, "say", {"agents": ["Ada"], "text": "Grow. " * 9_000})
    said = await disturbed(home, server, lambda home: (home / "society.db").write_bytes(older))
    assert ("society.db was written over" in said, hook.told()) == (True, [said])


@pytest.mark.anyio
async def test_a_death_during_the_start_is_one_too_and_a_refused_start_is_none(tmp_path, hook):
    home = small_home(tmp_path / "home", clock="real", more=QUIET + CARE)
    async with daemon.started(home, is_first=True):
        killed = shutil.copytree(home, tmp_path / "killed")
    assert alerts(home) == []
    [told] = alerts(killed)
    with pytest.raises(Failure, match="already passed"):
        await daemon.run(killed, daemon.Limit(until=1))
    await daemon.run(killed, daemon.Limit(MILLISECOND))
    assert hook.told() == alerts(killed) == [told]
