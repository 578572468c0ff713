"""What a key can sign. Each kind says what it is, so that none can pass for another."""

from typing import Annotated, Literal

from pydantic import Field

from society.homes.pod.shapes import Hex32, Name, PodShape, Time, Whole
from society.homes.pod.vouch import Statement, Vouch

LONGEST_CHALLENGE = 1_000


class Credential(Statement):
    """By the home: this key is that of an agent which it runs."""

    kind: Literal["credential"] = "credential"
    agent: Name
    agent_key: Hex32
    born: Time


class Answer(Statement):
    """By the agent: it holds its key now, and this is its journal."""

    kind: Literal["answer"] = "answer"
    challenge: Annotated[str, Field(max_length=LONGEST_CHALLENGE)]
    head: Hex32 | None


class Record(Statement):
    """By the home: how the agent has lived, going by its journal and the ledger."""

    kind: Literal["record"] = "record"
    agent_key: Hex32
    time: Time
    clock: Literal["real", "virtual"]
    alive: bool
    entries: Whole
    head: Hex32 | None
    first_entry: Time | None
    last_entry: Time | None
    longest_gap: Time
    calls: Whole
    spent_micro_usd: Whole
    balance_micro_usd: Whole


class Proof(PodShape):
    format: Literal["society proof 1"]
    credential: Credential
    answer: Answer
    record: Record
    vouches: tuple[Vouch, ...]
    web: tuple[Vouch, ...]
    """Who has signed for the signers."""
    digests: tuple[Hex32, ...]
    """Of each entry. They show the chain, and none of its words."""
