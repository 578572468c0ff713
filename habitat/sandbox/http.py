"""Serves HTTP to a sandbox: one request a connection, and bounded in every way."""

import socket
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from http.client import responses

import anyio
import anyio.abc
import h11

_MAX_CONNECTIONS = 16
_GONE = (anyio.BrokenResourceError, anyio.ClosedResourceError, OSError)


class Exchange:
    """A request, and the means to answer it. Answering a client that has left does nothing."""

    def __init__(self, stream: anyio.abc.ByteStream) -> None:
        self._stream = stream
        self._http = h11.Connection(h11.SERVER)
        self.method = self.target = ""
        self.headers: dict[str, str] = {}
        self.body = b""
        self.abandoned = False

    @property
    def path(self) -> str:
        return self.target.partition("?")[0]

    async def reply(self, status: int, kind: str, data: bytes) -> None:
        await self.begin(status, [("content-type", kind), ("content-length", str(len(data)))])
        await self.send(data)
        await self.finish()

    async def begin(self, status: int, headers: Iterable[tuple[str, str]]) -> None:
        every = [*headers, ("connection", "close")]
        await self._emit(
            h11.Response(status_code=status, headers=every, reason=responses.get(status, ""))
        )

    async def send(self, data: bytes) -> None:
        if data and self.method != "HEAD":
            await self._emit(h11.Data(data=data))

    async def finish(self) -> None:
        await self._emit(h11.EndOfMessage())

    async def receive(self, max_body: int) -> bool:
        """Read the request. If it is malformed or too large, refuse it and return false."""
        body = bytearray()
        try:
            while not isinstance(event := self._http.next_event(), h11.EndOfMessage):
                if isinstance(event, h11.Request):
                    self.method, self.target = event.method.decode(), event.target.decode()
                    self.headers = {k.decode(): v.decode("latin-1") for k, v in event.headers}
                elif isinstance(event, h11.Data):
                    body += event.data
                    if len(body) > max_body:
                        await self._refuse(413, f"A request may hold {max_body:,} bytes.")
                        return False
                else:
                    if self._http.they_are_waiting_for_100_continue:
                        await self._emit(h11.InformationalResponse(status_code=100, headers=[]))
                    self._http.receive_data(await self._stream.receive())
        except h11.RemoteProtocolError as error:
            await self._refuse(error.error_status_hint, "That is not an HTTP request.")
            return False
        except (anyio.EndOfStream, *_GONE):
            return False
        self.body = bytes(body)
        return True

    async def _refuse(self, status: int, why: str) -> None:
        await self.reply(status, "text/plain", why.encode())
        # Closing with unread input would reset the connection, and the answer would be lost.
        with suppress(*_GONE):
            await self._stream.send_eof()
            async for _ in self._stream:
                pass

    async def _emit(self, event: h11.Event) -> None:
        try:
            if data := self._http.send(event):
                await self._stream.send(data)
        except _GONE:
            self.abandoned = True


@dataclass(frozen=True, slots=True)
class Service:
    answer: Callable[[Exchange], Awaitable[None]]
    max_body: int = 64_000

    async def serve(self, listener: socket.socket) -> None:
        """Until cancelled. Connections past the limit wait in the kernel's queue."""
        listener.setblocking(False)
        room = anyio.Semaphore(_MAX_CONNECTIONS)

        async def attend(connection: socket.socket) -> None:
            try:
                try:
                    stream = await anyio.abc.SocketStream.from_socket(connection)
                except (ValueError, OSError):  # Reset before we came to it.
                    connection.close()
                    return
                async with stream:
                    exchange = Exchange(stream)
                    if await exchange.receive(self.max_body):
                        await self.answer(exchange)
            finally:
                room.release()

        async with anyio.create_task_group() as connections:
            while True:
                await room.acquire()
                await anyio.wait_readable(listener)
                try:
                    connections.start_soon(attend, listener.accept()[0])
                except (BlockingIOError, ConnectionError):
                    room.release()
