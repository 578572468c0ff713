"""Raw text enters memory here, cut into passages, and can be recalled at once."""

import textwrap
from collections.abc import Iterable, Sequence

from actors.time import Instant
from habitat.memory import graph, words
from habitat.memory.duplicates import DuplicateFilter
from habitat.memory.graph import Evidence, MemoryKind, Provenance, Shelved
from habitat.records import distrust, journal, messages
from habitat.records.journal import Entry
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

PASSAGE = 320
"""Characters. About one thought, so that a prompt has room for several."""
_MOST_PASSAGES = 200
_READ_CHARACTERS = 4 * PASSAGE
_REPEATS_KEPT = 3
"""Of one observation: enough to corroborate it."""
_ENTRIES_AT_ONCE = 200
_TELLINGS = {"message": "messages", "item": "items"}

TAKEN_THROUGH = Slot[int]("remembered through", int, 0)


def is_behind(db: Db, agent: str) -> bool:
    return journal.length(db, agent) > TAKEN_THROUGH.get(db, agent)


def catch_up(txn: Txn, agent: str, briefing: Sequence[str] = ()) -> None:
    """Take in new journal entries, with the notes and the results of acts that each cites."""
    for entry in journal.after(txn, agent, TAKEN_THROUGH.get(txn, agent), _ENTRIES_AT_ONCE):
        acted = False
        for source in entry.sources:
            table, _, row = source.partition(":")
            if table in _TELLINGS:
                _note(txn, agent, _TELLINGS[table], int(row), source)
            elif table == "action":
                acted |= _result(txn, agent, int(row), source)
        evidence = Evidence.OBSERVED if acted else None
        if distrust.heard_in(
            txn, entry, distrust.DistrustKind.HEARD
        ):  # It may only be passing on a claim.
            evidence = Evidence.TOLD
        _entry(txn, entry, DuplicateFilter(txn, agent, briefing), evidence)
        _sent(txn, entry)
        TAKEN_THROUGH.set(txn, agent, entry.number)


def _entry(txn: Txn, entry: Entry, duplicates: DuplicateFilter, evidence: Evidence | None) -> None:
    said = dict.fromkeys(words.sentences(entry.text))
    fresh = [
        each for each in said if duplicates.is_new(each, witnessed=evidence is Evidence.OBSERVED)
    ]
    if quoted := distrust.heard_in(txn, entry, distrust.DistrustKind.QUOTED):
        evidence = Evidence.TOLD
    cause = Provenance(quoted or entry.agent, (entry.id,))
    _keep(txn, entry.agent, fresh, cause, evidence, entry.time, "")


def _note(txn: Txn, agent: str, table: str, row: int, source: str) -> None:
    time, origin, text = txn.row(f"SELECT time, origin, text FROM {table} WHERE id = ?", row)
    if origin != agent:
        told = Provenance(origin, (source,))
        _keep(txn, agent, words.sentences(text), told, Evidence.TOLD, time, speaker=origin)


def _sent(txn: Txn, entry: Entry) -> None:
    """Take in the notes and posts that the agent has sent since its entry before this one."""
    before = journal.find(txn, entry.agent, entry.number - 1)
    since = min(before.time + 1, entry.time) if before else 0
    for sent in messages.written_by(txn, entry.agent, since, entry.time):
        heard = distrust.heard_in(txn, entry, distrust.DistrustKind.HEARD)
        evidence = Evidence.TOLD if heard else None  # It may only be passing on a claim.
        cause = Provenance(entry.agent, (sent.source,))
        first, *rest = words.sentences(sent.text) or [""]
        if first:
            addressed = [f"To {sent.recipient}: {first}", *rest]
            _keep(txn, entry.agent, addressed, cause, evidence, sent.time, "")


def _result(txn: Txn, agent: str, action: int, source: str) -> bool:
    """Take in the result of an action.

    Only its start is kept. What an outside tool returned was read, and not seen.
    """
    time, tool, arguments, result, origin = txn.row(
        "SELECT time, tool, substr(arguments, 1, ?1), substr(result, 1, ?2), origin"
        " FROM actions WHERE id = ?3",
        PASSAGE // 2,
        _READ_CHARACTERS,
        action,
    )
    if not result:
        return False
    if graph.is_outside(origin):
        _keep(
            txn,
            agent,
            words.sentences(result),
            Provenance(origin, (source,)),
            Evidence.READ,
            time,
            "",
        )
        return False
    text = f"{tool} {arguments} → {' '.join(result.split())[:PASSAGE]}"
    for repeat in range(_REPEATS_KEPT):
        if graph.find(txn, agent, digest := graph.digest_of("observed", text, repeat)) is None:
            cause, seen = Provenance(agent, (source,)), Evidence.OBSERVED
            graph.add(
                txn, agent, MemoryKind.ENTRY, text, digest, cause, happened=time, evidence=seen
            )
            break
    return True


def _keep(
    txn: Txn,
    agent: str,
    sentences: Iterable[str],
    cause: Provenance,
    evidence: Evidence | None,
    time: Instant,
    speaker: str,
) -> None:
    follows = None
    for text in _passages(sentences)[:_MOST_PASSAGES]:
        digest = graph.digest_of("entry", cause.origin, text)
        if (known := graph.find(txn, agent, digest)) is not None:
            # What was overturned may be true again, but only a witness can say so.
            overturned = graph.get(txn, known).shelved == Shelved.OVERTURNED
            if not overturned or evidence is not Evidence.OBSERVED:
                continue
            known = graph.find(txn, agent, digest := graph.digest_of("entry", cause, text))
        if known is None:
            follows = graph.add(
                txn,
                agent,
                MemoryKind.ENTRY,
                text,
                digest,
                cause,
                speaker=speaker,
                happened=time,
                evidence=evidence,
                follows=follows,
            )


def _passages(sentences: Iterable[str]) -> list[str]:
    passages: list[str] = []
    for sentence in sentences:
        if len(sentence) > 2 * PASSAGE:
            passages += textwrap.wrap(sentence[: _MOST_PASSAGES * PASSAGE], PASSAGE)
        elif passages and len(passages[-1]) + len(sentence) < PASSAGE:
            passages[-1] += f" {sentence}"
        else:
            passages.append(sentence)
    return passages
