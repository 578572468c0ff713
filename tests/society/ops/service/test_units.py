"""The unit files, as systemd's own tools read them. No service manager is asked."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.habitat.sandbox.running import require_sandbox
from tests.homes import small_home
from tests.programs import require_program
from tests.society.ops.service.commands import setting, society

ODD = "my \"町\" 100%h $HOME ${X} 'a';\\n #\\"
PAID = """
    [models.house]
    provider = "openai-compatible"
    base_url = "http://127.0.0.1:1/v1"
    model = "m"
    input_price = 1
    output_price = 1
    api_key_env = "HOUSE_KEY"
"""


def written(home, folder, *options):
    society("service", "install", home, "--dir", folder, *options)
    return sorted(folder.iterdir())


def analyze(*arguments, **environment):
    require_program("systemd-analyze")
    done = subprocess.run(
        ["systemd-analyze", *arguments],
        env={**os.environ, **environment},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.mark.parametrize("scope", ["--system", "--user"])
def test_systemd_accepts_the_units_and_reads_odd_paths_as_they_are(tmp_path, monkeypatch, scope):
    odd = tmp_path / ODD
    home = small_home(odd, budget="total_cap = 5", model="house", more=PAID, clock="real")
    (odd / "python").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(odd / "python"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(odd))
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:.:{odd}")
    units = written(home, tmp_path / "units", scope)
    assert len(units) == 6
    verify = ("verify", scope, "--recursive-errors=no", "--man=no")
    assert analyze(*verify, *units, XDG_RUNTIME_DIR=str(tmp_path)).stderr == ""

    [daemon] = (unit for unit in units if setting(unit, "Type") == ["notify"])
    read = analyze(*verify, daemon, XDG_RUNTIME_DIR=str(tmp_path), SYSTEMD_LOG_LEVEL="debug").stdout
    assert f"Description: Society in {home} (the daemon)\n" in read
    assert f"RequiresMountsFor: {home} (" in read
    assert f":{odd}" in re.search("Environment: PATH=.*", read)[0]
    assert ":.:" not in setting(daemon, "Environment")[1]
    assert (f"ReadWritePaths: {home}\n" in read) == (scope == "--system")
    shown = re.search(r"ExecStart:\s+Command Line: (.*)", read)[1]
    # It shows a command as a shell would take it, and turns $$ into $ only when it runs one.
    arguments = [word.replace("\\$", "$").replace("$$", "$") for word in shlex.split(shown)]
    assert arguments[:3] == ["/bin/sh", "-c", 'exec "$0" "$@"']
    assert arguments[3:] == [sys.executable, "-P", "-m", "society", "run", str(home)]


@pytest.mark.parametrize(("result", "is_told"), [("success", False), ("signal", True)])
def test_any_end_but_a_clean_one_starts_the_alert(tmp_path, result, is_told):
    written(small_home(tmp_path / "town"), tmp_path, "--user")
    daemon = tmp_path / "society-town.service"
    assert setting(daemon, "OnFailure") == ["society-town.alert.service"]
    [line] = setting(daemon, "ExecStopPost")
    command = shlex.split(line[1:].replace("$$", "$").replace("command -p", "echo"))
    ran = subprocess.check_output(command, env={"SERVICE_RESULT": result}, text=True)
    assert ran == "systemctl --user start --no-block society-town.alert.service\n" * is_told


def test_the_boot_waits_for_no_daemon_and_the_link_is_the_owners(tmp_path):
    home = small_home(tmp_path / "town")
    written(home, tmp_path, "--system")
    assert setting(tmp_path / "society.target", "DefaultDependencies") == ["no"]
    assert setting(tmp_path / "society-town.view.service", "ExecStartPre") == [
        f"+chown {home.owner()} %t/society-town.link"
    ]


@pytest.mark.parametrize("name", ["a\nExecStartPre=b", os.fsdecode(b"caf\xe9")], ids=ascii)
def test_a_path_that_no_unit_can_hold_is_refused(tmp_path, name):
    home = small_home(tmp_path / name)
    assert "Rename it" in society("service", "install", home, "--dir", tmp_path / "units", status=2)
    assert not (tmp_path / "units").exists()


def test_homes_never_share_a_name_and_each_keeps_its_own(tmp_path):
    places = ["a/Town", "b/town", "town.view", "町", "村"]
    for place in [*places, *reversed(places)]:
        units = written(small_home(tmp_path / place), tmp_path / "units", "--user")
    assert len(units) == 5 * len(places) + 1
    assert f"{tmp_path}/a/Town" in (tmp_path / "units/society-town.service").read_text()


def test_units_name_only_the_keys_in_use_and_hold_none(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "50% config"))
    monkeypatch.setenv("HOUSE_KEY", "hunter2-hunter2")
    spare = PAID.replace("house", "spare").replace("HOUSE", "SPARE")
    home = small_home(tmp_path / "town", model="house", more=PAID + spare, clock="real")
    units = written(home, tmp_path / "units", "--user")
    assert setting(tmp_path / "units/society-town.service", "LoadCredential") == [
        f"HOUSE_KEY:{tmp_path}/50%% config/society/credentials/society-town/HOUSE_KEY"
    ]
    assert not any("hunter2" in unit.read_text() for unit in units)
    assert not (tmp_path / "50% config").exists()


@pytest.mark.parametrize(
    ("scope", "unit", "most"),
    [
        ("--system", "society-town.service", 50),
        ("--system", "society-town.view.service", 25),
        ("--system", "society-town.backup.service", 20),
        ("--system", "society-town.alert.service", 25),
        ("--user", "society-town.service", 80),
    ],
)
def test_the_units_stay_hardened(tmp_path, scope, unit, most):
    written(small_home(tmp_path / "town"), tmp_path / "units", scope)
    analyze("security", "--offline=true", f"--threshold={most}", tmp_path / "units" / unit)


SCRIPT = """
import anyio
from tests.habitat.sandbox import running

print(anyio.run(running.run, "hostname; sleep 100 & echo $((6 * 7))")[0].output)
"""


def test_a_sandbox_runs_under_the_daemons_filters_and_not_under_the_pages(tmp_path):
    require_program("systemd-analyze")
    require_sandbox()
    written(small_home(tmp_path / "town"), tmp_path / "units", "--system")

    def under(unit):
        confined = [sys.executable, Path(__file__).with_name("confined.py"), unit]
        return subprocess.run(
            [*confined, sys.executable, "-c", SCRIPT],
            cwd=Path(__file__).parents[4],
            capture_output=True,
            text=True,
        )

    done = under(tmp_path / "units/society-town.service")
    assert done.stdout.split() == ["sandbox", "42"], done.stderr
    assert "not permitted" in under(tmp_path / "units/society-town.view.service").stderr
