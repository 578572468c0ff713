"""Completion, in a real bash."""

import os
import subprocess
import sys
from pathlib import Path

from tests.homes import small_home
from tests.programs import require_program

TYPING = """
eval "$(society --show-completion)"
offer() {
  COMP_WORDS=(society "$@") COMP_CWORD=$#
  _society_completion society
  echo "${COMPREPLY[*]}"
}
offer service un
offer say town b
offer say nowhere ''
offer why town a
offer why town Bo a
offer export town led
offer init new --preset stu
offer init new --clock v
offer init new --model r
offer run town --fo
"""


def test_bash_completes_commands_agents_tables_presets_and_options(tmp_path):
    require_program("bash")
    small_home(tmp_path / "town", agents=["Ada", "Bo", "Břetislav"])
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "--norc", "-c", TYPING],
        cwd=tmp_path,
        env={**os.environ, "PATH": path},
        capture_output=True,
        encoding="utf-8",
    )
    assert done.stderr == ""
    assert done.stdout.splitlines() == [
        "uninstall",
        "Bo Břetislav",
        "",
        "Ada",
        "",
        "ledger",
        "studio",
        "virtual",
        "rules",
        "--for",
    ]
