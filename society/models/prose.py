"""A small model's own words: asked for as free text, and asked for again if they went astray."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from habitat.memory.words import sentences, terms
from habitat.model.bounds import whole
from habitat.model.protocol import Reply, Request, Schema, Stop
from habitat.records.journal import Entry
from society.models.passes import Passes

_LETTERS_PER_TOKEN = 5
_SHARE_OF_A_REPLY = 5
_TRIES = 3
_FEWEST_COPIED, _FEWEST_TAKEN_OVER = 3, 2
_IN_QUOTES = re.compile(r'\A["“]([^"“”]*)["”]?\Z')


class Writer(NamedTuple):
    name: str
    question: str
    """It holds the writer's cares, and what it is to answer. To use those words is no copying."""
    read: Sequence[str]
    peers: Sequence[Entry]

    def copies(self, text: str) -> bool:
        """Whether any sentence has most of its words from one line that it was shown."""
        given = set(terms(self.question))
        for sentence in sentences(text):
            said = set(terms(sentence)) - given
            most = max((len(said.intersection(terms(line))) for line in self.read), default=0)
            if most >= _FEWEST_COPIED and 2 * most > len(said):
                return True
        return False

    def takes_over(self, text: str) -> bool:
        """Whether it has more of a peer's entry than of its own cares, and does not say whose."""
        said, given = set(terms(text)), set(terms(self.question))
        least = max(len(said & given) + 1, _FEWEST_TAKEN_OVER)
        return any(
            len((said - given).intersection(terms(entry.text))) >= least
            for entry in self.peers
            if entry.agent not in text
        )

    def names_itself(self, text: str) -> bool:
        """A small model that reads its own name soon takes it for someone else's."""
        as_itself = r"(?<!\bI am )(?<!\bI['’]m )(?<!\bI, )(?<!\bname is )"
        return bool(self.name and re.search(rf"{as_itself}\b{re.escape(self.name)}\b", text))


def sized(request: Request, limits: Schema) -> Request:
    """With room for a few sentences, which leaves room for the other passes."""
    share = max(request.max_output_tokens // _SHARE_OF_A_REPLY, 1)
    tokens = limits.get("maxLength", share * _LETTERS_PER_TOKEN) // _LETTERS_PER_TOKEN
    return replace(request, max_output_tokens=min(share, tokens))


async def write(
    passes: Passes, request: Request, limits: Schema, writer: Writer, then: int
) -> Reply:
    """The first try that has no flaw, or else the least flawed. Its words are never changed.

    Room is kept for `then` passes more.
    """
    tries: list[tuple[tuple[bool, ...], Reply]] = []
    while not tries or (len(tries) < _TRIES and passes.has_room(request, 1 + then)):
        reply = await passes.ask(request)
        text = _ended(reply, limits.get("maxLength"))
        if reply.stop not in (Stop.DONE, Stop.CUT) or not any(map(str.isalnum, text)):
            if reply.stop is Stop.DONE:
                reply = replace(reply, stop=Stop.INVALID, detail="the reply has no words")
            if not tries:
                return reply
            break
        flaws = (  # The gravest first.
            writer.names_itself(text),
            writer.copies(text),
            writer.takes_over(text),
            len(text) < limits.get("minLength", 0) or text.endswith("…"),
        )
        tries.append((flaws, replace(reply, text=text, stop=Stop.DONE, detail="")))
        if not any(flaws):
            break
    return min(tries, key=lambda each: each[0])[1]


def _ended(reply: Reply, most: int | None) -> str:
    text = _IN_QUOTES.sub(r"\1", reply.text.strip())
    return whole(text[:most]) if reply.stop is Stop.CUT or text != text[:most] else text
