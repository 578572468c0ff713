"""The side that keeps pods: it takes them, bears witness, and revives one when a quorum agrees."""

from collections.abc import Mapping
from contextlib import suppress

import anyio
import anyio.to_thread

from actors.time import Duration
from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.records import events
from habitat.records.life import ROSTER
from habitat.settings.load import fold
from society.features.federation.bridge.peer import PATIENCE, Peer, PeerUnreachable
from society.features.federation.bridge.protocol import (
    INQUEST,
    Custody,
    Deposit,
    Inquest,
    Receipt,
    Revival,
    Terms,
    Testimony,
)
from society.features.federation.escape import deposits, quorum
from society.features.federation.escape.deposits import Kept
from society.features.federation.handing import applied
from society.features.federation.settings import BRIDGE
from society.homes.pod import file as pods
from society.homes.pod import passage, seat
from society.homes.pod.file import Pod

MAX_DEPOSIT_BYTES = pods.MAX_BYTES * 3 // 2


class PodCustodian:
    def __init__(self, society: Society, peers: Mapping[str, Peer]) -> None:
        self._society, self._store, self._peers = society, society.store, peers
        self._given_up: set[str] = set()
        """Pods that could not be revived. They are tried again at the next start."""

    def custody(self, peer: Peer, withdraw: Mapping[str, str]) -> Custody:
        revived, kept = self._revived(peer), {}
        for each in deposits.of(self._store, peer.name):
            if withdraw.get(each.name) == each.terms.key and each.name not in revived:
                deposits.let_go(self._store, each.name)
            else:
                kept[each.name] = each.terms.key
        return Custody(kept=kept, revived=revived)

    async def accept(self, peer: Peer, deposit: Deposit) -> Receipt:
        """What would stand in the way of a revival is refused now, while the host can be told."""
        try:
            if not peer.settings.keep_pods:
                raise BadInput(f"Its operator has not set keep_pods for {peer.name}.")
            cargo = (await anyio.to_thread.run_sync(_opened, deposit.pod, peer.secret)).cargo
            now = self._society.wall.now()
            kept = Kept(cargo.name, peer.name, deposit.terms, cargo.count("journal"), now)
            self._check(peer, kept, cargo.public_key)
        except BadInput as refusal:
            return Receipt(refusal=str(refusal))
        deposits.keep(self._store, kept, deposit.pod)
        self._given_up.discard(kept.name)
        return Receipt()

    async def testify(self, _: Peer, inquest: Inquest) -> Testimony:
        accused = self._peers.get(inquest.about)
        return Testimony(silence=accused.silence if accused else 0)

    async def watch(self, peer: Peer) -> None:
        """After each round with a peer: revive whom a quorum allows, and give them their places."""
        arrivals = []
        for kept in deposits.of(self._store, peer.name):
            try:
                if kept.name not in self._given_up and (pod := await self._arrived(peer, kept)):
                    seat.settle(self._society.home, pod)
                    deposits.let_go(self._store, kept.name)
                    arrivals.append(kept.name)
            except BadInput as problem:
                self._given_up.add(kept.name)
                told = f"The pod of {kept.name} from {peer.name} cannot be revived. {problem}"
                self._store.transact(
                    events.alert_once, f"revival/{kept.name}/{kept.received}", told
                )
        if arrivals:
            self._society.run.restart(f"it restarts, to take in {', '.join(arrivals)}")

    async def _arrived(self, peer: Peer, kept: Kept) -> Pod | None:
        if kept.name in self._revived(peer):  # The daemon stopped before it had given it a place.
            return await self._open(peer, kept)
        if peer.silence < kept.terms.dead_after or not peer.settings.keep_pods:
            return None
        if not await self._is_confirmed_dead(peer, kept.terms):
            return None
        pod = await self._open(peer, kept)
        seat.planned(self._society.home, pod.cargo)
        payload = {
            "pod": pod.cargo.id,
            "peer": peer.name,
            "cargo": pod.cargo.model_dump(mode="json"),
        }
        async with peer.serving:  # A host that returns now is told of the revival, or prevents it.
            if not await self._is_confirmed_dead(peer, kept.terms):
                return None
            await applied(self._society, passage.ARRIVE, payload)
        return pod

    async def _is_confirmed_dead(self, peer: Peer, terms: Terms) -> bool:
        began, longest = self._society.wall.now(), quorum.longest_inquest(terms)
        testimony: list[Duration] = []

        async def hear(witness: Peer) -> None:
            with suppress(PeerUnreachable):
                patience = min(longest // 2, PATIENCE)
                said = await witness.call(INQUEST, Inquest(about=peer.name), Testimony, patience)
                testimony.append(said.silence)

        async with anyio.create_task_group() as tasks:
            for name in self._peers.keys() & set(terms.witnesses) - {peer.name}:
                tasks.start_soon(hear, self._peers[name])
        is_fresh = self._society.wall.now() - began <= longest
        return is_fresh and quorum.is_dead(terms, peer.silence, testimony)

    async def _open(self, peer: Peer, kept: Kept) -> Pod:
        sealed = pods.read(deposits.file_of(self._society.home, kept.name))
        return await anyio.to_thread.run_sync(_opened, sealed, peer.secret)

    def _revived(self, peer: Peer) -> dict[str, Revival]:
        return {
            name: Revival(pod=arrival.pod, key=arrival.public_key)
            for name in ROSTER.get(self._store)
            if (arrival := passage.ARRIVAL.get(self._store, name)) and arrival.peer == peer.name
        }

    def _check(self, peer: Peer, new: Kept, key: str) -> None:
        """Raises BadInput."""
        others = [*ROSTER.get(self._store), *self._society.config.groups]
        held = set(self._revived(peer)) | {new.name}
        for kept in deposits.everyones(self._store):
            if (kept.name, kept.peer, kept.terms.key) != (new.name, new.peer, key):
                others.append(kept.name)
            if kept.peer == peer.name:
                held.add(kept.name)
        if fold(new.name) in map(fold, others):
            raise BadInput(f"The name {new.name} is taken there.")
        if len(held) > peer.settings.keep_pods:
            raise BadInput(f"It keeps no more than {peer.settings.keep_pods} for {peer.name}.")
        if new.terms.key != key or new.terms.keeper != self._society.config.file[BRIDGE].name:
            raise BadInput("The terms are not those of this pod.")
        if len(self._peers.keys() & set(new.terms.witnesses)) < quorum.witnesses_needed(new.terms):
            witnesses = ", ".join(new.terms.witnesses)[:500]
            raise BadInput(f"It could never gather a quorum. Join it to: {witnesses}.")


def _opened(sealed: bytes, secret: str) -> Pod:
    pod = pods.unseal(sealed, secret)
    pod.cargo.check_journal()
    return pod
