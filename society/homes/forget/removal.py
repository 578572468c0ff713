"""Taking passages out of a copy of a store, leaving it whole and with no trace of them."""

import json
from collections.abc import Sequence
from functools import cache, partial

from habitat.memory import graph, keywords, traits, words
from habitat.memory.graph import Cause, Shelved
from habitat.model import transcripts
from habitat.records import events, journal, workspace
from habitat.sources import OPERATOR
from habitat.store import past, replay_log, seals
from habitat.store.db import Txn
from habitat.store.writer import Store
from habitat.text import to_json
from society.features.publishing import records as works
from society.homes.forget import passages, places
from society.homes.forget.listing import Mention
from society.homes.forget.places import Change, Column

_ENDED_IF_EMPTY = {
    "percepts": "text",
    "goals": "title",
    "policy_rules": "text",
    "hunches": "text",
    "wishes": "text",
    "works": "text",
}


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
    transcripts.drop_all(txn)
    _drop_hidden_thoughts(txn)
    _drop_files(txn, change)
    _rewrite_configs(txn, change)
    before = {table: dict(txn.execute(f"SELECT id, text FROM {table}")) for table in _DIGESTED}
    for column in places.columns(txn):
        _rewrite_column(txn, column, change)
    txn.clear_caches()
    for table, mend in _DIGESTED.items():
        for row, text in txn.rows(f"SELECT id, text FROM {table}"):
            if text != before[table][row]:
                mend(txn, row, text)
    keywords.rebuild(txn)
    _relink_journals(txn)
    _rename_works(txn)
    _end_what_is_empty(txn)
    events.record(txn, "forgetting", f"{count:,} passages were removed.", None, OPERATOR)


def _rewrite_column(txn: Txn, column: Column, change: Change) -> None:
    new = {old: column.changed(old, change) for old in column.values(txn)}
    if any(old != text for old, text in new.items()):
        txn.connection.create_function("rewritten", 1, new.get)
        txn.execute(
            f'UPDATE {column.table} SET "{column.name}" = rewritten("{column.name}")'
            f' WHERE {column.condition} AND "{column.name}" != rewritten("{column.name}")'
        )


def _drop_hidden_thoughts(txn: Txn) -> None:
    """A provider's sealed reasoning cannot be searched, and would be sent back to it."""
    txn.execute(
        "UPDATE play_steps SET content = json_set(content, '$.turn.reply.echo', NULL)"
        " WHERE content ->> '$.turn.reply.echo' IS NOT NULL"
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


def _mend_memory(txn: Txn, memory: int, text: str) -> None:
    txn.execute(
        "UPDATE memories SET digest = ?, terms = ?, traits = ? WHERE id = ?",
        *(graph.digest_of("rewritten", memory), len(words.terms(text)), traits.of(text), memory),
    )
    if not text.strip():
        gone = graph.get(txn, memory)._replace(shelved=Shelved.FORGOTTEN)
        graph.restate(txn, gone, "it was removed", Cause(OPERATOR, ()))
        for link in graph.around(txn, memory):
            txn.end("links", link.id)


def _mend_lesson(txn: Txn, lesson: int, text: str) -> None:
    digest = graph.digest_of("rewritten", lesson)
    txn.execute("UPDATE lessons SET digest = ? WHERE id = ?", digest, lesson)


_DIGESTED = {"memories": _mend_memory, "lessons": _mend_lesson}
"""A digest would recognise the old text, and keep it from being learned afresh."""


def _relink_journals(txn: Txn) -> None:
    heads: dict[str, bytes] = {}
    for row, agent, *entry in txn.rows(
        "SELECT id, agent, number, time, trigger, text, sources FROM journal ORDER BY id"
    ):
        digest = journal.digest_of(*entry)
        link = heads[agent] = journal.link_of(heads.get(agent, b""), digest)
        txn.execute("UPDATE journal SET digest = ?, link = ? WHERE id = ?", digest, link, row)


def _rename_works(txn: Txn) -> None:
    """A work's address spells out its title. One that has lost its title is withdrawn."""
    for row, title, slug, ended in txn.rows("SELECT id, title, slug, ended FROM works"):
        if slug != works.slug_of(title):
            txn.execute("UPDATE works SET slug = ? WHERE id = ?", works.slug_of(title), row)
            if not title and ended is None:
                txn.end("works", row)


def _end_what_is_empty(txn: Txn) -> None:
    tables = past.tables(txn)
    for table, column in _ENDED_IF_EMPTY.items():
        outcome = {"outcome": "removed"} if "outcome" in tables[table] else {}
        for (row,) in txn.rows(f"SELECT id FROM {table} WHERE ended IS NULL AND {column} = ''"):
            txn.end(table, row, **outcome)
