"""What an outside mind is told: those sections of a wake's prompt that need none of our tools."""

from collections.abc import Iterable
from typing import NamedTuple

from habitat.model import Block
from habitat.prompts import Prompt
from society.agent import prompt
from society.agent.draft import Draft
from society.agent.section import Content, Line, Place, Section

FRAME = Prompt("society.scripts", "outside")
WORLD = Prompt("society.scripts", "outside-world")
QUESTION = Prompt("society.scripts", "outside-question")

_TOKENS = 30_000  # Linux takes 128 kB in one argument.
_NEWS = frozenset({"peers", "notes", "operator", "notices", "queued"})
_STANDING = frozenset(
    {"soul", "identity", "doctrine", "working memory", "policy", "dream", "skills", "journal"}
)


class Briefing(NamedTuple):
    instructions: str
    prompt: str


async def compose(draft: Draft, cue: str, *, anew: bool) -> Briefing:
    """What it shows is staged in the draft as read."""
    wanted = (_STANDING | _NEWS) - (set() if anew else {"journal"})
    sections = [
        Section("frame", Place.STABLE, 30, _frame),
        *(
            s
            for each in draft.agent.society.capabilities
            for s in each.sections
            if s.name in wanted
        ),
        Section("cue", Place.CLOSING, 80, lambda _: Content("", [Line(cue)])),
    ]
    fitted = prompt.fit(await prompt.gather(draft, sections), _TOKENS, merged=True)
    draft.sources += [source for line in fitted.shown for source in line.sources]
    draft.effects += [line.on_read for line in fitted.shown if line.on_read]
    return Briefing(_text(fitted.stable), _text(fitted.fresh))


def _frame(draft: Draft) -> Content:
    agent = draft.agent
    parts = [FRAME] if agent.society.config.file.society.world == "none" else [FRAME, WORLD]
    texts = (part.render(agent.store, agent.name, spine=agent.settings.spine) for part in parts)
    return Content("", [Line("\n\n".join(texts))])


def _text(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(block.lines) for block in blocks)
