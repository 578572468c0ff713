"""What a wake is told of its contacts, of its peers' warnings, and of being a quiet one."""

from functools import partial

from habitat.agent import contacts
from habitat.agent.draft import Draft
from habitat.agent.outside_tools import is_outside_tool
from habitat.agent.section import Content, Line, Place, Section
from habitat.approvals import acts
from habitat.errors import suggest
from habitat.prompts import Prompt
from habitat.records import events, messages, percepts
from habitat.settings.trust import Level
from habitat.sources import OPERATOR
from habitat.store.state import Slot
from habitat.text import quote
from habitat.trust import holds, tools
from habitat.wake import dispatch

HELD = Prompt("habitat.trust", "held")
QUIET = Prompt("habitat.trust", "quiet")
STRANGERS = Prompt("habitat.trust", "strangers")

_WARNED_THROUGH = Slot[int]("warned through", int, 0)
_WARNINGS_AT_ONCE = 5


def _quiet(draft: Draft) -> Content | None:
    agent, thoughts = draft.agent, draft.exposure.second_thoughts
    _point_out_idle_entries(draft)
    if not thoughts:
        return None
    draft.effects += [partial(percepts.take, percept_id=thought.id) for thought in thoughts]
    if not draft.exposure.is_quiet:
        return None
    # It is not told what was held: the choice of a tool may be the whole of a stranger's order.
    lines = [Line(QUIET.render(agent.store, agent.name, small=draft.engine.small))]
    numbers = messages.cited(source for thought in thoughts for source in thought.sources)
    found = filter(None, (messages.find(agent.store, n) for n in dict.fromkeys(numbers)))
    for each in sorted(found, key=lambda each: each.origin != OPERATOR):
        who = "the operator" if each.origin == OPERATOR else each.origin
        label = f"In that wake {who} had written to you:"
        lines.append(Line(label, each.text, origin=each.origin, rests_on=[each.source]))
    return Content("A quiet wake", lines)


def _held(draft: Draft) -> Content | None:
    """So that the agent does not announce an act that will be held."""
    if draft.engine.small or not holds.binds(draft):
        return None
    agent = draft.agent
    told = HELD.render(agent.store, agent.name)
    if agent.settings.trust.sensitive:
        marked = [tool for tool in dispatch.offered(draft) if holds.is_marked(agent, tool)]
        told += f" The same holds for: {', '.join(marked)}." * bool(marked)
    return Content("Held in this wake", [Line(told)], True)


def _point_out_idle_entries(draft: Draft) -> None:
    """A misspelt name would guard nothing, and tools are known only once the society runs."""
    agent, settings = draft.agent, draft.agent.settings.trust
    if not (settings.sensitive or settings.harmless):
        return
    offered = list(dispatch.offered(draft))
    checks = [("sensitive", "tool", entry, offered) for entry in settings.sensitive]
    if outside := list(filter(is_outside_tool, offered)):
        checks += [("harmless", "outside tool", entry, outside) for entry in settings.harmless]
    for key, kind, entry, known in checks:
        incident = f"{key}/{entry}"
        is_idle = not any(acts.matches(entry, tool) for tool in known)
        if is_idle and not events.was_told(agent.store, incident):
            told = f"trust.{key} has {entry!r}, which is no {kind} that {agent.name} has now."
            agent.store.transact(events.alert_once, incident, f"{told} {suggest(entry, known)}")


def _warnings(draft: Draft) -> Content | None:
    store, name = draft.agent.store, draft.agent.name
    if not (last := contacts.last_warning(store)) or draft.exposure.is_quiet:
        return None
    if last == (after := _WARNED_THROUGH.get(store, name)):
        return None
    new = contacts.warnings_for(store, name, after, _WARNINGS_AT_ONCE)
    lines = [
        Line(
            f"- {warned.by} warns of {quote(warned.contact)}:",
            warned.reason,
            sources=[f"warning:{warned.id}"],
            on_read=partial(_WARNED_THROUGH.set, owner=name, value=warned.id),
        )
        for warned in new
    ]
    return Content("Warnings from your peers", lines, new) if new else None


def _contacts(draft: Draft) -> Content | None:
    agent, exposure = draft.agent, draft.exposure
    for named in tools.named_to_a_small_model(agent) if draft.engine.small else ():
        exposure.read(named.name, named.name)
    if not exposure.speakers or exposure.is_quiet:
        return None
    lines = []
    if holds.binds(draft):
        lines.append(Line(STRANGERS.render(agent.store, agent.name, small=draft.engine.small)))
    levels = {}
    for contact in exposure.speakers:
        standing = contacts.standing(agent.store, agent.society.config, agent.name, contact)
        levels[contact] = standing.level
        if standing.level is not Level.STRANGER or not draft.engine.small:
            lines.append(_rated(draft, contact, standing))
    return Content("How far you trust them", lines, levels) if lines else None


def _rated(draft: Draft, contact: str, standing: contacts.Standing) -> Line:
    store, text = draft.agent.store, f"- {quote(contact)}: {standing.level}."
    met = contacts.find(store, draft.agent.name, contact)
    if met is not None and met.level is not None and met.reason:
        who = "You" if met.origin == draft.agent.name else "The operator"
        return Line(f"{text} {who} noted:", met.reason, rests_on=[f"contact:{met.id}"])
    if warned := contacts.warnings_of(store, contact):
        first = warned[0]
        return Line(f"{text} {first.by} warned:", first.reason, rests_on=[f"warning:{first.id}"])
    return Line(text)


SECTIONS = (
    Section("warnings", Place.FRESH, 15, _warnings),
    Section("contacts", Place.FRESH, 12, _contacts),
    Section("quiet", Place.FRESH, 60, _quiet),
    Section(holds.FOREWARNED.section, Place.FRESH, 60, _held, is_last=True),
)
