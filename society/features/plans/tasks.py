"""Tasks: each night an agent turns its goals into a few things that one wake can finish."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from dreams.night import records as dreams
from habitat.agent.job import NO_PULSE
from habitat.agent.process import Process
from habitat.agent.voice import day_and_time
from habitat.feature import features_of, features_serving
from habitat.life.sections import second_hand
from habitat.model import replies, shapes
from habitat.model.protocol import Block, Engine
from habitat.prompts import Prompt
from habitat.records import documents, goals, journal
from habitat.store.state import Slot
from habitat.text import clip, quote
from society import ext
from society.features.plans import reminders
from society.features.plans.settings import PLANS

PURPOSE = "tasks"
PROMPT = Prompt("society.features.plans", "tasks")
ASK = Prompt("society.features.plans", "tasks-question")

TASKS = ext.TableSpec(
    "tasks",
    {"text": ext.Prose, "goal": str, "status": str},
    cited_as="task",
    meaning="A task as it was set (`open`), or as it ended: `done`, `dropped` or `lapsed`",
)
PLANNED_THROUGH = Slot[int]("planned through", int, 0)
"""The length of the agent's journal when it last planned."""
OPEN, LAPSED = "open", "lapsed"
MOST = 3
_ENDED_SHOWN = 9
_ENTRIES_SHOWN = 3


class _Task(replies.StrippedShape):
    text: str = Field(min_length=1, max_length=400)
    goal: str = ""


class _Plan(replies.Shape):
    tasks: list[_Task] = Field(max_length=MOST)


class Prospects(NamedTuple):
    """What a day's tasks are drawn from."""

    goals: Sequence[goals.Goal]
    open: Sequence[ext.Row]
    ended: Sequence[ext.Row]
    entries: Sequence[journal.Entry]
    notes: Mapping[str, str]
    """Its last dream and its carry-forward, under their headings."""
    sources: Sequence[str]


def are_on(agent: ext.Agent) -> bool:
    return agent.settings[PLANS].tasks and not agent.engine().small


def standing(draft: ext.Draft) -> list[ext.Row]:
    """Return the open tasks, but for those whose goal has been closed since."""
    agent = draft.agent
    if not are_on(agent) or not (rows := TASKS.rows(agent.store, agent.name)):
        return []
    gone = draft.state(reminders.Staged).crossed_off
    titles = {"", *(goal.title.casefold() for goal in goals.current(agent.store, agent.name))}
    rows = [row for row in rows if row["text"] and row.source not in gone]
    return [row for row in rows if (row["goal"] or "").casefold() in titles]


def close(txn: ext.Txn, task: ext.Row, status: str, source: str) -> None:
    """End a task, and add the row that says how."""
    TASKS.end(txn, task.id)
    values = {**task.values, "status": status}
    TASKS.end(txn, TASKS.add(txn, task.agent, sources=[task.source, source], **values).id)


@dataclass(frozen=True)
class PlanDay(Process[Prospects, Sequence[_Task]]):
    """Without a usable answer, the open tasks stand."""

    agent: str
    spine: str
    now: str
    tools: Sequence[str]

    def find(self, db: ext.Db, engine: Engine) -> Prospects | None:
        name = self.agent
        if journal.length(db, name) <= PLANNED_THROUGH.get(db, name):
            return None
        select = "SELECT id FROM tasks WHERE agent = ? AND status != ? ORDER BY id DESC LIMIT ?"
        found = (TASKS.find(db, number) for (number,) in db.rows(select, name, OPEN, _ENDED_SHOWN))
        ended = [row for row in found if row][::-1]
        current, entries = goals.current(db, name), journal.tail(db, name, _ENTRIES_SHOWN)
        cited, notes = [*(f"goal:{goal.id}" for goal in current), *(e.id for e in entries)], {}
        if dream := dreams.latest(db, name):
            notes["Your last dream"] = dream.text
            cited.append(f"dream:{dream.id}")
        if (left := documents.latest(db, name, documents.CARRY_FORWARD)) and left.text:
            notes["What you left for yourself"] = left.text
            cited.append(f"document:{left.id}")
        return Prospects(current, TASKS.rows(db, name), ended, entries, notes, cited)

    def request(self, db: ext.Db, work: Prospects, engine: Engine) -> ext.Request:
        def render(prompt: Prompt) -> tuple[str]:
            tools = ", ".join(self.tools)
            text = prompt.render(db, self.agent, spine=self.spine, now=self.now, tools=tools)
            return (clip(text, engine.prompt_tokens // 8),)

        parts = {
            **{heading: [text.strip()] for heading, text in work.notes.items()},
            "Your latest entries": [entry.text for entry in work.entries],
            "How earlier tasks ended": [f"{t['status']}: {t['text']}" for t in work.ended],
            "Tasks that are still open": [task["text"] or "" for task in work.open],
            "Your goals, and how far you are": [f"{g.title}: {g.progress}" for g in work.goals],
        }
        advice = {
            f"Your tools, each offered when it is of use: {', '.join(self.tools)}.": self.tools,
            'Give each task a "goal": the title of the one that it serves, or "".': work.goals,
            "To keep an open task, repeat it word for word. The others lapse.": work.open,
            "Do not set again what is done. Make smaller or replace what was not.": work.ended,
        }
        question = (*render(ASK), *(f"- {line}" for line, has in advice.items() if has))
        room = engine.prompt_tokens // 8
        blocks = (
            Block(
                "material", (f"# {heading}", *(quote(clip(t, room // len(texts))) for t in texts))
            )
            for heading, texts in parts.items()
            if texts
        )
        goal = {"goal": shapes.one_of(["", *(g.title for g in work.goals)])} if work.goals else {}
        task = shapes.record(text=shapes.text(240), **goal)
        return ext.Request(
            PURPOSE,
            stable=(Block(PURPOSE, render(PROMPT)),),
            fresh=(*blocks, Block("question", question)),
            max_output_tokens=engine.max_output_tokens,
            schema=shapes.record(tasks=shapes.list_of(task, MOST)),
            facts=work,
        )

    def check(self, work: Prospects, reply: ext.Reply) -> Sequence[_Task]:
        return replies.parse(_Plan, reply).tasks

    def advance(self, txn: ext.Txn, work: Prospects) -> None:
        PLANNED_THROUGH.set(txn, self.agent, work.entries[-1].number)

    def commit(self, txn: ext.Txn, work: Prospects, tasks: Sequence[_Task], call: int) -> None:
        titles = {goal.title.casefold(): goal.title for goal in work.goals}
        wanted = {" ".join(t.text.split()): titles.get(t.goal.casefold()) for t in tasks}
        still_open = TASKS.rows(txn, self.agent)
        for task in still_open:
            if (task["text"], task["goal"]) not in wanted.items():
                close(txn, task, LAPSED, f"call:{call}")
        # A wake may have crossed one off while the model was thinking.
        known = {(task["text"], task["goal"]) for task in (*work.open, *still_open)}
        for text, goal in wanted.items():
            if (text, goal) not in known:
                cited = [f"call:{call}", *work.sources]
                TASKS.add(txn, self.agent, sources=cited, text=text, goal=goal, status=OPEN)


async def _plan(run: ext.JobRun) -> str:
    agent, settings = run.agent, run.agent.settings
    if not are_on(agent) or features_of(agent.society).is_outside(settings):
        return NO_PULSE
    offered = (tool for each in features_serving(agent) for tool in each.tools(agent))
    names = (tool.spec.name for tool in offered if tool.needs_grant)
    tools = [name for name in names if settings.wake.tools is None or name in settings.wake.tools]
    now = day_and_time(agent.clock.now(), agent.society.zone, "%A %d %B %Y,")
    return await run.process(PlanDay(agent.name, settings.spine, now, tools))


def _today(draft: ext.Draft) -> ext.Content | None:
    lines, rows = [], standing(draft)
    for task in rows:
        purpose = f" (for: {task['goal']})" if task["goal"] else ""
        lines.append(
            second_hand(draft, task["text"] + purpose, [task.source], f"- {task.source}: ")
        )
    return ext.Content("Tasks that you set yourself in the night", lines, rows) if rows else None


JOB = ext.Job(PURPOSE, ext.at_dawn(5 * ext.MINUTE, after=["dreamer"]), _plan)
SECTION = ext.Section("tasks", ext.Place.FRESH, 15, _today, concerns=are_on)
