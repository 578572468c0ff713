"""`society chat`."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from habitat.command import AsJson, Command, Home, Topic
from habitat.errors import BadInput, Failure
from habitat.settings.values import typed
from habitat.terminal import printable, typed_bytes, warn
from habitat.text import decode, to_json

if TYPE_CHECKING:
    from habitat.records.talk import Said
    from society.features.channels.chat import TerminalChat

_PATIENCE = "5m"
_MOST_BYTES = 100_000


def chat(
    home: Home,
    words: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TEXT]", help="Say this and leave; - for standard input."),
    ] = None,
    room: Annotated[str | None, typer.Option(metavar="NAME", help="Default: the first.")] = None,
    guest: Annotated[
        str | None,
        typer.Option("--as", metavar="NAME", help="Speak as a stranger, and not as the operator."),
    ] = None,
    reply_to: Annotated[
        int | None, typer.Option(metavar="NUMBER", help="The message that TEXT answers.")
    ] = None,
    wait: Annotated[
        str | None,
        typer.Option(
            metavar="DURATION", help="Wait so long for those you call, and print replies."
        ),
    ] = None,
    run: Annotated[
        bool, typer.Option("--run", help="With no daemon, run the society until they have woken.")
    ] = False,
    read: Annotated[bool, typer.Option("--read", help="Print the room, and leave.")] = False,
    last: Annotated[
        int, typer.Option(metavar="N", min=0, max=10**9, help="How many earlier messages to print.")
    ] = 20,
    as_json: AsJson = False,
) -> None:
    """Join a room of the commons. "@Ada" or "Ada, …" wakes Ada, and "@all" everyone there."""
    from habitat.settings import values
    from society.features.channels.chat import TerminalChat

    if read and (words or run or wait):
        raise BadInput("--read only prints the room. Leave it out to speak or to wait.")
    if reply_to is not None and not words:
        raise BadInput("--reply-to needs the text of the reply.")
    patience = typed("--wait", wait or _PATIENCE, values.duration)
    session = _Chat(TerminalChat(home, room, guest), patience, may_run=run, as_json=as_json)
    if words:
        data = sys.stdin.buffer.read(_MOST_BYTES) if words == ["-"] else typed_bytes(words)
        if len(data) >= _MOST_BYTES:
            raise BadInput(f"The message is longer than the limit of {_MOST_BYTES:,} bytes.")
        session.seat.news(0)
        session.say(decode(data, "The message"), reply_to)
        session.leave(waits=bool(wait))
        return
    session.show(session.seat.news(last))
    if not read:
        session.converse()
        session.leave(waits=bool(wait))


class _Chat:
    def __init__(
        self, seat: "TerminalChat", patience: int, *, may_run: bool, as_json: bool
    ) -> None:
        self.seat = seat
        self._patience = patience
        self._may_run = may_run
        self._as_json = as_json

    def say(self, text: str, reply_to: int | None = None) -> None:
        warn(self.seat.say(text, reply_to))
        self._show_news()
        if self._may_run and not self._has_daemon():
            self.seat.run(self._patience)
            self._show_news()

    def converse(self) -> None:
        """Say each line of standard input, until it ends."""
        who = self.seat.guest or "the operator"
        company = ", ".join(self.seat.agents[:20]) or "nobody"
        warn(f"You are in {self.seat.place} as {who}, with {company}. Ctrl-D leaves.")
        if sys.stdin.isatty():
            self._warn_of_no_daemon()
        for line in _lines_as_they_come():
            try:
                if line and (text := decode(line, "That line").strip()):
                    self.say(text)
            except BadInput as refusal:
                if not sys.stdin.isatty():
                    raise
                warn(str(refusal))
            self._show_news()

    def leave(self, *, waits: bool) -> None:
        self._warn_of_no_daemon()
        if (waits or self._may_run) and not self.seat.wait(self._patience, self._show_news):
            raise Failure("Those you called have not woken yet. The message waits for them.")

    def show(self, messages: Iterable["Said"]) -> None:
        from actors.time import iso, to_datetime

        for said in messages:
            if self._as_json:
                about = {"id": said.id, "time": iso(said.time), "sender": said.origin}
                fields = ("channel", "room", "name", "text", "reply_to", "mentions")
                print(to_json(about | {key: getattr(said, key) for key in fields}), flush=True)
                continue
            when = to_datetime(said.time, self.seat.config.file.society.zone)
            who = f"{said.name} (guest)" if said.name else said.origin
            answers = f", to {said.reply_to}" if said.reply_to else ""
            text = "\n    ".join(said.text.splitlines())  # No line may pass for another's message.
            print(printable(f"[{said.id}] {when:%a %H:%M} {who}{answers}: {text}"), flush=True)

    def _show_news(self) -> None:
        self.show(self.seat.news())

    def _has_daemon(self) -> bool:
        from habitat.home import homes

        return homes.is_running(self.seat.home)

    def _warn_of_no_daemon(self) -> None:
        from society.runtime.units import start_command

        if not self._may_run and not self._has_daemon():
            start = start_command(self.seat.home)
            warn(f"No daemon is running, so nobody answers yet. Add --run, or: {start}")


def _lines_as_they_come() -> Iterator[bytes | None]:
    """Yield each line typed, and None in each pause, so that the room can be shown meanwhile."""
    import os
    import select

    from actors.time import SECOND
    from society.features.channels.chat import POLL

    source, pending = sys.stdin.fileno(), b""
    while True:
        if not select.select([source], [], [], POLL / SECOND)[0]:
            yield None
        elif data := os.read(source, _MOST_BYTES):
            *lines, pending = (pending + data).split(b"\n")
            yield from lines
            if len(pending) > _MOST_BYTES:
                raise BadInput(f"A line is longer than the limit of {_MOST_BYTES:,} bytes.")
        else:
            yield pending
            return


COMMANDS = [Command(chat, Topic.OPERATE)]
