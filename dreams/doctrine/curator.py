"""The actor that lets one agent curate the doctrine, at its own cost."""

from collections.abc import Iterator

from actors.time import Instant
from dreams.doctrine import ratifying
from dreams.doctrine.curate import LAST_ROUND, MOST_AT_ONCE, Curate, Proposal
from dreams.doctrine.settings import DOCTRINE
from habitat.agent.context import Agent
from habitat.agent.process import run_once
from habitat.agent.support import Thinker
from habitat.approvals import filing, petitions
from habitat.approvals.petitions import Kind, Petition, Plea
from habitat.errors import suggest
from habitat.records.life import LIFE
from habitat.settings.load import Config, fold
from habitat.settings.schema import EVERY_PEER
from habitat.store.db import Txn
from habitat.text import quote, to_json

_REFUSALS_RECALLED = 8


class Curator(Thinker):
    role = "curator"

    @classmethod
    def serves(cls, agent: Agent) -> bool:
        return agent is ratifying.curator_of(agent.society)

    @property
    def model(self) -> str | None:
        return self.agent.society.config.file[DOCTRINE].model

    def needed_at(self) -> Instant | None:
        store, name = self.agent.store, self.agent.name
        last = LAST_ROUND.get(store, name) or LIFE.get(store, name).born or 0
        return last + self.agent.society.config.file[DOCTRINE].every

    async def think(self) -> str:
        agent, store = self.agent, self.agent.store
        waiting = [p for p in petitions.waiting(store, agent.name) if p.kind == Kind.DOCTRINE]
        pulse = "earlier proposals still wait"
        if len(waiting) < MOST_AT_ONCE:
            refused = petitions.last_refused(store, agent.name, Kind.DOCTRINE, _REFUSALS_RECALLED)
            known = [(ratifying.operation_of(p), _fate(p)) for p in (*waiting, *refused)]
            most = agent.society.config.file[DOCTRINE].max_rules
            job = Curate(agent.name, agent.peers_read, most, known, self._propose)
            pulse = await run_once(job, store, agent.society.meter, agent.account(self.model))
        store.transact(lambda txn: LAST_ROUND.set(txn, agent.name, txn.time))
        return pulse

    def _propose(self, txn: Txn, proposal: Proposal, call: int) -> None:
        verb, text, replaces = proposal.operation
        sources = (f"call:{call}", *proposal.evidence)
        plea = Plea(Kind.DOCTRINE, verb, text, proposal.reason, to_json(replaces), call, sources)
        filing.file(txn, self.agent, plea)


def _fate(petition: Petition) -> str:
    if petition.outcome is None:
        return "Waiting"
    return f"Refused, with {quote(petition.answer)}" if petition.answer else "Refused"


def validate(config: Config) -> Iterator[str]:
    settings = config.file[DOCTRINE]
    if settings.curator is None:
        return
    key = f"doctrine.curator = {quote(settings.curator)}"
    if len(named := config.groups.get(fold(settings.curator), ())) != 1:
        yield f"{key} is not one agent. {suggest(settings.curator, config.agents)}"
        return
    reads = config.agents[named[0]].reads
    if not set(config.members(reads)) - {named[0]}:
        yield f'{key} reads no journal but its own. Give it peers, and reads = "{EVERY_PEER}".'
    if (settings.quorum or 0) > (voters := len(config.agents) - 1):
        yield (
            f"doctrine.quorum = {settings.quorum} can never be met. "
            f"The curator has no vote, which leaves {voters}."
        )
