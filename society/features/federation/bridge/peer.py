"""One peer, as this daemon knows it while it runs: how to call it, and when it was last heard."""

from typing import TypeVar

import anyio
import httpx2
from pydantic import ValidationError

from actors.time import MINUTE, SECOND, Duration
from habitat.agent.context import Society
from society.features.federation.bridge import wire
from society.features.federation.bridge.protocol import Cursor
from society.features.federation.bridge.wire import Wire
from society.features.federation.settings import BRIDGE
from society.homes.pod.shapes import PodShape, first_fault

S = TypeVar("S", bound=PodShape)

PATIENCE = 30 * SECOND
_LONGEST_ROUND = 5 * MINUTE
_REFUSALS = {
    401: "It does not know us. Check that both sides have the same names and the same secret.",
    413: "It takes nothing that large.",
}


class PeerUnreachable(Exception):
    """The message names the cause, and never an address or a header."""


class Peer:
    def __init__(self, society: Society, name: str, http: httpx2.AsyncClient) -> None:
        bridge = society.config.file[BRIDGE]
        assert bridge.name is not None
        self.name = name
        self.settings = bridge.peers[name]
        self.secret = society.secrets[self.settings.secret_env]
        self.incoming = Wire(self.secret, name, bridge.name)
        self.due_ticket = wire.new_ticket()
        """What its next request must bear."""
        self.serving = anyio.Lock()
        """Held while one of its requests is served, and while one of its agents is revived."""
        self.silence: Duration = 0
        """Counted only while this daemon is up, and trying to reach it."""
        self._society, self._http = society, http
        self._outgoing = Wire(self.secret, bridge.name, name)
        self._ticket = wire.NO_TICKET
        self._calling = anyio.Lock()
        self._counted_to = society.wall.now()
        society.store.write_unversioned(
            "INSERT OR IGNORE INTO bridge_peers (peer) VALUES (?)", name
        )

    async def call(
        self, path: str, question: PodShape, answer: type[S], patience: Duration = PATIENCE
    ) -> S:
        """Raises Unreachable."""
        try:
            with self._society.wall.deadline(patience):
                async with self._calling:
                    content = await self._exchange(path, question.model_dump_json().encode())
        except (TimeoutError, httpx2.HTTPError, httpx2.InvalidURL) as fault:
            raise PeerUnreachable(f"It does not answer ({type(fault).__name__}).") from None
        self.heard()
        try:
            return answer.model_validate_json(content)
        except ValidationError as error:
            raise PeerUnreachable(f"Its answer is malformed. {first_fault(error)}") from None

    def heard(self) -> None:
        self.silence, self._counted_to = 0, self._society.wall.now()

    def note_round(self, problem: str | None) -> None:
        """A gap too long for one round means that this machine slept, and so cannot testify."""
        now, store = self._society.wall.now(), self._society.store
        if problem is None:
            done = "UPDATE bridge_peers SET heard = ?, problem = NULL WHERE peer = ?"
            store.write_unversioned(done, now, self.name)
            return
        gap, self._counted_to = now - self._counted_to, now
        if 0 < gap <= self._society.config.file[BRIDGE].poll + _LONGEST_ROUND:
            self.silence += gap
        store.write_unversioned(
            "UPDATE bridge_peers SET problem = ? WHERE peer = ?", problem, self.name
        )

    def note_taken(self, cursor: Cursor) -> None:
        taken = "UPDATE bridge_peers SET taken_time = ?, taken_id = ? WHERE peer = ?"
        self._society.store.write_unversioned(taken, *cursor, self.name)

    async def _exchange(self, path: str, content: bytes) -> bytes:
        for _ in range(2):  # A stale ticket is answered with the one that is due.
            shown, body = self._outgoing.seal_request(path, self._ticket, content)
            url, headers = self.settings.url + path, {"authorization": str(shown)}
            async with self._http.stream("POST", url, content=body, headers=headers) as response:
                if (ticket := response.headers.get(wire.TICKET, "")).isalnum() and ticket.isascii():
                    self._ticket = ticket[:64]
                status, received = response.status_code, await _read(response)
            if status == 200:
                if (opened := self._outgoing.open_answer(body, received)) is None:
                    raise PeerUnreachable("What answers there does not have the secret.")
                return opened
            if status != wire.STALE:
                break
        raise PeerUnreachable(_REFUSALS.get(status, f"It answers with HTTP status {status}."))


async def _read(response: httpx2.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        if len(body) > wire.MAX_BYTES:
            raise PeerUnreachable(
                f"Its answer is larger than the limit of {wire.MAX_BYTES:,} bytes."
            )
    return bytes(body)
