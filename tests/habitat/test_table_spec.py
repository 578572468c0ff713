"""Tables that are declared as data: their rows, and their later changes."""

import sqlite3
from contextlib import closing

import pytest

from actors.virtual_clock import VirtualClock
from habitat.errors import BadInput, Failure
from habitat.feature import Feature
from habitat.home.tracing import Tracer
from habitat.store import declared, past, replay_log, seals
from habitat.store.db import Db
from habitat.store.installing import install
from habitat.store.sql_table import SqlTable
from habitat.store.table_spec import IdOf, Prose, TableSpec
from habitat.store.writer import Store

COLUMNS = {"bird": str, "text": Prose}
SIGHTINGS = TableSpec("sightings", COLUMNS, cited_as="sighting")


def sightings(**columns):
    return TableSpec("sightings", columns, cited_as="sighting")


def set_up(store, *tables, name="birds", migrations=()):
    install(store, [Feature(name, tables=tables, migrations=migrations)])


def add(store, table=SIGHTINGS, agent="Ada", **values):
    row = store.transact(table.add, agent, sources=[], **values)
    store.seal()
    return row


def exported(db):
    return list(declared.exports_of(db)["sightings"].rows(db))


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path, VirtualClock(0))) as store:
        set_up(store, SIGHTINGS)
        yield store


def test_each_type_comes_back_as_it_went_in(store):
    values = {"order": 2, "mass": 0.5, "paid": True, "cues": ["é"], "old": {"a": [1]}, "to": "Bo"}
    table = TableSpec("nests", {name: type(value) for name, value in values.items()})
    set_up(store, table)
    added = add(store, table, **values)
    assert (table.rows(store), added.values, added.source) == ([added], values, "nests:1")
    assert added["paid"] is True
    [row] = declared.exports_of(store)["nests"].rows(store)
    assert row.items() >= {**values, "agent": "Ada", "origin": "Ada", "ended": False}.items()


def test_rows_are_read_by_agent_and_without_the_ended(store):
    for agent in ("Ada", "Bo", "Ada", None, "Ada"):
        add(store, agent=agent, bird="wren")
    store.transact(SIGHTINGS.end, 3)

    def ids(*agent, **bounds):
        return [row.id for row in SIGHTINGS.rows(store, *agent, **bounds)]

    assert (ids(), ids("Ada"), ids(after=2), ids(last=3)) == (
        [1, 2, 4, 5],
        [1, 5],
        [4, 5],
        [2, 4, 5],
    )
    assert [row["id"] for row in exported(store) if row["ended"]] == [3]


@pytest.mark.parametrize(
    ("values", "said"),
    [
        ({"brid": "wren"}, "no column 'brid'"),
        ({"bird": 7}, "holds str, not 7"),
        ({"count": True}, "holds int, not True"),
        ({"mass": float("nan")}, "finite"),
    ],
)
def test_a_wrong_value_is_refused_and_nothing_is_stored(store, values, said):
    set_up(store, table := sightings(**COLUMNS, count=int, mass=float))
    with pytest.raises((TypeError, ValueError), match=said):
        add(store, table, **values)
    assert exported(store) == []


@pytest.mark.parametrize(
    ("declare", "said"),
    [
        (lambda: TableSpec("my birds", COLUMNS), "lower-case"),
        (lambda: TableSpec("nests", {"time": int}), "'time' already"),
        (lambda: TableSpec("nests", {"egg": bytes}), "type of 'egg'"),
        (lambda: TableSpec("nests", COLUMNS, cited_as="a:b"), "cited_as"),
        (lambda: TableSpec("journal", COLUMNS), "called 'journal' already"),
        (lambda: TableSpec("beliefs", COLUMNS), "called 'beliefs' already"),
        (lambda: TableSpec("nests", COLUMNS, cited_as="dream"), "cited as 'dream' already"),
        (lambda: TableSpec("nests", COLUMNS, cited_as="sighting"), "cited as 'sighting' already"),
        (lambda: TableSpec("order", COLUMNS), "cannot be set up"),
        (lambda: SIGHTINGS, "belongs to the feature 'birds'"),
        (lambda: SqlTable("nests"), "as a TableSpec"),
    ],
)
def test_a_wrong_declaration_is_refused_and_leaves_none_of_its_tables(store, declare, said):
    before = past.tables(store)
    with pytest.raises(BadInput, match=said):
        set_up(store, TableSpec("eggs", COLUMNS), declare(), name="other")
    assert past.tables(store) == before
    assert list(declared.stored_specs(store)) == ["sightings"]
    assert "eggs" not in declared.tables_of(store)


def test_an_added_column_needs_no_migration_and_keeps_the_past(store):
    add(store, bird="wren")
    set_up(store, wider := sightings(count=int, **COLUMNS))
    add(store, wider, bird="coot", count=3)
    both_open = store.last_number
    store.transact(wider.end, 1)
    store.transact(wider.end, 2)
    store.seal()
    store.commit()
    assert list(seals.verify(store)) == []
    with Db.snapshot(store.home) as db:
        then = wider.rows(past.after(db, both_open))
    assert [(row["bird"], row["count"]) for row in then] == [("wren", None), ("coot", 3)]


def test_a_column_that_is_no_longer_declared_is_still_exported(store):
    add(store, bird="wren", text="Small.")
    set_up(store, sightings(text=Prose))
    assert exported(store)[0]["bird"] == "wren"


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        (sightings(bird=int), "another type"),
        (sightings(bird=list), "another type"),
        (TableSpec("sightings", COLUMNS, cited_as="seen"), "Keep cited_as = 'sighting'"),
    ],
)
def test_a_change_that_would_misread_old_rows_is_refused(store, changed, said):
    with pytest.raises(BadInput, match=said):
        set_up(store, changed)


RENAMED = sightings(species=str, text=Prose)
MIGRATIONS = (
    "ALTER TABLE sightings RENAME COLUMN bird TO species",
    "UPDATE sightings SET species = species || '!'",
)


def test_each_migration_runs_once_and_the_result_is_sealed(store):
    add(store, bird="wren")
    for _ in range(2):
        set_up(store, RENAMED, migrations=MIGRATIONS)
    store.seal()
    assert [row.values for row in RENAMED.rows(store)] == [{"species": "wren!", "text": None}]
    assert "bird" not in exported(store)[0]
    assert list(seals.verify(store)) == []
    assert [each.subject for each in replay_log.entries(store)] == [replay_log.REWRITTEN]
    with pytest.raises(BadInput, match="newer version of the feature"):
        set_up(store, SIGHTINGS)


def test_a_home_that_is_new_to_a_feature_skips_its_migrations(tmp_path):
    with closing(Store(tmp_path, VirtualClock(0))) as store:
        set_up(store, RENAMED, migrations=MIGRATIONS)
        add(store, RENAMED, species="wren")
        set_up(store, RENAMED, migrations=MIGRATIONS)
        assert exported(store)[0]["species"] == "wren"


def test_a_migration_that_fails_changes_nothing(store):
    row = add(store, bird="wren")
    with pytest.raises(BadInput, match=r"'birds' cannot be set up: no such table: nests"):
        set_up(store, RENAMED, migrations=(*MIGRATIONS, "DELETE FROM nests"))
    assert SIGHTINGS.rows(store) == [row]
    set_up(store, SIGHTINGS)


def test_an_altered_row_is_found_and_no_migration_seals_it_again(store):
    add(store, bird="wren")
    store.execute("UPDATE sightings SET bird = 'roc'")
    with pytest.raises(BadInput, match="a row of sightings is not as it was written"):
        set_up(store, RENAMED, migrations=MIGRATIONS)


def test_why_follows_a_column_of_ids(store):
    set_up(store, nests := TableSpec("nests", {"seen": IdOf("sightings")}, cited_as="nest"))
    add(store, nests, seen=add(store, bird="wren", text="Small.").id)
    [seen] = Tracer(store).trace("nest:1").sources
    assert (seen.id, seen.about, seen.text) == (
        "sighting:1",
        'Ada\'s sighting, bird "wren"',
        "Small.",
    )


@pytest.mark.parametrize("spec", ["{", "[]", SIGHTINGS.to_json().replace("bird", 'x\\" FROM y --')])
def test_a_damaged_spec_is_reported(store, spec):
    with closing(sqlite3.connect(store.home / "society.db")) as other, other:
        other.execute("UPDATE table_specs SET spec = ?", [spec])
    with Db.snapshot(store.home) as db, pytest.raises(Failure, match="is damaged"):
        declared.tables_of(db)
