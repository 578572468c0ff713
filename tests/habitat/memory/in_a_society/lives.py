"""Homes whose agents' replies are scripted, with a world that answers as the test says."""

import json
from dataclasses import replace

import anyio

from habitat.agent.tool import Arguments, Effect, Result, Tool
from habitat.feature import Feature, Features, features_of
from habitat.memory.answer import in_lists
from habitat.model.price import Usage
from habitat.model.protocol import Reply
from habitat.settings.values import duration
from society.runtime import daemon
from tests.homes import Scripted, make_home


def home_of(path, memory='embedder = "none"', agents=("Ada",), more=""):
    tables = "".join(f'[[agents]]\nname = "{name}"\nheartbeat = "2h"\n' for name in agents)
    society = '[society]\nclock = "virtual"\nmodel = "rules"\n'
    budget = '[budget]\nseed = "600"\ntotal_cap = "5"\n'
    return make_home(path, f"{society}{budget}[memory]\n{memory}\n{tables}{more}")


class Act(Arguments):
    result: str
    origin: str = "society"


def live(home, length, script):
    """As `run`, and with a tool `act`, whose result is whatever it is given."""
    act = Tool.of("act", "Act.", Effect.IMMEDIATE, Act, lambda _, a: Result(a.result, a.origin))

    async def main():
        async with daemon.started(home) as society:
            added = Feature("acts", tools=lambda _: [act])
            society.services[Features] = Features((*features_of(society), added))
            society.engines.update(
                {
                    name: replace(engine, model=Scripted(script, engine.model))
                    for name, engine in society.engines.items()
                }
            )
            await daemon.live(society, daemon.Limit(duration(length)))

    anyio.run(main)


def keeping(*operations):
    return Reply(json.dumps(in_lists(operations)), usage=Usage(100, 20))


def remembered(request):
    """The lines of a wake's memory section, without its heading."""
    return next((block.lines[1:] for block in request.fresh if block.name == "memory"), ())
