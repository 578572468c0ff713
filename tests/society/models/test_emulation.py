import json
from dataclasses import replace

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from habitat.model import Stop
from society.models.bounds import bounded, mended
from society.models.schemas import ANTHROPIC, COMPATIBLE, GEMINI, OPENAI, without_nulls
from tests.servers import Answer, ChatServer, example
from tests.society.models.asking import DREAM, NOTE, SLEEP, WAKE, after, engine_of, record

pytestmark = pytest.mark.anyio

WRITTEN = {"journal": "I will help.", "act": "note", "with": {"to": "Bo", "text": "Coming."}}
LEAVES = st.sampled_from(
    [
        {"type": "string"},
        {"type": "string", "maxLength": 12},
        {"type": "integer", "minimum": 3},
        {"enum": ["a", "b"]},
        {"const": "c"},
    ]
)
SCHEMAS = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.builds(lambda item: {"type": "array", "items": item}, inner),
        st.builds(lambda a, b: record("a", a=a, b=b), inner, inner),
        st.builds(lambda a: {"anyOf": [{"const": "nothing"}, a]}, inner),
    ),
    max_leaves=4,
)


@pytest.fixture
def server():
    with ChatServer(lambda _: Answer(json.dumps(WRITTEN)), thinks=False) as running:
        yield running


@pytest.fixture
async def engine(server):
    async with engine_of(server, tools="json") as ready:
        yield ready


def made(reply):
    return [(call.name, json.loads(call.arguments)) for call in reply.calls]


async def test_one_flat_object_becomes_the_act_and_then_the_closing_call(server, engine):
    reply = await engine.model.reply(WAKE)
    assert made(reply) == [("note", WRITTEN["with"]), ("sleep", {"journal": "I will help."})]
    (prompt,) = server.prompts
    assert [list(option["properties"]) for option in prompt.schema["anyOf"]] == [
        ["journal", "act", "carry_forward"],
        ["journal", "act", "with", "carry_forward"],
    ]
    assert prompt.body["seed"] == 5
    assert len(prompt.system) - len(WAKE.system) < 120


async def test_the_last_step_has_no_act_and_retells_the_earlier_one(server, engine):
    first = await engine.model.reply(WAKE)
    server.script = lambda _: Answer('{"journal": "Done."}')
    reply = await engine.model.reply(replace(after(WAKE, first), tools=(SLEEP,)))
    assert made(reply) == [("sleep", {"journal": "Done."})]
    assert reply.calls[0].id not in {call.id for call in first.calls}
    last = server.prompts[-1]
    assert "act" not in last.schema["properties"]
    assert json.loads(last.body["messages"][2]["content"]) == WRITTEN
    assert "note: Did note." in last.said[-1]


async def test_without_a_closing_tool_there_is_only_the_act(server, engine):
    server.script = lambda _: Answer('{"act": "nothing"}')
    reply = await engine.model.reply(replace(WAKE, tools=(NOTE,)))
    assert (reply.stop, reply.calls) == (Stop.DONE, ())
    assert list(server.prompts[0].schema["anyOf"][0]["properties"]) == ["act"]


@pytest.mark.parametrize(
    ("answer", "stop"),
    [
        (Answer('{"journal": "I', stop="cut"), Stop.CUT),
        (Answer("Sure!"), Stop.INVALID),
        (Answer("[]"), Stop.INVALID),
        (Answer('{"journal": "I", "act": ["note"]}'), Stop.INVALID),
    ],
)
async def test_a_broken_reply_has_usage_and_no_calls(server, engine, answer, stop):
    server.script = lambda _: answer
    reply = await engine.model.reply(WAKE)
    assert (reply.stop, reply.calls, reply.usage.output > 0) == (stop, (), True)


async def test_structured_output_is_bounded_and_mended(server, engine):
    def rambling(prompt):
        limit = prompt.schema["properties"]["mood"]["maxLength"]
        return Answer(json.dumps({"lines": [], "mood": ("Calm. " + "and so " * 99)[:limit]}))

    server.script = rambling
    assert json.loads((await engine.model.reply(DREAM)).text)["mood"] == "Calm."


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        ("I woke. It cost 3.50 and I", "I woke."),
        ('Bo said "Go!" and then we', 'Bo said "Go!"'),
        ("橋が壊れた。" + "あ" * 20, "橋が壊れた。"),
        ("a long walk by the river, an", "a long walk by the river…"),
    ],
)
def test_a_string_that_hit_its_limit_ends_whole(written, kept):
    assert mended(written, {"type": "string", "maxLength": len(written)}) == kept
    assert mended(written, {"type": "string", "maxLength": 99}) == written


def longest(schema):
    if "anyOf" in schema:
        return max(map(longest, schema["anyOf"]), key=lambda value: len(json.dumps(value)))
    match schema.get("type"):
        case "string":
            return "x" * schema["maxLength"]
        case "array":
            return [longest(schema["items"])] * schema["maxItems"]
        case "object":
            return {name: longest(inner) for name, inner in schema["properties"].items()}
    return example(schema)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(SCHEMAS, st.integers(150, 2_000))
def test_the_longest_bounded_reply_is_valid_and_fits(schema, tokens):
    reply = longest(bounded(schema, tokens))
    jsonschema.validate(reply, schema)
    assert len(json.dumps(reply)) <= 4 * tokens


@settings(derandomize=True, max_examples=60, deadline=None)
@given(SCHEMAS, st.sampled_from([COMPATIBLE, OPENAI, GEMINI, ANTHROPIC]))
def test_an_answer_in_any_dialect_has_the_original_shape(schema, dialect):
    answer = without_nulls(example(dialect.rewrite(schema)), schema)
    unenforced = {"minimum", "maxLength"} - dialect.bounds
    errors = jsonschema.Draft202012Validator(schema).iter_errors(answer)
    assert all(any(bound in str(error) for bound in unenforced) for error in errors)
