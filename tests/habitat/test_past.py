import shutil
from contextlib import closing

import pytest

from actors.time import DAY
from habitat.agent.context import STARTED
from habitat.approvals import petitions
from habitat.home import homes, standing
from habitat.memory import keywords
from habitat.store import past
from habitat.store.db import Db, connect
from habitat.store.declared import exports_of, tables_of
from tests.homes import run, say, small_home


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    """A home after one day, and the same home two days later."""
    folder = tmp_path_factory.mktemp("past")
    home = small_home(folder / "later", each='heartbeat = "4h"')
    run(home, "1d")
    shutil.copytree(home, folder / "then")
    say(home, "Ada", "The quince is ripe.")
    run(home, "2d")
    with Db(connect(home, "rw")) as db:
        keywords.rebuild(db)  # So few memories would still wait for their block to fill.
    return folder / "then", home


def everything(db):
    return {name: list(table.rows(db)) for name, table in exports_of(db).items()}


def rows(db):
    return {t.name: sorted(db.rows(f"SELECT * FROM {t.name}")) for t in past.histories(db)}


def test_every_export_and_the_status_read_as_they_did_then(lived):
    with homes.snapshot(lived[0]) as then, homes.snapshot(lived[1]) as db:
        config = homes.config_of(then, lived[0])
        assert everything(db) != everything(then)
        past.after(db, past.last_txn(then))
        assert everything(db) == everything(then)
        assert rows(db) == rows(then)
        assert petitions.next_expiry(db) == petitions.next_expiry(then)
        assert (
            standing.of_society(db, config, running=False)["agents"]
            == standing.of_society(then, config, running=False)["agents"]
        )


def test_a_snapshot_moves_both_ways_and_later_memories_leave_the_keyword_index(lived):
    with homes.snapshot(lived[1]) as db:
        start, whole = STARTED.get(db), rows(db)
        word = db.value("SELECT text FROM memories WHERE agent = 'Ada' ORDER BY id DESC").split()[0]
        term = keywords.terms(f"{word} quince")[-1]
        found = keywords.holding(db, "Ada", term)
        assert past.at(db, start - 1).last_time() is None
        assert keywords.holding(db, "Ada", term) == ""
        assert start < past.at(db, start + DAY).last_time() <= start + DAY
        assert rows(past.at(db, start + 9 * DAY)) == whole
        assert keywords.holding(db, "Ada", term) == found != ""


def test_in_mid_call_the_view_and_a_cut_copy_agree_that_it_is_open(lived, tmp_path):
    copy = shutil.copytree(lived[1], tmp_path / "copy")
    with homes.snapshot(lived[1]) as db, closing(connect(copy, "rw")) as connection:
        call, txn = db.row("SELECT id, txn FROM calls WHERE process = 'wake' AND id > 9")
        past.cut(Db(connection), txn)
        assert rows(past.after(db, txn)) == rows(Db(connection))
        assert db.row("SELECT ended, micro_usd FROM calls WHERE id = ?", call) == (None, None)
        assert list(exports_of(db)["transcripts"].rows(db))[-1]["reply"] is None
        assert db.value("SELECT count(*) FROM wakes WHERE ended IS NULL")


def test_every_table_fits_a_rule(lived):
    with homes.snapshot(lived[1]) as db:
        histories = past.histories(db)
        declared = tables_of(db)
        assert declared.keys() == past.tables(db).keys()
        assert {t.name for t in histories} == {n for n, t in declared.items() if not t.in_fork}
        virtual = db.rows("SELECT name FROM pragma_table_list WHERE type = 'virtual'")
        assert virtual == [("memory_words",)]
        for table in histories:
            required = 'SELECT name FROM pragma_table_info(?) WHERE "notnull"'
            assert not {name for (name,) in db.rows(required, table.name)} & set(table.outcome)
            if "id" in table.columns and table.name != "inputs":
                txns = db.rows(f"SELECT txn FROM {table.name} ORDER BY id")
                assert txns == sorted(txns), table.name
