"""The bridge at work: it answers its peers, and goes round to each of them."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
import httpx2
import structlog

from actors.time import MINUTE
from habitat.agent.context import Society
from habitat.agent.serving import background, listen
from habitat.errors import BadInput
from habitat.records import events
from habitat.store import inputs
from society.features.federation.bridge import news, protocol
from society.features.federation.bridge.peer import Peer, PeerUnreachable
from society.features.federation.bridge.server import BridgeRoute, BridgeServer
from society.features.federation.escape.custodian import MAX_DEPOSIT_BYTES, PodCustodian
from society.features.federation.escape.depositor import Depositor
from society.features.federation.handing import POLL, applied
from society.features.federation.settings import BRIDGE, PROOF
from society.homes.pod import keys
from world.server import serve

_POLLS_BEFORE_AN_ALERT = 30
_LATEST_ALERT = 30 * MINUTE


@asynccontextmanager
async def opened(society: Society) -> AsyncIterator[None]:
    limits = httpx2.Limits(max_keepalive_connections=0)
    bridge = society.config.file[BRIDGE]
    with listen("bridge", bridge.host, bridge.port) as listener:
        async with (
            httpx2.AsyncClient(trust_env=False, timeout=None, limits=limits) as http,
            background() as tasks,
        ):
            tasks.start_soon(_Bridge(society, http).run, listener)
            yield


class _Bridge:
    def __init__(self, society: Society, http: httpx2.AsyncClient) -> None:
        self._society, self._settings = society, society.config.file[BRIDGE]
        self._peers = {name: Peer(society, name, http) for name in self._settings.peers}
        self._host, self._keeper = Depositor(society), PodCustodian(society, self._peers)
        self._keys = {
            name: keys.of(society.home, name).public
            for name, agent in society.agents.items()
            if agent.settings[PROOF].enabled
        }

    async def run(self, listener: socket.socket) -> None:
        while inputs.any_waiting(self._society.store):  # One may be a revival, cut short.
            await self._society.wall.sleep(POLL)
        routes = {
            protocol.NEWS: BridgeRoute(protocol.Ask, self._tell),
            protocol.DEPOSIT: BridgeRoute(protocol.Deposit, self._keeper.accept, MAX_DEPOSIT_BYTES),
            protocol.INQUEST: BridgeRoute(protocol.Inquest, self._keeper.testify),
        }
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(serve, BridgeServer(self._society, self._peers, routes), listener)
            for peer in self._peers.values():
                tasks.start_soon(self._keep_in_touch, peer)

    async def _tell(self, peer: Peer, asked: protocol.Ask) -> protocol.Answer:
        peer.note_taken(asked.notes_after)
        return protocol.Answer(
            news=news.draw_up(self._society, peer.name, asked, self._keys),
            custody=self._keeper.custody(peer, asked.withdraw),
        )

    async def _keep_in_touch(self, peer: Peer) -> None:
        while True:
            has_more = False
            try:
                has_more = await self._round(peer)
            except Exception as error:  # The agents must outlive any fault of the bridge.
                structlog.get_logger().error("bridge", peer=peer.name, exc_info=error)
            await self._society.wall.sleep(POLL if has_more else self._settings.poll)

    async def _round(self, peer: Peer) -> bool:
        """Returns whether more may be waiting."""
        try:
            has_more = await self._fetch(peer)
        except (PeerUnreachable, BadInput) as problem:
            self._report(peer, str(problem))
            has_more = False
        else:
            self._report(peer, None)
            await self._host.deposit_what_is_due(peer)
        await self._keeper.watch(peer)
        return has_more

    async def _fetch(self, peer: Peer) -> bool:
        society = self._society
        asked = news.ask(society, peer.name, self._host.withdrawn_from(peer.name))
        sent = society.clock.now()
        answer = await peer.call(protocol.NEWS, asked, protocol.Answer)
        await self._host.hear(peer.name, sent, answer.custody)
        if (new := news.what_is_new(society.store, peer.name, answer.news)) is None:
            return False
        await applied(society, news.INPUT, {"peer": peer.name, "news": new.model_dump(mode="json")})
        return news.ask(society, peer.name, asked.withdraw) != asked

    def _report(self, peer: Peer, problem: str | None) -> None:
        peer.note_round(problem)
        store, incident = self._society.store, f"bridge/{peer.name}"
        was_told = events.was_told(store, incident)
        is_long = peer.silence >= min(_POLLS_BEFORE_AN_ALERT * self._settings.poll, _LATEST_ALERT)
        if problem is None and was_told:
            store.transact(events.end_incident, incident, f"The bridge to {peer.name} is up again.")
        elif problem is not None and is_long and not was_told:
            told = f"The bridge to {peer.name} is down, and notes wait. {problem}"
            store.transact(events.alert_once, incident, told)
