"""A channel's host: it keeps the connection up, and commits what comes through it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from actors.time import HOUR, MINUTE, SECOND, Duration, Instant, spell
from habitat.agent.context import Society
from habitat.feature import features_of
from habitat.late import structlog
from habitat.records import events, talk
from habitat.store import inputs, marks
from habitat.store.db import Txn
from habitat.store.inputs import InputReceipt
from society.features.channels.intake import RECEIVED
from society.features.channels.settings import ChannelConfig
from world.channels.protocol import OPERATORS, Channel, ChannelError, Incoming, Refused

LOGINS_IN_AN_HOUR = 20
"""For each account. Discord resets a token after 1,000 in a day."""
_LONGEST_PAUSE = 5 * MINUTE


def pause_after(failures: int) -> Duration:
    return min(SECOND << min(failures - 1, 20), _LONGEST_PAUSE)


def next_login(logins: Sequence[Instant]) -> Instant:
    return logins[-LOGINS_IN_AN_HOUR] + HOUR if len(logins) >= LOGINS_IN_AN_HOUR else 0


class ChannelActor:
    def __init__(
        self,
        society: Society,
        name: str,
        table: ChannelConfig,
        channel: Channel,
        obey: Callable[["ChannelActor", Incoming], None],
    ) -> None:
        """`obey` takes what is said in the operator's room."""
        self._obey = obey
        self.society = society
        self.name = name
        self.table = table
        self.channel = channel
        self.offline_since: Instant | None = society.wall.now()
        self.last_error = ""
        self.has_given_up = False

    async def keep_listening(self) -> None:
        """No fault of a channel stops the society."""
        wall, failures = self.society.wall, 0
        while True:
            began = wall.now()
            try:
                await self.channel.listen(self)
            except Refused as refusal:
                self.report("login", f"{self.explain(refusal)} Then restart the daemon.")
                self.has_given_up = True
                self.set_online(False)
                return
            except Exception as error:
                self.last_error = self.explain(error)
            self.set_online(False)
            failures = 1 if wall.now() - began > HOUR else failures + 1
            await wall.sleep(pause_after(failures))

    def explain(self, error: Exception) -> str:
        """Logs it too. Only a ChannelError is known to hold no address with a token in it."""
        is_plain = isinstance(error, ChannelError | TimeoutError)
        why = str(error) or "It gave no answer in time."
        why = why if is_plain else f"The channel failed with {type(error).__name__}."
        structlog.get_logger().warning(
            "channel", name=self.name, text=why, exc_info=None if is_plain else error
        )
        return self.society.scrubber.text(why)

    def apply(self, kind: str, payload: Mapping[str, Any]) -> str:
        """Keep an input and give it its effect. If it raises BadInput, neither is done."""
        society = self.society
        handler = next(each.inputs[kind] for each in features_of(society) if kind in each.inputs)

        def take(txn: Txn) -> str:
            taken = inputs.record(txn, kind, society.scrubber.value(payload))
            outcome = handler(txn, society, taken)
            inputs.close(txn, taken, InputReceipt(False, outcome))
            return outcome

        return society.store.transact(take)

    def receive(self, message: Incoming) -> None:
        if message.room == OPERATORS:
            self._obey(self, message)
        elif talk.with_key(self.society.store, self.name, message.key) is None:
            self.apply(RECEIVED, {"channel": self.name, "message": asdict(message)})

    def mark(self, name: str) -> str | None:
        return marks.get(self.society.store, self.name, name)

    def set_mark(self, name: str, value: str) -> None:
        marks.put(self.society.store, self.name, name, value)

    def set_online(self, online: bool) -> None:
        if not online:
            self.offline_since = self.offline_since or self.society.wall.now()
            return
        self.offline_since, self.last_error = None, ""
        self.report("login", None)
        self.report("connection", None)

    def report(self, subject: str, trouble: str | None) -> None:
        store, incident = self.society.store, f"channel/{self.name}/{subject}"
        if trouble is not None and not events.was_told(store, incident):
            told = self.society.scrubber.text(f"channels.{self.name}: {trouble}")
            store.transact(events.alert_once, incident, told)
        elif trouble is None and events.was_told(store, incident):
            mended = f"channels.{self.name}: the trouble with its {subject.split('/')[0]} is over."
            store.transact(events.end_incident, incident, mended)

    async def admit(self, account: str) -> None:
        wall, name = self.society.wall, f"logins/{account}"
        logins = [min(int(at), wall.now()) for at in (self.mark(name) or "").split()]
        if (wait := next_login(logins) - wall.now()) > 0:
            often = f"It has logged in {LOGINS_IN_AN_HOUR} times within an hour"
            self.report("connection", f"{often}, and waits {spell(wait)} to keep its token safe.")
            await wall.sleep(wait)
        self.set_mark(name, " ".join(map(str, [*logins, wall.now()][-LOGINS_IN_AN_HOUR:])))
        await self.society.store.durable()
