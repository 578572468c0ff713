"""What a playing agent is told, and the two memory files that it keeps itself."""

import json
from collections.abc import Sequence
from functools import cache

from pydantic import Field

from actors.time import iso, spell
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.life.tools.files import sizes
from habitat.prompts import Prompt
from habitat.records import journal, workspace
from habitat.text import to_json
from society.features.embodiment import play_sessions
from society.features.embodiment.settings import PLAY

SEMANTIC = f"{workspace.FOLDER}/SEMANTIC_MEMORY.md"
EPISODIC = f"{workspace.FOLDER}/EPISODIC_MEMORY.jsonl"
_FRAME = Prompt("society.features.embodiment", "play")
_SPINE = Prompt("society.features.embodiment", "play-spine")


class NotebookEntry(Arguments):
    summary: str = Field(min_length=1, max_length=300, description="One sentence, past tense.")
    detail: str = Field("", max_length=2_000, description="A short paragraph.")


def _frame(draft: Draft) -> Content | None:
    agent = draft.agent
    if not play_sessions.is_playing(agent):
        return None
    period = spell(agent.settings[PLAY].period)
    text = _FRAME.render(agent.store, agent.name, small=draft.engine.small, period=period)
    lines, spine = [Line(text)], agent.settings.spine
    if spine != type(agent.settings).model_fields["spine"].default:  # That one would be a task.
        lines.append(Line(_SPINE.render(agent.store, agent.name, spine=spine)))
    return Content("", lines)


def _file(draft: Draft, path: str) -> str:
    return (draft.read(path) or "").strip() if play_sessions.is_playing(draft.agent) else ""


def _semantic(draft: Draft) -> Content | None:
    text = _file(draft, SEMANTIC)
    return Content("Your SEMANTIC_MEMORY.md", [Line(text)], text) if text else None


def _episodes(draft: Draft) -> Content | None:
    rows = [row for row in _file(draft, EPISODIC).split("\n") if row.strip()]
    lines = [Line(f"- {_summary(row)}") for row in reversed(rows)]

    def left_out(unshown: Sequence[Line]) -> str:
        return f"({len(unshown)} earlier ones are in the file.)" if unshown else ""

    heading = "Your EPISODIC_MEMORY.jsonl in summary, the newest first"
    return Content(heading, lines, rows, left_out) if lines else None


def _summary(row: str) -> str:
    """A script may have written the row, in any way."""
    try:
        episode = json.loads(row)
        return " ".join(f"{episode.get('timestamp', '')} {episode['summary']}".split())
    except (ValueError, KeyError, AttributeError, RecursionError):
        return f"(A line with no summary: {row[:100]})"


def _remember(draft: Draft, episode: NotebookEntry) -> str:
    agent = draft.agent
    row = to_json({"timestamp": iso(agent.clock.now()), **episode.model_dump()})
    text = f"{(draft.read(EPISODIC) or '').rstrip()}\n{row}\n".lstrip()
    workspace.check_room(sizes(draft), EPISODIC, len(text.encode()))
    draft.write(EPISODIC, text)
    words = f"{episode.summary} {episode.detail}".strip()
    sources = [draft.call_source, *draft.sources]
    draft.effects.append(lambda txn: journal.append(txn, agent.name, words, draft.trigger, sources))
    return "Remembered."


@cache
def _tool() -> Tool:
    description = "Add something that happened to your episodic memory."
    return Tool.of("remember", description, Effect.STAGED, NotebookEntry, _remember)


def tools(agent: Agent) -> Sequence[Tool]:
    return [_tool()] if play_sessions.is_playing(agent) else []


SECTIONS = (
    Section("play", Place.STABLE, 30, _frame),
    Section("semantic memory", Place.STABLE, 40, _semantic),
    Section("episodes", Place.STABLE, 20, _episodes),
)
