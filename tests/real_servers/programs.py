"""Model servers that others wrote, started as the manual's recipes say."""

import json
import os
import re
import shutil
import socket
import subprocess
import time
import tomllib
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from tests.manual.pages import ROOT, examples_in

VARIABLES = {"llama-server": "LLAMA_SERVER", "ollama": "OLLAMA", "litellm": "LITELLM"}
NAME = "rehearsed"
"""The model's name on every server."""

_PROXY = "http://127.0.0.1:4000"
_PROXY_OFFLINE = (
    "MODEL_COST_MAP ANTHROPIC_BETA_HEADERS AUTOROUTER_PRESETS BLOG_POSTS POLICY_TEMPLATES"
)
_PROXY_KEY = "sk-only-for-this-loopback-proxy"
_SECONDS_TO_START = 300


@dataclass
class Bench:
    folder: Path
    weights: Path
    threads: int


def find(program):
    return shutil.which(os.environ.get(VARIABLES[program]) or program)


def recipe(table):
    """The manual's block for `[models.TABLE]`, with only the model's name changed."""
    blocks = (each.text for each in examples_in(ROOT / "docs/models.md"))
    text = next(text for text in blocks if text.startswith(f"[models.{table}]"))
    text = re.sub(r'(?m)^model = ".*?"', f'model = "{NAME}"', text)
    return text, tomllib.loads(text)["models"][table]


@contextmanager
def llama(bench):
    """Like the others, it yields the model tables that lead to it, and their variables."""
    text, table = recipe("llama")
    command = [
        *(find("llama-server"), "-m", bench.weights, "--jinja", "-c", table["context_tokens"]),
        *("--port", urlsplit(table["base_url"]).port, "--threads", bench.threads),
    ]
    with _serving(bench, command, table["base_url"], {}):
        yield {"llama": text}, {}


@contextmanager
def ollama(bench):
    text, table = recipe("ollama")
    env = {
        "HOME": str(bench.folder),
        "OLLAMA_MODELS": str(bench.folder / "ollama-models"),
        "OLLAMA_HOST": urlsplit(table["base_url"]).netloc,
        "OLLAMA_CONTEXT_LENGTH": str(table["context_tokens"]),
        "OLLAMA_NO_CLOUD": "1",
    }
    file = bench.folder / "Modelfile"
    file.write_text(f"FROM {bench.weights}\nPARAMETER num_thread {bench.threads}\n")
    with _serving(bench, [find("ollama"), "serve"], table["base_url"], env):
        create = [find("ollama"), "create", NAME, "-f", file]
        subprocess.run(create, env=os.environ | env, check=True, capture_output=True)
        yield {"ollama": text}, {}


@contextmanager
def litellm(bench):
    """The three vendors' protocols, translated for llama.cpp's server."""
    _, behind = recipe("llama")
    route = {"model": f"hosted_vllm/{NAME}", "api_base": behind["base_url"]}
    route["use_chat_completions_api"] = True  # Or Responses would be passed on untranslated.
    file = bench.folder / "litellm.yaml"
    file.write_text(json.dumps({"model_list": [{"model_name": NAME, "litellm_params": route}]}))
    env = {f"LITELLM_LOCAL_{what}": "True" for what in _PROXY_OFFLINE.split()}
    env |= {"LITELLM_TELEMETRY": "False", "LITELLM_MASTER_KEY": _PROXY_KEY}
    command = [find("litellm"), "--config", file, "--host", "127.0.0.1"]
    tables = {}
    for name, provider, path in (
        ("messages", "anthropic", ""),
        ("responses", "openai", "/v1"),
        ("gemini", "google", "/v1beta"),
    ):
        table = behind | {"provider": provider, "base_url": _PROXY + path, "api_key_env": "KEY"}
        lines = (f"{key} = {json.dumps(value)}\n" for key, value in table.items())
        tables[name] = f"[models.{name}]\n{''.join(lines)}"
    with llama(bench), _serving(bench, [*command, "--port", urlsplit(_PROXY).port], _PROXY, env):
        yield tables, {"KEY": _PROXY_KEY}


SERVERS = {
    "llama": (llama, ["llama-server"]),
    "ollama": (ollama, ["ollama"]),
    "litellm": (litellm, ["litellm", "llama-server"]),
}
"""How to start each, and the programs that it needs."""


@contextmanager
def _serving(bench, command, address, env):
    log = bench.folder / f"{Path(command[0]).name}.log"
    with log.open("a") as output:
        server = subprocess.Popen(
            list(map(str, command)), env=os.environ | env, stdout=output, stderr=output
        )
    try:
        for _ in range(_SECONDS_TO_START):
            if server.poll() is not None or _listens(address):
                break
            time.sleep(1)
        if not _listens(address):
            raise SystemExit(f"{command[0]} did not start:\n{log.read_text()[-2_000:]}")
        yield
    finally:
        server.terminate()
        server.wait()


def _listens(address):
    parts = urlsplit(address)
    with socket.socket() as probe:
        return probe.connect_ex((parts.hostname, parts.port)) == 0
