"""The `[gates]` table, which an agent may override."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from habitat.settings.models import Word
from habitat.settings.table import Setting, Table

_Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=60)]
_Meaning = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


def _none_is_no_name(anti_patterns: dict[str, str]) -> dict[str, str]:
    if "none" in map(str.casefold, anti_patterns):
        raise ValueError('has one named "none", which is how a check reports no fault. Rename it.')
    return anti_patterns


class Foresight(Table):
    enabled: bool = True
    """Whether the agent predicts the judge's verdict before it asks for it."""
    model: Word | None = None
    """The model that predicts and learns. By default the agent's."""
    hold_at: Annotated[int, Field(ge=50, le=100)] = 75
    """How sure of a rejection, in percent, the agent must be to hold its work back."""
    compile: bool = True
    """False makes every prediction a call."""
    proof: Annotated[int, Field(ge=2, le=20)] = 4
    """How often in a row a rule must be right before it answers with no call."""
    spot_check: Annotated[int, Field(ge=2, le=100)] = 4
    """Of the pieces that would be held back, one in this many goes to the judge all the same."""

    @property
    def proof_needed(self) -> int | None:
        return self.proof if self.compile else None


class GatesConfig(Table):
    enabled: bool = True
    """False leaves no trace in any prompt."""
    tools: Annotated[
        tuple[Word, ...], BeforeValidator(lambda v: [v] if isinstance(v, str) else v)
    ] = ()
    """Those that are gated, named as in `approvals.tools`. An entry that matches nothing raises an
    alert."""
    anti_patterns: Annotated[
        dict[_Name, _Meaning], Field(max_length=20), AfterValidator(_none_is_no_name)
    ] = Field(default_factory=dict)
    """Faults to look for first: each a name, and what it means."""
    judge: _Name = "grader"
    """Or a peer's name, "operator" or "none". The grader stands in for a peer who is dead, or is
    the author."""
    model: Word | None = None
    """The model that grades. By default a peer's own, and for the grader the author's."""
    rubric: Annotated[str, StringConstraints(strip_whitespace=True, max_length=8_000)] = ""
    """Markdown. By default a general one, which `prompts/rubric.md` in the home or the agent's
    folder replaces."""
    pass_mark: Annotated[int, Field(ge=1, le=10)] = 6
    """The least score, out of 10, that passes."""
    revisions: Annotated[int, Field(ge=0, le=10)] = 2
    """How often a tool's work may come back in one wake and be offered again. Then it is dropped.
    If more calls than this come back from one reply, its remaining calls of that tool are refused
    unread."""
    foresight: Foresight = Field(default_factory=Foresight)

    @property
    def is_on(self) -> bool:
        return self.enabled and bool(self.tools)


GATES = Setting[GatesConfig](
    "gates", GatesConfig, meaning="Checks on work before it goes out.", page="judgement"
)
