"""An interview's request: the prompt of a wake, with a question in place of the wake's own."""

from dataclasses import replace

from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.support import Sense
from habitat.feature import features_of
from habitat.games import is_a_player
from habitat.life import tail
from habitat.model import shapes
from habitat.model.protocol import Block, Engine, Request
from habitat.money.meter import CallAccount
from habitat.prompts import Prompt
from habitat.records import actions
from habitat.records.percepts import Percept
from habitat.sources import OPERATOR
from habitat.wake import gathering, request
from society.features.embodiment import play_sessions, sight
from society.lab.ask.questions import FIELD, PURPOSE, Question

_PROMPT = Prompt(__package__, PURPOSE)
_OF_A_WAKE = ("question", "limit")
"""The meter tells a request with no tools its own limit."""
_NOT_IN_PLAY = ("how", "frame", "now")
_TRIGGER = "heartbeat"


def sense(agent: Agent) -> None:
    """Have its senses gather what they would before a wake."""
    kinds = [kind for feature in features_of(agent.society) for kind in feature.support]
    for kind in sorted(kinds, key=lambda kind: kind.role):
        if issubclass(kind, Sense) and kind.serves(agent) and kind.has_news(agent):
            agent.store.transact(kind(agent).sense)


async def compose(agent: Agent, engine: Engine, question: Question) -> Request:
    """What it would stage is dropped, so one question leaves no trace in the next one's prompt."""
    wake = agent.store.transact(actions.begin_wake, agent.name, _TRIGGER)
    draft = Draft(agent, wake, _TRIGGER, CallAccount(agent.name, engine))
    draft.state(sight.Perceived).is_interview = True
    tail.keep_whole(draft)
    left_out = (*_OF_A_WAKE, *(_NOT_IN_PLAY if play_sessions.is_playing(agent) else ()))
    sections = [each for each in gathering.sections_of(agent) if each.name not in left_out]
    # Memory is searched for the question, as it is for a note from the operator.
    cue = [Percept(0, agent.clock.now(), question.text, OPERATOR, ())]
    first = Section(PURPOSE, Place.CLOSING, 1, lambda _: Content("", [Line("")], cue))
    parts = [p for p in await gathering.gather(draft, [first, *sections]) if p.section is not first]
    fitted, _ = request.compose(draft, parts, {})
    agent.store.transact(actions.end_wake, wake, actions.OK, 0)
    stable = [block for block in fitted.stable if block.name not in _OF_A_WAKE]
    return replace(
        fitted,
        purpose=PURPOSE,
        stable=tuple(map(_without_sleep, stable) if is_a_player(agent) else stable),
        fresh=(*fitted.fresh, _closing(agent, engine, question)),  # It is never cut to fit.
        schema=None if question.is_free else shapes.record(**{FIELD: question.shape}),
        facts=question,
        states={},
    )


def _without_sleep(block: Block) -> Block:
    """Leave out the paragraph that tells how to end a wake."""
    if block.name != "how":
        return block
    paragraphs = "\n".join(block.lines).split("\n\n")
    return Block(block.name, ("\n\n".join(p for p in paragraphs if "`sleep`" not in p),))


def _closing(agent: Agent, engine: Engine, question: Question) -> Block:
    if not question.is_free:
        form = f'Reply in JSON, as {{"{FIELD}": …}}, with {question.allowed}.'
    elif engine.small:
        form = "Answer in two short sentences, in the first person."
    else:
        form = "Reply in plain words."
    values = {"spine": agent.settings.spine, "question": question.text, "form": form}
    text = _PROMPT.render(agent.store, agent.name, small=engine.small, **values)
    return Block(PURPOSE, (text,) if engine.small else ("# A question", text))
