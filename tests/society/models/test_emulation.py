import json

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from habitat.model.bounds import bounded, mended
from society.models.schemas import ANTHROPIC, COMPATIBLE, GEMINI, OPENAI, without_nulls
from tests.servers import Answer, ChatServer, example
from tests.society.models.asking import DREAM, engine_of, record

pytestmark = pytest.mark.anyio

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
    with ChatServer(thinks=False) as running:
        yield running


@pytest.fixture
async def engine(server):
    async with engine_of(server, tools="json") as ready:
        yield ready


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
