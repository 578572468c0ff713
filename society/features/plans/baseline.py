"""How `rules` plans: a task for each goal, which a wake may cross off or put off."""

from collections.abc import Iterator
from random import Random
from typing import cast

from habitat.model.baseline import LABEL, Call, WakeStep, topic_of
from habitat.text import to_json
from society import ext
from society.features.plans import tasks


def _plan(request: ext.Request, random: Random) -> ext.Reply:
    work = cast(tasks.Prospects, request.facts)
    aims = {goal.title: goal.progress for goal in work.goals} or {"": work.entries[-1].text}
    planned = [
        {"text": f"{LABEL} Write down one question about {topic_of(text, random)}.", "goal": goal}
        for goal, text in aims.items()
    ]
    return ext.Reply(text=to_json({"tasks": planned[: tasks.MOST]}))


def _take_up(step: WakeStep) -> Iterator[Call]:
    if not step.is_first or not (waiting := step.facts.get("tasks")):
        return
    if (luck := step.random.random()) < 0.25:
        yield "cross_off", {"item": waiting[0].source}
    elif luck < 0.3:
        yield "remind", {"text": waiting[0]["text"], "at": "3h"}


BASELINE = ext.Baseline(acts=(_take_up,), answers={tasks.PURPOSE: _plan})
