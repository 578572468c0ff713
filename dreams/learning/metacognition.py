"""Metacognition asks a model about a sign of repetition only once counting has found one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from dreams.learning import activity, asking, remarks, repetition
from dreams.learning.activity import PastWake
from dreams.learning.asking import LONGEST_SENTENCE, Words
from dreams.learning.repetition import Sign
from dreams.learning.settings import LEARNING
from dreams.learning.switches import REVIEW, learning_job
from habitat.agent.context import Agent
from habitat.agent.job import JobRun
from habitat.agent.process import Process
from habitat.agent.triggers import LOOKED_THROUGH, NOW, Trigger
from habitat.model import replies, shapes
from habitat.model.protocol import Engine, Reply, Request, Schema
from habitat.model.replies import InvalidReply, Shape
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.text import clip, quote

PURPOSE = "metacognition"

_RAISED = Slot[Mapping[str, int]]("ruts raised", dict[str, int], {})
"""By kind, the entry after which it was last raised."""
_FOUND = Slot[int]("rut found", int, 0)
"""The last entry of the last window of wakes that had a sign."""
_BATCHES_OF_REST = 3
_MOST_SIGNS = 2
_ENTRY_TOKENS = 60


class MetacognitionInput(NamedTuple):
    signs: Sequence[Sign]
    wakes: Sequence[PastWake]
    small: bool


class _Verdict(Shape):
    sign: int = 1
    matters: bool = True
    remark: Words = ""


class _Verdicts(Shape):
    signs: list[_Verdict] = Field(max_length=10)


def note_signs(txn: Txn, agent: Agent, wakes: Sequence[PastWake]) -> None:
    """Make the job due if these wakes show a sign."""
    if _signs(txn, agent, wakes):
        _FOUND.set(txn, agent.name, wakes[-1].entry.number)


def _signs(db: Db, agent: Agent, wakes: Sequence[PastWake]) -> list[Sign]:
    """Return the signs of each kind that has not been raised lately."""
    if not wakes:
        return []
    rested_since = wakes[-1].entry.number - _BATCHES_OF_REST * agent.settings[LEARNING].batch
    raised, now = _RAISED.get(db, agent.name), agent.clock.now()
    return [
        sign
        for kind, look in repetition.SIGNS.items()
        if kind not in raised or raised[kind] <= rested_since
        for sign in look(db, wakes, now)
    ]


async def _weigh(run: JobRun) -> str:
    agent = run.agent
    wakes = activity.up_to(agent.store, agent.name, run.through, repetition.WINDOW)
    return await run.process(Metacognition(agent.name, wakes, _signs(agent.store, agent, wakes)))


JOB = learning_job(
    "metacognition",
    Trigger(
        lambda agent, seen: NOW if _FOUND.get(agent.store, agent.name) > seen else None,
        reach=lambda agent, _: _FOUND.get(agent.store, agent.name),
        cursor=LOOKED_THROUGH,
        after=(REVIEW,),
    ),
    _weigh,
)


@dataclass(frozen=True)
class Metacognition(Process[MetacognitionInput, dict[int, str]]):
    skip_event = asking.SKIPPED

    agent: str
    wakes: Sequence[PastWake]
    signs: Sequence[Sign]

    def find(self, db: Db, engine: Engine) -> MetacognitionInput | None:
        signs = self.signs[: 1 if engine.small else _MOST_SIGNS]
        return MetacognitionInput(signs, self.wakes, engine.small) if signs else None

    def request(self, db: Db, seen: MetacognitionInput, engine: Engine) -> Request:
        shown = seen.wakes[-2 if seen.small else -5 :]
        room = min(engine.prompt_tokens // 2 // len(shown), _ENTRY_TOKENS)
        page: dict[str, Sequence[str]] = {
            "Latest entries": [quote(clip(wake.entry.text, room)) for wake in shown],
            "Signs": [f"{n}. {sign.fact}" for n, sign in enumerate(seen.signs, 1)],
        }
        if seen.small:
            del page["Signs"]
        schema = _SMALL_SCHEMA if seen.small else _SCHEMA
        return asking.request(PURPOSE, db, self.agent, engine, page, schema, seen)

    def check(self, seen: MetacognitionInput, reply: Reply) -> dict[int, str]:
        """Return what to add to each sign's fact. A sign that does not matter is left out."""
        if seen.small:
            verdicts = [_Verdict(remark=asking.parse_small(_Verdict, reply).remark)]
        else:
            verdicts = replies.parse(_Verdicts, reply).signs
        if {verdict.sign for verdict in verdicts} != set(range(1, len(seen.signs) + 1)):
            raise InvalidReply("Answer for each sign on this page, and for no other.")
        return {
            each.sign: "" if remarks.gives_an_order(each.remark) else clip(each.remark, 80)
            for each in verdicts
            if each.matters
        }

    def commit(self, txn: Txn, seen: MetacognitionInput, added: dict[int, str], call: int) -> None:
        self._tell(txn, seen, added, [f"call:{call}"])

    def do_without(self, txn: Txn, seen: MetacognitionInput, why: str) -> None:
        """Tell the bare facts: they cost nothing, and an agent too poor to ask needs them most."""
        self._tell(txn, seen, {n + 1: "" for n in range(len(seen.signs))}, [])

    def _tell(
        self, txn: Txn, seen: MetacognitionInput, added: Mapping[int, str], calls: list[str]
    ) -> None:
        for number, sign in enumerate(seen.signs, 1):
            if number in added:
                text = f"{sign.fact} {quote(added[number])}" if added[number] else sign.fact
                remarks.tell(txn, self.agent, PURPOSE, sign.kind, text, [*sign.sources, *calls])
        raised = {sign.kind: seen.wakes[-1].entry.number for sign in seen.signs}
        _RAISED.set(txn, self.agent, {**_RAISED.get(txn, self.agent), **raised})


_SMALL_SCHEMA: Schema = shapes.record(remark=asking.beginning("You keep writing about the", 60))
_SCHEMA: Schema = shapes.record(
    signs=shapes.list_of(
        shapes.record(
            sign={"type": "integer"},
            matters={"type": "boolean"},
            remark={"type": "string", "maxLength": LONGEST_SENTENCE},
        ),
        _MOST_SIGNS,
        1,
    )
)
