"""A refusal, in a real server's words, names its step down, and every adapter takes the step."""

import json
from contextlib import ExitStack
from dataclasses import replace

import jsonschema
import pytest

from habitat.model.protocol import Concession, Fault, ModelError, Reply, Stop, ToolCall
from tests.servers import SERVERS, Answer, ChatServer, GeminiServer, MessagesServer, ResponsesServer
from tests.society.models.asking import DREAM, DREAM_SCHEMA, NOTE, SLEEP, WAKE, after, engine_of

pytestmark = pytest.mark.anyio

NO_TOOLS = [
    (400, "registry.ollama.ai/library/gemma3:1b does not support tools"),
    (500, "tools param requires --jinja flag"),
    (500, "Unsupported param: tools"),
    (400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'),
    (404, "No endpoints found that support tool use. To learn more about provider routing, visit"),
    (400, "deepseek-reasoner does not support Function Calling"),
    (400, "litellm.UnsupportedParamsError: ollama does not support parameters: ['tools']"),
    (400, "`tool calling` is not supported with this model"),
    (400, "Function calling is not enabled for models/gemma-3-27b-it"),
    (400, "This model doesn't support tool use."),
    (400, "Unrecognized request argument supplied: tools"),
    (400, "Unable to generate parser for this template."),
    (500, "Conversation roles must alternate user/assistant/user/assistant/..."),
]
NO_SCHEMA = [
    (400, "This response_format type is unavailable now"),
    (400, "This model does not support response format `json_schema`."),
    (400, "'response_format.type' : value is not one of the allowed values ['text','json_object']"),
    (422, "response_format.type: unknown variant `json_schema`, expected `text` or `json_object`"),
    (400, "'response_format.type' must be 'json_schema' or 'text'"),
    (400, "Failed to initialize samplers: failed to parse grammar"),
    (500, "invalid JSON schema in format"),
    (400, "The provided JSON schema contains features not supported by xgrammar."),
    (404, "No endpoints found that can handle the requested parameters."),
    (400, "JSON mode is not enabled for this model"),
]
OTHERS = [
    ('"house-model" does not support thinking', Concession.OWN_THINKING),
    ("Unrecognized request argument supplied: reasoning_effort", Concession.OWN_THINKING),
    ("`reasoning_effort` must be one of `none` or `default`", Concession.OWN_THINKING),
    ("Reasoning is mandatory for this endpoint and cannot be disabled.", Concession.OWN_THINKING),
    ("Function tools with reasoning_effort are not supported here.", Concession.OWN_THINKING),
    ("'messages.2': property 'reasoning_content' is unsupported", Concession.THOUGHTS_DROPPED),
    ("anthropic does not support parameters: ['seed']", Concession.NO_SEED),
    ("invalid temperature: only 1 is allowed for this model", Concession.OWN_SAMPLING),
    ("System role not supported", Concession.NO_SYSTEM),
    (
        "Unsupported parameter: 'max_tokens' is not supported with this model. "
        "Use 'max_completion_tokens' instead.",
        Concession.COMPLETION_TOKENS,
    ),
    ("Invalid max_tokens value, the valid range is [1, 8192]", Concession.SHORT_REPLIES),
    (
        "This model's maximum context length is 8192 tokens. However, you requested 9400 tokens "
        "(100 in the messages, 9300 in the completion).",
        Concession.SHORT_REPLIES,
    ),
]


def conceding(request, *concessions):
    return replace(request, concessions=request.concessions | set(concessions))


async def steps_down(server, engine, request, status, message):
    """The concessions that are asked for, one by one, while the server goes on refusing."""
    steps = []
    while True:
        error = {"message": message, "type": "invalid_request_error", "code": status}
        server.canned.append((status, {}, {"error": error}))
        with pytest.raises(ModelError) as caught:
            await engine.model.reply(conceding(request, *steps))
        if caught.value.concession is None:
            return steps
        assert caught.value.fault is Fault.REJECTED
        assert caught.value.concession not in steps
        steps.append(caught.value.concession)


@pytest.fixture
def serve():
    with ExitStack() as stack:
        yield lambda kind, *script: stack.enter_context(kind(*script))


async def test_a_refusal_of_tools_or_of_a_schema_names_its_steps_down(serve):
    server = serve(ChatServer)
    async with engine_of(server) as engine:
        for refusal in NO_TOOLS:
            steps = await steps_down(server, engine, WAKE, *refusal)
            assert steps[:1] == [Concession.EMULATED_TOOLS], refusal
        for refusal in NO_SCHEMA:
            steps = await steps_down(server, engine, DREAM, *refusal)
            assert steps == [Concession.JSON_OBJECT, Concession.SCHEMA_IN_PROMPT], refusal
        assert await steps_down(server, engine, DREAM, *NO_TOOLS[0]) == []
        assert await steps_down(server, engine, WAKE, *NO_SCHEMA[0]) == []


async def test_llama_cpp_is_asked_whether_it_would_drop_the_tools(serve):
    server = serve(ChatServer)
    server.pages["/props"] = {"chat_template_caps": {"supports_tools": False}}
    async with engine_of(server) as engine:
        with pytest.raises(ModelError) as caught:
            await engine.model.reply(WAKE)
        assert (caught.value.concession, server.exchanges) == (Concession.EMULATED_TOOLS, [])
        assert (await engine.model.reply(conceding(WAKE, caught.value.concession))).calls
    server.pages["/props"] = {"chat_template_caps": {"supports_tools": True}}
    async with engine_of(server) as engine:
        assert (await engine.model.reply(WAKE)).calls


@pytest.mark.parametrize(
    ("kind", "steps"),
    [
        (MessagesServer, [Concession.NO_TIER]),
        (ResponsesServer, [Concession.NO_TIER, Concession.NO_CACHE_HINTS]),
    ],
)
async def test_a_gateway_is_not_sent_the_vendors_fields_that_it_does_not_know(serve, kind, steps):
    passed_on = (
        "litellm.BadRequestError: Hosted_vllmException - Unknown parameter: "
        "['prompt_cache_key', 'service_tier'] LiteLLM: model group 'rehearsed' failed"
    )
    server = serve(kind)
    async with engine_of(server) as engine:
        assert await steps_down(server, engine, WAKE, 400, passed_on) == steps
        assert (await engine.model.reply(conceding(WAKE, *steps))).calls
        assert not server.prompts[-1].body.keys() & {"service_tier", "prompt_cache_key"}
        only_dearer = "The service_tier 'default' is not allowed for this project."
        assert await steps_down(server, engine, WAKE, 400, only_dearer) == []


async def test_a_refusal_of_a_setting_names_that_setting_alone(serve):
    server = serve(ChatServer)
    async with engine_of(server, thinking="low", temperature=0.2) as engine:
        request = replace(after(WAKE, await engine.model.reply(WAKE)), thinking_tokens=9_000)
        for message, concession in OTHERS:
            steps = await steps_down(server, engine, request, 400, message)
            assert steps[:1] == [concession], message
            assert len(steps) == 1 or "tools" in message, message


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "tools.3.custom.input_schema: input_schema does not support oneOf at the top level"),
        (400, "Invalid schema for function 'pond__fish': unsupported keyword in tools[3]"),
        (400, "messages.1.content.0: Invalid `signature` in `thinking` block"),
        (400, "The `reasoning_content` in the thinking mode must be passed back to the API."),
        (400, "Messages with role 'tool' must be a response to a message with 'tool_calls'"),
        (429, "Too many requests. Tools are unavailable for now."),
        (404, "model 'house-model' not found"),
        (422, "[{'msg': 'Field required', 'input': {'seed': 1, 'text': 'I must think. Tools?'}}]"),
        (500, "The server had an error."),
    ],
)
async def test_another_error_gives_nothing_up(serve, status, message):
    server = serve(ChatServer)
    async with engine_of(server, thinking="low", temperature=0.2) as engine:
        assert await steps_down(server, engine, WAKE, status, message) == []


@pytest.mark.parametrize(
    ("limit", "sent"), [(8_192, 4_096), (3_000, 2_048), (2_048, 2_048), (1_024, 1_024)]
)
async def test_a_stated_limit_on_output_is_kept_after_one_step(serve, limit, sent):
    server, request = serve(ChatServer), replace(WAKE, thinking_tokens=9_000)
    refusal = f"max_tokens must be less than or equal to {limit}"
    async with engine_of(server) as engine:
        (step,) = await steps_down(server, engine, request, 400, refusal)
        await engine.model.reply(conceding(request, step))
        assert await steps_down(server, engine, request, 400, "max_tokens must be <= 512") == []
    assert server.prompts[-1].max_tokens == sent


async def test_a_remark_that_may_not_follow_a_result_stays_apart_and_keeps_the_tools(serve):
    server = serve(ChatServer)
    request = after(WAKE, Reply(calls=(ToolCall("a", "note", "{}"),)), "Be brief.")
    refusal = "Unexpected role 'user' after role 'tool'"
    async with engine_of(server) as engine:
        steps = await steps_down(server, engine, request, 400, refusal)
        await engine.model.reply(conceding(request, *steps))
    assert steps == [Concession.REPLY_BEFORE_REMARK]
    prompt = server.prompts[-1]
    assert [each["role"] for each in prompt.body["messages"][-3:]] == ["tool", "assistant", "user"]
    assert (prompt.results, prompt.said[-1]) == (["Did note."], "Be brief.")


BOTH = [Concession.JSON_OBJECT, Concession.SCHEMA_IN_PROMPT]


@pytest.mark.parametrize(
    ("kind", "message", "steps"),
    [
        (MessagesServer, "Schema is too complex for compilation.", BOTH[1:]),
        (MessagesServer, "The compiled grammar is too large.", BOTH[1:]),
        (GeminiServer, "Request contains an invalid argument.", BOTH),
        (GeminiServer, "The specified schema produces a constraint that has too many states", BOTH),
        (ResponsesServer, "'text.format' of type 'json_schema' is not supported", BOTH),
    ],
)
async def test_each_vendor_steps_down_as_far_as_its_protocol_goes(serve, kind, message, steps):
    server = serve(kind)
    async with engine_of(server) as engine:
        assert await steps_down(server, engine, DREAM, 400, message) == steps


@pytest.mark.parametrize("kind", SERVERS)
@pytest.mark.parametrize("concession", BOTH)
async def test_a_schema_that_is_not_sent_is_in_the_prompt(serve, kind, concession):
    server = serve(kind, lambda _: Answer('Here: {"lines": [{"text": "Rain."}], "mood": null}'))
    async with engine_of(server) as engine:
        reply = await engine.model.reply(conceding(DREAM, concession))
    (prompt,) = server.prompts
    assert (prompt.schema, json.loads(prompt.system.splitlines()[-1])) == (None, DREAM_SCHEMA)
    assert prompt.json_mode == (concession is BOTH[0] and kind is not MessagesServer)
    assert json.loads(reply.text) == {"lines": [{"text": "Rain."}]}


async def test_an_open_server_is_given_the_schema_in_the_prompt_too(serve):
    server = serve(ChatServer)
    async with engine_of(server) as engine:
        await engine.model.reply(DREAM)
    assert server.prompts[0].schema
    assert json.loads(server.prompts[0].system.splitlines()[-1]) == server.prompts[0].schema


@pytest.mark.parametrize("kind", SERVERS)
async def test_emulated_tools_make_several_calls_and_hear_their_results(serve, kind):
    notes = [{"name": "note", "arguments": {"to": to, "text": "Come."}} for to in ("Bo", "Cy")]
    said = [{"journal": "I wrote to both.", "calls": notes}, {}]
    server = serve(kind, lambda prompt: Answer(json.dumps(said[prompt.step])))
    request = conceding(WAKE, Concession.EMULATED_TOOLS)
    async with engine_of(server) as engine:
        first = await engine.model.reply(request)
        last = await engine.model.reply(after(request, first))
    made = [{"name": call.name, "arguments": json.loads(call.arguments)} for call in first.calls]
    assert made == [*notes, {"name": "sleep", "arguments": {"journal": "I wrote to both."}}]
    assert (last.stop, last.text, last.calls) == (Stop.DONE, "", ())
    for prompt, value in zip(server.prompts, said, strict=True):
        assert not prompt.tools
        assert NOTE.description in prompt.system
        assert (prompt.schema is not None) == (kind is ChatServer)
        jsonschema.validate(value, prompt.schema or {})
    assert server.prompts[1].said[-1].count("Did note.") == 2
    assert last.usage.input <= after(request, first).size_bytes + engine.margin_tokens


async def test_a_model_that_is_held_to_the_schema_cannot_put_off_closing(serve):
    server = serve(ChatServer)
    begun = after(WAKE, Reply(calls=(ToolCall("a", "note", "{}"),)))
    async with engine_of(server) as engine:
        for request in (WAKE, begun, replace(begun, tools=(SLEEP,))):
            reply = await engine.model.reply(conceding(request, Concession.EMULATED_TOOLS))
            assert [call.name for call in reply.calls] == ["sleep"]


@pytest.mark.parametrize("kind", SERVERS)
async def test_with_every_concession_a_request_is_plain_and_still_answered(serve, kind):
    server = serve(kind, lambda _: Answer("A quiet day."))
    async with engine_of(server, thinking="high", temperature=0.2) as engine:
        request = replace(conceding(WAKE, *Concession), thinking_tokens=9_000)
        reply = await engine.model.reply(request)
    (prompt,) = server.prompts
    assert (reply.stop, reply.text) == (Stop.DONE, "A quiet day.")
    assert (prompt.max_tokens, prompt.system) == (1_024, "")
    assert prompt.said[0].startswith(WAKE.system)
    for word in ("temperature", "seed", "thinking", "effort", "response_format", "Mime"):
        assert word not in json.dumps(prompt.body)
