"""One try at a wish: a skill with its tests, or word that a script cannot do it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from pydantic import Field

from dreams.developer import records
from dreams.developer.records import Build, Wish
from dreams.developer.skill import WrittenSkill
from habitat.agent.process import Process
from habitat.model import replies
from habitat.model.protocol import Block, Engine, Reply, Request, Schema
from habitat.model.replies import InvalidReply
from habitat.model.shapes import list_of, record, text
from habitat.prompts import Prompt
from habitat.records import percepts, skills, workspace
from habitat.store.db import Db, Txn
from habitat.text import clip, quote

PURPOSE = "developer"
PROMPT = Prompt("dreams.developer", "developer")
ASK = Prompt("dreams.developer", "developer-question")
IN_A_WORLD = Prompt("dreams.developer", "developer-world")

_NO_NEED = ("", "-", "nothing", "none", "no", "n/a", "na", "null", "empty", "not applicable")
_GOES_ONLINE = re.compile(
    r"^\s*(?:import|from)\s+(?:requests|httpx|urllib\.request|http\.client|smtplib)\b", re.MULTILINE
)


class _Answer(WrittenSkill):
    needs: str = Field("", max_length=300)


class BuildTask(NamedTuple):
    wish: Wish
    failed: Build | None
    """The last try."""


@dataclass(frozen=True)
class SkillWriting(Process[BuildTask, WrittenSkill | str]):
    wish: Wish
    ask_operator: Callable[[Txn, Wish, str, int], None]
    """Given what is needed beyond a script, and the call that said so."""
    world_help: str

    def find(self, db: Db, engine: Engine) -> BuildTask:
        return BuildTask(self.wish, next(reversed(records.builds(db, self.wish)), None))

    def request(self, db: Db, task: BuildTask, engine: Engine) -> Request:
        room = engine.prompt_tokens // 4

        def render(prompt: Prompt) -> tuple[str]:
            return (clip(prompt.render(db, self.wish.agent, small=engine.small), 2 * room),)

        blocks = [Block("wish", ("# The wish", quote(clip(task.wish.text, room))))]
        if self.world_help and not engine.small:
            told = f"{self.wish.agent} is told: {quote(self.world_help)}"
            blocks.insert(0, Block("world", ("# The world", told, *render(IN_A_WORLD))))
        # A small model copies whatever program it is shown, so it starts afresh each time.
        if task.failed is not None and not engine.small:
            tried = clip(task.failed.skill.model_dump_json(include={"script", "tests"}), room)
            report = clip(task.failed.report or "", room // 2)
            blocks.append(Block("failed", ("# Your last try, which failed", tried, report)))
        return Request(
            PURPOSE,
            stable=(Block("developer", render(PROMPT)),),
            fresh=(*blocks, Block("question", render(ASK))),
            max_output_tokens=engine.max_output_tokens,
            schema=_schema(engine.small),
            facts=task,
        )

    def check(self, task: BuildTask, reply: Reply) -> WrittenSkill | str:
        answer = replies.parse(_Answer, reply)
        if (needs := " ".join(answer.needs.split())).casefold().strip(".") not in _NO_NEED:
            return needs
        if _GOES_ONLINE.search(answer.script):
            return "the internet"
        if not answer.script.strip():
            raise InvalidReply('Give the program in "script", or say in "needs" what it lacks.')
        if len({tuple(case.prints.split()) for case in answer.tests}) < 2:
            raise InvalidReply("Give at least two tests, which print different things.")
        description = " ".join((answer.description.strip() or task.wish.text).split())
        written = answer.model_dump(exclude={"needs"})
        return WrittenSkill.model_validate(
            written | {"description": description[: skills.MAX_DESCRIPTION]}
        )

    def commit(self, txn: Txn, task: BuildTask, answer: WrittenSkill | str, call: int) -> None:
        if isinstance(answer, str):
            self.ask_operator(txn, task.wish, answer, call)
        else:
            name = _free_name(txn, task.wish.agent, answer.name)
            records.add_build(txn, task.wish, answer.model_copy(update={"name": name}), call)

    def do_without(self, txn: Txn, task: BuildTask, why: str) -> None:
        fail(txn, task.wish, f"No skill was written: {why}")


def fail(txn: Txn, wish: Wish, why: str, *sources: str) -> None:
    records.end_wish(txn, wish, records.FAILED)
    told = f"Your wish {quote(clip(wish.text, 20))} came to nothing. {clip(why, 120)}"
    percepts.notify(txn, wish.agent, told, [wish.source, *sources])


def is_taken(db: Db, agent: str, name: str) -> bool:
    folder = f"{workspace.FOLDER}/{skills.FOLDER}/{name}/"
    return any(f"{path.casefold()}/".startswith(folder) for path in workspace.sizes(db, agent))


def _free_name(db: Db, agent: str, wanted: str) -> str:
    names = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(name for name in names if not is_taken(db, agent, name))


def _schema(small: bool) -> Schema:
    if small:  # Asked what a wish needs, it always says the internet. Its imports tell better.
        return record(
            name=text(20, 3),
            script=text(400, 20),
            tests=list_of(record(arguments=text(20), prints=text(20)), 2, 2),
        )
    given = record(name=text(60), text=text(1_000, 0))
    case = record(arguments=text(300, 0), files=list_of(given, 3), prints=text(500, 0))
    return record(
        needs=text(120, 0),
        name=text(40, 0),
        description=text(200, 0),
        usage=text(500, 0),
        tests=list_of(case, 4),
        script=text(8_000, 0),
    )
