"""Reminders, the night's tasks, and the tool that crosses off either."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Literal

from pydantic import Field

from habitat.settings.table import AnyCase
from habitat.store.sql_table import Cursor
from habitat.text import quote
from society import ext
from society.features.plans import reminders, tasks
from society.features.plans.baseline import BASELINE
from society.features.plans.settings import PLANS


class CrossOff(ext.Arguments):
    item: str = Field(max_length=40, description="Its id, as it is listed.")
    outcome: Annotated[Literal["done", "dropped"], AnyCase] = "done"


def _listed(draft: ext.Draft) -> list[ext.Row]:
    return [*tasks.standing(draft), *reminders.standing(draft)]


def _cross_off(draft: ext.Draft, wish: CrossOff) -> str:
    listed, wanted = _listed(draft), wish.item.lower().replace(" ", "")
    found = [row for row in listed if wanted in (row.source, str(row.id))]
    if len(found) != 1:
        ids = ", ".join(row.source for row in listed) or "nothing"
        raise ext.BadInput(f"{quote(wish.item)} is not on your lists, which hold {ids}.")
    [row] = found
    draft.state(reminders.Staged).crossed_off.add(row.source)
    if "status" in row.values:
        draft.effects.append(
            partial(tasks.close, task=row, status=wish.outcome, source=draft.call_source)
        )
    else:
        draft.effects.append(partial(reminders.REMINDERS.end, row_id=row.id))
    return f"{row.source} is crossed off."


@cache
def _made() -> tuple[ext.Tool, ext.Tool]:
    staged = ext.Effect.STAGED
    remind = "Be woken with a reminder."
    cross_off = "Cross off a task, or cancel a reminder to come."
    crossing = ext.Tool.of(
        "cross_off", cross_off, staged, CrossOff, _cross_off, usable=_listed, roomy=["item"]
    )
    return (
        ext.Tool.of(
            "remind", remind, staged, reminders.Remind, reminders.remind, roomy=["at"], rare=True
        ),
        replace(crossing, needs_grant=False),
    )


def _tools(agent: ext.Agent) -> Sequence[ext.Tool]:
    settings = agent.settings[PLANS]
    if agent.engine().small or not (settings.reminders or settings.tasks):
        return ()
    return _made() if settings.reminders else _made()[1:]


FEATURE = ext.Feature(
    name="plans",
    requires=("night",),
    after=("life", "night"),
    settings=(PLANS,),
    tables=(reminders.REMINDERS, tasks.TASKS),
    cursors=(Cursor(tasks.PLANNED_THROUGH),),
    sections=(*reminders.SECTIONS, tasks.SECTION),
    tools=_tools,
    jobs=(reminders.JOB, tasks.JOB),
    baseline=BASELINE,
)
