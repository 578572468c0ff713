"""What an outside mind is told: those sections of a wake's prompt that need none of our tools."""

from collections.abc import Iterable
from typing import NamedTuple

from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line, Place, Section
from habitat.approvals import acts
from habitat.model.protocol import Block
from habitat.prompts import Prompt
from habitat.wake import gathering, prompt
from society.features.embodiment import play_sessions
from society.features.embodiment.worlds import stage_of
from society.features.scripts import guards

SPINE = Prompt("society.features.scripts", "outside-spine")
SETTING = Prompt("society.features.scripts", "outside")
WORLD = Prompt("society.features.scripts", "outside-world")
QUESTION = Prompt("society.features.scripts", "outside-question")

_TOKENS = 30_000  # Linux takes 128 kB in one argument.
_NEWS = ("peers", "notes", "operator", "notices", "queued", "answers", "waiting", "quiet")
_SELF = ("soul", "identity", "doctrine", "working memory", "policy", "dream", "journal", "skills")
_EARLIER = ("story", "conversations")
_PLAY = ("play", "semantic memory", "episodes")


class Briefing(NamedTuple):
    instructions: str
    prompt: str


async def compose(draft: Draft, cue: str, instructions: str | None = None) -> Briefing:
    """Given a conversation's instructions, it adds only news. What it shows is staged as read."""
    wanted = _NEWS if instructions else (*_NEWS, *_SELF, *_EARLIER, *_PLAY)
    with guards.at_once(draft):  # So that the program finds the files that were approved.
        approved = await acts.carry_out(draft)
    sections = [
        *(section for section in gathering.sections_of(draft.agent) if section.name in wanted),
        Section("approved", Place.FRESH, 60, lambda _: approved),
        Section("frame", Place.STABLE, 30, _frame),
        Section("cue", Place.CLOSING, 80, lambda _: Content("", [Line(cue)])),
    ]
    sections.sort(key=lambda section: (section.name != "play", section.name != "frame"))
    fitted = prompt.fit(await gathering.gather(draft, sections), _TOKENS, merged=True)
    draft.sources += [source for line in fitted.shown for source in line.sources]
    draft.effects += [line.on_read for line in fitted.shown if line.on_read]
    return Briefing(instructions or _text(fitted.stable), _text(fitted.fresh))


def _frame(draft: Draft) -> Content:
    agent = draft.agent
    parts = [SETTING] if play_sessions.is_playing(agent) else [SPINE, SETTING]  # Play has its own.
    parts += [] if stage_of(agent) is None else [WORLD]
    texts = (part.render(agent.store, agent.name, spine=agent.settings.spine) for part in parts)
    return Content("", [Line("\n\n".join(texts))])


def _text(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(block.lines) for block in blocks)
