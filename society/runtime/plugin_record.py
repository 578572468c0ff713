"""Which code a society has run with: each plugin's digest is a part of its history."""

import json
from collections import Counter
from collections.abc import Mapping

from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.feature import features_serving
from habitat.records import events
from habitat.sources import OPERATOR
from habitat.store.db import Db, Txn
from habitat.store.state import EVERYONE, Slot

_KEY = "plugins"
DIGESTS = Slot[Mapping[str, str]](_KEY, dict[str, str], {})
"""The SHA-256 of each plugin's source at the last start, by its name in society.toml."""

_EVENT = "plugin"


def keep(society: Society) -> None:
    """Record the plugins of this run, and alert the operator to any that has changed."""
    loaded = society.config.plugins
    present = dict(loaded.digests) if loaded else {}
    digests = (
        society.external_facts.observe("plugins", dict[str, str] | None, present or None) or {}
    )
    if digests != DIGESTS.get(society.store):
        society.store.transact(_record, digests)


def digests_ever(db: Db, name: str) -> set[str]:
    versions = db.execute("SELECT value FROM state WHERE key = ?", _KEY)
    return {digest for (text,) in versions if (digest := json.loads(text).get(name))}


def refuse_clashing_tools(society: Society) -> None:
    """Raise BadInput if a plugin's tool has the name of another, which it would silently hide."""
    for agent in society.agents.values() if society.config.plugin_names else ():
        tools = [(t.spec.name, f.name) for f in features_serving(agent) for t in f.tools(agent)]
        [(name, count)] = Counter(name for name, _ in tools).most_common(1)
        if count > 1:
            owners = " and ".join(repr(owner) for each, owner in tools if each == name)
            raise BadInput(f"The features {owners} both have a tool {name!r}. Rename yours.")


def _record(txn: Txn, digests: Mapping[str, str]) -> None:
    before = DIGESTS.get(txn)
    DIGESTS.set(txn, EVERYONE, digests)
    for name in sorted(before.keys() | digests.keys()):
        if name not in digests:
            events.record(txn, _EVENT, f"{name} is no longer loaded.", None, OPERATOR)
        elif digests[name] != before.get(name):
            events.record(txn, _EVENT, f"{name} has the SHA-256 {digests[name]}.", None, OPERATOR)
            if name in before:
                told = f"The plugin {name} has changed. The history before now had other code."
                events.record(txn, events.ALERT, told)
