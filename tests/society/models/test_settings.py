"""What a table's settings send: thinking by model, sampling, and extra fields and headers."""

import json
import socket
from dataclasses import replace

import pytest

from actors.time import MINUTE
from habitat.config_file import parse
from habitat.errors import BadInput
from habitat.model.protocol import ModelError
from habitat.settings.models import EFFORTS, ModelConfig, model_config
from society.models import thinking
from society.models.chat import ChatCompletions
from society.models.engines import describe, key_for
from society.models.prices import is_deprecated
from society.ops.service import credentials
from society.runtime.config_warnings import warnings_about
from tests.servers import SERVERS, ChatServer, GeminiServer, MessagesServer, ResponsesServer
from tests.society.models.asking import SLEEP, WAKE, after, engine_of, opened

HOUSE = {"base_url": "http://127.0.0.1:8080/v1", "model": "m", "input_price": 1, "output_price": 1}
ROOMY = replace(WAKE, max_output_tokens=4_000, thinking_tokens=8_000)


def home_with(lines):
    table = "\n".join(f"{key} = {json.dumps(value)}" for key, value in HOUSE.items())
    return parse(f'[models.it]\n{table}\n{lines}\n[[agents]]\nname = "Ada"\nmodel = "it"\n')


@pytest.mark.parametrize(
    ("name", "wanted", "thrift", "asked"),
    [
        ("anthropic:claude-haiku-4-5", "low", 0, 2_000),
        ("anthropic:claude-haiku-4-5", 8_000, 2, 2_000),
        ("anthropic:claude-haiku-4-5", None, 1, None),
        ("anthropic:claude-sonnet-5-6", 2_000, 0, "low"),
        ("anthropic:claude-sonnet-5-6", "high", 1, "medium"),
        ("anthropic:claude-sonnet-5-6", None, 0, None),
        ("anthropic:claude-sonnet-5-6", None, 1, "low"),
        ("anthropic:claude-opus-5-6", "off", 0, "low"),
        ("openai:gpt-5", "off", 0, "minimal"),
        ("openai:gpt-5.4", None, 2, None),
        ("openai:gpt-4.1", "high", 0, None),
        ("google:gemini-2.5-pro", "off", 0, 128),
        ("google:gemini-3.7-flash", "minimal", 3, "low"),
        ("google:gemini-3.5-flash", "max", 0, "high"),
    ],
)
def test_a_model_is_asked_for_the_nearest_thinking_that_it_takes(name, wanted, thrift, asked):
    config = model_config(name, {}).model_copy(update={"thinking": wanted})
    assert thinking.asked(config, replace(ROOMY, thrift=thrift)) == asked


@pytest.mark.anyio
@pytest.mark.parametrize("kind", [MessagesServer, ResponsesServer, GeminiServer])
async def test_every_setting_of_thinking_is_taken_by_every_model(kind):
    budgets = () if kind is ResponsesServer else (10, 3_000)
    with kind() as server:
        async with engine_of(server) as engine:
            adapter, table = engine.model, server.table()
            for server.model in kind.THINKING:
                for wanted in (*EFFORTS, *budgets):
                    changes = {"model": server.model, "thinking": wanted}
                    adapter.config = ModelConfig(**table | changes)
                    await adapter.reply(ROOMY)
                await adapter.reply(replace(after(WAKE, await adapter.reply(WAKE)), tools=(SLEEP,)))
    assert not server.rejections
    assert {prompt.max_tokens for prompt in server.prompts} == {12_000, 300}


def test_deepseek_is_told_not_to_think_in_its_own_way():
    table = HOUSE | {"base_url": "https://api.deepseek.com", "api_key_env": "K", "thinking": "off"}
    sent = ChatCompletions(ModelConfig(**table), None, None).write(WAKE)
    assert "reasoning_effort" not in sent
    assert sent["extra_body"] == {"thinking": {"type": "disabled"}}


@pytest.mark.parametrize("wanted", [None, "off", "high"])
@pytest.mark.parametrize("total", [1, 900, 4_000, 16_000])
def test_a_given_limit_and_time_out_are_never_passed(wanted, total):
    given = {"max_output_tokens": total, "timeout": "1m"} | ({"thinking": wanted} if wanted else {})
    engine = describe("it", ModelConfig(**HOUSE, **given), None)
    assert engine.max_output_tokens + engine.most_thinking_tokens == total
    assert engine.thinking_tokens <= engine.most_thinking_tokens < total
    assert (engine.timeout, engine.timeout_per_token) == (MINUTE, 0)


@pytest.mark.parametrize("context", [4_096, 16_384, 128_000])
def test_thinking_has_room_of_its_own_within_the_context(context):
    engine = describe("it", ModelConfig(**HOUSE, context_tokens=context), None)
    assert 0 < engine.thinking_tokens <= engine.most_thinking_tokens
    assert engine.prompt_tokens + engine.max_output_tokens + engine.most_thinking_tokens <= context
    assert engine.timeout_per_token > 0


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("kind", "extra", "sent"),
    [
        (ChatServer, {"top_k": 7}, '"top_k": 7'),
        (MessagesServer, {"thinking": {"display": "omitted"}}, '"adaptive", "display": "omitted"'),
        (ResponsesServer, {"reasoning": {"summary": "auto"}}, '"low", "summary": "auto"'),
        (GeminiServer, {"generation_config": {"topK": 7}}, '"topK": 7'),
    ],
)
async def test_sampling_and_extra_fields_are_merged_into_the_request(kind, extra, sent):
    with kind() as server:
        settings = {"temperature": 0, "top_p": 0.9, "thinking": "low", "extra_body": extra}
        async with engine_of(server, **settings) as engine:
            await engine.model.reply(WAKE)
    body = server.prompts[0].body
    sampling = body.get("generationConfig", body)
    assert (sampling["temperature"], sampling.get("top_p") or sampling["topP"]) == (0, 0.9)
    assert sent in json.dumps(body)
    assert server.prompts[0].max_tokens == 300


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("extra_body = { max_tokens = 99999 }", "may not set the limit"),
        ("extra_body = { generationConfig = { maxOutputTokens = 9 } }", "may not set the limit"),
        ("extra_body = { options = { num_predict = -1 } }", "may not set the limit"),
        ('extra_body = { Model = "dear" }', "may not set the model"),
        ("extra_body = { n = 8 }", "number of replies"),
        ("extra_body = { generationConfig = 1 }", "must be a table"),
        ("extra_body = { when = 2026-01-01 }", "in quotes"),
        ('extra_headers = { Authorization = "Bearer hush" }', "extra_headers_env"),
        ('extra_headers = { Host = "elsewhere" }', "not a header"),
        ('extra_headers = { X-Title = "a\\nb" }', "no header can carry"),
        ('extra_headers_env = { X-Pass = "Bearer hush" }', "environment variable"),
        ("temperature = nan", "temperature"),
    ],
)
def test_a_setting_that_would_undo_the_reservation_or_show_a_secret_is_refused(line, said):
    with pytest.raises(BadInput, match=said) as caught:
        home_with(line)
    assert "hush" not in str(caught.value)


@pytest.mark.anyio
@pytest.mark.parametrize("kind", SERVERS)
async def test_extra_headers_are_sent_and_a_secret_one_is_not_repeated(kind):
    secret, plain = "words-for-the-gate", {"anthropic-workspace-id": "w1"}
    with kind() as server:
        table = server.table(extra_headers=plain, extra_headers_env={"X-Gate": "GATE"})
        server.canned.append((401, {}, {"error": {"message": f"Not {secret}."}}))
        async with opened(table, server.env | {"GATE": secret}) as engine:
            with pytest.raises(ModelError) as caught:
                await engine.model.reply(WAKE)
    assert server.exchanges[0].headers.items() >= (plain | {"x-gate": secret}).items()
    assert secret not in str(caught.value)


def test_a_secret_header_is_a_credential_and_must_be_set(tmp_path):
    config = home_with('extra_headers_env = { X-Gate = "GATE" }')
    assert "GATE" in config.secret_names()
    assert credentials.wanted(config, tmp_path) == ["GATE"]
    with pytest.raises(BadInput, match="GATE is not set"):
        key_for("it", config.model("it"), {})


@pytest.mark.anyio
async def test_a_silent_connection_is_kept_alive(monkeypatch):
    options, setsockopt = [], socket.socket.setsockopt

    def noting(connection, *option):
        options.append(option)
        return setsockopt(connection, *option)

    monkeypatch.setattr(socket.socket, "setsockopt", noting)
    with ChatServer() as server:
        async with engine_of(server) as engine:
            await engine.model.reply(WAKE)
    assert (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1) in options


@pytest.mark.anyio
async def test_geminis_aliases_are_asked_for_where_they_exist():
    with GeminiServer() as server:
        server.model = "gemini-flash-latest"
        async with engine_of(server) as engine:
            assert (await engine.model.reply(WAKE)).calls


@pytest.mark.parametrize(
    "table",
    [
        {"provider": "google", "model": "gemini-2.0-flash"},
        {"provider": "anthropic", "model": "claude-sonnet-4-5-20250929"},
        {"base_url": "https://api.deepseek.com/v1", "model": "deepseek-chat", "api_key_env": "K"},
        {"base_url": "https://api.moonshot.ai/v1", "model": "kimi-k2-thinking", "api_key_env": "K"},
    ],
)
def test_a_retired_model_is_known_for_one(table):
    assert is_deprecated(ModelConfig(**table))


@pytest.mark.parametrize(
    ("model", "warned"), [("google:gemini-2.0-flash", True), ("anthropic:claude-haiku-4-5", False)]
)
def test_a_config_that_names_a_retired_model_is_warned_of(model, warned):
    config = parse(f'[[agents]]\nname = "Ada"\nmodel = "{model}"')
    assert any("deprecated" in warning for warning in warnings_about(config)) == warned
