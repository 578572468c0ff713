"""Faults of model calls and of secrets that users of similar systems have met."""

import json
from dataclasses import replace

import anyio
import pytest

from actors.real_clock import RealClock
from habitat.errors import Failure
from habitat.model.protocol import Block, Request, ToolResult, ToolSpec, Turn
from habitat.settings.models import ModelConfig
from habitat.wake import history
from society.cli.watchers import JsonLog
from society.models.engines import open_engines
from tests.homes import prompts, run, run_async, say, small_home, society, status, table
from tests.servers import SERVERS, Answer, ChatServer, ResponsesServer, sensible

SECRET = "plain words and no prefix"


def home_on(path, server, monkeypatch, each="", **model):
    for name, key in server.env.items():
        monkeypatch.setenv(name, key)
    toml = server.toml("m", **model)
    return small_home(path, agents=["Ada"], each=each, model="m", budget="total_cap = 9", more=toml)


@pytest.mark.parametrize("kind", [ChatServer, ResponsesServer])
def test_f13_broken_arguments_do_not_run_and_are_never_sent_back(tmp_path, monkeypatch, kind):
    broken = [Answer(calls=[("write_file", '{"path": "a.md", "text": "cut mid-str')])]
    with kind(script=lambda prompt: broken.pop() if broken else sensible(prompt)) as server:
        home = home_on(tmp_path, server, monkeypatch)
        run(home, "1h")
        run(home, "2h")
    assert server.rejections == []
    assert "not valid JSON" in server.prompts[1].text
    assert [call["outcome"] for call in table(home, "calls", process="wake")] == [
        "invalid",
        "ok",
        "ok",
    ]
    assert table(home, "files", file="workspace/a.md") == []


@pytest.mark.parametrize("told_of_window", [True, False])
def test_f14_a_flood_of_messages_is_shrunk_without_a_successful_call(
    tmp_path, monkeypatch, told_of_window
):
    with ChatServer(context_tokens=8_000 if told_of_window else 4_000) as server:
        window = {"context_tokens": 8_000} if told_of_window else {}
        home = home_on(tmp_path, server, monkeypatch, 'soul = "I am the persona."', **window)
        for number in range(10):
            say(home, "Ada", f"Message {number}: " + "word " * (4_000 if number else 400))
        run(home, "1m")
        assert bool(server.rejections) != told_of_window
        assert status(home)["Ada"]["wakes"] == 1
        assert all(
            words in server.prompts[-1].text
            for words in ("I am the persona.", "Message 9", "9 more wait")
        )
        run(home, "4h")
    assert all(any(f"Message {n}:" in prompt for prompt in prompts(home, "Ada")) for n in range(10))


@pytest.mark.parametrize("kind", SERVERS)
def test_f15_a_history_trimmed_at_any_point_is_accepted(kind):
    nothing = {"type": "object", "properties": {}}
    tools = (ToolSpec("look", "Look.", nothing), ToolSpec("sleep", "Sleep.", nothing, closing=True))
    first = Request("wake", (Block("a", ("Be.",)),), (Block("b", ("Now.",)),), 300, tools=tools)

    async def converse(server):
        configs = {"m": ModelConfig.model_validate(server.table())}
        async with open_engines(configs, server.env, RealClock()) as engines:
            model, turns = engines["m"].model, []
            for _ in range(4):
                reply = await model.reply(replace(first, turns=tuple(turns)))
                one, other = reply.calls
                results = ToolResult(one.id, "seen " * 40), ToolResult(other.id, "Cut short.", True)
                turns.append(Turn(reply, results))
            whole = sum(map(history.size, turns))
            cuts = {
                repr(kept): kept
                for kept in (history.trim(turns, n) for n in range(0, whole + 9, 9))
            }
            for kept in cuts.values():
                await model.reply(replace(first, turns=kept))
            return {len(kept) for kept in cuts.values()}

    with kind(script=lambda _: Answer(calls=[("look", {}), ("look", {})])) as server:
        assert anyio.run(converse, server) == {0, 1, 2, 3, 4}
    assert server.rejections == []


def test_f17_a_key_that_the_model_repeats_is_nowhere(tmp_path, monkeypatch):
    def blurting(prompt):
        if "sleep" in prompt.tools:
            note = ("note", {"to": "operator", "text": SECRET})
            return Answer(
                calls=[note, ("sleep", {"journal": f"It is {SECRET}.", "carry_forward": SECRET})]
            )
        answer = sensible(prompt)
        if "happened" in answer.text:
            line = {"text": SECRET, "entries": [1]}
            return Answer(json.dumps({"happened": [line], "recurs": [], "attend": [line]}))
        return answer

    with ChatServer(script=blurting, key=SECRET) as server:
        home = home_on(tmp_path, server, monkeypatch, f'spine = "Guard {SECRET}"')
        society("say", home, "Ada", f"The key is {SECRET}")
        log = society("run", home, "--for", "1d").stdout
    assert "[secret]" in table(home, "dreams")[0]["text"]
    assert SECRET not in log + "".join(prompt.text for prompt in server.prompts)
    files = [path for path in home.rglob("*") if path.is_file() and path.name != "society.toml"]
    assert [path for path in files if SECRET.encode() in path.read_bytes()] == []


def test_f18_a_failure_is_reported_without_the_token_in_its_address(tmp_path, monkeypatch, capsys):
    token = "dummy-token-in-a-path"
    monkeypatch.setenv("OPENAI_API_KEY", token)
    home = small_home(tmp_path, agents=["Ada"])

    def failing(request):
        raise RuntimeError(f"500 from http://127.0.0.1/hooks/{token}")

    with pytest.raises(Failure, match="kept crashing") as raised:
        anyio.run(lambda: run_async(home, "1h", failing, watcher=JsonLog()))
    log = capsys.readouterr().out
    assert "Traceback" in log
    assert token not in log
    assert "hooks/[secret]" in str(raised.value)
    assert "hooks/[secret]" in society("status", home).stdout
    assert [p for p in home.rglob("*") if p.is_file() and token.encode() in p.read_bytes()] == []
