"""One run of an outside mind's program, from its prompt to its last line of output."""

import codecs
import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import anyio.to_thread

from actors.time import MILLISECOND, SECOND, Instant
from habitat.agent.draft import Draft
from habitat.life.tools import files
from habitat.records import actions, journal, outside, percepts
from habitat.sandbox import proxy, scratch, window
from habitat.sandbox.box import WORLD_PORT, Box, BoxPlan, running
from habitat.sandbox.http import Exchange, Service
from habitat.sandbox.limits import LimitHit
from habitat.sandbox.walls import HOME
from habitat.text import clip, quote, to_json
from society.features.scripts import guards
from society.features.scripts.outside import allowance, launch
from society.features.scripts.outside.briefing import Briefing
from society.features.scripts.outside.toll import Toll
from society.features.scripts.sandboxes import view_from, world_of
from society.features.scripts.settings import OutsideMind

INTERRUPTED = "interrupted"
_LOOK_EVERY = 250 * MILLISECOND
_SAVE_EVERY = 30 * SECOND
_NEVER = 2**62
_MOST_ENTRIES = 100

Conversation = Mapping[str, bytes]
"""The files of the program's home folder, in which it keeps what it needs to resume."""


class OutsideEnding(NamedTuple):
    outcome: str
    detail: str
    conversation: Conversation | None


@dataclass(eq=False)
class OutsideTurn:
    draft: Draft
    mind: OutsideMind

    def __post_init__(self) -> None:
        self._agent, self._society = self.draft.agent, self.draft.agent.society
        self._given: dict[str, str] = {}
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._unrecorded = self._last_words = ""
        self._world: window.World | None = None
        self._entries = 0
        self._has_asked = False
        self._exhausted: str | None = None
        self._toll = Toll(self.draft, self.mind.base_url)

    async def run(
        self, told: Briefing, earlier: Conversation | None = None, until: Instant = _NEVER
    ) -> OutsideEnding:
        """At `until` it is interrupted. Raises Unavailable."""
        if not guards.is_watched(self.draft, "read_file"):
            self._given = scratch.copy_of(self._agent.store, self._agent.name)
            files.read_all(self.draft)
        if earlier is None:
            self._record(outside.INSTRUCTIONS, told.instructions)
        else:
            self.draft.exposure.resume()
        self._record(outside.PROMPT, told.prompt)
        if earlier is None and not launch.takes_instructions(self.mind):
            told = told._replace(prompt=f"{told.instructions}\n\n{told.prompt}")
        self._world = await world_of(self.draft)
        provider = proxy.Upstream(
            self.mind.base_url, self._society.secrets.get(self.mind.api_key_env)
        )
        async with await anyio.to_thread.run_sync(proxy.new_client) as client:
            way_out = proxy.Proxy(provider, client, self._permit, self._toll)
            async with running(
                self._plan(told, earlier, way_out), self._society.wall, self._hear
            ) as box:
                interruption = await self._attend(box, until)
                self._record_output(whole=True)
                await self._save_files(box, is_last=True)
                conversation = await anyio.to_thread.run_sync(self._conversation_in, box)
        if (box.status != 0 or self._toll.why_closed) and not self._has_asked:
            self.draft.effects.clear()  # No model has seen its news, so that waits.
        self._toll.conclude()
        return self._ending(box, interruption, way_out, conversation)

    def _ending(
        self,
        box: Box,
        interruption: str | None,
        way_out: proxy.Proxy,
        conversation: Conversation | None,
    ) -> OutsideEnding:
        if box.stopped:
            why = box.stopped.reason(self.mind.limits)
            self._notify(f"You were stopped, because {why}.")
            outcome = INTERRUPTED if box.stopped is LimitHit.TIME else actions.FAILED
            return OutsideEnding(
                outcome,
                f"It was stopped: {why}.",
                None if box.stopped is LimitHit.DISK else conversation,
            )
        if interruption := interruption or self._exhausted or self._toll.why_closed:
            return OutsideEnding(INTERRUPTED, interruption, conversation)
        if box.status == 0 and way_out.trouble is None:
            return OutsideEnding(actions.OK, "It finished.", conversation)
        trouble = f" At its last request {way_out.trouble}." if way_out.trouble else ""
        last_words = f" Its last line: {quote(self._last_words)}" if self._last_words else ""
        return OutsideEnding(
            actions.FAILED, f"Its exit status was {box.status}.{trouble}{last_words}", conversation
        )

    def _plan(self, told: Briefing, earlier: Conversation | None, way_out: proxy.Proxy) -> BoxPlan:
        def fill(template: str) -> str:
            return self._society.scrubber.text(launch.filled(template, *told))

        command = self.mind.command if earlier is None else self.mind.resume or self.mind.command
        return BoxPlan(
            [fill(word) for word in command],
            view_from(self._society.home, self.mind),
            self.mind.limits,
            self._agent.clock.now(),
            {**(earlier or {}), **scratch.placed(self._given)},
            {name: fill(value) for name, value in launch.environment(self.mind).items()},
            {
                WORLD_PORT: Service(self._answer),
                launch.PROXY_PORT: Service(way_out.answer, proxy.MAX_BODY),
            },
            reserves_memory=True,
        )

    async def _attend(self, box: Box, until: Instant) -> str | None:
        """Keep its record until it ends. Returns why it was interrupted, if it was."""
        clock, interruption = self._agent.clock, None
        started = saved = clock.now()
        while not box.ended.is_set():
            await clock.sleep(_LOOK_EVERY)
            self._record_output()
            if box.ended.is_set():
                break
            if interruption := interruption or self._reason_to_interrupt(until):
                box.kill()
            elif clock.now() - started > self.mind.time:
                box.kill(LimitHit.TIME)
            elif clock.now() - saved > _SAVE_EVERY:  # So that a crash loses little.
                await self._save_files(box)
                saved = clock.now()
        return interruption

    def _reason_to_interrupt(self, until: Instant) -> str | None:
        agent = self._agent
        if agent.clock.stopping:
            return "The society stopped."
        if agent.may_think_at(0) is None:
            return "It was paused." if agent.alive else "It died."
        if agent.clock.now() >= until:
            return "Its time was up."
        return self._exhausted or self._toll.why_closed

    async def _permit(self, exchange: Exchange) -> str | None:
        """Like any paid call, a request is on disk before it leaves."""
        if blocked := allowance.used_up(self._agent, self.mind):
            self._exhausted = blocked.why
            return "No more requests can be made today."
        self._record(
            outside.REQUEST, f"{exchange.method} {exchange.path}, {len(exchange.body):,} bytes"
        )
        self._has_asked = True
        await self._agent.store.durable()
        return None

    async def _answer(self, exchange: Exchange) -> None:
        if (exchange.method, exchange.path) == ("POST", "/journal"):
            answer = self._add_entry(exchange.body)
        else:
            answer = await window.answer(exchange, self._agent.clock, self._world, self.mind.time)
        await exchange.reply(*answer)

    def _add_entry(self, body: bytes) -> window.Answer:
        try:
            sent = json.loads(body)
            if others := [key for key in {**sent} if key != "text"]:
                return (
                    422,
                    "text/plain",
                    f"The body takes `text`, and not {others[0][:40]!a}".encode(),
                )
            text = self._society.scrubber.text(sent["text"].strip())
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            text = ""
        if not 0 < len(text) <= journal.LONGEST_ENTRY:
            return (
                400,
                "text/plain",
                b'Send {"text": "..."}, with 1 to %d characters.' % journal.LONGEST_ENTRY,
            )
        if self._entries >= _MOST_ENTRIES:
            return 429, "text/plain", b"That is enough entries for now."
        self._entries += 1
        draft = self.draft
        draft.exposure.check_entry(text)
        sources = [draft.call_source, *draft.sources]
        entry = self._agent.store.transact(
            journal.append, self._agent.name, text, draft.trigger, sources
        )
        return 200, "application/json", to_json({"id": entry.id}).encode()

    def _hear(self, data: bytes) -> None:
        self._unrecorded += self._decoder.decode(data)

    def _record_output(self, *, whole: bool = False) -> None:
        """Whole lines, so that a row of JSON Lines can be parsed alone."""
        if whole:
            text, self._unrecorded = self._unrecorded + self._decoder.decode(b"", True), ""
        else:
            lines, line_end, self._unrecorded = self._unrecorded.rpartition("\n")
            text = lines + line_end
        if text:
            self._record(outside.OUTPUT, text)
            last_line = self._society.scrubber.text(text.strip().rpartition("\n")[2])
            self._last_words = clip(last_line, 100) or self._last_words

    async def _save_files(self, box: Box, *, is_last: bool = False) -> None:
        agent, draft, scrub = self._agent, self.draft, self._society.scrubber.text
        if not is_last and guards.is_watched(draft, guards.WRITE):
            return  # Nobody should be asked about a file that is half written.
        changes = await anyio.to_thread.run_sync(scratch.compare, box.workspace, self._given)
        changes.texts = {name: text and scrub(text) for name, text in changes.texts.items()}
        self._society.files.take_edits(agent.name)
        changes = scratch.admit(changes, self._given, scratch.copy_of(agent.store, agent.name))
        await guards.withhold(draft, changes)
        done = agent.store.transact(
            scratch.take_back, agent.name, self._given, changes, draft.call_source
        )
        now = {**self._given, **done.texts}
        self._given = {name: text for name, text in now.items() if text is not None}
        if is_last and done.refused:
            self._notify(" ".join(scratch.Changes(refused=done.refused).account()))

    def _conversation_in(self, box: Box) -> Conversation | None:
        """None if it cannot be resumed, or would leave the next turn too little room."""
        if self.mind.resume is None:
            return None
        kept, room = {}, self.mind.disk // 2
        for name, content in scratch.walk(box.home, self.mind.disk):
            if isinstance(content, bytes):
                kept[f"{HOME}/{name}"] = content
                if (room := room - len(content) - 4_096) < 0:
                    return None
        return kept or None

    def _record(self, kind: str, text: str) -> None:
        text = self._society.scrubber.text(text)
        self._agent.store.transact(outside.record, self._agent.name, self.draft.id, kind, text)

    def _notify(self, text: str) -> None:
        """It may name files, whose names a stranger may have chosen."""
        sources = [self.draft.call_source] if self.draft.exposure.stranger else []
        self._agent.store.transact(percepts.notify, self._agent.name, text, sources)
