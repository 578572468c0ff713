"""A signed statement, and the one kind that a pod carries: a peer's signature on a journal."""

import json
from collections.abc import Callable, Sequence
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field

from habitat.store.db import Db, Txn
from society.homes.pod import keys
from society.homes.pod.keys import Key
from society.homes.pod.shapes import Hex32, Name, PodShape, Time, Whole


class Statement(PodShape):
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


class PodSignatures(NamedTuple):
    """How the feature that holds signatures reads and stores those in an agent's pod."""

    read: Callable[[Db, str, str], Sequence[Vouch]]
    """Given the agent's name and public key."""
    keep: Callable[[Txn, Vouch], None]
