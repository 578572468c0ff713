from pathlib import Path

import pytest
from pydantic import ValidationError

from habitat.settings.models import ModelConfig, model_config
from society.features.mcp.settings import McpConfig, check_server_name, granted

HOUSE = ModelConfig(base_url="http://127.0.0.1:8080/v1", model="qwen3")


@pytest.mark.parametrize(
    ("name", "provider", "model", "file"),
    [
        (" Local ", "local", None, None),
        ("RULES", "rules", None, None),
        ("local:Owner/Name", "local", "Owner/Name", None),
        ("local:Owner/Name:q4/a.gguf", "local", "Owner/Name", "q4/a.gguf"),
        ("weights/a.GGUF", "local", "weights/a.GGUF", None),
        ("Anthropic: claude-haiku-4-5", "anthropic", "claude-haiku-4-5", None),
        ("openai:ft:gpt-4o:lab", "openai", "ft:gpt-4o:lab", None),
        ("House", "openai-compatible", "qwen3", None),
    ],
)
def test_a_name_stands_for_a_table(name, provider, model, file):
    config = model_config(name, {"house": HOUSE})
    assert (config.provider, config.model, config.file) == (provider, model, file)


@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("hose", "'house'"),
        ("antropic:x", "'anthropic:x'"),
        ("gpt-5", "'openai:gpt-5'"),
        ("gemini:gemini-2.5-pro", "'google:gemini-2.5-pro'"),
        ("openai:", "names no model"),
        ("local:smol", "names no weights"),
        ("", "Choose from"),
    ],
)
def test_an_unknown_name_gets_advice(name, advice):
    with pytest.raises(ValueError, match=advice):
        model_config(name, {"house": HOUSE})


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ({"model": "m"}, "needs a base_url"),
        ({"provider": "openai"}, "needs a model"),
        ({"base_url": "localhost:8080", "model": "m"}, "not an address"),
        ({"base_url": "http://me:pw@127.0.0.1", "model": "m"}, "has a password"),
        ({"provider": "openai", "base_url": "https://x.example", "model": "m"}, "api_key_env"),
        ({"provider": "openai", "model": "m", "api_key_env": "sk-123"}, "not the name"),
        ({"provider": "openai", "model": "m", "thinking": 2000}, "needs an effort"),
        ({"provider": "openai", "model": "m", "thinking": "hihg"}, "'high'"),
        ({"provider": "local", "file": "a.gguf"}, "hub repository"),
        ({"provider": "rules", "model": "m"}, "does not apply"),
        ({"provider": "openai", "model": "m", "cache_mib": 64}, "does not apply"),
        ({"provider": "local", "context_tokens": 500, "prompt_tokens": 600}, "context_tokens"),
    ],
)
def test_an_incoherent_table_gets_advice(table, advice):
    with pytest.raises(ValidationError, match=advice):
        ModelConfig(**table)


@pytest.mark.parametrize(
    ("provider", "typed", "address"),
    [
        ("OpenAI-Compatible", "http://localhost/v1/chat/completions/", "http://localhost/v1"),
        ("anthropic", "http://localhost/v1/messages", "http://localhost"),
        ("google", "http://[::1]:80/v1beta/", "http://[::1]:80"),
    ],
)
def test_a_pasted_endpoint_works(provider, typed, address):
    config = ModelConfig(provider=provider, base_url=typed, model="m")
    assert (config.address, config.needs_key) == (address, False)


def test_a_relative_path_of_weights_starts_at_the_home():
    assert model_config("w/a.gguf", {}).rooted(Path("/home/s")).model == "/home/s/w/a.gguf"
    assert model_config("/w/a.gguf", {}).rooted(Path("/home/s")).model == "/w/a.gguf"


def test_a_command_may_be_typed_as_one_line():
    assert McpConfig(command='python "my pond.py"').command == ("python", "my pond.py")


@pytest.mark.parametrize(
    ("table", "advice"),
    [
        ({}, "either a command or a url"),
        ({"command": 'python "pond'}, "not closed"),
        ({"command": " "}, "not a command"),
        ({"command": "pond", "api_key_env": "KEY"}, "takes secret_env"),
        ({"url": "http://127.0.0.1/mcp", "secret_env": ["KEY"]}, "takes api_key_env"),
    ],
)
def test_an_incoherent_server_gets_advice(table, advice):
    with pytest.raises(ValidationError, match=advice):
        McpConfig(**table)


def test_grants_name_a_server_and_perhaps_a_tool():
    servers = {"pond": McpConfig(command="pond")}
    assert granted(["Pond", "pond.a.b"], servers) == [("pond", "*"), ("pond", "a.b")]
    with pytest.raises(ValueError, match="Did you mean 'pond'"):
        granted(["pnod.fish"], servers)
    with pytest.raises(ValueError, match="needs a name"):
        check_server_name("my.pond")


@pytest.mark.parametrize(
    ("table", "agents", "mib"),
    [
        ({}, 2, 192),
        ({}, 500, 1_024),
        ({"cache_mib": 40}, 2, 40),
        ({"model": "big.gguf"}, 2, None),
        ({"model": "HuggingFaceTB/SmolLM2-1.7B-Instruct"}, 2, None),
        ({"tools": "native"}, 2, None),
        ({"prompt_tokens": 3_000}, 2, None),
    ],
)
def test_the_embedded_models_cache_is_sized_to_its_society(table, agents, mib):
    assert ModelConfig(provider="local", **table).serving(agents).cache_mib == mib
