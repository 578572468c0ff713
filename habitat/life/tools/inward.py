"""Tools that an agent turns on itself: sleep, its self, its goals."""

from collections.abc import Sequence
from datetime import UTC
from functools import cache, partial
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from actors.time import Duration, spell
from habitat.agent.by_settings import BySettings
from habitat.agent.context import Agent
from habitat.agent.draft import Draft, Ending
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.agent.upcoming import upcoming
from habitat.agent.windows import sleep_counts_from
from habitat.errors import BadInput
from habitat.games import has_no_say_in_its_sleep
from habitat.model import shapes
from habitat.records import documents, goals, percepts
from habitat.records.journal import LONGEST_ENTRY
from habitat.settings import values

MAX_SELF_CHARACTERS = 6_000
_CHARACTERS_PER_TOKEN = 3
_STATUSES = {
    **dict.fromkeys(("complete", "completed", "finished"), "done"),
    **dict.fromkeys(("abandoned", "cancelled", "canceled"), "dropped"),
    **dict.fromkeys(("active", "in progress", "in_progress"), "open"),
}
_ENTRY = "A few sentences."


def _is_duration_or_time(text: str) -> str:
    if text:
        try:
            upcoming(text, 0, UTC)
        except ValueError:
            raise ValueError("give only a number and its unit: m, h or d") from None
    return text


class Sleep(Arguments):
    journal: str = Field(min_length=1, max_length=LONGEST_ENTRY, description=_ENTRY)
    carry_forward: str | None = Field(
        None, max_length=4_000, description="Replaces the note for your next self."
    )
    wake_in: Annotated[str, AfterValidator(_is_duration_or_time)] | None = Field(
        None, description="A new interval: a number and m, h or d."
    )
    once: bool = Field(False, description="wake_in for this sleep only.")


class RewriteSelf(Arguments):
    file: Annotated[
        Literal["SOUL", "IDENTITY", "POLICY"],
        BeforeValidator(lambda name: str(name).upper().removesuffix(".MD")),
    ]
    text: str = Field(min_length=1, max_length=MAX_SELF_CHARACTERS)


class SetGoal(Arguments):
    title: str = Field(min_length=1, max_length=80)
    progress: str = Field("", max_length=240, description="Done so far, and next.")
    status: Annotated[
        Literal["open", "done", "dropped"],
        BeforeValidator(lambda word: _STATUSES.get(str(word).lower(), word)),
    ] = "open"


def _sleep(draft: Draft, wish: Sleep) -> str:
    if wish.carry_forward:
        draft.write(documents.CARRY_FORWARD, wish.carry_forward + "\n")
    wanted, once = _rest_wanted(draft, wish)
    interval = None if wanted is None else draft.agent.settings.bounded(wanted)
    if interval and interval != wanted:
        what = "that sleep was set to" if once else "your interval is"
        told = f"Your wake_in was out of bounds, so {what} {spell(interval)}."
        draft.effects.append(partial(percepts.notify, agent=draft.agent.name, text=told))
    draft.exposure.check_entry(wish.journal)
    draft.ending = Ending(wish.journal, once=interval) if once else Ending(wish.journal, interval)
    return f"Asleep for {spell(interval)}." if interval else "Asleep."


def _rest_wanted(draft: Draft, wish: Sleep) -> tuple[Duration | None, bool]:
    """Return how long it asks to sleep, and whether only this once, as until a time of day."""
    if not wish.wake_in:
        return None, False
    try:
        return values.duration(wish.wake_in), wish.once
    except ValueError:
        until = upcoming(wish.wake_in, draft.agent.clock.now(), draft.agent.society.zone)
        return until - sleep_counts_from(draft), True


def _rewrite_self(draft: Draft, wish: RewriteSelf) -> str:
    draft.write(f"{wish.file}.md", wish.text + "\n")
    return f"{wish.file} will be rewritten."


def _set_goal(draft: Draft, wish: SetGoal) -> str:
    name, title = draft.agent.name, " ".join(wish.title.split())
    current = goals.current(draft.agent.store, name)
    same = next((goal for goal in current if _bare(goal.title) == _bare(title)), None)
    if same and same.title.casefold() != title.casefold():
        title = same.title
    stored = {goal.title.casefold(): True for goal in current}
    titles = {known for known, is_open in (stored | draft.goals).items() if is_open}
    if title.casefold() not in titles:
        if wish.status != goals.OPEN:
            raise BadInput(f"You have no open goal called {title!r}.")
        if len(titles) >= goals.MAX_OPEN:
            raise BadInput(f"You have {goals.MAX_OPEN} open goals. Finish or drop one first.")
    draft.goals[title.casefold()] = wish.status == goals.OPEN
    progress = " ".join(wish.progress.split()) or (same.progress if same else "")
    update = partial(goals.update, agent=name, title=title, progress=progress, status=wish.status)
    draft.effects.append(partial(update, sources=[draft.call_source]))
    return f"The goal is {wish.status}."


def _bare(title: str) -> str:
    return title.casefold().strip(" .!\"'")


@cache
def _tools() -> tuple[Tool, Tool, Tool]:
    rewrite = "Replace your SOUL (values), IDENTITY (who you are) or POLICY (how you act)."
    goal = "Set a goal, or update one by its title. Open ones are shown at every wake."
    sleep = "Write your journal and end this wake. Omit a field to keep it as it is."
    return (
        Tool.of(
            "rewrite_self",
            rewrite,
            Effect.STAGED,
            RewriteSelf,
            _rewrite_self,
            sensitive=True,
            rare=True,
        ),
        Tool.of("goal", goal, Effect.STAGED, SetGoal, _set_goal, forgiving=True, rare=True),
        Tool.of("sleep", sleep, Effect.STAGED, Sleep, _sleep, closing=True),
    )


@cache
def _tools_for_small_models(*intervals: Duration) -> tuple[Tool, Tool, Tool]:
    """They need choices to pick from, and a floor under what they write."""
    rewrite_self, goal, sleep = _tools()
    sleep = sleep.without("once").choosing("wake_in", list(dict.fromkeys(map(spell, intervals))))
    journal = shapes.text(320, shortest=60)
    sleep = sleep.narrowed(journal=journal, carry_forward={"type": "string", "maxLength": 100})
    return rewrite_self, goal, sleep


@cache
def _tools_for_replies_of(tokens: int, is_sleep_fixed: bool) -> tuple[Tool, Tool, Tool]:
    """It is offered no longer an entry than a reply can hold. An empty one takes the kept one."""
    rewrite_self, goal, sleep = _tools()
    if is_sleep_fixed:
        sleep = sleep.without("wake_in").without("once")
    longest = min(LONGEST_ENTRY, tokens * _CHARACTERS_PER_TOKEN)
    journal = {"type": "string", "maxLength": longest, "description": _ENTRY}
    return rewrite_self, goal, sleep.narrowed(journal=journal)


@BySettings
def tools(agent: Agent) -> Sequence[Tool]:
    if not (engine := agent.engine()).small:
        return _tools_for_replies_of(engine.max_output_tokens, has_no_say_in_its_sleep(agent))
    settings = agent.settings
    return _tools_for_small_models(settings.bounded(settings.heartbeat), *settings.heartbeat_bounds)
