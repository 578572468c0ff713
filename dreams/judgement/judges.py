"""Which acts are gated, and who judges an agent's work, on which model, by what."""

from collections.abc import Iterator

from dreams.judgement.checks import GRADER
from dreams.judgement.settings import GATES, GatesConfig
from habitat.agent.context import Agent
from habitat.agent.tool import Tool
from habitat.approvals import acts
from habitat.approvals.settings import APPROVALS
from habitat.errors import suggest
from habitat.prompts import Prompt
from habitat.settings import problems
from habitat.settings.load import Config, fold
from habitat.settings.schema import AgentConfig
from habitat.sources import OPERATOR

NOBODY = "none"
ROLES = (GRADER, OPERATOR, NOBODY)
RUBRIC = Prompt("dreams.judgement", "rubric")


def is_gated(gates: GatesConfig, tool: Tool) -> bool:
    """Return whether a call of this tool must pass the gate.

    Tools are named as for approvals. One that needs no grant is never an outward act.
    """
    if tool.spec.closing or not tool.needs_grant:
        return False
    return any(acts.matches(entry, tool.spec.name) for entry in gates.tools)


def judge_of(agent: Agent) -> str:
    """Return the agent's judge. The grader stands in for a peer who is dead, or is the author."""
    if (named := fold(agent.settings[GATES].judge)) in ROLES:
        return named
    peer = agent.society.agent(named)
    return peer.name if peer.alive and peer is not agent else GRADER


def model_of(agent: Agent, judge: str) -> str | None:
    own = None if judge == GRADER else agent.society.agents[judge].settings.model
    return agent.settings[GATES].model or own


def rubric_of(agent: Agent, model: str | None) -> str:
    small = agent.engine(model).small
    return agent.settings[GATES].rubric or RUBRIC.render(agent.store, agent.name, small=small)


def validate(config: Config) -> Iterator[str]:
    tables = {"gates": config.file[GATES]}
    tables |= {f"agents[{n}].gates": a[GATES] for n, a in enumerate(config.file.agents, 1)}
    for key, gates in tables.items():
        if fold(gates.judge) not in ROLES and len(config.groups.get(fold(gates.judge), ())) != 1:
            hint = suggest(gates.judge, [*ROLES, *config.agents])
            yield f"{problems.stated(f'{key}.judge', gates.judge)} is not one judge. {hint}"
        if "sleep" in map(fold, gates.tools):
            yield f"{problems.stated(f'{key}.tools', 'sleep')} ends a wake, and cannot be gated."
    for name, settings in config.agents.items():
        if unheld := _unseen_by_the_operator(settings):
            yield (
                f'gates.judge = "operator" for {name}, but {unheld[0]!r} does not need the '
                "operator's yes, and would go out unjudged. Name it under [approvals] tools too."
            )
            return


def _unseen_by_the_operator(settings: AgentConfig) -> list[str]:
    """Return the gated tools that the operator is to judge but that never reach the inbox.

    The operator judges only what the inbox holds. A pattern needs one that covers it.
    """
    gates = settings[GATES]
    if not gates.is_on or fold(gates.judge) != OPERATOR:
        return []
    edits = acts.EDITORS if acts.lists_edits(settings[APPROVALS]) else ()
    return [
        entry
        for entry in gates.tools
        if fold(entry) not in edits
        and not acts.is_listed(settings[APPROVALS], entry.replace(".", "__", 1))
    ]
