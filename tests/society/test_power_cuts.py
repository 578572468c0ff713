"""What a power cut leaves of the readable files. `make test-systemd` makes real ones."""

import os
import random
import tracemalloc

import pytest

from habitat.files import copies
from habitat.home import homes, integrity
from tests.homes import calling, on_wakes, run, sleep, small_home, table


def spoil(file, data):
    """As a file system does that had stored the size and the time, but not the content."""
    before = file.stat()
    file.write_bytes(data)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def assert_mended_and_nobody_blamed(home):
    assert integrity.problems(home) == []
    assert table(home, "events", kind="alert") + table(home, "events", kind="edit") == []
    assert list(home.rglob("*.kept-*")) == []


@pytest.mark.parametrize("seed", range(3))
def test_zeros_in_the_logs_are_mended_at_the_next_start(tmp_path, seed):
    home, chance = small_home(tmp_path), random.Random(seed)
    run(home, "3h")
    before = {file: file.read_bytes() for file in sorted(home.glob("agents/*/*.jsonl"))}
    assert len(before) == 4
    for file, data in before.items():
        start = chance.randrange(len(data))
        end = chance.choice([len(data), chance.randint(start + 1, len(data))])
        spoil(file, data[:start] + bytes(end - start) + data[end:])
    assert len(integrity.problems(home)) == 4
    run(home, "1s")
    assert all(file.read_bytes().startswith(data) for file, data in before.items())
    assert_mended_and_nobody_blamed(home)


def test_a_huge_file_in_a_logs_place_is_kept_aside_unread(tmp_path):
    run(home := small_home(tmp_path), "3h")
    os.truncate(file := home / "agents/Ada/journal.jsonl", size := 200_000_000)
    tracemalloc.start()
    try:
        assert len(integrity.problems(home)) == 1
        run(home, "1s")
        assert tracemalloc.get_traced_memory()[1] < size / 2
    finally:
        tracemalloc.stop()
    assert integrity.problems(home) == []
    assert file.with_name(".journal.jsonl.kept-1").stat().st_size == size


@pytest.mark.parametrize("name", ["SOUL.md", "journal.jsonl"])
def test_a_pipe_in_a_files_place_holds_nothing_up(tmp_path, name):
    run(home := small_home(tmp_path), "1h")
    (file := home / "agents/Ada" / name).unlink()
    os.mkfifo(file)
    run(home, "3h")
    assert any("It is a pipe" in event["text"] for event in table(home, "events", kind="alert"))
    assert len(table(home, "journal", agent="Ada")) > 1


def test_other_bytes_of_the_same_size_and_time_are_kept_aside(tmp_path):
    home = small_home(tmp_path)
    run(home, "3h")
    file = home / "agents/Ada/journal.jsonl"
    spoil(file, changed := file.read_bytes().replace(b"Ada", b"Eve"))
    run(home, "1s")
    assert integrity.problems(home) == []
    assert file.with_name(".journal.jsonl.kept-1").read_bytes() == changed


@pytest.mark.parametrize("left", [b"", b"\0\0\0\0\0", b"Ne"], ids=ascii)
def test_a_self_that_was_torn_as_it_was_written_is_no_edit(tmp_path, monkeypatch, left):
    home, write_whole = small_home(tmp_path, agents=["Ada"]), copies.write_whole

    def cut(file, data):
        write_whole(file, left if data == b"New.\n" else data)
        if data == b"New.\n":
            raise RuntimeError("the power is cut")

    with monkeypatch.context() as patch:
        patch.setattr(copies, "write_whole", cut)
        rewrite = calling(("rewrite_self", {"file": "SOUL", "text": "New."}), sleep())
        with pytest.raises((RuntimeError, ExceptionGroup)):
            run(home, "1m", on_wakes(lambda _: rewrite))
    run(home, "1m")
    assert (home / "agents/Ada/SOUL.md").read_text() == "New.\n"
    assert table(home, "events", kind="edit") == list(home.rglob("*.kept-*")) == []

    (home / "agents/Ada/SOUL.md").write_text("Ne")
    run(home, "1m")
    assert table(home, "selves", file="SOUL.md")[-1]["text"] == "Ne"


def test_a_self_is_on_the_disk_before_the_store_says_so(tmp_path, monkeypatch):
    home, synced = small_home(tmp_path, agents=["Ada"]), {}

    def fsync(descriptor):
        with homes.snapshot(home) as db:
            written = copies.known(db, "agents/Ada/SOUL.md").through
        synced.setdefault(os.fstat(descriptor).st_ino, written)

    monkeypatch.setattr(os, "fsync", fsync)
    run(home, "1m")
    paths = ("agents/Ada/SOUL.md", "agents/Ada", "agents", "")
    assert [synced[(home / path).stat().st_ino] for path in paths] == [0] * 4
