"""`society service`, against stand-ins for systemctl and journalctl that are alone on PATH."""

import getpass
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from habitat.locks import home_lock
from society.runtime import service_manager
from tests.homes import edit_config, small_home
from tests.society.ops.service.commands import setting, society
from tests.society.ops.service.test_units import PAID
from tests.society.runtime.care.hook import listening

STAND_IN = """#!/bin/sh
echo "${0##*/} $*" >> "$STAND_INS/calls"
case " $* " in
  *" $REFUSED "*) echo "Access denied" >&2; exit 1;;
  *" show "*)
    for unit; do :; done
    [ -f "$STAND_INS/$unit" ] || { echo ActiveState=inactive; exit; }
    while read -r line; do echo "$line"; done < "$STAND_INS/$unit";;
esac
"""
STARTED = "society-town.service society-town.view.service society-town.backup.timer"


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    (folder := tmp_path / "bin").mkdir()
    for name in ("systemctl", "journalctl"):
        (folder / name).write_text(STAND_IN)
        (folder / name).chmod(0o755)
    (tmp_path / "run").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setenv("STAND_INS", str(folder))
    monkeypatch.setenv("REFUSED", "nothing")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path / "run"))
    monkeypatch.setattr(service_manager, "SYSTEM_CONFIG", tmp_path / "etc")
    monkeypatch.setattr(service_manager, "SYSTEM_RUNTIME", tmp_path / "run")

    def take_calls():
        log = folder / "calls"
        calls = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return [call for call in calls if " show " not in call]

    def shows(unit, **properties):
        (folder / unit).write_text("".join(f"{key}={value}\n" for key, value in properties.items()))

    return SimpleNamespace(units=tmp_path / "config/systemd/user", calls=take_calls, shows=shows)


@pytest.fixture
def home(tmp_path):
    return small_home(tmp_path / "town", clock="real")


def test_install_starts_the_units_and_uninstall_leaves_the_home_and_other_societies(home, machine):
    assert "enable-linger" in society("service", "install", home, "--user", "--port", 9000)
    assert machine.calls() == [
        "systemctl --user daemon-reload",
        f"systemctl --user enable society.target {STARTED}",
        f"systemctl --user restart --no-block {STARTED}",
    ]
    [start] = setting(machine.units / "society-town.view.service", "ExecStart")
    assert start.endswith(f"view {home} --no-browser --port 9000")
    other = small_home(home.with_name("city"))
    society("service", "install", other, "--user")
    machine.calls()

    society("service", "uninstall", home)
    stop, disable, reload, _ = machine.calls()
    assert sorted(stop.split()[3:]) == sorted(
        [*STARTED.split(), "society-town.backup.service", "society-town.alert.service"]
    )
    assert (disable, reload) == (
        f"systemctl --user disable {STARTED}",
        "systemctl --user daemon-reload",
    )
    left = {unit.name.partition(".")[0] for unit in machine.units.iterdir()}
    assert left == {"society", "society-city"}
    assert [path.name for path in home.iterdir()] == ["society.toml"]

    shutil.rmtree(other)
    society("service", "uninstall", other)
    assert list(machine.units.iterdir()) == []
    assert "society.target" not in stop
    assert machine.calls()[0].endswith(" society.target")


def test_system_units_need_root_and_run_as_the_homes_owner(home, machine, tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    assert "sudo" in society("service", "install", home, "--system", status=1)
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    society("service", "install", home)
    assert machine.calls()[0] == "systemctl daemon-reload"
    unit = tmp_path / "etc/systemd/system/society-town.service"
    assert setting(unit, "User") == [home.owner()]
    assert "already has units" in society("service", "install", home, "--user", status=2)


def test_keys_are_kept_in_private_files_and_a_missing_one_stops_it(tmp_path, machine, monkeypatch):
    home = small_home(
        tmp_path / "town", model="house", budget="total_cap = 5", more=PAID, clock="real"
    )
    assert "needs HOUSE_KEY" in society("service", "install", home, "--user", status=2)
    assert (machine.calls(), machine.units.exists()) == ([], False)

    monkeypatch.setenv("HOUSE_KEY", "hunter2-hunter2")
    assert "hunter2" not in society("service", "install", home, "--user")
    monkeypatch.delenv("HOUSE_KEY")
    society("service", "install", home, "--user")
    key = tmp_path / "config/society/credentials/society-town/HOUSE_KEY"
    assert setting(machine.units / "society-town.service", "LoadCredential") == [f"HOUSE_KEY:{key}"]
    assert key.read_text() == "hunter2-hunter2"
    assert (key.stat().st_mode & 0o777, key.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_a_key_is_piped_in_or_asked_for_and_is_on_no_command_line(tmp_path, monkeypatch):
    home = small_home(
        tmp_path / "town", model="house", budget="total_cap = 5", more=PAID, clock="real"
    )
    key = tmp_path / "config/society/credentials/society-town/HOUSE_KEY"
    install = ("service", "install", home, "--user")
    monkeypatch.setattr(sys, "stdin", io.StringIO("piped-in-key\n"))
    assert "hunter2" not in society(*install, "--key", "HOUSE_KEY=hunter2", status=2)
    assert "piped-in" not in society(*install, "--key", "HOUSE_KEY")
    assert "No HOUSE_KEY" in society(*install, "--key", "HOUSE_KEY", status=2)
    assert key.read_text() == "piped-in-key"

    key.unlink()
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    monkeypatch.setattr(getpass, "getpass", lambda prompt: f"typed for {prompt.split()[0]}")
    society(*install)
    assert key.read_text() == "typed for HOUSE_KEY"


def test_a_reload_that_is_shown_no_credentials_checks_all_but_them(tmp_path, monkeypatch):
    more = f'{PAID}[care]\nalert_webhook_env = "HOOK"'
    home = small_home(
        tmp_path / "town", model="house", budget="total_cap = 5", more=more, clock="real"
    )
    assert "HOUSE_KEY" in society("service", "check", home, status=2)
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", "/" + "x" * 300)  # Even root cannot look into it.
    society("service", "check", home)
    monkeypatch.setenv("CREDENTIALS_DIRECTORY", str(folder := tmp_path / "credentials"))
    society("service", "check", home)
    folder.mkdir()
    society("service", "check", home)
    (folder / "HOOK").write_text("http://127.0.0.1:1/hook")
    assert "HOUSE_KEY" in society("service", "check", home, status=2)
    (folder / "HOOK").unlink()
    edit_config(home, "[budget]", "[budget]\nsead = 1")
    assert "sead" in society("service", "check", home, status=2)


def test_a_halted_service_is_to_be_started_by_systemd(home):
    assert f"society run {home}" in society("fund", home, "Ada", 1)
    society("service", "install", home, "--user")
    assert "one: systemctl --user start society-town\n" in society("fund", home, "Ada", 1)


def test_a_death_is_posted_whatever_has_become_of_the_config(home, machine, monkeypatch):
    edit_config(home, "[budget]", '[care]\nalert_webhook_env = "HOOK"\n[budget]')
    with listening() as hook:
        monkeypatch.setenv("HOOK", hook.address)
        society("service", "install", home, "--user")
        [line] = setting(machine.units / "society-town.alert.service", "ExecStart")
        command = shlex.split(line)[4:]
        (home / "society.toml").write_text("[[agents")
        daemon = "society-town.service"
        machine.shows(daemon, ActiveState="activating", Result="signal")
        assert "died. It failed: signal. systemd starts it again" in society(*command)
        machine.shows(daemon, ActiveState="failed", Result="exit-code", ExecMainStatus=2)
        society(*command)
        monkeypatch.setenv("REFUSED", "show")
        society(*command)
        killed, wrong, unknown = hook.told()
    assert "signal" in killed
    assert "stays down until you run: systemctl --user start society-town" in wrong
    assert unknown.startswith("The daemon died. Its log")
    said = society(*command, status=1)
    assert "cannot be reached" in said
    assert hook.address not in said


def test_the_hubs_token_goes_only_to_units_that_may_need_it(home, tmp_path, machine, monkeypatch):
    def installed(place):
        society("service", "install", place, "--user")
        return machine.units / f"society-{place.name}.service"

    gated = small_home(tmp_path / "gated", model="local:Owner/Gated:q4.gguf", clock="real")
    monkeypatch.delenv("HF_TOKEN", raising=False)
    assert "HF_TOKEN" not in installed(gated).read_text()
    monkeypatch.setenv("HF_TOKEN", "hf_hunter2hunter2")
    assert "HF_TOKEN" not in installed(home).read_text()
    installed(gated)
    monkeypatch.delenv("HF_TOKEN")
    unit, kept = installed(gated), tmp_path / "config/society/credentials/society-gated/HF_TOKEN"
    assert setting(unit, "LoadCredential") == [f"HF_TOKEN:{kept}"]
    variable = "HF_TOKEN_PATH=%t/credentials/%n/HF_TOKEN"
    assert variable in setting(unit, "Environment")

    monkeypatch.setenv(variable.partition("=")[0], str(kept))
    program = "import huggingface_hub as hub; print(hub.get_token())"
    assert subprocess.check_output([sys.executable, "-c", program]) == b"hf_hunter2hunter2\n"


def test_nothing_is_installed_over_a_wrong_config_or_a_daemon_started_by_hand(home, machine):
    with home_lock(home):
        assert "society halt" in society("service", "install", home, "--user", status=1)
    edit_config(home, "[budget]", "[budget]\nsead = 1")
    assert "sead" in society("service", "install", home, "--user", status=2)
    assert (machine.calls(), machine.units.exists()) == ([], False)


def test_what_systemctl_refuses_is_told(home, tmp_path, monkeypatch):
    monkeypatch.setenv("REFUSED", "enable")
    assert "failed: Access denied" in society("service", "install", home, "--user", status=1)
    (tmp_path / "bin/systemctl").unlink()
    assert "no systemd" in society("service", "status", home, status=1)


def test_status_shows_each_unit_the_link_and_why_the_daemon_failed(home, machine, tmp_path):
    assert "has no units" in society("service", "status", home, status=2)
    society("service", "install", home, "--user")
    running = {"ActiveState": "active", "SubState": "running", "Result": "success"}
    machine.shows("society-town.service", **running, NRestarts=3, StatusText="a=b is alive")
    machine.shows("society-town.view.service", **running)
    (tmp_path / "run/society-town.link").write_text("http://127.0.0.1:8765/?token=t\n")
    found = json.loads(society("service", "status", home, "--json"))
    assert (found["running"], found["page"]) == (True, "http://127.0.0.1:8765/?token=t")
    assert found["units"][0] == {
        "unit": "society-town.service",
        **{"state": "active", "detail": "running", "restarts": 3, "note": "a=b is alive"},
    }

    killed = {"ActiveState": "failed", "Result": "signal", "ExecMainCode": 2}
    machine.shows("society-town.service", **killed, StatusText="49 of 49 actors up")
    assert "actors up" not in society("service", "status", home, status=1)

    machine.shows(
        "society-town.service", ActiveState="failed", Result="exit-code", ExecMainStatus=2
    )
    assert "config or a key is wrong" in society("service", "status", home, status=1)
    society("service", "install", home, "--user")
    assert "systemctl --user reset-failed society-town.service" in machine.calls()


def test_logs_asks_the_journal_for_this_homes_units(home, machine, monkeypatch):
    society("service", "install", home, "--user")
    society("service", "logs", home, "--follow", "--limit", 7)
    asked = machine.calls()[-1].split()
    assert asked[:3] == ["journalctl", "--user", "--unit=society-town.service"]
    assert {"--unit=society-town.backup.service", "--lines=7", "--follow"} <= {*asked}
    monkeypatch.setenv("REFUSED", "--no-pager")
    assert "could not show" in society("service", "logs", home, status=1)
