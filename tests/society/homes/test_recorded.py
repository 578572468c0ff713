"""Packing a home that lived through a stand-in for the relay, and using what is unpacked."""

import json
import os
import random
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

import society
from habitat.errors import BadInput
from habitat.home import integrity, recording
from society.cli.app import build
from society.homes.backups import archive
from society.homes.backups.backup import back_up
from society.homes.backups.restore import restore
from society.homes.forget.listing import Mention
from society.homes.fork import fork, moment
from society.homes.recorded import unpacking
from society.homes.recorded.packing import pack
from tests.homes import calling, edit_config, on_wakes, run, say, sleep, small_home, table, who
from tests.servers import ChatServer
from tests.society.observatory.serving import serving

SAID = "by hand-off through a relay, not an API"
LIBRARY = '[library]\nenabled = true\n[reading]\nfolder = "reading"'


def wake(request):
    me = who(request)
    if request.turns:
        return calling(sleep(f"{me} wrote of tides."))
    return calling(
        ("note", {"to": "Bo" if me == "Ada" else "Ada", "text": f"Greetings from {me}."}),
        ("write_library", {"title": "Tides", "text": f"{me} saw the water rise."}),
        sleep(f"{me} wrote of tides."),
    )


@pytest.fixture(scope="module")
def relay():
    with ChatServer(key=None) as server:
        yield server


@pytest.fixture(scope="module")
def lived(tmp_path_factory, relay):
    more = f"{LIBRARY}\n{relay.toml('relay', max_output_tokens=1500)}"
    options = {"each": 'heartbeat = "6h"', "budget": "total_cap = 9", "more": more}
    home = small_home(tmp_path_factory.mktemp("lived") / "home", model="relay", **options)
    (home / "reading").mkdir()
    (home / "reading/moon.md").write_text("The moon pulls the sea.\n")
    run(home, "1d", on_wakes(wake))
    return home


@pytest.fixture(scope="module")
def packed(lived):
    pack(lived, file := lived.with_name("recorded.tar.xz"))
    return file


@pytest.fixture
def home(packed, tmp_path):
    unpacking.unpack(packed, tmp_path / "home")
    return tmp_path / "home"


def command(*arguments):
    return CliRunner().invoke(build(), list(map(str, arguments)), catch_exceptions=False)


def notice(home):
    return society.open(home).status()["recording"]


def test_the_history_arrives_unedited_and_without_the_path_that_its_store_held(lived, packed, home):
    assert integrity.problems(home) == []
    for name in society.open(lived).tables:
        assert table(home, name) == table(lived, name), name
    for name in ("society.toml", "reading/moon.md", "agents/Ada/journal.jsonl"):
        assert (home / name).read_bytes() == (lived / name).read_bytes()
    assert os.fsencode(lived) in (lived / "society.db").read_bytes()
    with tarfile.open(packed) as tar:
        assert os.fsencode(lived) not in tar.extractfile("society.db").read()
        assert {(each.uname, each.mtime) for each in tar} == {("", 0)}
    assert notice(lived) is None


def test_the_demo_shows_the_life_and_commands_that_work(packed, tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "shipped", lambda: packed)
    monkeypatch.chdir(tmp_path)
    shown = command("demo", "--recorded").stdout
    assert SAID in " ".join(shown.split())
    assert "Bo to Ada:\n  Greetings from Bo." in shown
    assert '"Tides" in the library, by ' in shown
    assert "Ada's last entry" in shown
    assert command("demo", "--recorded").stdout == shown.partition("\n")[2]
    tried = [line.split()[1:] for line in shown.splitlines() if line.startswith("  society ")]
    assert [each[0] for each in tried] == ["view", "journal", "why", "library", "report", "fork"]
    for arguments in tried[1:]:
        assert command(*(word.strip("'") for word in arguments)).exit_code == 0
    assert SAID in (tmp_path / "demo/report.html").read_text()
    with pytest.raises(BadInput, match="already exists"):
        command("demo", "--recorded", tmp_path)
    with pytest.raises(BadInput, match="calls no model"):
        command("demo", "--recorded", "--model", "rules")


def test_it_says_what_it_is_wherever_it_is_shown(home):
    for name in ("status", "journal", "spend"):
        assert notice(home) in command(name, home).stdout
    as_json = command("journal", home, "--json")
    assert all(map(json.loads, as_json.stdout.splitlines()))
    assert SAID in as_json.stderr
    with serving(home) as served:
        assert served.get("pulse")["recording"] == notice(home)
        guest = {"Authorization": f"Bearer {served.site.keys.guest}"}
        assert served.client.get("/api/pulse", headers=guest).json()["recording"] == notice(home)


def test_nothing_calls_the_relay(home, relay, tmp_path):
    heard = len(relay.exchanges)
    fork(home, forked := tmp_path / "forked", settings={"budget.total_cap": 50})
    cases = tmp_path / "cases.jsonl"
    cases.write_text("".join(f'{{"text": "case {n}", "verdict": {n % 2}}}\n' for n in range(40)))
    for arguments in (
        ("run", home, "--for", "1d"),
        ("run", forked, "--for", "1d"),
        ("doctor", home, "--call"),
        ("report", home, "--label"),
        ("foresee", home, "Ada", cases),
        ("fork", home, tmp_path / "forgetful", "--forget", "tides"),
    ):
        with pytest.raises(BadInput, match="fork it with a model of your own"):
            command(*arguments)
    assert len(relay.exchanges) == heard


def test_a_copy_lives_on_and_says_which_days_it_inherited(home, tmp_path):
    fork(home, whole := tmp_path / "whole", model="rules")
    fork(home, early := tmp_path / "early", model="rules", at=moment(home, "8h"))
    fork(home, forgetful := tmp_path / "forgetful", forget=[Mention("A heron stood in the ford.")])
    restore(restored := tmp_path / "restored", back_up(home).file, spent=0)
    inherited = table(early, "journal")[-1]["time"]
    for each in (whole, early):
        run(each, "12h")
        assert table(each, "calls")[-1]["model"] == "rules"
        assert integrity.problems(each) == []
    assert notice(whole) == notice(forgetful) == notice(restored) == notice(home)
    assert (
        notice(early) == f"This life is a recording up to {inherited}. {recording.HOW_IT_WAS_MADE}"
    )


@pytest.mark.island
def test_a_recording_of_an_earlier_release_is_migrated_as_it_unpacks(tmp_path):
    with tarfile.open(Path(__file__).parents[2] / "releases/format-11.tar.xz") as kept:
        kept.extractall(tmp_path, filter="data")
    archive.pack(tmp_path / "home", tmp_path / "old.tar.xz", to_publish=True)
    unpacking.unpack(tmp_path / "old.tar.xz", home := tmp_path / "new")
    assert integrity.problems(home) == []
    assert len(table(home, "journal")) == (tmp_path / "exports/journal.jsonl").read_text().count(
        "\n"
    )
    assert not (home / "backups").exists()


def edit_the_journal(home):
    with closing(sqlite3.connect(home / "society.db")) as db, db:
        db.execute("UPDATE journal SET text = 'Something wiser.' WHERE id = 1")


def live_on_rules(home):
    edit_config(home, 'model = "relay"', 'model = "rules"')
    run(home, "7h")


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (edit_the_journal, "fails `check`"),
        (live_on_rules, "'rules' is no relay"),
        (lambda home: edit_config(home, "total_cap = 9", "total_cap = 8"), "has changed"),
        (lambda home: say(home, "Ada", f"See:\n{home}/notes"), "table .* holds a path"),
        (lambda home: (home / "run.log").write_text(f"in {home}"), "run.log holds a path"),
        (lambda home: (home / "notes").write_text("sk-0123456789"), "notes holds a secret"),
        (lambda home: (home / "more").symlink_to("reading"), "more is a link"),
        (lambda home: (home / "noise").write_bytes(random.randbytes(10**6)), "must be under"),
    ],
)
def test_what_must_not_ship_is_refused(lived, tmp_path, monkeypatch, spoil, why):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-0123456789")
    spoil(home := shutil.copytree(lived, tmp_path / "home"))
    with pytest.raises(BadInput, match=why):
        pack(home, tmp_path / "recorded.tar.xz")
    assert not (tmp_path / "recorded.tar.xz").exists()
