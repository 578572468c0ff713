"""Whom an agent has met, how far it trusts each, and what its peers have warned of."""

from collections.abc import Iterable
from typing import NamedTuple

from habitat import sources as source_ids
from habitat.agent.context import Agent
from habitat.errors import BadInput
from habitat.records import distrust
from habitat.settings.load import Config, fold
from habitat.settings.trust import Level
from habitat.sources import OPERATOR, SOCIETY
from habitat.store.db import Db, Txn, until_written
from habitat.text import quote

_HELD = "SELECT id, contact, channel, level, text, origin FROM contacts WHERE ended IS NULL"
_CONFIG, _DEFAULT = "society.toml", "default"
_ALWAYS_FOLDED = ("commons", "web")


class Contact(NamedTuple):
    id: int
    name: str
    channel: str
    level: str | None
    reason: str
    origin: str


class Standing(NamedTuple):
    level: Level
    by: str
    """Who or what put it there."""

    @property
    def is_the_operators(self) -> bool:
        return self.by in (OPERATOR, _CONFIG)


class Warned(NamedTuple):
    id: int
    contact: str
    reason: str
    by: str


def find(db: Db, agent: str, contact: str) -> Contact | None:
    row = db.row(f"{_HELD} AND agent = ? AND contact = ?", agent, contact)
    return None if row is None else Contact._make(row)


def as_known(db: Db, typed: str) -> str:
    """The contact that a person means, whatever letter case they have typed it in."""
    kind, _, name = (part.strip() for part in typed.partition(":"))
    if not (kind and name):
        raise BadInput(f"{quote(typed)} is not a contact. Write KIND:NAME, such as discord:42.")
    met = [each for (each,) in db.execute("SELECT DISTINCT contact FROM contacts ORDER BY 1")]
    kind = fold(kind)
    spelt = source_ids.outside(kind, fold(name) if kind in _ALWAYS_FOLDED else name)
    alike = (each for each in met if fold(each) == fold(spelt))
    return spelt if spelt in met else next(alike, spelt)


def latest(db: Db, agent: str, count: int = -1) -> list[Contact]:
    rows = db.execute(f"{_HELD} AND agent = ? ORDER BY id DESC LIMIT ?", agent, count)
    return list(map(Contact._make, rows))


@until_written("contacts")
def has_any(db: Db, agent: str, /) -> bool:
    return db.row(f"{_HELD} AND agent = ? LIMIT 1", agent) is not None


def meet(txn: Txn, agent: Agent, contact: str, channel: str = "") -> bool:
    """Note a contact, if it is new. Says whether the agent will hear from it."""
    if source_ids.is_outside(contact) and find(txn, agent.name, contact) is None:
        _add(txn, agent.name, contact, channel, None, "", SOCIETY, ())
    return level_of(agent, contact) is not Level.BLOCKED


def set_level(
    txn: Txn, agent: str, contact: str, level: Level | None, why: str, by: str, source: str
) -> None:
    """None goes back to the default."""
    if before := find(txn, agent, contact):
        txn.end("contacts", before.id)
    _add(txn, agent, contact, before.channel if before else "", level, why, by, [source])


def _add(
    txn: Txn,
    agent: str,
    contact: str,
    channel: str,
    level: Level | None,
    why: str,
    by: str,
    sources: Iterable[str],
) -> None:
    about = {"agent": agent, "contact": contact, "channel": channel, "level": level}
    txn.insert("contacts", **about, text=why, origin=by, sources=source_ids.pack(sources))
    distrust.forget_verdicts(txn, agent)


def level_of(agent: Agent, contact: str) -> Level:
    return standing(agent.store, agent.society.config, agent.name, contact).level


def standing(db: Db, config: Config, agent: str, contact: str) -> Standing:
    """A warning makes a suspect only of one on whom neither agent nor operator has decided."""
    met = find(db, agent, contact)
    if met is not None and met.level is not None:
        return Standing(Level(met.level), met.origin)
    start = _configured(config, agent, contact, met.channel if met else "")
    undecided = start in (None, Level.STRANGER, Level.KNOWN)
    if undecided and (warned := warnings_of(db, contact)):
        return Standing(Level.SUSPECT, f"{warned[0].by}'s warning")
    return Standing(start, _CONFIG) if start else Standing(Level.STRANGER, _DEFAULT)


def _configured(config: Config, agent: str, contact: str, channel: str) -> Level | None:
    given = config.file.trust.levels | config.agents[agent].trust.levels
    named = {fold(name): level for name, level in given.items()}
    kind = contact.partition(":")[0]
    return named.get(fold(contact)) or config.level_in(channel) or named.get(fold(kind))


def warn(txn: Txn, by: str, contact: str, why: str, source: str) -> None:
    packed = source_ids.pack([source])
    txn.insert("warnings", contact=contact, text=why, origin=by, sources=packed)


@until_written("warnings")
def last_warning(db: Db, /) -> int:
    return db.value("SELECT max(id) FROM warnings") or 0


def warnings_of(db: Db, contact: str) -> list[Warned]:
    return _warnings(db, "contact = ? ORDER BY id", contact)


def warnings_for(db: Db, agent: str, after: int, count: int) -> list[Warned]:
    return _warnings(db, "origin != ? AND id > ? ORDER BY id LIMIT ?", agent, after, count)


def _warnings(db: Db, condition: str, *values: object) -> list[Warned]:
    rows = db.execute(f"SELECT id, contact, text, origin FROM warnings WHERE {condition}", *values)
    return list(map(Warned._make, rows))
