"""The side that runs an agent: it deposits the pod, keeps the lease, and hears of a revival."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path

import anyio.to_thread

from actors.time import MINUTE, Instant
from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.money import ledger
from habitat.records import events
from habitat.records.life import LIFE, ROSTER
from habitat.store.db import Db
from habitat.text import clip, quote
from society.features.federation.bridge.peer import Peer, PeerUnreachable
from society.features.federation.bridge.protocol import DEPOSIT, Custody, Deposit, Receipt, Terms
from society.features.federation.escape import lease, quorum
from society.features.federation.escape.lease import STOOD_DOWN_FOR, TERMS
from society.features.federation.handing import applied
from society.features.federation.settings import BRIDGE, POD
from society.homes.pod import file as pods
from society.homes.pod import keys, packing

_DEPOSITS_IN_A_ROUND = 3
_RENEWALS_IN_A_LEASE = 8
_TIME_TO_DEPOSIT = 5 * MINUTE


class Depositor:
    def __init__(self, society: Society) -> None:
        self._society, self._store = society, society.store
        self._answered: dict[str, Instant] = {}
        """By peer: when the last request that it answered was sent."""
        self._next_deposit: dict[str, Instant] = {}
        self._kept_by: dict[str, Mapping[str, str]] = {}
        """By peer: the pods that it last said it keeps."""
        self._key_of = cache(lambda name: keys.of(society.home, name).public)

    def withdrawn_from(self, peer: str) -> dict[str, str]:
        """Pods of agents that have died or gone, or whose terms have changed; and strays."""
        return self._strays_at(peer) | {
            name: terms.key
            for name in ROSTER.get(self._store)
            if (terms := TERMS.get(self._store, name))
            and terms.keeper == peer
            and terms != self._wanted(name)
        }

    def _strays_at(self, peer: str) -> dict[str, str]:
        """Pods that no lease answers to, as when a keeper's disk has been put back in time.

        One under another key is left: it may be all that remains of a home that was lost.
        """
        return {
            name: key
            for name, key in self._kept_by.get(peer, {}).items()
            if name in ROSTER.get(self._store)
            and not (
                (terms := TERMS.get(self._store, name) or self._wanted(name))
                and terms.keeper == peer
            )
            and key == self._key_of(name)
        }

    async def hear(self, peer: str, sent: Instant, custody: Custody) -> None:
        self._answered[peer], self._kept_by[peer] = sent, custody.kept
        for name in ROSTER.get(self._store):
            agreed = TERMS.get(self._store, name)
            # A store restored from before the first deposit knows the keeper from the config alone.
            if (terms := agreed or self._wanted(name)) is None:
                continue
            revival = custody.revived.get(name) if terms.keeper == peer else None
            if revival and revival.key == terms.key and revival.pod != self._stood_down_for(name):
                await self._record(lease.REVIVED, name, keeper=peer, pod=revival.pod)
            elif agreed and agreed.keeper != peer:
                until = quorum.shielded_until(terms, self._answered)
                is_running = (LIFE.get(self._store, name).lease or 0) > self._society.clock.now()
                if until and is_running and self._is_worth_noting(name, terms, until):
                    await self._record(lease.EXTENDED, name, until=until)
            elif agreed and custody.kept.get(name) != terms.key:
                await self._record(lease.ENDED, name)
            elif agreed:
                await self._renew(name, terms)

    async def deposit_what_is_due(self, peer: Peer) -> None:
        now = self._society.clock.now()
        due = [
            (name, terms)
            for name in self._society.agents
            if self._next_deposit.get(name, 0) <= now
            and (terms := self._wanted(name))
            and terms.keeper == peer.name
            and TERMS.get(self._store, name) in (None, terms)
        ]
        due.sort(key=lambda each: self._next_deposit.get(each[0], 0))
        for name, terms in due[:_DEPOSITS_IN_A_ROUND]:
            try:
                refusal = await self._deposit(peer, name, terms)
            except PeerUnreachable as problem:
                self._report(name, peer, str(problem))
                return
            self._next_deposit[name] = now + self._society.agents[name].settings[POD].every
            self._report(name, peer, refusal)

    async def _deposit(self, peer: Peer, name: str, terms: Terms) -> str:
        """Returns why not, if it is refused. The lease is on disk before the pod can be revived."""
        await self._renew(name, terms)
        self._store.commit()
        try:
            sealing = partial(_sealed, self._society.home, name, peer.secret)
            deposit = Deposit(terms=terms, pod=await anyio.to_thread.run_sync(sealing))
        except BadInput as too_large:
            return str(too_large)
        refusal = (await peer.call(DEPOSIT, deposit, Receipt, _TIME_TO_DEPOSIT)).refusal
        return refusal and f"It says: {quote(clip(self._society.scrubber.text(refusal), 150))}"

    async def _renew(self, name: str, terms: Terms) -> None:
        until = self._answered[terms.keeper] + quorum.lease(terms)
        if TERMS.get(self._store, name) is None or self._is_worth_noting(name, terms, until):
            await self._record(
                lease.GRANTED, name, until=until, terms=terms.model_dump(mode="json")
            )

    def _is_worth_noting(self, name: str, terms: Terms, until: Instant) -> bool:
        life = LIFE.get(self._store, name)
        gained = until - (life.lease or 0)
        return gained > (0 if life.held else quorum.lease(terms) // _RENEWALS_IN_A_LEASE)

    def _wanted(self, name: str) -> Terms | None:
        agent = self._society.agents.get(name)
        if agent is None or not agent.alive or (keeper := agent.settings[POD].kept_by) is None:
            return None
        return Terms(
            keeper=keeper,
            witnesses=tuple(sorted(self._society.config.file[BRIDGE].peers.keys() - {keeper})),
            dead_after=agent.settings[POD].dead_after,
            key=self._key_of(name),
        )

    def _stood_down_for(self, name: str) -> str | None:
        return STOOD_DOWN_FOR.get(self._store, name)

    async def _record(self, kind: str, name: str, **details: object) -> None:
        await applied(self._society, kind, {"agent": name, **details})

    def _report(self, name: str, peer: Peer, problem: str) -> None:
        incident = f"deposit/{name}"
        if problem and not events.was_told(self._store, incident):
            told = f"{peer.name} did not take the latest pod of {name}. {problem}"
            self._store.transact(events.alert_once, incident, told, name)
        elif not problem and events.was_told(self._store, incident):
            told = f"{peer.name} keeps a fresh pod of {name}."
            self._store.transact(events.end_incident, incident, told, name)


def _sealed(home: Path, name: str, secret: str) -> bytes:
    with Db.snapshot(home) as db:
        pod = packing.pack(home, db, name, ledger.balance(db, name))
    return pods.seal(pod, secret, pods.FOR_A_RANDOM_SECRET)
