"""The night's first job: an agent dreams over the entries that it has written since the last."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from actors.time import MINUTE, Instant
from dreams.night import records
from dreams.night.records import DreamLine
from habitat import sources
from habitat.agent.job import JobRun
from habitat.agent.process import Process
from habitat.model import replies, shapes
from habitat.model.protocol import Block, Engine, Reply, Request, Schema
from habitat.model.replies import InvalidReply, Shape, StrippedShape
from habitat.prompts import Prompt
from habitat.records import events, journal
from habitat.records.journal import Entry
from habitat.store.db import Db, Txn
from habitat.store.state import Slot
from habitat.text import clip, estimate_tokens, quote

PURPOSE = "dream"
PROMPT = Prompt("dreams.night", "dream")
ASK = Prompt("dreams.night", "dream-question")

DREAMT_THROUGH = Slot[int]("dreamt through", int, 0)

_ENTRIES_CONSIDERED = 1_000
_SMALLEST_ENTRY_TOKENS = 60
_LATE = 5 * MINUTE


class _Line(StrippedShape):
    text: str = Field(min_length=1, max_length=1_000)
    entries: list[int] = Field(min_length=1, max_length=30)


class _Dream(Shape):
    happened: list[_Line] = Field(min_length=1, max_length=30)
    recurs: list[_Line] = Field(max_length=30)
    attend: list[_Line] = Field(max_length=30)


class Day(NamedTuple):
    """What a dream is made from."""

    entries: Sequence[Entry]
    left_out: int
    earlier: Sequence[DreamLine]
    """What recurred in the last dream, so that a pattern can be seen across nights."""


async def dream(run: JobRun) -> str:
    agent, dawn = run.agent, run.through
    if not agent.settings.dreams.enabled:
        return "dreams are off"
    night, late = records.night_of(dawn, agent.society.zone), agent.clock.now() - dawn > _LATE
    return await run.process(Consolidate(agent.name, agent.settings.spine, dawn, night, late))


@dataclass(frozen=True)
class Consolidate(Process[Day, list[DreamLine]]):
    """Without a usable answer the last dream stands, and its entries wait for the next night."""

    skip_event = "dream refused"

    agent: str
    spine: str
    dawn: Instant
    night: str
    late: bool

    def find(self, db: Db, engine: Engine) -> Day | None:
        last = records.latest(db, self.agent)
        if last is not None and last.night >= self.night:  # The hour was moved since.
            return None
        dreamt = DREAMT_THROUGH.get(db, self.agent)
        first = max(dreamt, journal.length(db, self.agent) - _ENTRIES_CONSIDERED)
        entries = [e for e in journal.after(db, self.agent, first) if e.time <= self.dawn]
        if not entries:
            return None
        lines = records.lines_of(db, last.id) if last and not engine.small else []
        earlier = [line for line in lines if line.part == "recurs"][:3]
        shown = sample(entries, engine.prompt_tokens * 3 // 5)
        return Day(shown, entries[-1].number - dreamt - len(shown), earlier)

    def request(self, db: Db, day: Day, engine: Engine) -> Request:
        def render(prompt: Prompt) -> tuple[str]:
            text = prompt.render(db, self.agent, small=engine.small, spine=self.spine)
            return (clip(text, engine.prompt_tokens // 4),)

        entries = [f"Entry {entry.number}: {quote(entry.text)}" for entry in day.entries]
        if day.left_out:
            entries.append(f"({day.left_out} other entries were left out for want of room.)")
        blocks = [Block("journal", ("# Your journal", *entries))]
        if day.earlier:
            earlier = (f"- {clip(line.text, 100)} {_numbers(line)}" for line in day.earlier)
            blocks.insert(0, Block("earlier", ("# What recurred in your last dream", *earlier)))
        return Request(
            PURPOSE,
            stable=(Block("dream", render(PROMPT)),),
            fresh=(*blocks, Block("question", render(ASK))),
            max_output_tokens=engine.max_output_tokens,
            schema=_schema(_citable(day), engine.small),
            facts=day,
        )

    def check(self, day: Day, reply: Reply) -> list[DreamLine]:
        dreamt, citable = replies.parse(_Dream, reply), _citable(day)
        lines = []
        for part in records.HEADINGS:
            for line in getattr(dreamt, part):
                if invented := sorted(set(line.entries) - set(citable)):
                    raise InvalidReply(f"It cites entry {invented[0]}, which is not on this page.")
                cited = (sources.entry_id(self.agent, n) for n in sorted(set(line.entries)))
                lines.append(DreamLine(part, " ".join(line.text.split()), tuple(cited)))
        return lines

    def commit(self, txn: Txn, day: Day, lines: list[DreamLine], call: int) -> None:
        records.add(txn, self.agent, self.night, self.late, lines, call)
        DREAMT_THROUGH.set(txn, self.agent, day.entries[-1].number)
        if self.late:
            told = f"{self.agent}'s dream of {self.night} ran late."
            events.record(txn, "late dream", told, self.agent)


def sample(entries: Sequence[Entry], tokens: int) -> list[Entry]:
    """Return as many entries as fit, spread evenly over the day and ending with its last."""
    if sum(estimate_tokens(quote(entry.text)) + 5 for entry in entries) <= tokens:
        return list(entries)
    count = min(len(entries), max(tokens // _SMALLEST_ENTRY_TOKENS, 1))
    picked = (entries[(n + 1) * len(entries) // count - 1] for n in range(count))
    return [entry._replace(text=clip(entry.text, tokens // count - 8)) for entry in picked]


def _numbers(line: DreamLine) -> list[int]:
    return [entry[1] for entry in map(sources.parse_entry_id, line.sources) if entry]


def _citable(day: Day) -> list[int]:
    earlier = (number for line in day.earlier for number in _numbers(line))
    return sorted({*earlier, *(entry.number for entry in day.entries)})


def _schema(citable: list[int], small: bool) -> Schema:
    """Return the schema that the model is asked to follow.

    Tighter than what is accepted: a dream that is a little long is still worth its price.
    """
    cited = shapes.list_of({"type": "integer", "enum": citable}, 2 if small else 5, fewest=1)
    line = shapes.record(text=shapes.text(160 if small else 300), entries=cited)
    return shapes.record(
        happened=shapes.list_of(line, 1 if small else 4, fewest=1),
        recurs=shapes.list_of(line, 1 if small else 3, fewest=int(small)),
        attend=shapes.list_of(line, 1 if small else 3, fewest=1),
    )
