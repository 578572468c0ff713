"""Raw text enters memory here, cut into passages, and can be recalled at once."""

from collections.abc import Sequence

from actors.time import Instant
from habitat.games import Game
from habitat.memory import deeds, earlier, graph, passages, words
from habitat.memory.duplicates import DuplicateFilter
from habitat.memory.graph import Evidence, Memory, MemoryKind, Provenance, Shelved
from habitat.records import actions, distrust, journal, messages
from habitat.records.journal import Entry
from habitat.sources import SOCIETY
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.text import abridge

_READ_CHARACTERS = 4 * passages.PASSAGE
_OUTCOME_TOKENS = 110
_REPEATS_KEPT = 3
"""Of one observation: enough to corroborate it."""
_ENTRIES_AT_ONCE = 200
_TELLINGS = {"message": "messages", "item": "items"}

TAKEN_THROUGH = Slot[int]("remembered through", int, 0)


def is_behind(db: Db, agent: str) -> bool:
    return journal.length(db, agent) > TAKEN_THROUGH.get(db, agent)


def catch_up(
    txn: Txn,
    agent: str,
    duplicates: DuplicateFilter,
    with_receipts: bool = False,
    games: Sequence[Game] = (),
    without_deeds: str = "",
) -> None:
    """Take in new journal entries, with the notes, talk and results of acts that each cites.

    `without_deeds` names a call whose wake is known to have used none of `deeds.RECORDED`.
    """
    for entry in journal.after(txn, agent, TAKEN_THROUGH.get(txn, agent), _ENTRIES_AT_ONCE):
        cited = entry.sources
        acted = cited != (without_deeds,) and _met(txn, entry, games)  # Most cite only their call.
        heard = quoted = ""
        if distrust.latest_stranger(txn):
            heard = distrust.heard_in(txn, entry, distrust.DistrustKind.HEARD)
            quoted = distrust.heard_in(txn, entry, distrust.DistrustKind.QUOTED)
        if without_deeds not in cited[:1]:
            acts = actions.of_entry(txn, entry, deeds.RECORDED.__contains__)
            receipts = deeds.receipts(acts, with_reading=not heard) if with_receipts else ()
            for source, text in (*deeds.of(acts, with_reading=not heard), *receipts):
                _observed(txn, agent, text, source, entry.time)
        evidence = Evidence.REPORTED if heard else Evidence.OBSERVED if acted else None
        _entry(txn, entry, duplicates, evidence, quoted)
        _sent(txn, entry, Evidence.REPORTED if heard else None)
        TAKEN_THROUGH.set(txn, agent, entry.number)


def _met(txn: Txn, entry: Entry, games: Sequence[Game]) -> bool:
    """Take in the talk, notes and results that an entry cites. Return whether its wake acted."""
    for game in games:
        _heard(txn, entry, game)
    acted = False
    for source in entry.sources:
        table, _, row = source.partition(":")
        if table in _TELLINGS:
            _note(txn, entry.agent, _TELLINGS[table], int(row), source)
        elif table == "action":
            acted |= _result(txn, entry.agent, int(row), source)
    return acted


def _entry(
    txn: Txn, entry: Entry, duplicates: DuplicateFilter, evidence: Evidence | None, quoted: str
) -> None:
    runs = duplicates.runs(words.sentences(entry.text), witnessed=evidence is Evidence.OBSERVED)
    # Sentences that were apart are never joined, or they would say what the agent did not.
    for run in passages.excerpts(entry.text, runs[: passages.MOST]):
        cause = Provenance(quoted or entry.agent, (entry.id,))
        _keep(txn, entry.agent, run, cause, Evidence.TOLD if quoted else evidence, entry.time, "")


def _note(txn: Txn, agent: str, table: str, row: int, source: str) -> None:
    time, origin, text = txn.row(f"SELECT time, origin, text FROM {table} WHERE id = ?", row)
    if origin != agent:
        told = Provenance(origin, (source,))
        _keep(txn, agent, text, told, Evidence.TOLD, time, speaker=origin)


def _heard(txn: Txn, entry: Entry, game: Game) -> None:
    """Each also cites the call that was shown it, so that distrust follows."""
    cited = (source.partition(":") for source in entry.sources)
    for event in sorted(int(row) for table, _, row in cited if table == "world"):
        if (heard := game.heard(txn, event)) is None:
            continue
        cause = Provenance(heard.speaker or SOCIETY, (f"world:{event}", entry.sources[0]))
        if heard.speaker == entry.agent:
            _keep(txn, entry.agent, f"Aloud: {heard.text}", cause, None, heard.time, "")
        else:
            speaker = heard.speaker or "the world"
            _keep(txn, entry.agent, heard.text, cause, Evidence.TOLD, heard.time, speaker)


def _sent(txn: Txn, entry: Entry, evidence: Evidence | None) -> None:
    """Take in the notes and posts that the agent has sent since its entry before this one."""
    if (last := messages.last_sent(txn, entry.agent)) is None:
        return
    before = journal.find(txn, entry.agent, entry.number - 1)
    since = min(before.time + 1, entry.time) if before else 0
    for sent in messages.written_by(txn, entry.agent, since, entry.time) if last >= since else ():
        cause = Provenance(entry.agent, (sent.source,))
        if sent.text.strip():
            addressed = f"To {sent.recipient}: {sent.text.strip()}"
            _keep(txn, entry.agent, addressed, cause, evidence, sent.time, "")


def _result(txn: Txn, agent: str, action: int, source: str) -> bool:
    """Take in the result of an action.

    Of a long one only a part is kept. What an outside tool returned was read, and not seen.
    """
    select = "SELECT time, tool, arguments, result, origin FROM actions WHERE id = ?"
    time, tool, arguments, result, origin = txn.row(select, action)
    if not result:
        return False
    if graph.is_outside(origin):
        start = result[:_READ_CHARACTERS] + "…" * (len(result) > _READ_CHARACTERS)
        read = Provenance(origin, (source,))
        _keep(txn, agent, start, read, Evidence.READ, time, "")
        return False
    outcome = abridge(" ".join(result.split()), _OUTCOME_TOKENS)
    text = f"{tool} {abridge(arguments, _OUTCOME_TOKENS // 2)} {graph.LED_TO} {outcome}"
    _observed(txn, agent, text, source, time)
    return True


def _observed(txn: Txn, agent: str, text: str, source: str, time: Instant) -> None:
    for repeat in [source] if deeds.reads_as_a_receipt(text) else range(_REPEATS_KEPT):
        if graph.find(txn, agent, digest := graph.digest_of("observed", text, repeat)) is None:
            cause, seen = Provenance(agent, (source,)), Evidence.OBSERVED
            graph.add(
                txn, agent, MemoryKind.ENTRY, text, digest, cause, happened=time, evidence=seen
            )
            break


def _keep(
    txn: Txn,
    agent: str,
    whole: str,
    cause: Provenance,
    evidence: Evidence | None,
    time: Instant,
    speaker: str,
) -> None:
    follows = None
    for text in passages.cut(whole):
        digest = graph.digest_of("entry", cause.origin, text)
        if (known := graph.find(txn, agent, digest)) is not None:
            if not _is_news_again(txn, graph.get(txn, known), evidence):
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


def _is_news_again(db: Db, known: Memory, evidence: Evidence | None) -> bool:
    """Return whether overturned words may be true again. Of a mistake, only a witness can say."""
    if evidence is Evidence.OBSERVED:
        return known.is_earlier or known.shelved == Shelved.OVERTURNED
    return known.is_earlier and not any(u.is_correction for u in earlier.updates(db, known))
