"""A journal's hash chain, as another home checks it."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field

from habitat.records import journal
from society.homes.pod.shapes import Hex32, PodShape, Time, Whole


class ChainedEntry(PodShape):
    """An entry, with all that is under its hash."""

    number: Whole
    time: Time
    trigger: Annotated[str, Field(max_length=200)]
    text: Annotated[str, Field(max_length=100_000)]
    sources: Annotated[str, Field(max_length=100_000)]
    link: Hex32

    @classmethod
    def of(cls, entry: journal.Entry) -> Self:
        return cls(
            number=entry.number,
            time=entry.time,
            trigger=entry.trigger,
            text=entry.text,
            sources=entry.packed_sources,
            link=entry.link.hex(),
        )

    @property
    def digest(self) -> bytes:
        return journal.digest_of(self.number, self.time, self.trigger, self.text, self.sources)

    def follows(self, number: int, link: bytes) -> bool:
        return self.number == number + 1 and journal.link_of(link, self.digest).hex() == self.link


class WithheldPage(PodShape):
    """An entry with only the digest of its content, which is enough to check the chain."""

    number: Whole
    time: Time
    digest: Hex32
    link: Hex32

    @classmethod
    def of(cls, page: ChainedEntry) -> Self:
        return cls(number=page.number, time=page.time, digest=page.digest.hex(), link=page.link)

    @property
    def text(self) -> str:
        return "[Its home withholds this entry, which repeats something said in private.]"

    def follows(self, number: int, link: bytes) -> bool:
        own = journal.link_of(link, bytes.fromhex(self.digest))
        return self.number == number + 1 and own.hex() == self.link


def first_break(pages: Iterable[ChainedEntry], number: int = 0, link: bytes = b"") -> int | None:
    """The number of the first entry that does not follow from the one before."""
    for page in pages:
        if not page.follows(number, link):
            return number + 1
        number, link = page.number, bytes.fromhex(page.link)
    return None
