import random
import shutil
from contextlib import closing

import pytest

from actors.real_clock import RealClock
from habitat.home import integrity
from habitat.store import past, schema, seals
from habitat.store.db import Db, connect
from habitat.store.writer import Store
from society.homes.backups.backup import damage_in
from tests.homes import run, say, small_home


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    home = small_home(tmp_path_factory.mktemp("seals"), more='[care]\nkeep_pulses = "6h"')
    run(home, "5h")
    say(home, "Ada", "Hello.")
    run(home, "25h")
    return home


def test_a_changed_letter_is_found_in_every_text_of_the_history(lived):
    chance, tried = random.Random(1), set()
    with Db(connect(lived, "rw")) as db:
        assert damage_in(db) is None
        tables = {table.name for table in past.histories(db)}
        for table, name, kind in schema.columns(db.connection):
            if table not in tables or kind != "TEXT":
                continue
            if texts := db.rows(f'SELECT DISTINCT "{name}" FROM {table} WHERE "{name}" != \'\''):
                [text] = chance.choice(texts)
                at = chance.randrange(len(text))
                changed = text[:at] + chr(ord(text[at]) ^ 8) + text[at + 1 :]
                db.execute("BEGIN")
                db.execute(f'UPDATE {table} SET "{name}" = ? WHERE "{name}" = ?', changed, text)
                if (table, name) == ("transcripts", "reply"):
                    assert "is not as it came" in integrity.in_history(db)[0]
                else:
                    assert f"a row of {table} " in next(seals.verify(db)), name
                db.execute("ROLLBACK")
                tried.add(table)
    assert {"documents", "state", "parts", "actions", "inputs", "memories", "messages"} <= tried


def test_a_flipped_bit_in_the_file_fails_a_check_and_a_backup(lived, tmp_path):
    home = shutil.copytree(lived, tmp_path / "home")
    Store(home, RealClock()).close()  # So that all is in the one file.
    data = (home / "society.db").read_bytes()
    (home / "society.db").write_bytes(data.replace(b"Hello.", b"Hellg.", 1))
    [problem] = integrity.problems(home)
    with Db(connect(home, "ro")) as db:
        assert damage_in(db) == problem


def test_what_a_crash_or_a_cut_left_unsealed_is_sealed_to_the_same_sums(lived, tmp_path):
    home = shutil.copytree(lived, tmp_path / "home")
    select = "SELECT * FROM seals WHERE total"
    with Db(connect(home, "rw")) as db:
        sealed, last = db.rows(select), past.last_txn(db)
        seals.unseal(db, last // 2)
        assert (list(seals.verify(db)), db.rows(select) != sealed) == ([], True)
    Store(home, RealClock()).close()
    with closing(Store(home, RealClock())) as store:
        assert store.rows(select) == sealed
        past.cut(store, last - 7)
        assert list(seals.verify(store)) == []


@pytest.mark.parametrize(
    ("table", "row"),
    [
        ("channel_outbox", "NULL, 'c', 'k', 1, 0, NULL, 'quince'"),
        ("channel_marks", "'c', 'n', 'quince'"),
        ("side_calls", "NULL, 'quince', 'Ada', 'p', 'm', 5"),
        ("signatures", "NULL, 0, 'a', 'b', NULL, 'quince', 's'"),
        ("circumstances", "NULL, 0, 0, 's', 'quince'"),
        ("runs", "NULL, 0, 0, 0, 0, 'quince'"),
        ("inputs", "NULL, 0, 'say', 'quince', NULL, NULL, NULL, NULL"),
    ],
)
def test_a_flipped_bit_outside_the_history_is_found_too(lived, tmp_path, table, row):
    home = shutil.copytree(lived, tmp_path / "home")
    with Db(connect(home, "rw")) as db:
        for _ in range(2):
            db.execute(f"REPLACE INTO {table} VALUES ({row})")
        assert damage_in(db) is None
    data = (home / "society.db").read_bytes()
    (home / "society.db").write_bytes(data.replace(b"quince", b"quinca"))
    assert integrity.problems(home) == [problem := f"a row of {table} is not as it was written"]
    with Db(connect(home, "ro")) as db:
        assert damage_in(db) == problem
