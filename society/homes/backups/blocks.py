"""Trust that has been lowered since a backup, and stays so when that is restored."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from habitat.agent import contacts
from habitat.agent.contacts import Standing
from habitat.settings.load import Config
from habitat.sources import OPERATOR, SOCIETY
from habitat.store.db import Db, Txn

_WHY = "From before a restore."
"""The reason that was given may rest on a stranger's words, which this history does not know of."""


class KnownBlocks(NamedTuple):
    """What the later of two stores knows."""

    standings: Mapping[tuple[str, str], Standing]
    chosen: set[tuple[str, str]]
    """Those that come from somebody's decision, and not from the config."""
    warnings: set[tuple[str, str]]


def record_of(db: Db, config: Config) -> KnownBlocks:
    met = {
        (agent, each.name): each for agent in config.agents for each in contacts.latest(db, agent)
    }
    return KnownBlocks(
        {pair: contacts.standing(db, config, *pair) for pair in met},
        {pair for pair, contact in met.items() if contact.level is not None},
        set(db.rows("SELECT contact, origin FROM warnings")),
    )


def between(db: Db, config: Config, later: KnownBlocks | None) -> dict[str, list[Any]]:
    """What `db` lacks, for `take_in`."""
    if later is None:
        return {"levels": [], "warnings": []}
    own, levels = record_of(db, config), []
    for agent, contact in sorted(own.chosen | later.chosen):
        if agent in config.agents and (now := later.standings.get((agent, contact))):
            then = contacts.standing(db, config, agent, contact)
            is_fixed = now.level == then.level and now.by == OPERATOR and not then.is_the_operators
            if then.level.is_above(now.level) or is_fixed:
                by = OPERATOR if now.is_the_operators else agent if now.by == agent else SOCIETY
                levels.append([agent, contact, now.level.value, by])
    return {"levels": levels, "warnings": sorted(later.warnings - own.warnings)}


def take_in(txn: Txn, found: Mapping[str, Any], source: str) -> None:
    for agent, contact, level, by in found.get("levels", ()):
        contacts.set_level(txn, agent, contact, level, _WHY, by, source)
    for contact, by in found.get("warnings", ()):
        contacts.warn(txn, by, contact, _WHY, source)
