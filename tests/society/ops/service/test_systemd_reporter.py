"""The daemon as systemd sees it: through a real notify socket, signals and its exit status."""

import os
import signal
import socket
import tempfile
import threading
import uuid
from dataclasses import replace

import anyio
import pytest

from actors.real_clock import RealClock
from actors.time import DAY, MILLISECOND, SECOND
from habitat.errors import Failure
from habitat.home import homes
from habitat.store import inputs
from habitat.wake.mind import Mind
from society.cli.watchers import JsonLog
from society.models.rules import Rules
from society.ops.service import systemd_reporter
from society.ops.service.notify import Notifier
from society.runtime import daemon
from society.runtime.care import stalls
from tests.daemons import until
from tests.homes import edit_config, run, running, small_home, status, table, wait_until
from tests.servers.discord import TOKEN, DiscordServer
from tests.society.features.channels.village import discord_home
from tests.society.ops.service.commands import setting, society


class Manager:
    """The listening end of the notify protocol."""

    def __init__(self, address):
        self.environment = {"NOTIFY_SOCKET": address, "WATCHDOG_USEC": "150000"}
        self.socket = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self.socket.bind(address.replace("@", "\0"))
        self.heard = []
        self._listener = threading.Thread(target=self._listen)  # The socket holds only ten.

    def __enter__(self):
        self._listener.start()
        return self

    def __exit__(self, *_):
        self.socket.shutdown(socket.SHUT_RD)
        self._listener.join()
        self.socket.close()

    def _listen(self):
        while message := self.socket.recv(4096):
            self.heard.append(dict(line.split("=", 1) for line in message.decode().split("\n")))

    @property
    def states(self):
        return [key for told in self.heard for key in told if key not in ("STATUS", "WATCHDOG")]

    def told(self, text):
        return [told for told in self.heard if text in told.get("STATUS", "")]


@pytest.fixture
def manager():
    # A socket's path must be short.
    with tempfile.TemporaryDirectory() as folder, Manager(f"{folder}/notify") as made:
        yield made


@pytest.fixture
def managed(manager, monkeypatch):
    for name, value in manager.environment.items():
        monkeypatch.setenv(name, value)
    return manager


def alerts(home):
    return [event["text"] for event in table(home, "events", kind="alert")]


def test_it_tells_of_readiness_and_reloads_and_a_wrong_config_leaves_the_old(tmp_path, manager):
    home = small_home(tmp_path / "home", clock="real", budget="total_cap = 5")
    good = (home / "society.toml").read_text()

    def reload(text):
        (home / "society.toml").write_text(text)
        process.send_signal(signal.SIGHUP)

    with running(home, env=manager.environment) as process:
        wait_until(lambda: manager.states or process.poll() is not None)
        assert manager.told("2 of 2 agents alive")
        wait_until(lambda: sum("WATCHDOG" in told for told in manager.heard) >= 3)

        for wrong, why in (
            ("[[agents", "at end of document"),
            (good.replace('"real"', '"virtual"'), "has lived on the real clock"),
            (good.replace('"rules"', '"anthropic:claude-sonnet-4-5"'), "ANTHROPIC_API_KEY"),
            (
                f'{good}[[agents]]\nname = "Di"\n[care]\nalert_webhook_env = "UNSET_HOOK"',
                "UNSET_HOOK",
            ),
        ):
            reload(wrong)
            wait_until(lambda why=why: manager.told(why))
            assert why in society("service", "check", home, status=2)
        assert manager.states == ["READY"]

        for times in (1, 2):
            reload(good.replace('"rules"', '"absent.gguf"'))  # Only a start can tell.
            wait_until(lambda times=times: manager.states.count("READY") == 1 + times)
        assert manager.told("the old one holds. There is no file")
        with homes.snapshot(home) as db:
            assert homes.config_of(db, home).text == good

        reload(f'{good}[[agents]]\nname = "Cy"\n')
        society("service", "check", home)
        [told, *_] = wait_until(lambda: manager.told("3 of 3 agents alive"))
        assert "not reloaded" not in told["STATUS"]
        wait_until(lambda: status(home)["Cy"]["wakes"])

        process.terminate()
        wait_until(lambda: manager.told("Stopped") and process.poll() is not None)
    assert process.returncode == 0
    assert manager.states == ["READY", *["RELOADING", "READY"] * 3, "STOPPING"]
    assert sum("the old one holds" in alert for alert in alerts(home)) == 5
    [recovery] = table(home, "events", kind="recovery")
    assert recovery["text"] == "society.toml is in force again."
    assert [birth["agent"] for birth in table(home, "events", kind="birth")] == ["Ada", "Bo", "Cy"]


def test_a_refused_config_that_is_put_back_is_one_incident_and_the_history_replays(
    tmp_path, manager
):
    home = small_home(tmp_path / "home")
    good = (file := home / "society.toml").read_text()
    with running(home, env=manager.environment) as process:
        wait_until(lambda: manager.states)
        file.write_text("[[agents")
        for _ in range(2):
            heard = len(manager.told("not reloaded"))
            process.send_signal(signal.SIGHUP)
            wait_until(lambda heard=heard: len(manager.told("not reloaded")) > heard)
        file.write_text(good)
        process.send_signal(signal.SIGHUP)
        wait_until(lambda: table(home, "events", kind="recovery"))
        process.terminate()
        process.wait()
    assert sum("the old one holds" in alert for alert in alerts(home)) == 1
    assert "matches the record" in society("replay", home)


@pytest.mark.anyio
async def test_a_config_whose_connection_fails_changes_no_agent(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], each='soul = "Old."', clock="real")
    async with daemon.started(home) as last:
        pass
    with socket.create_server(("127.0.0.1", 0)) as taken:
        more = f'[[agents]]\nname = "Cy"\n[care]\nmetrics_port = {taken.getsockname()[1]}'
        edit_config(home, '"Old."', f'"New."\n{more}')
        async with daemon._started_again(home, None, last):
            pass
    assert "the old one holds" in alerts(home)[-1]
    assert [event["agent"] for event in table(home, "events", kind="birth")] == ["Ada"]
    assert "New." not in str(table(home, "selves"))


def test_a_check_refuses_what_the_change_breaks_and_only_that(tmp_path, monkeypatch):
    monkeypatch.setenv("HOOK", "http://127.0.0.1:9/unused")
    care = '[care]\nalert_webhook_env = "HOOK"'
    run(home := small_home(tmp_path, more=care, budget="daily_cap = 9"), "1s")
    monkeypatch.delenv("HOOK")
    edit_config(home, "daily_cap = 9", "daily_cap = 1")
    society("service", "check", home)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        edit_config(home, "[care]", f"[care]\nmetrics_port = {taken.getsockname()[1]}")
        assert "Address already in use" in society("service", "check", home, status=2)


@pytest.mark.anyio
async def test_a_halt_between_two_runs_is_not_lost(tmp_path):
    class Reloading(JsonLog):
        def begin(self, society, until):
            super().begin(society, until)
            runs.append(society)
            assert len(runs) == 1
            society.run.restart("it reloads")

        def end(self, reason):
            inputs.leave(runs[0].store, "halt", {})

    runs = []
    await daemon.run(small_home(tmp_path, clock="real"), daemon.Limit(), Reloading())
    assert len(runs) == 1


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(stalls, "ROUND", 10 * MILLISECOND)
    monkeypatch.setattr(stalls, "PATIENCE", 200 * MILLISECOND)


@pytest.fixture
def hangs_once(monkeypatch, impatient):
    async def act(mind, requests, usual=Mind.act):
        if not hung:
            hung.append(mind)
            try:
                await anyio.sleep_forever()
            finally:  # The next run may be slow, on a busy machine.
                monkeypatch.setattr(stalls, "PATIENCE", DAY)
        await usual(mind, requests)

    hung = []
    monkeypatch.setattr(Mind, "act", act)


@pytest.mark.anyio
async def test_a_stuck_actor_is_one_alert_and_is_started_anew(
    tmp_path, managed, hangs_once, monkeypatch
):
    monkeypatch.setitem(RealClock.__init__.__kwdefaults__, "grace", 100 * MILLISECOND)
    home = small_home(tmp_path / "home", clock="real", agents=["Ada"])
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(systemd_reporter.run, home, daemon.Limit(), JsonLog())
        await until(lambda: managed.states == ["READY", "RELOADING", "READY"])
        await until(lambda: table(home, "journal"))
        await anyio.to_thread.run_sync(homes.submit, home, "halt", {})
    [alert] = alerts(home)
    assert alert.startswith("agents/Ada/mind is stuck")


@pytest.mark.anyio
async def test_a_stuck_actor_that_cannot_be_ended_starves_the_watchdog(
    tmp_path, managed, hangs_once
):
    home = small_home(tmp_path / "home", agents=["Ada"])
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(systemd_reporter.run, home, daemon.Limit(), JsonLog())
        await until(lambda: len(managed.told("agents/Ada/mind is stuck")) > 2)
        assert "WATCHDOG" not in managed.heard[-1]
        tasks.cancel_scope.cancel()


@pytest.mark.anyio
async def test_waiting_for_a_model_is_not_being_stuck(tmp_path, impatient):
    class Slow:
        async def reply(self, request):
            if not table(home, "journal"):
                await anyio.sleep(0.6)
            return await Rules().reply(request)

    home = small_home(tmp_path, agents=["Ada"])
    async with daemon.started(
        home, wrap_engine=lambda engine: replace(engine, model=Slow())
    ) as opened:
        await daemon.live(opened, daemon.Limit(60 * SECOND))
    assert (len(table(home, "journal")), alerts(home)) == (1, [])


@pytest.mark.anyio
@pytest.mark.parametrize(("broken", "is_pinged"), [({"Ada"}, True), ({"Ada", "Bo"}, False)])
async def test_the_watchdog_starves_only_when_no_agent_is_left_and_a_halt_stays_one(
    tmp_path, managed, monkeypatch, broken, is_pinged
):
    async def act(mind, requests, usual=Mind.act):
        if mind.agent.name in broken:
            raise RuntimeError("broken")
        await usual(mind, requests)

    monkeypatch.setattr(Mind, "act", act)
    home = small_home(tmp_path / "home")
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(systemd_reporter.run, home, daemon.Limit(), JsonLog())
        last = (await until(lambda: managed.told(f"agents given up: {len(broken)}")))[-1]
        await anyio.to_thread.run_sync(homes.submit, home, "halt", {})
    assert ("WATCHDOG" in last) == is_pinged


@pytest.mark.anyio
async def test_with_no_manager_a_lost_agent_still_fails_the_run(tmp_path, monkeypatch):
    async def act(mind, requests):
        raise RuntimeError("broken")

    monkeypatch.setattr(Mind, "act", act)
    with pytest.raises(Failure, match="kept crashing"):
        await systemd_reporter.run(
            small_home(tmp_path / "home"), daemon.Limit(DAY // 24), JsonLog()
        )


def test_a_run_that_ends_at_once_was_still_ready(tmp_path, managed):
    society("run", small_home(tmp_path / "home"), "--for", "1s")
    wait_until(lambda: managed.told("Stopped"))
    assert managed.states == ["READY", "STOPPING"]


def test_an_abstract_socket_is_reached_and_a_status_stays_one_short_field():
    with Manager(f"@society-test-{uuid.uuid4()}") as manager:
        notifier = Notifier.of(manager.environment)
        assert notifier.send(STATUS="one\nREADY=1\0" + "🌱" * 5000)
        [told] = wait_until(lambda: manager.heard)
        assert (list(told), told["STATUS"][:12]) == (["STATUS"], "one READY=1🌱")
    assert not notifier.send(READY=1)


@pytest.mark.parametrize(
    ("environment", "watchdog"),
    [
        ({"WATCHDOG_USEC": "2000000"}, 2 * SECOND),
        ({"WATCHDOG_USEC": "2000000", "WATCHDOG_PID": "self"}, 2 * SECOND),
        ({"WATCHDOG_USEC": "2000000", "WATCHDOG_PID": "0"}, None),
        ({"WATCHDOG_USEC": "0"}, None),
        ({"WATCHDOG_USEC": "soon"}, None),
    ],
)
def test_only_a_watchdog_that_is_ours_is_fed(environment, watchdog):
    given = {key: value.replace("self", str(os.getpid())) for key, value in environment.items()}
    assert Notifier.of({"NOTIFY_SOCKET": "@unused", **given}).watchdog == watchdog


def test_f22_twenty_starts_with_a_wrong_config_are_not_restarted_and_leave_nothing(
    tmp_path, managed, monkeypatch
):
    (scratch := tmp_path / "tmp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setenv("TMPDIR", str(scratch))
    monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
    with DiscordServer() as server:
        home = discord_home(tmp_path / "town", server)
        society("service", "install", home, "--user", "--dir", tmp_path / "units")
        [listed] = setting(tmp_path / "units/society-town.service", "RestartPreventExitStatus")
        assert "2" in listed.split()
        good = (home / "society.toml").read_text()
        for old, new in 4 * [
            ("[budget]", "[budget"),
            ("[budget]", "[budget]\nsead = 5"),
            ('reads = "*"', 'reads = ["Nobody"]'),
            ('"rules"', '"anthropic:claude-sonnet-4-5"'),
            ("DISCORD_TOKEN", "UNSET_TOKEN"),
        ]:
            (home / "society.toml").write_text(good)
            edit_config(home, old, new)
            why = society("run", home, status=2)
            wait_until(lambda why=why: managed.heard[-1:] == [{"STATUS": " ".join(why.split())}])
        assert not server.counts
    assert managed.states == []
    assert table(home, "calls") == []
    assert list(scratch.iterdir()) == []
    assert [path for path in home.rglob("*") if path.suffix in (".new", ".tmp")] == []
