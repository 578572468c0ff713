"""Sends a channel's outbox in order, and commits what came of each post."""

from collections.abc import Sequence
from dataclasses import replace

from actors.time import DAY, MINUTE, SECOND, Instant, spell
from habitat.records import talk
from society.features.channels import operators, outbox
from society.features.channels.host import ChannelActor, pause_after
from society.features.channels.intake import SENT
from society.features.channels.outbox import Parcel
from world.channels.protocol import Refused

_ROUND = SECOND
"""Nothing nudges it for an alert, so it looks."""
_LONGEST_SEND = 2 * MINUTE
_LONGEST_WAIT = DAY
_OFFLINE_BEFORE_AN_ALERT = 2 * MINUTE
_FAILURES_BEFORE_AN_ALERT = 6
_LAST_SENT = "sent"


class OutboxSender:
    def __init__(self, host: ChannelActor) -> None:
        self._host = host
        self._store, self._wall = host.society.store, host.society.wall
        self._next_round: Instant = 0
        self._not_before: Instant = 0
        self._failures = 0

    def due(self) -> Instant:
        is_waiting = outbox.first(self._store, self._host.name) is not None
        return min(self._next_round, self._not_before) if is_waiting else self._next_round

    async def act(self, requests: Sequence[object]) -> None:
        host, now = self._host, self._host.society.clock.now()
        if now >= self._next_round:
            self._next_round = now + _ROUND
            operators.pass_on_news(host)
            if (
                now - (host.offline_since or now) > _OFFLINE_BEFORE_AN_ALERT
                and not host.has_given_up
            ):
                down = f"It has had no connection for {spell(_OFFLINE_BEFORE_AN_ALERT)}"
                host.report("connection", f"{down}, and keeps trying. {host.last_error}".strip())
        if now >= self._not_before and (parcel := outbox.first(self._store, host.name)):
            await self._deliver(parcel)

    async def _deliver(self, parcel: Parcel) -> None:
        host = self._host
        if self._wall.now() - parcel.staged > _LONGEST_WAIT:
            self._finish(parcel, (), f"It could not be sent within {spell(_LONGEST_WAIT)}.")
            return
        post = replace(parcel.post, after=host.mark(_LAST_SENT))
        said = talk.find(self._store, parcel.message)
        if said and (parent := talk.find(self._store, said.reply_to)):
            post = replace(post, reply_to=talk.key_of(self._store, parent))
        outbox.begin(self._store, parcel, self._wall.now())
        await self._store.durable()
        try:
            with self._wall.deadline(_LONGEST_SEND):
                keys = await host.channel.send(post)
        except Refused as refusal:
            self._finish(parcel, (), host.explain(refusal))
        except Exception as error:
            self._failures += 1
            self._not_before = host.society.clock.now() + pause_after(self._failures)
            why = host.explain(error)
            if self._failures >= _FAILURES_BEFORE_AN_ALERT and host.offline_since is None:
                host.report("sending", f"Posts are waiting, and will be tried again. {why}")
        else:
            self._failures = 0
            host.report("sending", None)
            self._finish(parcel, keys, None)

    def _finish(self, parcel: Parcel, keys: Sequence[str], failure: str | None) -> None:
        host = self._host
        outbox.end(self._store, parcel)
        if keys:
            host.set_mark(_LAST_SENT, keys[-1])
        if parcel.message is not None:
            host.apply(SENT, {"message": parcel.message, "keys": list(keys), "failure": failure})
        else:
            host.report("operator_room", failure and f"Nothing reaches operator_room. {failure}")
