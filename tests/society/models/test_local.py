"""The embedded model, whose llama.cpp is also a server that we did not write."""

import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import anyio
import jsonschema
import pytest

from actors.real_clock import RealClock
from habitat.errors import BadInput, Failure
from habitat.model.protocol import Block, Fault, ModelError, Reply, Stop, ToolCall
from habitat.settings.models import ModelConfig
from society.models.local import convert, weights
from society.models.local.model import Local
from society.models.small import Small
from tests.society.models.asking import DREAM, NOTE, TINY_MODEL, WAKE, after, opened

pytestmark = pytest.mark.anyio

TINY = ModelConfig(provider="local", model=TINY_MODEL)
SHORT_WAKE = replace(WAKE, max_output_tokens=200)
QUESTION = replace(
    WAKE,
    stable=(Block("frame", ("Answer briefly.",)),),
    fresh=(Block("question", ("What is the capital of France?",)),),
    tools=(),
    max_output_tokens=16,
)
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


@pytest.fixture
async def local(monkeypatch):
    monkeypatch.setenv("HOUSE_KEY", "not for the child")
    async with Local(TINY, 1_024, 1, RealClock()) as running:
        yield running


@pytest.mark.embedded
async def test_the_converted_model_knows_things_and_ends_a_wake(local):
    assert "Paris" in (await local.reply(QUESTION)).text
    reply = await Small(local, 300, tiny=True).reply(SHORT_WAKE)
    assert reply.calls[-1].name == "sleep"
    assert json.loads(reply.calls[-1].arguments)["journal"]
    assert reply.usage.input <= SHORT_WAKE.size_bytes + 300
    assert reply.usage.output <= SHORT_WAKE.max_output_tokens
    dream = await Small(local).reply(replace(DREAM, max_output_tokens=200))
    jsonschema.validate(json.loads(dream.text), DREAM.schema)
    assert (await Small(local).reply(replace(DREAM, max_output_tokens=5))).stop is Stop.CUT


@pytest.mark.embedded
async def test_the_configs_sampling_wins():
    table = {"provider": "local", "model": TINY_MODEL, "temperature": 0}
    async with opened(
        table | {"extra_body": {"grammar": 'root ::= "Hm, " [a-z]{4} "."'}}
    ) as engine:
        asked = (replace(QUESTION, seed=seed) for seed in range(3))
        (said,) = {(await engine.model.reply(request)).text for request in list(asked)}
    assert said.startswith("Hm, ")


@pytest.mark.embedded
@pytest.mark.parametrize("provider", ["openai-compatible", "openai", "anthropic"])
async def test_adapters_work_against_llama_cpp(local, provider):
    table = {"provider": provider, "model": "local", "input_price": 1, "output_price": 1}
    table |= {"base_url": f"{await local.server.address()}/v1", "api_key_env": "KEY"}
    noted = Reply("A note.", (ToolCall("a", "note", '{"to": "Bo", "text": "Hi."}'),))
    too_long = replace(QUESTION, fresh=(Block("peers", ("Bo wrote again.",) * 600),))
    async with opened(table, {"KEY": local.server.key}) as engine:
        first, again = await engine.model.reply(QUESTION), await engine.model.reply(QUESTION)
        assert first.text
        assert first.usage.input == again.usage.input > again.usage.cache_read > 0
        asked = after(replace(QUESTION, tools=(NOTE,)), noted, "Go on.")
        if provider == "openai-compatible":  # This model's template has no place for tools.
            with pytest.raises(ModelError) as caught:
                await engine.model.reply(asked)
            asked = replace(asked, concessions=frozenset({caught.value.concession}))
        cut = await engine.model.reply(asked)
        assert 0 < cut.usage.output <= 16
        with pytest.raises(ModelError) as caught:
            await engine.model.reply(too_long)
        assert caught.value.fault is Fault.TOO_LONG
    async with opened(table, {"KEY": "wrong"}) as engine:
        with pytest.raises(ModelError) as caught:
            await engine.model.reply(QUESTION)
        assert caught.value.fault is Fault.BAD_KEY


@pytest.mark.embedded
async def test_a_dead_or_hung_child_is_replaced(local):
    local.server.process.kill()
    await local.server.process.wait()
    assert (await local.reply(QUESTION)).text

    local.server.process.send_signal(signal.SIGSTOP)
    with anyio.move_on_after(0.2):
        await local.reply(QUESTION)
    assert (await local.reply(QUESTION)).text

    async def kill_soon(process):
        await anyio.sleep(0.2)
        process.kill()

    local.server.process.send_signal(signal.SIGSTOP)
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(kill_soon, local.server.process)
        with pytest.raises(ModelError) as caught:
            await local.reply(QUESTION)
    assert caught.value.fault is Fault.RETRY_LATER


@on_linux
@pytest.mark.embedded
async def test_the_child_gets_neither_secrets_nor_the_terminals_signals(local):
    pid = local.server.process.pid
    visible = b"".join(Path(f"/proc/{pid}/{part}").read_bytes() for part in ("environ", "cmdline"))
    assert b"HOUSE_KEY" not in visible
    assert local.server.key.encode() not in visible
    assert os.getsid(pid) != os.getsid(0)


@on_linux
@pytest.mark.embedded
def test_the_child_ends_when_its_parent_is_killed():
    program = """
import sys, anyio, pathlib
from actors.real_clock import RealClock
from society.models.local.server import LlamaServer, Sizes
async def main():
    server = LlamaServer(pathlib.Path(sys.argv[1]), Sizes(512, 1, 64), RealClock())
    await server.address()
    print(server.process.pid, flush=True)
    await anyio.sleep_forever()
anyio.run(main)
"""
    command = [sys.executable, "-c", program, weights.fetch(TINY)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as parent:
        child = Path(f"/proc/{int(parent.stdout.readline())}")
        assert is_running(child)
        parent.kill()
    while is_running(child):
        time.sleep(0.01)


def is_running(process):
    try:
        return (process / "stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


async def test_a_file_that_is_missing_or_no_model_is_named(tmp_path):
    path = tmp_path / "notes.gguf"
    with pytest.raises(BadInput, match=r"no file .*notes\.gguf"):
        async with opened({"provider": "local", "model": str(path)}):
            pass
    path.write_text("Not weights.")
    with pytest.raises(Failure, match=r"could not load .*notes\.gguf"):
        async with opened({"provider": "local", "model": str(path)}):
            pass


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path / "society" / "models"


@pytest.mark.embedded
def test_a_failed_conversion_leaves_nothing_and_two_fetches_convert_once(empty_cache, monkeypatch):
    written = []

    def fill_the_disk_once(about, tensors, target):
        written.append(target.write_text("weights"))
        if len(written) == 1:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(convert, "convert", fill_the_disk_once)
    with pytest.raises(Failure, match="No space left"):
        weights.fetch(TINY)
    assert [path.suffix for path in empty_cache.iterdir()] == [".lock"]
    with ThreadPoolExecutor() as threads:
        (path,) = set(threads.map(weights.fetch, [TINY] * 2))
    assert (path.read_text(), len(written)) == ("weights", 2)


def test_another_architecture_is_refused_before_its_weights_are_fetched(empty_cache, monkeypatch):
    def download(repository, file):
        assert file.endswith(".json")
        (empty_cache / file).write_text('{"model_type": "qwen3"}')
        return empty_cache / file

    monkeypatch.setattr(weights, "_download", download)
    with pytest.raises(BadInput, match="Name a GGUF file instead"):
        weights.fetch(ModelConfig(provider="local", model="Owner/Name"))
