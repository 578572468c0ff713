"""Both sides of each conversation in the prompt, and what is still open in them."""

from collections.abc import Iterator

from dreams.night.consolidate import StillOpen
from habitat.model.baseline import LABEL, Call, WakeStep
from society import ext
from society.features.conversations import still_open, taking_back, threads
from society.features.conversations.matters import MATTERS, MatterKind
from society.features.conversations.settings import CONVERSATIONS


def _serves(agent: ext.Agent) -> bool:
    """A small model has no room for a thread, and would copy its own earlier words."""
    return agent.settings[CONVERSATIONS].enabled and not agent.engine().small


def _keep_and_settle(step: WakeStep) -> Iterator[Call]:
    """The baseline owes a thought to whoever sent a note, and settles that at its next wake."""
    if not step.is_first:
        return
    for matter in step.facts.get(still_open.OPEN.section, ()):
        if matter["kind"] == MatterKind.KEPT:
            yield "settle", {"number": matter.id, "how": f"{LABEL} I have thought about it."}
    for note in step.facts.get("notes", ())[:1]:
        yield "keep_open", {"who": note.origin[:60], "what": f"{LABEL} I owe them a thought."}


def _take_back(step: WakeStep) -> Iterator[Call]:
    """It cannot tell whether a failure has made its words untrue, so it tosses a coin."""
    if taking_back.NAME in step.request.tool_names and step.random.random() < 0.5:
        yield taking_back.NAME, {}


FEATURE = ext.Feature(
    name="conversations",
    requires=("life", "channels"),
    after=("life", "channels"),
    settings=(CONVERSATIONS,),
    tables=(MATTERS,),
    serves=_serves,
    sections=(threads.SECTION, still_open.SECTION),
    tools=lambda _: (*still_open.tools(), taking_back.tool()),
    baseline=ext.Baseline(acts=(_keep_and_settle, _take_back)),
    provides=(StillOpen(still_open.for_the_night),),
)
