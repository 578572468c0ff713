"""POLICY.md as a list of rules. The file is the truth, and a rule is one of its lines."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from actors.time import Instant
from habitat import sources
from habitat.records import documents
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

FOLLOWED, BROKEN, CONTRADICTED = MARKS = ("followed", "broken", "contradicted")

READ_THROUGH = Slot[int]("rules read through", int, 0)
_BULLET = re.compile(r"(?:[-*+•]|\d{1,3}[.)])\s+")


class Rule(NamedTuple):
    id: int
    time: Instant
    text: str
    origin: str

    @property
    def name(self) -> str:
        return f"policy:{self.id}"

    @property
    def is_a_persons(self) -> bool:
        return self.origin == sources.OPERATOR


class RuleMark(NamedTuple):
    time: Instant
    episode: int
    mark: str


def size(policy: str) -> int:
    return len(policy.strip())


def rule_in(line: str) -> str:
    """Return the rule on a line, or "" for a heading, a ruled line or a blank one."""
    line = " ".join(line.split())
    if line.startswith("#") or not any(letter.isalnum() for letter in line):
        return ""
    return line[bullet.end() :] if (bullet := _BULLET.match(line)) else line


def rules_in(policy: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(rule_in, policy.split("\n")))))


def edited(policy: str, old: Sequence[str], new: str, *, first: bool = False) -> str | None:
    """Return POLICY with the new rule in place of the `old`, or None if one of those is absent."""
    lines = policy.rstrip().split("\n") if policy.strip() else []
    if not set(old) <= set(map(rule_in, lines)):
        return None
    lines = [line for line in lines if rule_in(line) not in old]
    if new and new not in map(rule_in, lines):
        places = (place for place, line in enumerate(lines) if first and rule_in(line))
        lines.insert(next(places, len(lines)), f"- {new}")
    return "".join(f"{line}\n" for line in lines)


def held(db: Db, agent: str) -> list[Rule]:
    """Return the agent's rules as of the last `catch_up`, oldest first."""
    select = "SELECT id, time, text, origin FROM policy_rules WHERE agent = ? AND ended IS NULL"
    return list(map(Rule._make, db.execute(f"{select} ORDER BY id", agent)))


def written(db: Db, rule: Rule) -> Instant:
    """Return when a rule entered POLICY.md, which may be well before it was read from there."""
    first = "SELECT json_extract(sources, '$[0]') FROM policy_rules WHERE id = ?"
    kind, _, document = (db.value(first, rule.id) or "").partition(":")
    select = "SELECT time FROM documents WHERE id = ?"
    time: Instant | None = db.value(select, document) if kind == "document" else None
    return rule.time if time is None else time


def is_behind(db: Db, agent: str) -> bool:
    latest = documents.latest(db, agent, documents.POLICY)
    return latest is not None and latest.number > READ_THROUGH.get(db, agent)


def catch_up(txn: Txn, agent: str) -> None:
    """Read each new version of POLICY.md, so that a rule is put down to whoever first wrote it."""
    for document, number, text, origin, cited in txn.rows(
        "SELECT id, version, text, origin, sources FROM documents"
        " WHERE agent = ? AND path = ? AND version > ? ORDER BY version",
        agent,
        documents.POLICY,
        READ_THROUGH.get(txn, agent),
    ):
        known = {rule.text: rule for rule in held(txn, agent)}
        for rule in rules_in(text or ""):
            if known.pop(rule, None) is None:
                grounds = sources.pack([f"document:{document}", *sources.unpack(cited)])
                txn.insert("policy_rules", agent=agent, text=rule, origin=origin, sources=grounds)
        for gone in known.values():
            txn.end("policy_rules", gone.id)
        READ_THROUGH.set(txn, agent, number)


def mark(txn: Txn, rule: Rule, episode: int, how: str) -> None:
    txn.insert("rule_marks", rule=rule.id, episode=episode, mark=how)


def marks(db: Db, rule: int, after_txn: int = 0, limit: int = 20) -> list[RuleMark]:
    """Return how episodes marked a rule, the newest first."""
    rows = db.execute(
        "SELECT time, episode, mark FROM rule_marks WHERE rule = ? AND txn > ?"
        " ORDER BY time DESC, id DESC LIMIT ?",
        rule,
        after_txn,
        limit,
    )
    return list(map(RuleMark._make, rows))


def breaches(db: Db, agent: str, since: Instant) -> list[int]:
    """Return the episodes that broke a rule which is still held."""
    rows = db.execute(
        "SELECT DISTINCT episode FROM policy_rules r JOIN rule_marks m ON m.rule = r.id"
        " WHERE agent = ? AND ended IS NULL AND mark = ? AND m.time > ? ORDER BY episode",
        agent,
        BROKEN,
        since,
    )
    return [episode for (episode,) in rows]


def labelled(rules: Iterable[Rule]) -> dict[str, Rule]:
    return {f"R{number}": rule for number, rule in enumerate(rules, 1)}
