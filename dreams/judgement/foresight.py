"""The actor that learns from verdicts, after the wake in which they were given."""

import json

from actors.time import Instant
from dreams.judgement import learn, records
from dreams.judgement.asking import tidy
from dreams.judgement.cues import as_text
from dreams.judgement.records import Kind, Opinion
from dreams.judgement.settings import GATES
from habitat.agent.context import Agent
from habitat.agent.support import Thinker
from habitat.approvals import acts, petitions
from habitat.approvals.petitions import Petition
from habitat.sources import OPERATOR
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

_ANSWERS_HEARD = Slot[int]("answers heard", int, 0)


def text_of_act(arguments: str) -> str:
    """The same at the gate as in the inbox, so that an answer finds the work that it is about."""
    return as_text(json.loads(acts.canonical(arguments)))


class Foresight(Thinker):
    role = "foresight"
    follows_wakes = True

    @classmethod
    def serves(cls, agent: Agent) -> bool:
        return agent.settings[GATES].is_on and agent.settings[GATES].foresight.enabled

    @property
    def model(self) -> str | None:
        return self.agent.settings[GATES].foresight.model

    def needed_at(self) -> Instant | None:
        store = self.agent.store
        return 0 if learn.unlearned(store, self.agent.name) or self._answers(store) else None

    async def think(self) -> str:
        agent = self.agent
        if self._answers(agent.store):
            agent.store.transact(self._hear_operator)
        return await learn.learn_next(agent.store, agent.society.meter, agent.account(self.model))

    def _answers(self, db: Db) -> list[Petition]:
        return petitions.verdicts(db, self.agent.name, _ANSWERS_HEARD.get(db, self.agent.name))

    def _hear_operator(self, txn: Txn) -> None:
        name = self.agent.name
        for act in self._answers(txn):
            for work in records.referred(txn, name, act.subject, f"call:{act.call}"):
                if work.text == text_of_act(act.text):
                    reason = tidy(act.answer or "")
                    verdict = Opinion(act.approved, None, reason, OPERATOR, (act.source,))
                    records.opine(txn, work, Kind.VERDICT, verdict)
                    break
            _ANSWERS_HEARD.set(txn, name, act.ended or 0)
