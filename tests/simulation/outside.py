"""The world beyond the daemon: a model provider, a chat platform and a mail server.

Each keeps its own record, which no crash of the daemon touches. Each looks at the store through a
connection of its own, and so sees only what is on disk.
"""

import json
from contextlib import nullcontext
from dataclasses import dataclass, replace
from decimal import Decimal
from math import ceil
from random import Random
from typing import NamedTuple

import anyio
from mcp import types

from habitat.model.price import Usage
from habitat.model.protocol import Fault, ModelError, Request, Stop
from tests.simulation import mind
from tests.simulation.machine import INJECTED, has_begun, read
from world.channels.protocol import Incoming, Unreachable

SENT = "It is sent."
_NOTHING = Usage(0, 0)


class Reservation(NamedTuple):
    call: int
    micro_usd: int
    day: str


@dataclass
class Served:
    """A line of the provider's own bill."""

    model: str
    agent: str
    request: Request
    worst: int
    reservation: Reservation | None
    """As it was on disk when the call arrived."""
    sitting: int
    seconds: float
    """The machine's, when it arrived."""
    despite: str | None = None
    """The pause or halt that was in force on disk then."""
    fault: str | None = None
    said: str = ""
    """The arguments of the reply's tool calls."""
    micro_usd: int = 0
    usage: Usage = _NOTHING
    first_seed: int = 0
    is_carried_on: bool = False
    """A small model is asked in passes. Each one's line takes in those before it."""

    @property
    def capped(self):
        """What counts toward a cap. A bill above the reservation is the one stated exception."""
        is_billed = self.reservation and not self.is_carried_on
        return min(self.micro_usd, self.reservation.micro_usd) if is_billed else 0


class Provider:
    def __init__(self, scenario, machine, chance):
        self.served = []
        """In the history that the home now has."""
        self.bill = []
        """Every paid call, also of days that a restore has taken back."""
        self.outage = None
        self.flaky = scenario.flaky
        self._scenario, self._machine, self._chance = scenario, machine, chance
        self._sitting = self._inputs_before = 0

    def begin(self, sitting):
        home, self._sitting = self._machine.home, sitting
        if has_begun(home):
            [(self._inputs_before,)] = read(home, "SELECT max(id) FROM inputs")

    def billed(self, since=()):
        """Return the micro-dollars of all paid calls but those in `since`."""
        known = set(map(id, since))
        lines = (line for line in self.bill if id(line) not in known and not line.is_carried_on)
        return sum(line.micro_usd for line in lines)

    def has_a_queue(self):
        """Whether, on disk, all its turns are taken and more agents than that are awake."""
        if self._machine.dead or not has_begun(self._machine.home):
            return False
        [(awake, calling)] = self._machine.on_disk(
            "SELECT (SELECT count(*) FROM wakes WHERE ended IS NULL),"
            " (SELECT count(*) FROM calls WHERE ended IS NULL AND paid)"
        )
        return awake > calling >= self._scenario.config["models"]["paid"]["concurrency"]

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
            line = replace(earlier, request=request, worst=worst, despite=None)
            earlier.is_carried_on = True
        else:
            worst = self._cost(model, size, most)
            line = Served(model, agent, request, worst, None, self._sitting, self._machine.seconds)
            line.first_seed = first_seed
            if model == "paid":
                line.reservation = self._reservation(agent, request.purpose)
                line.despite = self._order_against(agent)
        self.served.append(line)
        if model == "paid":
            self.bill.append(line)
        fault = line.fault = self._fault(model)
        if fault not in (None, "unknown", "silence", "bug"):
            await anyio.sleep(0.01)
            wait = self._chance.choice((None, 300_000, 2_000_000))
            raise ModelError(Fault(fault), f"an {INJECTED} refusal", wait)
        if self._scenario.overbills and chance.random() < 0.1:
            usage = Usage(size * 3, most * 3)
        line.usage = Usage(line.usage.fresh + usage.fresh, line.usage.output + usage.output)
        line.micro_usd = self._cost(model, line.usage.fresh, line.usage.output)
        await anyio.sleep(
            60 if fault == "silence" else self._chance.uniform(0, self._scenario.pace)
        )
        if fault == "bug":
            raise RuntimeError(f"an {INJECTED} fault in an adapter")
        if fault:
            raise ModelError(Fault.UNKNOWN, f"an {INJECTED} broken connection")
        reply = await mind.answer(request, agent, text_of(request), self._scenario.unruly)
        if request.schema is not None and reply.stop is Stop.DONE and not _is_json(reply.text):
            reply = replace(reply, stop=Stop.INVALID)  # As every adapter does.
        line.said = " ".join(call.arguments for call in reply.calls)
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
        used = {line.reservation.call for line in self.served if line.reservation}
        rows = self._machine.on_disk(newest, agent, purpose)
        return next((Reservation(*row) for row in rows if row[0] not in used), None)

    def _order_against(self, agent):
        [(order, halts)] = self._machine.on_disk(
            "SELECT (SELECT kind FROM events WHERE agent = ? AND kind IN ('pause', 'resume')"
            " ORDER BY id DESC),"
            " (SELECT count(*) FROM inputs WHERE id > ? AND outcome = 'Halting.')",
            *(agent, self._inputs_before),
        )
        return "halt" if halts else order if order == "pause" else None

    def _cost(self, model, given, written):
        table = self._scenario.config["models"][model]
        return ceil(
            given * Decimal(table["input_price"]) + written * Decimal(table["output_price"])
        )


class _Adapter(nullcontext):
    def __init__(self, provider, model):
        super().__init__()
        self._provider, self._model = provider, model

    async def reply(self, request):
        return await self._provider.reply(self._model, request)


def text_of(request):
    """All that a provider would read."""
    texts = [request.system, request.opening, *(tool.json for tool in request.listed_tools)]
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
        """In the history that the home now has."""
        self.all_posts = []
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
        if post.tried is None or all(post.key != earlier.key for earlier in self.all_posts):
            self.posts.append(post)
            self.all_posts.append(post)
        await anyio.sleep(0.3)
        if self._chance.random() < self.flaky:
            raise Unreachable(f"An {INJECTED} answer was lost.")
        return [f"post-{post.key}"]


@dataclass
class Letter:
    text: str
    action: int | None = None
    """The id of its intent on disk, from which the rest is taken."""
    agent: str = ""
    time: int = 0
    is_approved: bool = False
    """An earlier wake put it in the inbox, so it is sent on a yes. A reply that is only taken up
    again, after a pause, must meet the rules as a new one does."""
    is_lost: bool = False
    """A restore has gone back to before it."""


class Mail:
    """An outside tool whose effect cannot be taken back, in the place of the MCP SDK's client."""

    def __init__(self, scenario, machine, chance):
        self.letters = []
        self.flaky = scenario.flaky
        self._machine, self._chance = machine, chance

    def client(self, *_, **__):
        return nullcontext(self)

    async def list_tools(self):
        schema = {"type": "object", "properties": {"text": {"type": "string"}}}
        tool = types.Tool(name="send", input_schema=schema | {"required": ["text"]})
        return types.ListToolsResult(tools=[tool])

    async def call_tool(self, _, arguments):
        self._machine.refuse_the_dead()
        intents = self._machine.on_disk(
            "SELECT arguments, a.id, a.agent, a.time, a.wake != c.wake AND c.id IN"
            " (SELECT call FROM petitions WHERE subject = 'mail__send' AND call NOT NULL)"
            " FROM actions a JOIN calls c ON c.id = call"
            " WHERE tool = 'mail__send' AND a.ended IS NULL ORDER BY a.id DESC"
        )
        text, used = arguments["text"], {one.action for one in self.letters if not one.is_lost}
        unused = [intent for intent in intents if intent[1] not in used]
        unused.sort(key=lambda intent: json.loads(intent[0]).get("text") != text)
        self.letters.append(Letter(text, *unused[0][1:]) if unused else Letter(text))
        await anyio.sleep(0.05)
        if self._chance.random() < self.flaky:
            raise ConnectionError(f"An {INJECTED} answer was lost.")
        return types.CallToolResult(content=[types.TextContent(text=SENT)])
