"""Rereading, searching and citing peers' journals, and choosing among too many new entries."""

from collections.abc import Iterator

from habitat.life.reader import Relevance
from habitat.model.baseline import Call, WakeStep
from society import ext
from society.features.journals import citing, relevance, rereading
from society.features.journals.settings import JOURNALS


def _serves(agent: ext.Agent) -> bool:
    return agent.settings[JOURNALS].reread and not agent.engine().small


def _look_up(step: WakeStep) -> Iterator[Call]:
    """The baseline searches its peers' journals when the operator writes of journals."""
    for note in step.facts.get("operator", ())[:1]:
        if step.is_first and "journal" in note.text:
            yield rereading.NAME, {"query": note.text[:300]}


FEATURE = ext.Feature(
    name="journals",
    requires=("life", "channels", "conversations"),
    after=("life", "channels"),
    settings=(JOURNALS,),
    serves=_serves,
    sections=(citing.SECTION,),
    tools=lambda agent: (rereading.tool(agent.settings[JOURNALS].fee),),
    guard=citing.note_sources,
    provides=(Relevance(relevance.bearing_on),),
    baseline=ext.Baseline(acts=(_look_up,)),
)
