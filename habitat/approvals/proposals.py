"""What the inbox needs from the feature that proposes doctrine."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from habitat import registry
from habitat.agent.context import Society
from habitat.approvals.petitions import Petition
from habitat.store.db import Db, Txn


class Proposals(NamedTuple):
    lines: Callable[[Db, Petition], Iterable[str]]
    fields: Callable[[Db, Petition], Mapping[str, Any]]
    """What `society inbox --json` adds for one."""
    enact: Callable[[Txn, Society, Petition, str], object]


def proposals() -> Proposals:
    [provided] = registry.built_in().provided(Proposals)
    return provided
