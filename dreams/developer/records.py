"""Wishes, and each try at one."""

from collections.abc import Iterable
from typing import NamedTuple

from dreams.developer.skill import WrittenSkill
from habitat import sources as source_ids
from habitat.store.db import Db, Txn

INSTALLED = "installed"
REQUESTED = "requested"
FAILED = "failed"
PASSED = "passed"


class Wish(NamedTuple):
    id: int
    agent: str
    text: str

    @property
    def source(self) -> str:
        return f"wish:{self.id}"


class Build(NamedTuple):
    id: int
    skill: WrittenSkill
    outcome: str | None
    """None until it has been tested."""
    report: str | None

    @property
    def source(self) -> str:
        return f"build:{self.id}"


def add_wish(txn: Txn, agent: str, text: str, sources: Iterable[str]) -> None:
    txn.insert("wishes", agent=agent, text=text, origin=agent, sources=source_ids.pack(sources))


def open_wishes(db: Db, agent: str) -> list[Wish]:
    select = "SELECT id, agent, text FROM wishes WHERE agent = ? AND ended IS NULL ORDER BY id"
    return list(map(Wish._make, db.execute(select, agent)))


def end_wish(txn: Txn, wish: Wish, outcome: str) -> None:
    txn.end("wishes", wish.id, outcome=outcome)


def add_build(txn: Txn, wish: Wish, skill: WrittenSkill, call: int) -> None:
    packed, text = source_ids.pack([wish.source, f"call:{call}"]), skill.model_dump_json()
    txn.insert(
        "builds", wish=wish.id, name=skill.name, text=text, origin=wish.agent, sources=packed
    )


def builds(db: Db, wish: Wish) -> list[Build]:
    select = "SELECT id, text, outcome, report FROM builds WHERE wish = ? ORDER BY id"
    return [
        Build(number, WrittenSkill.model_validate_json(text), outcome, report)
        for number, text, outcome, report in db.execute(select, wish.id)
    ]


def end_build(txn: Txn, build: Build, outcome: str, report: str) -> None:
    txn.end("builds", build.id, outcome=outcome, report=report)
