"""The society's supervision tree.

society           gives up, and ends the daemon, if a host keeps crashing
├── hosts         the input dispatcher, the planner, the nursery, the digest, a world
└── agents        gives up on one agent alone
    └── NAME      restarts as a whole if its mind or a sense keeps crashing
        ├── mind, reader, perception, metabolism
        └── rest  its jobs; gives up on one actor alone: the agent lives on without it
"""

from collections.abc import Callable, Sequence
from functools import partial
from operator import attrgetter

import structlog

from actors.actor import Actor, Child
from actors.order import ByLot
from actors.supervision import Branch, Crash, RestartPolicy, Tree
from actors.time import DAY, MINUTE, Instant, spell
from habitat import plugins
from habitat.agent.context import MIND, SOCIETY_ACTORS, Agent, Society
from habitat.agent.job_actor import JobActor
from habitat.agent.support import Sense
from habitat.feature import features_of
from habitat.home.roster import NURSERY
from habitat.records import events
from habitat.records.life import LIFE
from habitat.wake.mind import Mind
from society.worlds.calling import WorldFault

_QUICKLY = RestartPolicy(limit=3)
_ON_ITS_OWN = RestartPolicy(limit=5, escalate=False)
_AGENTS = RestartPolicy(limit=2, window=DAY, first_backoff=5 * MINUTE, escalate=False)


def plant(society: Society) -> Tree:
    society.clock.order = ByLot("agents", society.config.file.society.seed)
    hosts = [child for feature in features_of(society) for child in feature.hosts(society)]
    born = [agent for agent in society.agents.values() if _is_born(agent)]
    if society.config.file.births.ceiling or len(born) < len(society.agents):
        hosts.append(Child(NURSERY, partial(_Nursery, society), serves_others=True))
    agents = Branch("agents", [_branch(agent) for agent in born], _AGENTS)
    return Tree(Branch(SOCIETY_ACTORS, [*hosts, agents]), society.clock, partial(_report, society))


class _Nursery:
    """Gives actors to those who have been born since the tree was planted."""

    def __init__(self, society: Society) -> None:
        self._society = society

    def due(self) -> Instant | None:
        return 0 if self._newborn() else None

    async def act(self, requests: Sequence[object]) -> None:
        tree = self._society.run.tree
        assert tree is not None
        for agent in self._newborn():
            tree.add("agents", _branch(agent))

    def _newborn(self) -> list[Agent]:
        return [each for each in self._society.agents.values() if not each.roles and _is_born(each)]


def _is_born(agent: Agent) -> bool:
    return LIFE.get(agent.store, agent.name).born is not None


def _branch(agent: Agent) -> Branch:
    features = features_of(agent.society)
    support = [kind for each in features for kind in each.support if kind.serves(agent)]
    jobs = [job for each in features for job in each.jobs if job.serves(agent)]
    senses = sorted((kind for kind in support if issubclass(kind, Sense)), key=attrgetter("role"))
    mind = features.mind_of(agent) or Mind
    agent.roles = (MIND, *(kind.role for kind in support), *(job.name for job in jobs))
    agent.followers = (
        *(agent.actor(kind.role) for kind in support if kind.follows_wakes),
        *(agent.actor(job.name) for job in jobs if job.trigger.follows_wakes),
    )
    agent.senses = {agent.actor(kind.role): kind.has_news for kind in senses}

    def child(role: str, make: Callable[[Agent], Actor], never_waits: bool = False) -> Child:
        return Child(agent.actor(role), partial(make, agent), never_waits=never_waits)

    vital = [child(kind.role, kind, never_waits=True) for kind in senses]
    rest = [child(kind.role, kind) for kind in support if not issubclass(kind, Sense)]
    for job in jobs:
        needed_by = [agent.actor(other.name) for other in jobs if job.name in other.trigger.after]
        rest.append(child(job.name, partial(JobActor, job, needed_by)))
    others = Branch(agent.actor("rest"), rest, _ON_ITS_OWN)
    return Branch(f"agents/{agent.name}", [child(MIND, mind), *vital, others], _QUICKLY)


def _report(society: Society, crash: Crash) -> None:
    society.store.raise_if_lost()  # No restart of an actor mends that: it ends the run.
    if isinstance(crash.error, WorldFault) and society.run.failed:
        return  # The run ends with its traceback.
    then = "given up" if crash.restart_in is None else f"restart in {spell(crash.restart_in)}"
    structlog.get_logger().error("crash", actor=crash.name, then=then, exc_info=crash.error)
    if society.run.on_crash is not None:
        society.run.on_crash(crash.error)
    if crash.restart_in is None:
        error = society.scrubber.text(plugins.fault_in(crash.error))
        told = f"{crash.name} kept crashing, and its supervisor gave up on it. {error}"
        society.store.transact(events.alert_once, f"crash/{crash.name}/{society.run.opened}", told)
        society.run.given_up.append(told)
