import sqlite3
import tempfile
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.virtual_clock import VirtualClock
from habitat.memory import keywords
from habitat.records import pulses
from habitat.store import undo
from habitat.store.db import Store

ADD = "INSERT INTO parts (txn, text) VALUES (0, ?)"
PULSES = "SELECT id, text FROM pulses"
WRITES = {
    "insert": lambda txn, word: txn.execute(ADD, word),
    "update": lambda txn, word: txn.execute("UPDATE parts SET text = text || ? WHERE id % 2", word),
    "delete": lambda txn, word: txn.execute("DELETE FROM parts WHERE id % 3 = 0"),
    "many": lambda txn, word: txn.execute_many(ADD, [(word,), (word,)]),
    "returning": lambda txn, word: txn.rows(f"{ADD} RETURNING id", word),
    "unread returning": lambda txn, word: txn.execute(f"{ADD} RETURNING id", word).close(),
    "around the store": lambda txn, word: txn.connection.execute(ADD, (word,)),
    "backlog": lambda txn, word: pulses.beat(txn, "Ada", "mind", word),
    "read of the backlog": lambda txn, word: txn.execute(ADD, str(txn.rows(PULSES))),
    "delete from the backlog": lambda txn, word: txn.execute("DELETE FROM pulses WHERE id % 2"),
    "keywords": lambda txn, word: keywords.add(txn, "Ada", int(word), ("any", word)),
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
                store.note(ADD, str(number))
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


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(STEPS, min_size=4, max_size=25))
def test_rows_that_wait_in_the_backlog_are_read_and_stored_as_if_they_had_not(steps):
    steps = list(enumerate(steps, 1))
    with patch.object(undo.Undo, "append", undo.Undo.write):
        at_once = rows_after(steps)
    assert rows_after(steps) == at_once


def test_a_backlog_whose_batch_was_lost_is_never_written(tmp_path):
    with pytest.raises(sqlite3.OperationalError), Store(tmp_path, VirtualClock(1)) as store:  # noqa: PT012
        store.transact(pulses.beat, "Ada", "mind", "lost")
        store.connection.rollback()
        store.rows(PULSES)
    with Store(tmp_path, VirtualClock(1)) as store:
        assert store.rows(PULSES) == []


def test_a_failure_late_in_a_long_batch_repeats_only_its_last_writes(tmp_path, monkeypatch):
    monkeypatch.setattr(undo, "MOST_REPEATED", 100)
    with Store(tmp_path, VirtualClock(1)) as store:
        for _ in range(3 * undo.MOST_REPEATED):
            store.transact(WRITES["insert"], "kept")
        statements = []
        store.connection.set_trace_callback(statements.append)
        with pytest.raises(sqlite3.IntegrityError):
            store.transact(WRITES["insert"], None)
        assert len(statements) < undo.MOST_REPEATED + 10
        assert store.value("SELECT count(*) FROM parts") == 3 * undo.MOST_REPEATED


def test_a_write_that_cannot_be_repeated_loses_the_whole_batch_and_says_so(tmp_path):
    with pytest.raises(sqlite3.OperationalError), Store(tmp_path, VirtualClock(1)) as store:  # noqa: PT012
        store.connection.create_function("once", 0, iter(["only"]).__next__)
        store.transact(WRITES["insert"], "lost")
        store.transact(lambda txn: txn.execute(ADD.replace("?", "once()")))
        store.transact(lambda _: 1 / 0)
    with Store(tmp_path, VirtualClock(1)) as store:
        assert store.rows("SELECT * FROM parts") == []


def test_a_transaction_inside_another_is_refused_and_the_store_goes_on(tmp_path):
    def nested(txn):
        txn.execute(ADD, "half")
        store.transact(WRITES["insert"], "inner")

    with Store(tmp_path, VirtualClock(1)) as store:
        with pytest.raises(RuntimeError, match="inside another"):
            store.transact(nested)
        store.transact(WRITES["insert"], "later")
        assert store.rows("SELECT text FROM parts") == [("later",)]
