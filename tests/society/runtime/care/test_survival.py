"""What goes wrong with a machine in twelve weeks."""

import os
import resource
import signal
import sqlite3
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

import anyio
import pytest

from actors.real_clock import RealClock, system_time
from actors.time import DAY, MINUTE
from habitat.errors import Failure
from habitat.home import homes, integrity
from habitat.money.caps import real_spend
from habitat.store.state import Slot
from habitat.store.writer import Store
from society.cli.watchers import JsonLog
from society.features.embodiment.worlds import stage_of
from society.homes.backups.backup import back_up
from society.runtime import daemon
from society.runtime.backup_folder import BackupFolder
from tests.daemons import until
from tests.homes import Scripted, calling, run, small_home, table, wait_until
from tests.servers import sensible
from tests.servers.discord import OPS, DiscordServer
from tests.society.features.channels.village import TOKENS, discord_home, living, wait_until_read
from tests.society.features.embodiment.homes import in_turn, island_home, results
from tests.society.lab.histories import command, files
from tests.society.models.asking import TINY_MODEL
from tests.society.runtime.care.hook import CARE

BUSY = 'heartbeat = "300ms"\nheartbeat_min = "300ms"\nheartbeat_max = "300ms"'
QUIET = "[learning]\nenabled = false\n"


class Tmpfs:
    def __init__(self, folder):
        self.folder, self._filler = folder, folder / "filler"

    def fill(self, pid=None):
        with self._filler.open("wb", buffering=0) as filler, suppress(OSError):
            while True:
                filler.write(bytes(1 << 20))

    def free(self, pid=None):
        self._filler.unlink()


class SizeLimit:
    """Needs no privilege. The disk seems to have room, so each new start is tried, and fails."""

    def __init__(self, folder):
        self.folder = folder

    def fill(self, pid):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))

    def free(self, pid):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)


@pytest.fixture
def tmpfs(tmp_path):
    # With less than machine.LOW_BYTES free, a slow run would also be warned of a low disk.
    mount = ["mount", "-t", "tmpfs", "-o", "size=256m", "tmpfs", tmp_path]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user may not mount a tmpfs")
    yield Tmpfs(tmp_path)
    subprocess.run(["umount", "--lazy", tmp_path], check=True)


@pytest.fixture
def size_limit(tmp_path):
    if sys.platform != "linux":
        pytest.skip("it needs prlimit")
    return SizeLimit(tmp_path)


@contextmanager
def unlogged(home):
    line = [sys.executable, "-B", "-m", "society", "run", home]
    with subprocess.Popen(line, stdout=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def test_f21_sixty_days_stay_within_their_limits(tmp_path):
    care = '[care]\nkeep_backups = 2\nkeep_logs = "3d"'
    each = 'heartbeat = "1d"\nheartbeat_min = "1d"'
    home, sizes = small_home(tmp_path, agents=["Ada"], each=each, more=f"{QUIET}{care}"), []
    for _ in range(4):
        anyio.run(daemon.run, home, daemon.Limit(15 * DAY), JsonLog())
        back_up(home)
        sizes.append((home / "agents/Ada/heartbeat.jsonl").stat().st_size)
    assert max(sizes) < 1.2 * sizes[0]
    assert table(home, "pulses")[0]["time"].startswith("2026-02-23")
    assert min(files(home / "logs")) >= "2026-02-27"
    assert b'"stopped"' in files(home / "logs")["2026-03-02.jsonl"]
    assert len(BackupFolder(home).listed()) == len(files(home / "backups")) - 1 == 2
    assert (len(table(home, "dreams")), integrity.problems(home)) == (60, [])


@pytest.mark.parametrize("kind", ["tmpfs", "size_limit"])
def test_f21_on_a_full_disk_paid_calls_stop_and_the_society_resumes(kind, request, server, hook):
    disk = request.getfixturevalue(kind)
    options = {
        "model": "m",
        "budget": "daily_cap = 9",
        "more": f"{server.toml('m')}\n{QUIET}{CARE}",
    }
    home = small_home(disk.folder / "home", clock="real", each=BUSY, **options)
    with unlogged(home) as process:
        wait_until(lambda: len(table(home, "journal")) >= 4 and (home / "agents/Bo").exists())
        entries, before = table(home, "journal"), files(home / "agents")
        disk.fill(process.pid)
        wait_until(lambda: any("cannot be written" in text for text in hook.told()))
        asked = len(server.exchanges)
        time.sleep(2.5)
        assert (len(server.exchanges), process.poll()) == (asked, None)
        during = files(home / "agents")
        assert all(during[name].startswith(before[name]) for name in before if "journal" in name)
        assert all(during[name] == before[name] for name in before if "SOUL" in name)

        disk.free(process.pid)
        wait_until(lambda: hook.told("recovery") and len(server.exchanges) > asked + 2)
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 0
    stored = [event["text"] for event in table(home, "events", kind="alert")]
    assert sorted(stored) == sorted(hook.told())
    # If the daemon looks at the disk while it fills, it rightly warns of that too.
    [alert] = [text for text in stored if not text.startswith("The disk has")]
    assert len(stored) <= 2
    assert "cannot be written" in alert
    assert table(home, "journal")[: len(entries)] == entries
    assert integrity.problems(home) == []
    with homes.snapshot(home) as db:
        assert real_spend(db) >= server.billed_micro_usd


@pytest.mark.anyio
async def test_a_daemon_that_waits_for_room_can_be_halted(tmp_path, hook, monkeypatch):
    class Cramping(JsonLog):
        def begin(self, society, until):
            super().begin(society, until)
            society.store.execute("PRAGMA max_page_count = 1")

    monkeypatch.setattr("society.runtime.care.disk.ROOM", 10**18)
    home = small_home(tmp_path, clock="real", each=BUSY, more=CARE)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(daemon.run, home, daemon.Limit(), Cramping())
        await until(hook.told)
        assert await anyio.to_thread.run_sync(command, "halt", home) == "Halted.\n"
    assert (len(hook.told()), integrity.problems(home)) == (1, [])


def test_a_virtual_run_ends_on_a_full_disk_and_can_be_resumed(tmpfs):
    run(home := small_home(tmpfs.folder / "home"), "3h")
    back_up(home)
    tmpfs.fill()
    os.truncate(tmpfs.folder / "filler", (tmpfs.folder / "filler").stat().st_size - 200_000)
    with pytest.raises(Failure, match="cannot be written"):
        anyio.run(daemon.run, home, daemon.Limit(30 * DAY))
    with pytest.raises((OSError, sqlite3.OperationalError)):
        back_up(home)
    assert len(BackupFolder(home).listed()) == 1
    tmpfs.free()
    run(home, "3h")
    assert integrity.problems(home) == []


@pytest.mark.anyio
async def test_once_a_batch_is_lost_nothing_passes_for_durable(tmp_path):
    slot = Slot[str]("text", str, "")
    store = Store(tmp_path, RealClock())
    store.transact(slot.set, "Ada", "reserved")
    store.transact(slot.set, "Bo", "short")
    store.execute(f"PRAGMA max_page_count = {store.value('PRAGMA page_count')}")
    full = pytest.raises(sqlite3.OperationalError, match="full")
    with full:
        store.transact(slot.set, "Bo", "x" * 100_000)
    store.execute("PRAGMA max_page_count = 1000000")
    with full:
        await store.durable()
    with full:
        store.transact(slot.set, "Ada", "settled")
    with full:
        store.close()
    with closing(Store(tmp_path, RealClock())) as store:
        assert slot.get(store, "Ada") == ""


def test_a_laptop_that_sleeps_during_a_paid_call_goes_on(tmp_path, server):
    asleep, lid_opens, ahead = threading.Event(), threading.Event(), [0]

    def slow_once(prompt):
        asleep.set()
        lid_opens.wait()
        return sensible(prompt)

    server.script = slow_once
    budget, more = "daily_cap = 9\ndaily_income = 1", f"{server.toml('m')}\n{QUIET}"
    each = 'heartbeat = "1h"\nheartbeat_max = "1h"'
    home = small_home(tmp_path, clock="real", model="m", budget=budget, more=more, each=each)
    with living(home, now=lambda: system_time() + ahead[0]):
        assert asleep.wait(60)
        ahead[0] = 2 * DAY
        lid_opens.set()
        wait_until(lambda: len(table(home, "journal")) == 2)
        wait_until(lambda: len(table(home, "ledger", kind="income")) == 4)
    assert [wake["outcome"] for wake in table(home, "wakes")] == ["ok", "ok"]
    assert (table(home, "events", kind="alert"), integrity.problems(home)) == ([], [])
    with homes.snapshot(home) as db:
        assert real_spend(db) == server.billed_micro_usd


@pytest.fixture
def ahead(monkeypatch):
    """Sets the wall clock of this process, and not its boot clock."""
    ahead, true = [0], time.time_ns
    monkeypatch.setattr(time, "time_ns", lambda: true() + ahead[0] * 1_000)
    return ahead


def earning_home(path):
    options = {"agents": ["Ada"], "budget": "daily_income = 1", "more": QUIET + CARE, "each": BUSY}
    return small_home(path, clock="real", **options)


def wakes_again(home):
    entries = len(table(home, "journal"))
    wait_until(lambda: len(table(home, "journal")) > entries + 1)


@pytest.mark.parametrize(("jump", "words"), [(365 * DAY, "365d ahead"), (-9 * DAY, "back by 9d")])
def test_a_jump_of_the_clock_pays_nothing_and_freezes_nobody(tmp_path, hook, ahead, jump, words):
    home = earning_home(tmp_path)
    with living(home):
        wakes_again(home)
        ahead[0] = jump
        wait_until(hook.told)
        wakes_again(home)
    homes.submit(home, "say", {"agents": ["Ada"], "text": "The clock is still wrong."})
    with living(home):
        wakes_again(home)
        ahead[0] = 0
        wait_until(lambda: hook.told("recovery"))
        wakes_again(home)
    [told] = hook.told()
    assert words in told
    assert len(table(home, "ledger", kind="income")) <= 1  # It may really be midnight.
    with homes.snapshot(home) as db:
        assert system_time() - MINUTE < db.last_time() <= system_time()
    assert integrity.problems(home) == []


def test_a_jump_that_holds_is_believed_and_still_pays_nothing(tmp_path, hook, ahead, monkeypatch):
    monkeypatch.setattr("society.runtime.care.machine.BELIEVED_AFTER", 0)
    with living(home := earning_home(tmp_path)) as society:
        wakes_again(home)
        ahead[0] = 3 * DAY
        wait_until(lambda: hook.told("recovery"))
        wakes_again(home)
        assert abs(society.clock.now() - system_time()) < MINUTE
    assert len(table(home, "ledger", kind="income")) <= 1


def test_discord_is_told_of_a_clock_set_back(tmp_path, hook, ahead, monkeypatch):
    for name, token in TOKENS.items():
        monkeypatch.setenv(name, token)
    with DiscordServer() as discord:
        home = discord_home(tmp_path, discord, agents=["Ada"])
        with living(home):
            wait_until_read(home)
            ahead[0] = -DAY
            [post] = wait_until(lambda: discord.posts(OPS))
    assert "Alert: The machine's clock has been set back" in post["content"]


@pytest.mark.island
def test_a_society_outlives_its_physics_process(tmp_path):
    walks = [calling(("act", {"action": "MoveTo", "position": [x, 0, 5]})) for x in (-9, 9)]

    async def live(home, kills):
        script, killed = in_turn(*walks), []
        async with daemon.started(home) as society:
            physics = stage_of(society.agents["Ada"]).kind.physics

            def killing(request):
                if kills and physics.process and physics.process.pid not in killed:
                    killed.append(physics.process.pid)
                    physics.process.kill()
                return script(request)

            society.engines.update(
                {
                    name: replace(engine, model=Scripted(killing, engine.model))
                    for name, engine in society.engines.items()
                }
            )
            await daemon.live(society, daemon.Limit(10 * MINUTE))
        return killed

    calm, rough = (island_home(tmp_path / name, agents=["Ada"]) for name in ("calm", "rough"))
    anyio.run(live, calm, False)
    assert len(anyio.run(live, rough, True)) >= 2
    assert results(rough) == results(calm) != []
    assert (table(rough, "events", kind="alert"), integrity.problems(rough)) == ([], [])


@pytest.mark.embedded
@pytest.mark.anyio
async def test_a_society_outlives_its_model_process(tmp_path):
    tiny = f'[models.tiny]\nprovider = "local"\nmodel = "{TINY_MODEL}"\nmax_output_tokens = 64\n'
    more = f"{tiny}{QUIET}[wake]\nsteps = 1\ntools = []"
    home = small_home(tmp_path, agents=["Ada"], model="tiny", more=more)
    async with daemon.started(home) as society, anyio.create_task_group() as tasks:
        [engine] = society.engines.values()
        model = engine.model
        while not hasattr(model, "server"):
            model = model._model
        child = model.server.process
        child.send_signal(signal.SIGSTOP)  # So that it dies with the call unanswered.
        tasks.start_soon(daemon.live, society, daemon.Limit(MINUTE))
        await until(lambda: table(home, "calls"))
        await anyio.sleep(1)
        child.kill()
    lost, answered = table(home, "calls", process="wake")[:2]
    assert (lost["outcome"], lost["micro_usd"]) == ("retry_later", 0)
    assert (answered["wake"], answered["output_tokens"] > 0) == (lost["wake"], True)
    assert (table(home, "events", kind="alert"), integrity.problems(home)) == ([], [])
