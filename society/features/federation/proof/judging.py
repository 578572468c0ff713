"""Verifying a proof of life. It needs nothing but the proof."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import NamedTuple

from actors.time import DAY, Duration, iso, spell
from habitat.money.ledger import dollars
from habitat.records import journal
from society.features.federation.proof.statements import Proof
from society.homes.pod.vouch import Vouch


@dataclass(frozen=True, slots=True)
class Standard:
    """What the verifier asks for."""

    challenge: str | None = None
    trusted: frozenset[str] = frozenset()
    """Public keys of homes and agents. With none, any key is taken at its word."""
    longest_gap: Duration = 2 * DAY
    signers: int = 1
    established: int = 10
    """The entries that a signer must have written itself."""


class Tier(NamedTuple):
    name: str
    holds: bool
    why: str


class ProofVerdict(NamedTuple):
    forgeries: list[str]
    tiers: list[Tier]

    @property
    def reached(self) -> int:
        """Each tier rests on those before it."""
        return len(list(takewhile(lambda tier: tier.holds, self.tiers)))


def judge(proof: Proof, standard: Standard) -> ProofVerdict:
    if forgeries := list(_forgeries(proof)):
        return ProofVerdict(forgeries, [])
    return ProofVerdict([], [tier(proof, standard) for tier in (_credential, _record, _peers)])


def _forgeries(proof: Proof) -> Iterator[str]:
    credential, answer, record = proof.credential, proof.answer, proof.record
    for statement in (credential, answer, record, *proof.vouches, *proof.web):
        if not statement.is_genuine():
            yield f"the signature on a {statement.kind} is false"
    if len({credential.agent_key, answer.signer_key, record.agent_key}) > 1:
        yield "its parts are about different agents"
    if record.signer_key != credential.signer_key:
        yield "the record is not from the home that gave the credential"
    digests = map(bytes.fromhex, proof.digests)
    links = [link.hex() or None for link in accumulate(digests, journal.link_of, initial=b"")]
    if record.entries != len(proof.digests) or {record.head, answer.head} != {links[-1]}:
        yield "the journal's hash chain does not lead to the head that was signed"
    for vouch in proof.vouches:
        is_of_this_journal = vouch.number < len(links) and links[vouch.number] == vouch.link
        if vouch.subject_key != credential.agent_key or not is_of_this_journal:
            yield f"{vouch.signer} signed another journal than this"


def _credential(proof: Proof, standard: Standard) -> Tier:
    name, home = "credential", proof.credential.signer_key
    if standard.challenge not in (None, proof.answer.challenge):
        return Tier(name, False, "It does not answer your challenge, so it may be an old one.")
    answers = "" if standard.challenge is None else " It answers your challenge."
    trusted = ", which you trust" if home in standard.trusted else ""
    born = iso(proof.credential.born)
    return Tier(name, True, f"Born {born}; run by the home {home[:16]}{trusted}.{answers}")


def _record(proof: Proof, standard: Standard) -> Tier:
    name, record = "record", proof.record
    if record.first_entry is None or record.last_entry is None or not record.calls:
        return Tier(name, False, "It has written no entry on its own budget.")
    if not record.alive:
        return Tier(name, False, "It has died, or left that home.")
    gap = max(record.longest_gap, record.time - record.last_entry)
    told = (
        f"{record.entries:,} entries from {iso(record.first_entry)} to {iso(record.last_entry)} on"
        f" a {record.clock} clock; it paid {dollars(record.spent_micro_usd)} for"
        f" {record.calls:,} calls. Its longest silence is {spell(gap)}"
    )
    if gap > standard.longest_gap:
        return Tier(name, False, f"{told}, more than {spell(standard.longest_gap)}.")
    return Tier(name, True, f"{told}.")


def _peers(proof: Proof, standard: Standard) -> Tier:
    own = proof.credential.agent_key
    signers = {vouch.signer_key: vouch for vouch in proof.vouches if vouch.signer_key != own}
    introduced = {vouch.subject_key for vouch in proof.web if vouch.signer_key in standard.trusted}

    def counts(vouch: Vouch) -> bool:
        is_known = not standard.trusted or vouch.signer_key in standard.trusted | introduced
        return is_known and vouch.signer_entries >= standard.established

    counted = [vouch for vouch in signers.values() if counts(vouch)]
    named = ", ".join(f"{vouch.signer} at entry {vouch.number}" for vouch in counted[:10])
    told = f"Signed by {len(counted)}: {named}." if counted else "No established peer has signed."
    if others := len(signers) - len(counted):
        told += f" Not counted, as too young or not trusted: {others}."
    return Tier("peers", len(counted) >= standard.signers, told)
