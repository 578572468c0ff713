import errno
import os
import platform
import socket
import sys
import tempfile
from pathlib import Path

import pytest

import habitat
from actors.real_clock import RealClock
from habitat.sandbox import probe
from habitat.sandbox.limits import LimitHit
from habitat.sandbox.walls import NoSandbox, View
from tests.habitat.sandbox.running import python, require_sandbox, run

pytestmark = pytest.mark.anyio


@pytest.fixture
def public_folder():
    """One that any user may read, so that only the sandbox can be what hides it."""
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o755)
        yield Path(name)


async def test_the_machines_files_are_not_there(public_folder):
    (public_folder / "diary").write_text("private words")
    outcome, _ = await run(f"cat {public_folder}/diary")
    assert outcome.status == 1
    assert "No such file" in outcome.output


async def test_our_source_and_its_environment_are_not_there():
    places = [habitat.__file__, pytest.__file__]
    outcome, _ = await run(python(f"import os; print([os.path.exists(p) for p in {places}])"))
    assert outcome.output == "[False, False]\n"


async def test_what_is_hidden_stays_so_inside_a_folder_that_is_shown(public_folder, monkeypatch):
    for name in ("home/agents/diary", "venv/secret", "credentials/KEY", "key-file", "tool"):
        (public_folder / name).parent.mkdir(parents=True, exist_ok=True)
        (public_folder / name).write_text(f"<{name}>")
    (public_folder / "link").symlink_to("home")
    monkeypatch.setattr(sys, "prefix", str(public_folder / "venv"))
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(public_folder / "credentials"))
    hidden = tuple(public_folder / name for name in ("link", "home/agents", "key-file"))
    view = View(hidden, shared=(public_folder,))
    outcome, _ = await run(f"find -L {public_folder} -type f -exec cat {{}} + 2>&-", view=view)
    assert outcome.output == "<tool>"


async def test_no_variable_of_the_daemon_gets_in(monkeypatch):
    monkeypatch.setenv("HOUSE_KEY", "plum-orchard-7")
    outcome, _ = await run("env; cat /proc/[0-9]*/environ")
    assert "HOME=/home/agent" in outcome.output
    assert "plum-orchard-7" not in outcome.output


async def test_a_listener_on_the_machine_cannot_be_reached():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        source = f"import socket; socket.create_connection({listener.getsockname()})"
        outcome, verdict = await run(python(source))
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert outcome.status == 1
    assert "There is no network here" in verdict


async def test_an_abstract_socket_on_the_machine_cannot_be_reached():
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("")
        listener.listen()
        address = listener.getsockname()
        source = f"import socket; socket.socket(socket.AF_UNIX).connect({address})"
        outcome, _ = await run(python(source))
    assert "ConnectionRefusedError" in outcome.output


async def test_the_only_interface_is_its_own_loopback():
    outcome, _ = await run("tail -n +2 /proc/net/route; grep -c ' 0A ' /proc/net/tcp")
    assert outcome.output == "1\n"  # No route, and one listener: the world.


async def test_a_shared_folder_is_read_only(public_folder):
    public_folder.chmod(0o777)
    _, verdict = await run(f"touch {public_folder}/new", view=View(shared=(public_folder,)))
    assert "Only your workspace and /tmp can be written" in verdict
    assert not list(public_folder.iterdir())


async def test_it_has_no_privilege_and_no_unmetered_memory():
    source = "import os\ntry: os.memfd_create('x')\nexcept OSError as e: print(e.errno)"
    outcome, _ = await run(f"{python(source)}; grep -E 'CapEff|NoNewPrivs' /proc/self/status")
    assert outcome.output.split() == [str(errno.ENOSYS), "CapEff:", "0" * 16, "NoNewPrivs:", "1"]


async def test_a_python_that_was_built_for_old_kernels_can_run_and_stop_a_sandbox(monkeypatch):
    for missing in ("os.memfd_create", "signal.pidfd_send_signal"):
        monkeypatch.delattr(missing, raising=False)
    outcome, _ = await run("grep Seccomp: /proc/self/status; yes")
    assert outcome.output.split()[:2] == ["Seccomp:", "2"]
    assert outcome.stopped is LimitHit.OUTPUT


async def test_without_bubblewrap_nothing_runs(tmp_path, monkeypatch):
    require_sandbox()
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "apt install bubblewrap" in await probe.obstacle(View(), RealClock())
    with pytest.RaisesGroup(NoSandbox, flatten_subgroups=True):
        await run(f"echo ran > {tmp_path}/bare")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("complaint", "fix"),
    [
        ("bwrap: setting up uid map: Permission denied", "user namespaces"),
        ("bwrap: Unknown option --disable-userns", "0.8 or later"),
    ],
)
async def test_the_probe_says_why_bubblewrap_fails(public_folder, monkeypatch, complaint, fix):
    require_sandbox()
    stand_in = public_folder / "bwrap"
    stand_in.write_text(f"#!/bin/sh\necho '{complaint}' >&2; exit 1\n")
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(public_folder))
    why = await probe.obstacle(View(), RealClock())
    assert complaint in why
    assert fix in why


async def test_the_probe_names_another_platform(monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "riscv64")
    assert "needs Linux" in await probe.obstacle(View(), RealClock())


async def test_a_run_leaves_no_descriptor_open():
    await run("true")
    before = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
    await run("sleep 1; yes")
    assert len(os.listdir("/proc/self/fd")) == before  # noqa: PTH208
