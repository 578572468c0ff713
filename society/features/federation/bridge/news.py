"""Notes, journal entries and signatures: drawing them up for a peer, and taking in a peer's."""

from collections.abc import Iterator, Mapping
from itertools import islice

from habitat.agent import contacts
from habitat.agent.context import Society
from habitat.records import events, journal, messages
from habitat.records.life import LIFE
from habitat.settings.schema import AT
from habitat.sources import OPERATOR
from habitat.store.db import Db, Txn
from habitat.store.inputs import Input
from habitat.store.state import Slot
from habitat.trust import confidences
from society.features.federation import remote_agents
from society.features.federation.bridge.protocol import BATCH, MOST_AGENTS, Ask, Cursor, News, Note
from society.features.federation.proof import signatures, vouching
from society.features.federation.remote_agents import RESIDENTS, Address, Resident
from society.homes.pod.chain import ChainedEntry, WithheldPage

INPUT = "bridge"
_ENTRY_CHARACTERS_AT_ONCE = 500_000
_OUTBOX = (
    "FROM messages WHERE recipient GLOB 'bridge:*' AND recipient GLOB ? AND (time, id) > (?, ?)"
)

_NOTES = Slot[Cursor]("notes fetched", tuple[int, int], (0, 0))
_SIGNATURES = Slot[Cursor]("signatures fetched", tuple[int, int], (0, 0))


def ask(society: Society, peer: str, withdraw: Mapping[str, str]) -> Ask:
    db, owner = society.store, remote_agents.owner(peer)
    wanted = {
        address for agent in society.agents.values() for address in remote_agents.read_by(agent)
    }
    there = (Address(resident.name, peer) for resident in RESIDENTS.get(db, owner))
    last = {
        a.agent: remote_agents.last_entry(db, a) for a in there if any(w.covers(a) for w in wanted)
    }
    return Ask(
        notes_after=_NOTES.get(db, owner),
        signatures_after=_SIGNATURES.get(db, owner),
        entries_after={name: entry.number if entry else 0 for name, entry in last.items()},
        withdraw=dict(withdraw),
    )


def draw_up(society: Society, peer: str, asked: Ask, keys: Mapping[str, str]) -> News:
    db, config = society.store, society.config
    shared = [name for name in society.agents if remote_agents.is_shared(config, name, peer)][
        :MOST_AGENTS
    ]
    notes = db.execute(
        f"SELECT time, id, origin, recipient, text {_OUTBOX} ORDER BY time, id LIMIT ?",
        *(f"*{AT}{peer}", *asked.notes_after, BATCH),
    )
    signed = signatures.for_peer(db, peer, asked.signatures_after, BATCH)
    wanted = {name: asked.entries_after[name] for name in shared if name in asked.entries_after}
    return News(
        residents=tuple(
            Resident(name=name, alive=society.agents[name].alive, key=keys.get(name))
            for name in shared
        ),
        notes=tuple(
            Note(cursor=(time, row), sender=sender, recipient=_addressee(recipient), text=text)
            for time, row, sender, recipient, text in notes
        ),
        entries=tuple(islice(_entries(society, wanted), BATCH)),
        signatures=tuple(((vouch.time, row), vouch) for row, vouch in signed),
    )


def count_unsent(db: Db, peer: str, taken: Cursor) -> int:
    return int(db.value(f"SELECT count(*) {_OUTBOX}", f"*{AT}{peer}", *taken))


def what_is_new(db: Db, peer: str, news: News) -> News | None:
    if news.residents != RESIDENTS.get(db, remote_agents.owner(peer)):
        return news
    has_any = news.notes or news.entries or news.signatures
    return news.model_copy(update={"residents": None}) if has_any else None


def take_in(txn: Txn, society: Society, taken: Input) -> str:
    """The cursors move with the effects, and what they have passed is let go: so each has one."""
    peer, news = taken.payload["peer"], News.model_validate(taken.payload["news"])
    owner = remote_agents.owner(peer)
    if news.residents is not None:
        RESIDENTS.set(txn, owner, news.residents)
    for name, page in news.entries:
        if remote_agents.add_entry(txn, author := Address(name, peer), page, taken.source):
            told = f"The journal of {author} breaks its hash chain at entry {page.number}."
            events.record(txn, events.ALERT, f"{told} Nobody here will sign it.")
    for note in news.notes:
        if note.cursor > _NOTES.get(txn, owner):
            _NOTES.set(txn, owner, note.cursor)
            _deliver(txn, society, Address(note.sender, peer), note, taken.source)
    for cursor, vouch in news.signatures:
        if cursor > _SIGNATURES.get(txn, owner):
            _SIGNATURES.set(txn, owner, cursor)
            if remote_agents.is_shared(society.config, vouch.subject, peer):
                vouching.take(txn, vouch, Address(vouch.signer, peer), taken.source)
    return f"{len(news.notes)} notes and {len(news.entries)} entries from {peer}."


def _deliver(txn: Txn, society: Society, sender: Address, note: Note, source: str) -> None:
    name = note.recipient
    if not remote_agents.is_shared(society.config, name, sender.peer) or LIFE.get(txn, name).died:
        messages.send(txn, sender.origin, OPERATOR, note.text, [source])
        told = f"{sender} wrote to {name}, who cannot be reached here. The operator has the note."
        events.record(txn, "undelivered", told, sources=[source])
    elif contacts.meet(txn, society.agents[name], sender.origin, remote_agents.KIND):
        messages.send(txn, sender.origin, name, note.text, [source])


def _addressee(recipient: str) -> str:
    return recipient.removeprefix(f"{remote_agents.KIND}:").rpartition(AT)[0]


def _entries(
    society: Society, after: Mapping[str, int]
) -> Iterator[tuple[str, ChainedEntry | WithheldPage]]:
    room = _ENTRY_CHARACTERS_AT_ONCE
    for name, number in after.items():
        for entry in journal.after(society.store, name, number, BATCH):
            page = ChainedEntry.of(entry)
            yield name, WithheldPage.of(page) if confidences.tellers(society, entry.text) else page
            if (room := room - len(entry.text) - len(entry.packed_sources)) < 0:
                return
