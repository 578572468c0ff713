"""The tool with which an agent wishes for a skill, and the job that builds it."""

from collections.abc import Iterator
from functools import cache, partial

from pydantic import Field

from actors.time import Instant
from dreams.developer import records, write
from dreams.developer.bench import bench_of
from dreams.developer.records import Build, Wish
from dreams.developer.settings import DEVELOPER
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.job import Job, JobRun
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.agent.triggers import NOW, when
from habitat.approvals import filing, petitions
from habitat.approvals.petitions import PetitionKind, UnfiledPetition
from habitat.approvals.settings import APPROVALS
from habitat.errors import BadInput
from habitat.model import shapes
from habitat.records import percepts
from habitat.sandbox.walls import NoSandbox
from habitat.store.db import Txn
from habitat.store.state import draw
from habitat.text import clip, quote


class Wishing(Arguments):
    skill: str = Field(min_length=1, max_length=2_000, description="What it takes in and prints.")


class _StagedWishes(list[str]):
    """This wake's wishes, which are not in the store yet."""


def tools(agent: Agent) -> Iterator[Tool]:
    if bench_of(agent).is_granted(agent):
        yield _tool(agent.engine().small)


@cache
def _tool(small: bool) -> Tool:
    about = "Wish for a program that you lack. Your developer writes and tests it, at your cost."
    tool = Tool.of("wish", about, Effect.STAGED, Wishing, _wish, usable=_is_free)
    short = shapes.text(110, shortest=15)
    return tool.narrowed(skill=short) if small else tool


def _is_free(draft: Draft) -> bool:
    return not records.open_wishes(draft.agent.store, draft.agent.name)


def _wish(draft: Draft, wishing: Wishing) -> str:
    name, source = draft.agent.name, draft.call_source
    staged = draft.state(_StagedWishes)
    if staged or not _is_free(draft):
        raise BadInput("Your developer is still at work on your last wish. Wait for word of it.")
    staged.append(wishing.skill)
    draft.effects.append(lambda txn: records.add_wish(txn, name, wishing.skill, [source]))
    return "Your developer will start when you sleep. You will be told what comes of it."


def _when_a_wish_is_open(agent: Agent) -> Instant | None:
    has_work = records.open_wishes(agent.store, agent.name)
    return NOW if has_work and bench_of(agent).is_granted(agent) else None


async def _step(run: JobRun) -> str:
    """Write a skill or test one, so that a restart takes up where it left off."""
    agent, store = run.agent, run.agent.store
    wish = records.open_wishes(store, agent.name)[0]
    builds = records.builds(store, wish)
    if builds and builds[-1].outcome is None:
        return await _test(agent, wish, builds[-1])
    if len(builds) >= agent.settings[DEVELOPER].attempts:
        why = f"No try passed its tests. The last of {len(builds)}: {builds[-1].report}"
        store.transact(write.fail, wish, why, builds[-1].source)
        return "gave up"
    world_help = bench_of(agent).world_help(agent)
    return await run.process(write.SkillWriting(wish, partial(_ask_operator, agent), world_help))


async def _test(agent: Agent, wish: Wish, build: Build) -> str:
    from dreams.developer import trial

    society = agent.society
    seed = draw(society.config.file.society.seed, agent.actor(JOB.name), build.id)
    try:
        async with bench_of(agent).runner(agent) as runner:
            failure = await trial.first_failure(runner, build.skill, seed)
    except NoSandbox as obstacle:
        why = f"It could not be tested. {obstacle}"
        agent.store.transact(write.fail, wish, why, build.source)
        return "no sandbox"
    agent.store.transact(trial.conclude, wish, build, failure and society.scrubber.text(failure))
    return f"{build.skill.name} {records.FAILED if failure else records.PASSED}"


def _ask_operator(agent: Agent, txn: Txn, wish: Wish, needs: str, call: int) -> None:
    lacks = f"needs more than a script: {quote(needs)}."
    waiting = [p for p in petitions.waiting(txn, agent.name) if p.kind == PetitionKind.REQUEST]
    if agent.settings[APPROVALS].requests is False or len(waiting) >= filing.MOST_WAITING:
        write.fail(txn, wish, f"It {lacks} The operator takes no more requests.", f"call:{call}")
        return
    sources = (wish.source, f"call:{call}")
    subject = clip(f"{needs}, for: {' '.join(wish.text.split())}", 50)
    filing.file(
        txn,
        agent,
        UnfiledPetition(PetitionKind.REQUEST, subject, wish.text, call=call, sources=sources),
    )
    records.end_wish(txn, wish, records.REQUESTED)
    percepts.notify(txn, agent.name, f"Your wish {lacks} The operator is asked.", sources)


JOB = Job(
    "developer",
    when(_when_a_wish_is_open),
    _step,
    serves=lambda agent: agent.settings[DEVELOPER].enabled and bench_of(agent).is_enabled(agent),
    model=lambda agent: agent.settings[DEVELOPER].model,
)
