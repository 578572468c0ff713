"""Life among strangers."""

from habitat.agent import contacts
from habitat.agent.context import Society
from habitat.feature import Feature
from habitat.life import verbs
from habitat.records import events
from habitat.settings import trust as levels
from habitat.sources import OPERATOR
from habitat.store.db import Txn
from habitat.store.inputs import Input
from habitat.text import quote
from habitat.trust import holds, sections, tables, tools


def _on_trust(txn: Txn, society: Society, command: Input) -> str:
    contact, typed = contacts.as_known(txn, command.payload["contact"]), command.payload["level"]
    level = None if typed is None else levels.level(typed)
    names = verbs.named(society.config, command.payload["agents"])
    is_new = not any(contacts.find(txn, name, contact) for name in names)
    told = f"{quote(contact)} is {level or 'back at the default'}"
    for name in names:
        why = command.payload["why"]
        contacts.set_level(txn, name, contact, level, why, OPERATOR, command.source)
        events.record(txn, "trust", f"For {name}, {told}.", name, OPERATOR, [command.source])
    whom = ", ".join(names) if len(names) <= 10 else f"{len(names):,} agents"
    return f"For {whom}, {told}.{' No such contact has been met yet.' * is_new}"


FEATURE = Feature(
    name="trust",
    requires=("approvals",),
    after=("learning", "judgement"),  # What a gate sends back needs no hold.
    tables=tables.TABLES,
    sections=sections.SECTIONS,
    tools=tools.tools,
    guard=holds.guard,
    inputs={"trust": _on_trust},
)
