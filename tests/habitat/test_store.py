import sqlite3
import subprocess
import sys

import pytest

from actors.virtual_clock import VirtualClock
from habitat.errors import Failure
from habitat.locks import home_lock
from habitat.records import documents, journal
from habitat.store import inputs, schema
from habitat.store.db import Db
from habitat.store.state import Slot
from habitat.store.writer import Store

COUNT = Slot("count", int, 0)


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path, VirtualClock(1)) as store:
        yield store


def test_a_transaction_is_whole_or_absent_and_spares_its_batch(store):
    def half_done(txn):
        COUNT.set(txn, "Ada", 2)
        documents.write(txn, "Ada", "SOUL.md", "lost", "Ada")
        raise RuntimeError("halfway")

    store.transact(COUNT.set, "Ada", 1)
    with pytest.raises(RuntimeError):
        store.transact(half_done)
    assert COUNT.get(store, "Ada") == 1
    assert documents.read(store, "Ada", "SOUL.md") is None


def test_a_transaction_is_visible_at_once_and_to_others_after_the_commit(store):
    store.transact(COUNT.set, "Ada", 1)
    with Db.snapshot(store.home) as before:
        store.commit()
        with Db.snapshot(store.home) as after:
            assert [COUNT.get(db, "Ada") for db in (store, before, after)] == [1, 0, 1]


def test_state_is_versioned_by_transaction(store):
    for value in (1, 2, 2, 3):
        store.transact(COUNT.set, "Ada", value)
    assert store.rows("SELECT txn, value FROM state") == [(1, "1"), (2, "2"), (4, "3")]


def test_another_connection_can_append_an_input(store):
    number = inputs.append(store.home, "say", {"text": "héllo"})
    assert inputs.next_waiting(store) == (number, "say", {"text": "héllo"})
    assert inputs.receipt(store, number) is None


def test_pending_migrations_apply_together_or_not_at_all(tmp_path, monkeypatch):
    Store(tmp_path, VirtualClock(1)).close()
    shipped = schema.migrations()
    latest = max(shipped)
    good = shipped | {latest + 1: "CREATE TABLE later (x);"}
    monkeypatch.setattr(schema, "migrations", lambda: good | {latest + 2: "NONSENSE;"})
    with pytest.raises(sqlite3.OperationalError):
        Store(tmp_path, VirtualClock(1))
    monkeypatch.setattr(schema, "migrations", lambda: good)
    with Store(tmp_path, VirtualClock(1)) as store:
        assert store.value("PRAGMA user_version") == latest + 1
        assert store.rows("SELECT * FROM later") == []


def test_a_store_from_a_newer_release_is_refused_untouched(tmp_path):
    with Store(tmp_path, VirtualClock(1)) as store:
        store.execute("PRAGMA user_version = 999")
    before = (tmp_path / "society.db").read_bytes()
    with pytest.raises(Failure, match="newer release"):
        Store(tmp_path, VirtualClock(1))
    assert (tmp_path / "society.db").read_bytes() == before


@pytest.mark.parametrize("place", ["first/society.db", "elsewhere.db"])
def test_two_homes_that_share_a_store_by_a_link_have_one_writer(tmp_path, place):
    first, second, store = tmp_path / "first", tmp_path / "second", tmp_path / place
    for home in (first, second):
        home.mkdir()
        store.touch()
        if not (home / "society.db").exists():
            (home / "society.db").symlink_to(store)
    for one, other in ((first, second), (second, first)):
        with home_lock(one) as is_ours, home_lock(other) as is_theirs:
            assert (is_ours, is_theirs) == (True, False)


def test_a_crash_releases_the_lock(tmp_path):
    holder = (
        "import sys, pathlib; from habitat.locks import home_lock\n"
        "with home_lock(pathlib.Path(sys.argv[1])): print(flush=True); input()"
    )
    pipe = subprocess.PIPE
    with subprocess.Popen(
        [sys.executable, "-c", holder, tmp_path], stdin=pipe, stdout=pipe
    ) as held:
        held.stdout.readline()
        with home_lock(tmp_path) as is_ours:
            assert not is_ours
        held.kill()
    with home_lock(tmp_path) as is_ours:
        assert is_ours


@pytest.mark.parametrize(
    ("tampering", "problem"),
    [
        ("UPDATE journal SET text = 'other' WHERE id = 3", "Ada#2 does not match its digest"),
        ("DELETE FROM journal WHERE id = 3", "broken at Ada#3"),
        ("UPDATE journal SET link = x'00' WHERE id = 6", "broken at Bo#3"),
    ],
)
def test_each_journal_is_its_own_hash_chain(store, tampering, problem):
    ids = [
        store.transact(journal.append, name, "words", "test", []).id for name in ["Ada", "Bo"] * 3
    ]
    assert ids == ["Ada#1", "Bo#1", "Ada#2", "Bo#2", "Ada#3", "Bo#3"]
    assert list(journal.verify(store)) == []
    store.execute(tampering)
    [found] = journal.verify(store)
    assert problem in found
