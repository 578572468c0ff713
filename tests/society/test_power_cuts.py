"""What a power cut leaves of the readable files. `make test-systemd` makes real ones."""

import os
import random

import pytest

from society import integrity
from tests.homes import run, small_home, table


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


def test_other_bytes_of_the_same_size_and_time_are_kept_aside(tmp_path):
    home = small_home(tmp_path)
    run(home, "3h")
    file = home / "agents/Ada/journal.jsonl"
    spoil(file, changed := file.read_bytes().replace(b"Ada", b"Eve"))
    run(home, "1s")
    assert integrity.problems(home) == []
    assert file.with_name(".journal.jsonl.kept-1").read_bytes() == changed
