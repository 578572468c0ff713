"""Whoever adds a table that belongs to an agent must say whether it goes into a pod."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from habitat.store import schema
from society.features.federation.pod.manifest import CARRIED, CURSORS, LEFT_BEHIND

ROOT = Path(__file__).parents[4]


@pytest.fixture(scope="module")
def blank():
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as connection:
        schema.migrate(connection, Path())
        yield connection


def test_every_table_of_an_agents_is_carried_or_named_as_left_behind(blank):
    owned = blank.execute(
        "SELECT t.name FROM sqlite_schema t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND c.name = 'agent'"
    )
    undecided = {table for (table,) in owned} - CARRIED.keys() - LEFT_BEHIND.keys()
    assert undecided == set(), "Add each to society/features/federation/pod/manifest.py."
    assert CARRIED.keys().isdisjoint(LEFT_BEHIND)


def test_each_id_in_a_carried_table_is_renumbered_after_the_table_it_names(blank):
    order = list(CARRIED)
    for table, carried in CARRIED.items():
        declared = blank.execute('SELECT "from", "table" FROM pragma_foreign_key_list(?)', [table])
        assert dict(declared).items() <= carried.refers.items()
        assert all(order.index(other) <= order.index(table) for other in carried.refers.values())
        assert carried.owner or carried.refers


def test_each_cursor_is_the_key_of_a_slot():
    packages = (ROOT / name for name in ("habitat", "dreams", "society"))
    source = "".join(file.read_text() for package in packages for file in package.rglob("*.py"))
    assert CURSORS.keys() <= set(re.findall(r'Slot\[.*\]\("([^"]+)"', source))
