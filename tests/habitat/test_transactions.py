import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.virtual_clock import VirtualClock
from habitat.records import goals, percepts, pulses
from habitat.store.db import Db, Txn
from habitat.store.writer import Store

ADD = "INSERT INTO parts (txn, text) VALUES (0, ?)"
INDEX = "INSERT INTO memory_words (rowid, terms) VALUES (?, ?)"
PULSES = "SELECT id, text FROM pulses"
WRITES = {
    "insert": lambda txn, word: txn.execute(ADD, word),
    "update": lambda txn, word: txn.execute("UPDATE parts SET text = text || ? WHERE id % 2", word),
    "delete": lambda txn, word: txn.execute("DELETE FROM parts WHERE id % 3 = 0"),
    "returning": lambda txn, word: txn.rows(f"{ADD} RETURNING id", word),
    "unread returning": lambda txn, word: txn.execute(f"{ADD} RETURNING id", word).close(),
    "around the store": lambda txn, word: txn.connection.execute(ADD, (word,)),
    "stamped": lambda txn, word: pulses.beat(txn, "Ada", "mind", word),
    "read": lambda txn, word: txn.execute(ADD, str(txn.rows(PULSES))),
    "delete stamped": lambda txn, word: txn.execute("DELETE FROM pulses WHERE id % 2"),
    "keywords": lambda txn, word: txn.execute(INDEX, int(word), f"any {word}"),
}
STEPS = st.tuples(
    st.sampled_from(["kept", "kept", "failed", "failed", "note", "bare", "commit"]),
    st.lists(st.sampled_from(sorted(WRITES)), max_size=3, unique=True),
)


def rows_after(steps):
    def write(txn, names, word, fails):
        for name in names:
            WRITES[name](txn, word)
        if fails:
            txn.execute("INSERT INTO parts (txn, text) VALUES (0, NULL)")

    with tempfile.TemporaryDirectory() as home, Store(Path(home), VirtualClock(1)) as store:
        for number, (kind, names) in steps:
            if kind == "commit":
                store.commit()
            elif kind == "note":
                store.write_unversioned(ADD, str(number))
            elif kind == "bare":
                store.execute(ADD, str(number))
            else:
                with suppress(sqlite3.IntegrityError):
                    store.transact(write, names, str(number), kind == "failed")
        store.commit()
        store.execute("CREATE VIRTUAL TABLE temp.words USING fts5vocab(main, memory_words, row)")
        tables = "parts", "moments", "pulses", "words"
        return [store.rows(f"SELECT * FROM {table}") for table in tables]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(STEPS, min_size=4, max_size=25))
def test_failed_transactions_leave_the_store_as_if_they_had_never_run(steps):
    steps = list(enumerate(steps, 1))
    assert rows_after(steps) == rows_after([step for step in steps if step[1][0] != "failed"])


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path, VirtualClock(1)) as store:
        store.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, txn, time, word NOT NULL)")
        yield store


def test_a_replaced_row_is_read_at_once(store):
    for word in ("old", "new"):
        store.transact(Txn.execute, "INSERT OR REPLACE INTO t (id, word) VALUES (1, ?)", word)
        assert store.rows("SELECT word FROM t") == [(word,)]


def test_a_new_row_is_read_at_once_through_a_view(store):
    store.execute("CREATE VIEW said AS SELECT text FROM pulses")
    store.transact(pulses.beat, "Ada", "mind", "awake")
    assert store.rows("SELECT * FROM said") == [("awake",)]


def test_a_later_failure_leaves_a_random_value_as_it_was(store):
    store.transact(Txn.execute, "INSERT INTO t (word) VALUES (random())")
    [drawn] = store.rows("SELECT word FROM t")
    with pytest.raises(ZeroDivisionError):
        store.transact(lambda txn: txn.insert("t", word="half") / 0)
    assert store.rows("SELECT word FROM t") == [drawn]


def test_a_bad_row_is_refused_at_once_and_the_rest_of_its_batch_is_kept(store):
    store.transact(Txn.insert, "t", word="before")
    with pytest.raises(sqlite3.IntegrityError):
        store.transact(Txn.insert, "t", word=None)
    store.transact(Txn.insert, "t", word="after")
    store.commit()
    with Db.snapshot(store.home) as db:
        assert db.rows("SELECT txn, word FROM t") == [(1, "before"), (2, "after")]


def test_a_batch_that_sqlite_undid_is_reported_and_never_written(tmp_path):
    with pytest.raises(sqlite3.OperationalError), Store(tmp_path, VirtualClock(1)) as store:  # noqa: PT012
        store.transact(pulses.beat, "Ada", "mind", "lost")
        store.connection.rollback()
    with Store(tmp_path, VirtualClock(1)) as store:
        assert store.rows(PULSES) == []


def test_a_transaction_inside_another_is_refused_and_the_store_goes_on(tmp_path):
    def nested(txn):
        txn.execute(ADD, "half")
        store.transact(WRITES["insert"], "inner")

    with Store(tmp_path, VirtualClock(1)) as store:
        with pytest.raises(RuntimeError, match="inside another"):
            store.transact(nested)
        store.transact(WRITES["insert"], "later")
        assert store.rows("SELECT text FROM parts") == [("later",)]


def test_rows_written_with_plain_sql_reach_their_readers(store):
    store.transact(goals.update, "Ada", "Map the coast", "begun", goals.OPEN, ())
    store.transact(percepts.notify, "Ada", "Money came.")
    assert len(goals.current(store, "Ada")) == len(percepts.kinds_waiting(store, "Ada")) == 1
    for table in ("goals", "percepts"):
        store.transact(Txn.execute, f"UPDATE {table} SET ended = txn")
    assert (goals.current(store, "Ada"), percepts.kinds_waiting(store, "Ada")) == ([], set())


def test_what_is_kept_until_written_follows_writes_and_their_undoing(store):
    def kinds():
        return percepts.kinds_waiting(store, "Ada")

    def undone(txn):
        percepts.notify(txn, "Ada", "Money came.")
        assert kinds() == {percepts.NOTICE}
        raise KeyError

    assert kinds() == set()
    with pytest.raises(KeyError):
        store.transact(undone)
    assert kinds() == set()
    store.transact(percepts.notify, "Ada", "Money came.")
    assert kinds() == {percepts.NOTICE}
    assert percepts.kinds_waiting(store, "Bo") == set()


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM percepts",
        'delete\n  from main."Percepts"',
        "UPDATE OR IGNORE percepts SET ended = txn",
        "WITH seen AS (SELECT id FROM percepts) UPDATE percepts SET ended = 1 WHERE id IN seen",
    ],
)
@pytest.mark.parametrize("is_versioned", [True, False])
def test_what_is_kept_follows_a_write_however_it_is_spelt(store, sql, is_versioned):
    store.transact(percepts.notify, "Ada", "Money came.")
    assert percepts.kinds_waiting(store, "Ada") == {percepts.NOTICE}
    if is_versioned:
        store.transact(Txn.execute, sql)
    else:
        store.write_unversioned(sql)
    assert percepts.kinds_waiting(store, "Ada") == set()


@pytest.mark.parametrize("fails", [False, True])
def test_a_write_whose_returned_rows_are_left_unread_does_not_lose_the_batch(store, fails):
    def write(txn):
        rows = txn.execute("INSERT INTO t (word) VALUES ('a'), ('b'), ('c') RETURNING id")
        if fails:
            raise KeyError
        return rows

    store.transact(Txn.insert, "t", word="before")
    with suppress(KeyError):
        store.transact(write)
    store.commit()
    assert store.value("SELECT count(*) FROM t") == (1 if fails else 4)
