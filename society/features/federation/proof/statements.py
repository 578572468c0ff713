"""What a key can sign. Each kind says what it is, so that none can pass for another."""

import json
from typing import Annotated, Literal, Self

from pydantic import Field

from society.features.federation import keys
from society.features.federation.keys import Key
from society.features.federation.shapes import Hex32, Name, Shape, Time, Whole

LONGEST_CHALLENGE = 1_000


class Statement(Shape):
    kind: str
    signer_key: Hex32 = "0" * 64
    signature: Annotated[str, Field(pattern=r"^[0-9a-f]{128}$")] = "0" * 128

    def signed_with(self, key: Key) -> Self:
        mine = self.model_copy(update={"signer_key": key.public})
        return mine.model_copy(update={"signature": key.sign(mine._message())})

    def is_genuine(self) -> bool:
        return keys.has_signed(self.signer_key, self._message(), self.signature)

    def _message(self) -> bytes:
        fields = self.model_dump(exclude={"signature"})
        return json.dumps(fields, sort_keys=True, separators=(",", ":")).encode()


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


class Vouch(Statement):
    """By a peer: it knows the subject, whose journal had this link at this entry."""

    kind: Literal["vouch"] = "vouch"
    signer: Name
    signer_entries: Whole
    subject: Name
    subject_key: Hex32
    number: Annotated[Whole, Field(ge=1)]
    link: Hex32
    time: Time
    chosen: bool


class Proof(Shape):
    format: Literal["society proof 1"]
    credential: Credential
    answer: Answer
    record: Record
    vouches: tuple[Vouch, ...]
    web: tuple[Vouch, ...]
    """Who has signed for the signers."""
    digests: tuple[Hex32, ...]
    """Of each entry. They show the chain, and none of its words."""
