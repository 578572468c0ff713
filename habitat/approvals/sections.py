"""What a wake is shown of locks, of what waits for the operator, and of their answers."""

from collections.abc import Sequence

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.news import as_item, percept_section
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.shown import Shown
from habitat.approvals import acts, filing, petitions, selves
from habitat.approvals.petitions import Petition, PetitionKind
from habitat.approvals.selves import Access
from habitat.approvals.settings import APPROVALS
from habitat.records import documents
from habitat.wake import dispatch

WAITING = Shown[Sequence[Petition]]("waiting", ())


def _has_limits(agent: Agent) -> bool:
    settings = agent.settings[APPROVALS]
    return bool(settings.tools or settings.files or settings.locked)


def _limits(draft: Draft) -> Content | None:
    agent, settings = draft.agent, draft.agent.settings[APPROVALS]
    held = []
    if settings.tools:
        acts.warn_of_idle_entries(draft)
        held = [tool for tool in dispatch.offered(draft) if acts.needs_yes(agent, tool)]
    access = {path.removesuffix(".md"): selves.access(agent, path) for path in documents.SELF}
    held += [f"an edit of {name}" for name in access if access[name] is Access.ASK]
    lines = []
    if locked := [name for name in access if access[name] is Access.LOCKED]:
        lines.append(Line(f"You cannot change your {' or '.join(locked)}."))
    if held:
        lines.append(Line(f"These need the operator's yes: {', '.join(held)}."))
        if not draft.engine.small:
            lines.append(Line("To ask, use one as usual. It happens after a yes, in a later wake."))
    return Content("The operator's limits", lines) if lines else None


def _waiting(draft: Draft) -> Content | None:
    mine = petitions.waiting(draft.agent.store, draft.agent.name)
    if not (waiting := [petition for petition in mine if petition.kind != PetitionKind.DOCTRINE]):
        return None
    lines = [Line(f"- {filing.named(each)}", rests_on=[each.source]) for each in waiting]
    return Content("Not done yet: waiting for the operator", lines, waiting)


SECTIONS = (
    Section("limits", Place.STABLE, 10, _limits, concerns=_has_limits),
    percept_section("answers", Place.FRESH, 30, filing.ANSWER, "Answers", as_item),
    Section("approved", Place.FRESH, 60, acts.carry_out),
    Section(WAITING.section, Place.FRESH, 8, _waiting),
)
