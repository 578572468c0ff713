"""Rereading, searching and citing peers' journals, and choosing among too many new entries."""

from collections.abc import Iterator

from habitat.feature import features_of
from habitat.life.reader import Relevance
from habitat.life.tail import Rereading
from habitat.model.baseline import Call, WakeStep
from society import ext
from society.features.journals import citing, relevance, rereading
from society.features.journals.settings import JOURNALS


def _serves(agent: ext.Agent) -> bool:
    return agent.settings[JOURNALS].reread and not agent.engine().small


def _rereads_for_free(agent: ext.Agent) -> bool:
    """Another mind than the usual one has tools of its own."""
    granted = agent.settings.wake.tools
    is_granted = _serves(agent) and (granted is None or rereading.NAME in granted)
    has_it = is_granted and features_of(agent.society).mind_of(agent) is None
    return has_it and not agent.settings[JOURNALS].fee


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
    provides=(Relevance(relevance.bearing_on), Rereading(_rereads_for_free)),
    baseline=ext.Baseline(acts=(_look_up,)),
)
