"""Taking passages out of a copy of a store, leaving it whole and with no trace of them."""

import json
from collections.abc import Sequence
from functools import cache, partial

from habitat.records import events, workspace
from habitat.sources import OPERATOR
from habitat.store import replay_log, seals
from habitat.store.db import Txn
from habitat.store.schema import quoted
from habitat.store.sql_table import Forgetting
from habitat.store.writer import Store
from habitat.text import to_json
from society.homes.forget import passages, places
from society.homes.forget.listing import Mention
from society.homes.forget.places import Change, TextColumn


def remove(store: Store, mentions: Sequence[Mention], config_text: str) -> str:
    """Returns the config, with the same passages removed."""
    unwanted = passages.Passages(part for each in mentions for part in passages.split(each.text))
    change = cache(partial(passages.without, is_unwanted=unwanted.__contains__))
    store.transact(_rewrite, change, len(mentions))
    store.write_unversioned("DELETE FROM circumstances WHERE after >= 0")
    replay_log.record_dropped(store, "transcripts", store.clock.now() + 1)
    replay_log.record(store, replay_log.REWRITTEN, "it was made to forget")
    store.commit()
    store.execute("VACUUM")  # Free pages hold what was there before.
    store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return places.changed_config(config_text, change)


def _rewrite(txn: Txn, change: Change, count: int) -> None:
    seals.unseal(txn)
    tables = places.rules_of(txn)
    for rules in tables.values():
        rules.before(txn)
    _drop_files(txn, change)
    _rewrite_configs(txn, change)
    texts_before = {table: _texts(txn, table) for table, rules in tables.items() if rules.after}
    empty_before = {table: _empty(txn, table, rules) for table, rules in tables.items()}
    for column in places.columns(txn):
        _rewrite_column(txn, column, change)
    txn.clear_caches()
    for table, rules in tables.items():
        if rules.after:
            before = texts_before[table]
            rules.after(
                txn, [row for row, text in _texts(txn, table).items() if text != before[row]]
            )
        for row in sorted(_empty(txn, table, rules) - empty_before[table]):
            txn.end(table, row, **rules.outcome)
    events.record(txn, "forgetting", f"{count:,} passages were removed.", None, OPERATOR)


def _texts(txn: Txn, table: str) -> dict[int, str]:
    return dict(txn.execute(f"SELECT id, text FROM {table}"))


def _empty(txn: Txn, table: str, rules: Forgetting) -> set[int]:
    if not rules.ends_if:
        return set()
    select = f"SELECT id FROM {table} WHERE ended IS NULL AND ({rules.ends_if})"
    return {row for (row,) in txn.execute(select)}


def _rewrite_column(txn: Txn, column: TextColumn, change: Change) -> None:
    new = {old: column.changed(old, change) for old in column.values(txn)}
    if any(old != text for old, text in new.items()):
        txn.connection.create_function("rewritten", 1, new.get)
        name = quoted(column.name)
        txn.execute(
            f"UPDATE {quoted(column.table)} SET {name} = rewritten({name})"
            f" WHERE {column.condition} AND {name} != rewritten({name})"
        )


def _drop_files(txn: Txn, change: Change) -> None:
    """The rows stay, with no name or text, as other rows cite them."""
    for number, name in enumerate(places.file_names(txn)):
        if change(name) != name:
            txn.execute(
                "UPDATE documents SET path = ?, text = NULL WHERE path = ?",
                f"{workspace.FOLDER}/removed-{txn.number}-{number}",
                f"{workspace.FOLDER}/{name}",
            )


def _rewrite_configs(txn: Txn, change: Change) -> None:
    for version, value in txn.rows("SELECT txn, value FROM state WHERE key = 'config'"):
        text = to_json(places.changed_config(json.loads(value), change))
        txn.execute("UPDATE state SET value = ? WHERE key = 'config' AND txn = ?", text, version)
    for row, text in txn.rows("SELECT id, payload ->> 'text' FROM inputs WHERE kind = 'config'"):
        payload = to_json({"text": places.changed_config(text, change)})
        txn.execute("UPDATE inputs SET payload = ? WHERE id = ?", payload, row)
