"""Other files that an operator hands over: judged cases, interviews and backups."""

import gzip
import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import strategies as st

from habitat.text import storable
from society.features.importing.as_self import interview, portrait
from society.features.importing.folder import File
from society.features.importing.items import Options
from society.homes.backups import archive
from society.lab.foresee import cases
from tests.fuzz.damage import damaged, fuzz, json_like, read_or_refused
from tests.society.features.importing.reading import write

TABLE = 'id,time,input,verdict,reason\n1,2026-03-27 10:15,"A, b",ship,\n2,2026-03-28,Go,no,Dull\n'
ROWS = [{"id": 1, "time": "27 March 2026 10:15", "input": {"title": "Dig"}, "verdict": True}]
INTERVIEW = "# Wells\n[00:01] **Ann**: Is it dry?\nBo Reed (0:12): It is.\nVery.\n\nAnn: Dig.\n"
HOME = {"society.toml": "[[agents]]", "agents/Zoë/SOUL.md": "I dig."}


@contextmanager
def saved(name, content):
    with tempfile.TemporaryDirectory() as folder:
        yield write(Path(folder), {name: content}) / name


@fuzz(damaged(TABLE) | json_like(*ROWS).map(json.dumps))
def test_judged_cases(text):
    with saved("cases", storable(text)) as file, read_or_refused():
        found = cases.read(file, Options("Ada"), cases.Vocabulary())
        assert len({case.id for case in found}) == len(found) > 0


@fuzz(damaged(INTERVIEW))
def test_an_interview(text):
    with saved("talk.md", storable(text)) as file, read_or_refused():
        turns = list(interview.read(File(file, file.name)))
        assert len({turn.identity for turn in turns if turn.text}) == len(turns)


@fuzz(damaged("I was born by the sea, in St. Ives. I believe that Dr. Bo digs the best wells."))
def test_a_portrait_has_only_the_speakers_words(turn):
    with read_or_refused(()):
        texts = portrait.draw([turn]).texts.values()
    assert all(
        "".join(line.split()) in "".join(turn.split()) for line in "".join(texts).split("\n")
    )


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("backup")
    archive.pack(write(folder / "home", HOME), folder / "home.tar.gz")
    return (folder / "home.tar.gz").read_bytes()


@fuzz(st.booleans(), st.floats(0, 1), st.integers(0, 600), st.binary(max_size=8))
def test_a_damaged_backup_is_refused_or_gives_the_same_files(backup, inside, at, cut, put):
    whole = gzip.decompress(backup).rstrip(b"\0") if inside else backup
    start = int(at * len(whole))
    spoilt = whole[:start] + put + whole[start + min(cut, len(put) or cut) :]
    content = gzip.compress(spoilt + bytes(10_240)) if inside else spoilt
    with saved("home.tar.gz", content) as file, read_or_refused():
        (home := file.with_name("home")).mkdir()
        archive.unpack(file, home)
        files = (path for path in home.rglob("*") if path.is_file())
        assert {str(path.relative_to(home)): path.read_text("utf-8") for path in files} == HOME
