"""An agent signs the head of a peer's journal.

That it did so is history. The signature is not, as it depends on a random key.
"""

from collections.abc import Sequence
from typing import NamedTuple

from habitat import sources
from habitat.agent.context import Agent
from habitat.errors import BadInput
from habitat.records import journal
from habitat.settings.schema import AT
from habitat.store.db import Cache, Db, Txn
from society.features.federation import remote_agents
from society.features.federation.proof import signatures
from society.features.federation.remote_agents import Address
from society.features.federation.settings import PROOF
from society.homes.pod import chain, keys
from society.homes.pod.vouch import Vouch

_SIGNERS = Cache[dict[str, int]](lambda _: {})


class Head(NamedTuple):
    subject: str
    """A name, or the origin of an agent across a bridge."""
    number: int
    link: bytes


def head_of(signer: Agent, name: str) -> Head:
    """What there is to sign. Raises BadInput if there is nothing, or if the chain is broken."""
    db = signer.store
    head = _far_head(signer, name) if AT in name else _near_head(signer, name)
    if head.number <= last_signed(db, signer.name, head.subject):
        raise BadInput(f"You have signed all that {name} has written.")
    return head


def sign(txn: Txn, signer: Agent, head: Head, grounds: Sequence[str], *, chosen: bool) -> None:
    home, far = signer.society.home, Address.parse(head.subject)
    record(txn, signer.name, head.subject, head.number, grounds, chosen=chosen)
    subject_key = remote_agents.key_of(txn, far) if far else keys.of(home, head.subject).public
    if subject_key is not None:
        vouch = Vouch(
            signer=signer.name,
            signer_entries=journal.length(txn, signer.name),
            subject=far.agent if far else head.subject,
            subject_key=subject_key,
            number=head.number,
            link=head.link.hex(),
            time=txn.time,
            chosen=chosen,
        )
        signed = vouch.signed_with(keys.of(home, signer.name))
        signatures.keep(txn, signed, far.peer if far else None)


def take(txn: Txn, vouch: Vouch, signer: Address, source: str) -> None:
    """A signature from across a bridge. One that is false, or of another journal, is dropped."""
    if signatures.fits(txn, vouch.subject, vouch) and vouch.is_genuine():
        record(txn, signer.origin, vouch.subject, vouch.number, [source], chosen=vouch.chosen)
        signatures.keep(txn, vouch)


def record(
    txn: Txn, signer: str, subject: str, number: int, grounds: Sequence[str], *, chosen: bool
) -> None:
    packed = sources.pack(grounds)
    txn.insert(
        "vouches", subject=subject, number=number, chosen=chosen, origin=signer, sources=packed
    )
    _SIGNERS.of(txn).pop(subject, None)


def last_signed(db: Db, signer: str, subject: str) -> int:
    select = "SELECT max(number) FROM vouches WHERE subject = ? AND origin = ?"
    return db.value(select, subject, signer) or 0


def count_signers(db: Db, subject: str) -> int:
    if subject not in (counts := _SIGNERS.of(db)):
        select = "SELECT count(DISTINCT origin) FROM vouches WHERE subject = ?"
        counts[subject] = db.value(select, subject)
    return counts[subject]


def _near_head(signer: Agent, name: str) -> Head:
    db, peer = signer.store, signer.society.agent(name)
    if peer is signer:
        raise BadInput("That is you.")
    if not (peer.alive and peer.settings[PROOF].enabled):
        raise BadInput(f"{peer.name} is dead, or keeps no proof of life.")
    signed = journal.find(db, peer.name, last_signed(db, signer.name, peer.name))
    number, link = (signed.number, signed.link) if signed else (0, b"")
    entries = journal.after(db, peer.name, number)
    if broken := chain.first_break(map(chain.ChainedEntry.of, entries), number, link):
        raise BadInput(f"The journal of {peer.name} has been tampered with at entry {broken}.")
    return Head(peer.name, *((entries[-1].number, entries[-1].link) if entries else (number, link)))


def _far_head(signer: Agent, name: str) -> Head:
    address = remote_agents.find(signer, name)
    last = remote_agents.last_entry(signer.store, address)
    if remote_agents.key_of(signer.store, address) is None:
        raise BadInput(f"{address} keeps no proof of life.")
    if last is None:
        raise BadInput(f"Nothing that {address} wrote has come here.")
    if not last.unbroken:
        raise BadInput(f"The journal of {address} is not one unbroken chain.")
    return Head(address.origin, last.number, last.link)
