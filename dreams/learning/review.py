"""One reading of an agent's latest wakes serves the homeostat, metacognition and the critic.

It calls no model, and it alone follows the wakes. The jobs that ask a model go by what it stores.
"""

from actors.time import HOUR, Instant
from dreams.learning import activity, backlog, drives, metacognition
from dreams.learning.activity import REVIEWED, Reviewed
from dreams.learning.repetition import WINDOW
from dreams.learning.settings import LEARNING
from dreams.learning.switches import REVIEW, is_on
from habitat.agent.context import Agent
from habitat.agent.job import Job, JobRun
from habitat.agent.triggers import NOW, birth_of, when
from habitat.records import journal
from habitat.records.life import RHYTHM
from habitat.store.db import Txn

_LASTS = 9 * HOUR
"""No wake is shown drives that were read longer ago, unless it follows that reading."""
_SERVED = ("experience", "metacognition", "affordance", "homeostat")


def _due(agent: Agent) -> Instant | None:
    """After each window of wakes, and after any wake that the last review would not outlast."""
    rhythm, last = RHYTHM.get(agent.store, agent.name), REVIEWED.get(agent.store, agent.name)
    settings = agent.settings[LEARNING]
    step = min(WINDOW, settings.batch)
    if rhythm.wakes // step != last.wakes // step:
        return NOW
    is_stale = rhythm.next_wake - (last.time or birth_of(agent)) >= min(_LASTS, settings.wait)
    return NOW if is_stale and rhythm.wakes != last.wakes else None


def _review(txn: Txn, run: JobRun) -> str:
    agent, settings = run.agent, run.agent.settings[LEARNING]
    last, length = REVIEWED.get(txn, agent.name), journal.length(txn, agent.name)
    now = Reviewed(RHYTHM.get(txn, agent.name).wakes, length, txn.time)
    new = min(length - last.through, backlog.MOST_BATCHES * settings.batch)
    wakes = activity.up_to(txn, agent.name, length, max(new, WINDOW))
    REVIEWED.set(txn, agent.name, now)
    if settings.experience:
        backlog.note_events(txn, agent, [w for w in wakes if w.entry.number > last.through])
    if settings.metacognition and now.wakes // WINDOW != last.wakes // WINDOW:
        metacognition.note_signs(txn, agent, wakes[-WINDOW:])
    if settings.homeostat and now.wakes >= drives.FEWEST_WAKES:
        return drives.take_reading(txn, agent, wakes[-WINDOW:])
    return "done"


JOB = Job(
    REVIEW,
    when(_due),
    _review,
    serves=lambda agent: any(is_on(agent, process) for process in _SERVED),
    rests=False,
)
