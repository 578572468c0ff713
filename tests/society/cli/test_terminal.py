import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.homes import small_home, society, table

SMALLEST = "local:HuggingFaceTB/SmolLM2-135M-Instruct"


def test_on_a_terminal_a_run_shows_words_balances_and_progress(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], each='heartbeat = "1s"', clock="real")
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "society", "run", home, "--for", "2s"]
    shown = b""
    with subprocess.Popen(command, stdout=terminal, env=os.environ | {"TERM": "xterm"}) as daemon:
        os.close(terminal)
        with suppress(OSError):  # How Linux says that the other end has closed.
            while more := os.read(screen, 65_536):
                shown += more
    os.close(screen)
    assert daemon.returncode == 0
    assert all(text in shown for text in (b"[rules]", b"Balance", b"asleep", b"to go", b"Stopped"))
    assert b'{"' not in shown


def test_the_demo_lives_through_a_night_within_its_forty_calls(tmp_path):
    shown = society("demo", tmp_path, "--model", "rules").stdout
    assert all(f"{name} dreams" in shown for name in ("Wren", "Tobin", "Isolde"))
    wakes = len(table(tmp_path, "wakes"))
    others = len(table(tmp_path, "calls")) - len(table(tmp_path, "calls", process="wake"))
    # On a language model a wake may take its second step, and each dream its second try.
    assert 2 * wakes + others + 3 <= 40


@pytest.mark.embedded
def test_an_agent_on_the_embedded_model_writes_its_journal_and_dreams(tmp_path):
    start = "start = 2026-01-01T06:00:00Z\n[budget]"
    home = small_home(tmp_path, agents=["Ada"], each='heartbeat = "15m"', model=SMALLEST)
    path = home / "society.toml"
    path.write_text(path.read_text().replace("[budget]", start))
    society("run", home, "--for", "31m")
    calls = table(home, "calls")
    assert table(home, "journal")
    assert {"wake", "dream"} <= {call["process"] for call in calls}
    assert all(call["micro_usd"] > 0 and not call["paid"] for call in calls)
    assert len(table(home, "dreams")) + len(table(home, "events", kind="dream refused")) == 1
