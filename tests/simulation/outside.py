"""The world beyond the daemon: a model provider, a chat platform and a bell.

Each keeps its own record, which no crash of the daemon touches. Each looks at the store through a
connection of its own, and so sees only what is on disk.
"""

import json
from contextlib import nullcontext
from dataclasses import dataclass, replace
from decimal import Decimal
from math import ceil
from random import Random

import anyio

from habitat.agent.tool import Arguments, Effect, Tool
from habitat.feature import Capability
from habitat.model.price import Usage
from habitat.model.protocol import Fault, ModelError, Request, Stop
from tests.simulation import mind
from tests.simulation.machine import INJECTED
from world.channels.protocol import Incoming, Unreachable

_NOTHING = Usage(0, 0)


@dataclass
class Served:
    """A line of the provider's own bill."""

    model: str
    agent: str
    request: Request
    worst: int
    reservation: tuple | None
    """The call's id, amount and day, as they were on disk when it arrived."""
    micro_usd: int = 0
    usage: Usage = _NOTHING
    first_seed: int = 0
    is_carried_on: bool = False
    """A small model is asked in passes. Each one's line takes in those before it."""


class Provider:
    def __init__(self, scenario, machine, chance):
        self.served = []
        self.outage = None
        self.flaky = scenario.flaky
        self._scenario, self._machine, self._chance = scenario, machine, chance

    def adapter(self, name, config, *_):
        return _Adapter(self, "paid" if config.paid else "free")

    async def reply(self, model, request):
        self._machine.refuse_the_dead()
        agent, chance = request.cache_key.rpartition("/")[0], Random(request.seed + 3)
        size, most = _size(request), request.billable_tokens
        earlier = self._earlier_pass(model, request)
        first_seed = earlier.first_seed if earlier else request.seed
        is_dense = Random(first_seed + 2).random() < 1 / 6  # One prompt has one tokenizer.
        usage = Usage(size, most) if is_dense else Usage(size // 4, most // 8)
        if earlier:
            so_far = earlier.usage
            worst = self._cost(model, so_far.fresh + usage.fresh, so_far.output + most)
            line = replace(earlier, request=request, worst=worst)
            earlier.is_carried_on = True
        else:
            worst = self._cost(model, size, most)
            line = Served(model, agent, request, worst, None, first_seed=first_seed)
            if model == "paid":
                line.reservation = self._reservation(agent, request.purpose)
        self.served.append(line)
        fault = self._fault(model)
        if fault not in (None, "unknown", "silence", "bug"):
            await anyio.sleep(0.01)
            wait = self._chance.choice((None, 300_000))
            raise ModelError(Fault(fault), f"an {INJECTED} refusal", wait)
        if self._scenario.overbills and chance.random() < 0.1:
            usage = Usage(size * 3, most * 3)
        line.usage = Usage(line.usage.fresh + usage.fresh, line.usage.output + usage.output)
        line.micro_usd = self._cost(model, line.usage.fresh, line.usage.output)
        await anyio.sleep(60 if fault == "silence" else self._chance.uniform(0, 0.15))
        if fault == "bug":
            raise RuntimeError(f"an {INJECTED} fault in an adapter")
        if fault:
            raise ModelError(Fault.UNKNOWN, f"an {INJECTED} broken connection")
        reply = await mind.answer(request, agent, self._scenario.unruly)
        if request.schema is not None and reply.stop is Stop.DONE and not _is_json(reply.text):
            reply = replace(reply, stop=Stop.INVALID)  # As every adapter does.
        is_silent = chance.random() < 0.02 and line.micro_usd <= line.worst
        return replace(reply, usage=None if is_silent else usage)

    def _earlier_pass(self, model, request):
        """Each pass has the next seed."""
        stream = (line for line in self.served[::-1] if line.request.cache_key == request.cache_key)
        last = next(stream, None)
        return (
            last if last and (last.model, last.request.seed + 1) == (model, request.seed) else None
        )

    def _fault(self, model):
        fault = None
        if (
            model == "paid"
            and self.outage
            and self.outage[1] <= self._machine.seconds < self.outage[2]
        ):
            fault = self.outage[0]
        elif self._chance.random() < self.flaky:
            faults = ("retry_later", "rejected", "too_long", "unknown", "silence", "bug")
            fault = self._chance.choice(faults)
        if fault:
            self._machine.struck[f"provider: {fault}"] += 1
        return fault

    def _reservation(self, agent, purpose):
        newest = (
            "SELECT id, reserved, day FROM calls"
            " WHERE ended IS NULL AND agent = ? AND process = ? ORDER BY id DESC"
        )
        used = {line.reservation[0] for line in self.served if line.reservation}
        rows = self._machine.on_disk(newest, agent, purpose)
        return next((row for row in rows if row[0] not in used), None)

    def _cost(self, model, read, written):
        table = self._scenario.config["models"][model]
        return ceil(read * Decimal(table["input_price"]) + written * Decimal(table["output_price"]))


class _Adapter(nullcontext):
    def __init__(self, provider, model):
        super().__init__()
        self._provider, self._model = provider, model

    async def reply(self, request):
        return await self._provider.reply(self._model, request)


def text_of(request):
    """All that a provider would read."""
    texts = [request.system, request.opening, *(tool.json for tool in request.tools)]
    for turn in request.turns:
        texts += [turn.reply.text, *(call.arguments for call in turn.reply.calls)]
        texts += [*(result.text for result in turn.results), turn.remark]
    return "".join(texts)


def _is_json(text):
    try:
        json.dumps(json.loads(text), allow_nan=False)
    except (ValueError, RecursionError):
        return False
    return True


def _size(request):
    return len(text_of(request).encode())


class Platform:
    """A channel. Like Discord, it looks for a post only when told that it may have arrived."""

    def __init__(self, scenario, machine, chance):
        self.posts = []
        self.visits = []
        self.flaky = scenario.flaky_platform
        self._machine, self._chance = machine, chance

    def visit(self, room, text):
        key = f"visit-{len(self.visits)}"
        self.visits.append(Incoming(key, room, "42", "Mallory", text, self._machine.now()))

    async def check(self):
        return ()

    async def listen(self, host):
        host.set_online(True)
        while True:
            for number in range(int(host.mark("read") or 0), len(self.visits)):
                host.receive(self.visits[number])
                host.set_mark("read", str(number + 1))
            await anyio.sleep(1)

    async def send(self, post):
        self._machine.refuse_the_dead()
        if post.tried is None or all(post.key != earlier.key for earlier in self.posts):
            self.posts.append(post)
        await anyio.sleep(0.3)
        if self._chance.random() < self.flaky:
            raise Unreachable(f"An {INJECTED} answer was lost.")
        return [f"post-{post.key}"]


class Bell:
    """An immediate tool whose effect cannot be taken back."""

    def __init__(self, machine):
        self.rings = []
        """The agent, and the id of the intent that was on disk."""
        self._machine = machine
        tool = Tool.of("ring", "Ring the bell.", Effect.IMMEDIATE, Arguments, self._ring)
        self.capability = Capability(tools=lambda _: [tool])

    async def _ring(self, draft, _):
        self._machine.refuse_the_dead()
        intent = "SELECT max(id) FROM actions WHERE tool = 'ring' AND ended IS NULL AND agent = ?"
        [(action,)] = self._machine.on_disk(intent, draft.agent.name)
        self.rings.append((draft.agent.name, action))
        await anyio.sleep(0.05)
        return "It rang."
