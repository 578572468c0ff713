"""What the prompt says of scripts, and its list of skills."""

from collections.abc import Sequence

from actors.time import spell
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line, Place, Section
from habitat.prompts import Prompt
from habitat.records import documents, skills, workspace
from society.features.embodiment.worlds import stage_of
from society.features.scripts import tool
from society.features.scripts.settings import SCRIPTS

_SKILLS = f"{workspace.FOLDER}/{skills.FOLDER}"
_HOW = Prompt("society.features.scripts", "scripts")
_HOW_IN_A_WORLD = Prompt("society.features.scripts", "scripts-world")


def _scripts(draft: Draft) -> Content | None:
    agent, small = draft.agent, draft.engine.small
    if not tool.is_granted(agent):
        return None
    limits = agent.settings[SCRIPTS]
    values = {"time": spell(limits.time), "cpu": spell(limits.cpu)}
    how = _HOW.render(agent.store, agent.name, small=small, **values)
    texts = (how, "" if small else world_help(agent))
    return Content("Scripts", [Line(text) for text in texts if text])


def world_help(agent: Agent) -> str:
    return "" if stage_of(agent) is None else _HOW_IN_A_WORLD.render(agent.store, agent.name)


def _skills(draft: Draft) -> Content | None:
    if not documents.has_any(draft.agent.store, draft.agent.name, _SKILLS):
        return None
    granted = draft.agent.settings.wake.tools
    if granted is not None and not {"read_file", tool.NAME} & set(granted):
        return None
    index = skills.index(draft.agent.store, draft.agent.name)
    lines = [Line(f"- {s.name} ({file}):", s.description) for file, s in index.skills.items()]
    lines += [Line(f"- {file} is not a skill yet. {why}") for file, why in index.faults.items()]
    for line, file in zip(lines, (*index.skills, *index.faults), strict=True):
        line.rests_on = draft.behind(f"{workspace.FOLDER}/{file}")

    def left_out(unshown: Sequence[Line]) -> str:
        return f"({len(unshown)} more are in {skills.FOLDER}/.)" if unshown else ""

    heading = "Your skills. Read a skill's file before you use it"
    return Content(heading, lines, index, left_out) if lines else None


SECTIONS = (
    Section(
        "scripts",
        Place.STABLE,
        10,
        _scripts,
        concerns=lambda a: a.settings[SCRIPTS].enabled,
    ),
    Section("skills", Place.STABLE, 10, _skills),
)
