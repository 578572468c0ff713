"""What a wake is told of its gate, so that its first draft can be a good one."""

from collections.abc import Iterator, Sequence

from dreams.judgement import judge_rules, judges
from dreams.judgement.predict import title_of
from dreams.judgement.settings import GATES
from habitat.agent import shown
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.shown import Shown
from habitat.approvals import acts
from habitat.errors import suggest
from habitat.prompts import Prompt
from habitat.records import events
from habitat.wake import dispatch

GATE = Prompt("dreams.judgement", "gate")
_GATED_TOOLS = Shown[Sequence[str]]("gate", ())
_MOST_WARNINGS = 3


def _gate(draft: Draft) -> Content | None:
    agent, gates = draft.agent, draft.agent.settings[GATES]
    offered = dispatch.offered(draft)
    _point_out_idle_entries(draft, list(offered))
    if not (gated := [name for name, tool in offered.items() if judges.is_gated(gates, tool)]):
        return None
    judge = judges.judge_of(agent)
    checks = [f"you check it for {', '.join(gates.anti_patterns)}"] * bool(gates.anti_patterns)
    checks += [f"{title_of(judge)} judges it"] * (judge != judges.NOBODY)
    if not checks:
        return None
    values = {"tools": " or ".join(gated), "checks": ", and ".join(checks)}
    told = GATE.render(agent.store, agent.name, small=draft.engine.small, **values)
    return Content("Checks on your work", [Line(told)], gated)


def _point_out_idle_entries(draft: Draft, offered: Sequence[str]) -> None:
    """Alert the operator to each entry of `gates.tools` that names no tool on offer.

    A misspelt name would leave its tool unguarded, and the config alone cannot tell.
    """
    store = draft.agent.store
    for entry in draft.agent.settings[GATES].tools:
        incident = f"gated/{entry}"
        if not (any(acts.matches(entry, t) for t in offered) or events.was_told(store, incident)):
            told = f"gates.tools has {entry!r}, which is no tool that {draft.agent.name} has now."
            store.transact(events.alert_once, incident, f"{told} {suggest(entry, offered)}")


def _warnings(draft: Draft) -> Content | None:
    """Return the rules that match what the agent has before it."""
    agent = draft.agent
    if not draft.shown(_GATED_TOOLS) or not agent.settings[GATES].foresight.enabled:
        return None
    judge = judges.judge_of(agent)
    kept = judge_rules.about(agent.store, agent.name, judge)
    borne_out = [h for h in kept if not h.passes and sum(h.record) > 1 and h.is_about_words]
    matched = judge_rules.matching(borne_out, "\n".join(_in_hand(draft))) if borne_out else []
    rules = matched[: 1 if draft.engine.small else _MOST_WARNINGS]
    lines = [Line(f"- {rule.describe()}", sources=[rule.source]) for rule in rules]
    return Content(f"What you have learned of {title_of(judge)}", lines, rules) if rules else None


def _in_hand(draft: Draft) -> Iterator[str]:
    yield draft.shown(shown.CARRY_FORWARD)
    yield from (f"{goal.title} {goal.progress}" for goal in draft.shown(shown.GOALS))
    for key in (shown.OPERATOR_NOTES, shown.PEER_NOTES, shown.QUEUED):
        yield from (percept.text for percept in draft.shown(key))
    yield from (entry.text for entry in draft.shown(shown.PEERS))


SECTIONS = (
    Section(_GATED_TOOLS.section, Place.STABLE, 6, _gate),
    Section("foresight", Place.FRESH, 6, _warnings),
)
