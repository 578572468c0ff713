"""The job that learns from verdicts, after the wake in which they were given."""

import json

from actors.time import Instant
from dreams.judgement import learn, records
from dreams.judgement.asking import tidy
from dreams.judgement.cues import as_text
from dreams.judgement.records import Opinion, OpinionKind
from dreams.judgement.settings import GATES
from habitat.agent.context import Agent
from habitat.agent.job import Job, JobRun
from habitat.agent.triggers import NOW, when
from habitat.approvals import acts, petitions
from habitat.approvals.petitions import Petition
from habitat.sources import OPERATOR
from habitat.store.db import Db, Txn
from habitat.store.state import Slot

_ANSWERS_HEARD = Slot[int]("answers heard", int, 0)


def text_of_act(arguments: str) -> str:
    """Return an act's arguments as text.

    The same at the gate as in the inbox, so that an answer finds the work that it is about.
    """
    return as_text(json.loads(acts.canonical(arguments)))


def _when_a_verdict_waits(agent: Agent) -> Instant | None:
    store, name = agent.store, agent.name
    return NOW if learn.unlearned(store, name) or _answers(store, name) else None


async def _learn(run: JobRun) -> str:
    agent = run.agent
    if _answers(agent.store, agent.name):
        agent.store.transact(_hear_operator, agent.name)
    return await learn.learn_next(*run.means())


def _answers(db: Db, agent: str) -> list[Petition]:
    return petitions.verdicts(db, agent, _ANSWERS_HEARD.get(db, agent))


def _hear_operator(txn: Txn, agent: str) -> None:
    for act in _answers(txn, agent):
        for work in records.referred(txn, agent, act.subject, f"call:{act.call}"):
            if work.text == text_of_act(act.text):
                reason = tidy(act.answer or "")
                verdict = Opinion(act.approved, None, reason, OPERATOR, (act.source,))
                records.opine(txn, work, OpinionKind.VERDICT, verdict)
                break
        _ANSWERS_HEARD.set(txn, agent, act.ended or 0)


JOB = Job(
    "foresight",
    when(_when_a_verdict_waits),
    _learn,
    serves=lambda agent: agent.settings[GATES].is_on and agent.settings[GATES].foresight.enabled,
    model=lambda agent: agent.settings[GATES].foresight.model,
)
