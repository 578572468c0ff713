"""A section of the wake's prompt, as a value."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from actors.time import Instant
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.store.db import Txn
from habitat.text import clip, estimate_tokens, quote


class Place(IntEnum):
    STABLE = 0
    """The system prompt. What changes here costs a provider's cache of all that follows."""
    RECORD = 1
    """Who said what: one stream in order of time, unless the agent's record is split."""
    FRESH = 2
    CLOSING = 3


@dataclass(slots=True)
class Line:
    text: str
    quoted: str | None = None
    """Someone's words, which follow the text as data."""
    time: Instant = 0
    sources: Sequence[str] = ()
    """Only for what is news. They become sources of the wake's journal entry."""
    on_read: Callable[[Txn], object] | None = None
    """Commits with the wake, if the line was shown."""
    origin: str = ""
    """Whose words it holds. A line with a stranger's words must say so."""
    rests_on: Sequence[str] = ()
    """What it derives from that is not news. Distrust follows these, and the sources."""
    whole: str = field(init=False)
    """As it stands in a prompt."""
    tokens: int = field(init=False)

    def __post_init__(self) -> None:
        self.whole = self.text if self.quoted is None else f"{self.text} {quote(self.quoted)}"
        self.tokens = estimate_tokens(self.whole) + 1

    def clipped(self, tokens: int) -> str:
        """Whole lines of a document where possible, and a quotation always closed."""
        if self.quoted is None:
            whole_lines, _, _ = (start := clip(self.text, tokens - 1)).rpartition("\n")
            return f"{whole_lines}\n…" if whole_lines else start
        room = tokens - estimate_tokens(self.text)
        for words in (clip(self.quoted, room - 2 >> halvings) for halvings in range(4)):
            if estimate_tokens(quote(words)) < room:  # Escapes make a quotation longer.
                return f"{self.text} {quote(words)}"
        return ""


@dataclass(slots=True)
class Content:
    heading: str
    lines: Sequence[Line]
    """The most important first. What does not fit is left off the end, whole lines at a time."""
    facts: object = None
    """The typed values behind the lines, for a model that reads no prose."""
    left_out: Callable[[Sequence[Line]], str] | None = None
    """Given the lines that did not fit, says what is missing, if anything is."""


@dataclass(frozen=True, slots=True)
class Section:
    name: str
    place: Place
    share: int
    """Its weight when there is too little room. What one section does not need, others get."""
    gather: Callable[[Draft], Content | Awaitable[Content | None] | None]
    """None leaves no trace in the prompt."""
    concerns: Callable[[Agent], bool] = lambda _: True
    """Whether the agent has this section. See `habitat.wake.kit`."""
    before: str | None = None
    """The name of a section to precede. Without that one, it keeps its feature's place."""
    is_last: bool = False
    """Whether it is gathered after the rest, as it depends on all that they show."""
    warns_if_cut: bool = True
    """Whether the operator, who could shorten it, is told when only its start fits."""
    precedence: int = 0
    """Above 0 for messages that await an answer. The first line of such a section gets its room
    before the shares are dealt, the highest first."""
    awaits: str | None = None
    """A kind of percept. While none is waiting, the section has nothing to say and is not asked."""
