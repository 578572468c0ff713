"""Each page's examples run, top to bottom, in an empty folder."""

import os
import re
import socket
import sys
import tempfile
import tomllib
from functools import cache
from pathlib import Path

import pytest
import tomlkit

from habitat.home import homes
from habitat.memory import embedding
from habitat.settings import load
from habitat.settings.models import is_loopback, model_config
from society.lab.experiment import file as experiments
from society.models.prices import pricing
from tests.homes import make_home, run, small_home
from tests.manual.pages import PAGES, ROOT, examples_in, name_of
from tests.manual.terminal import Terminal, parse

ONLY_SHOWN = {"", "text", "json", "jsonl", "csv", "ini", "markdown", "yaml", "html", "nginx"}
EXAMPLES_PORT = "18931"
"""Stands for a free one."""


@pytest.fixture(scope="module")
def ready_home(tmp_path_factory):
    """Makes, when first asked, the home that examples call HOME."""

    @cache
    def make():
        home = small_home(tmp_path_factory.mktemp("ready"))
        run(home, "1d")
        return home

    return make


@pytest.fixture
def terminal(tmp_path, monkeypatch, ready_home):
    """With `rules` for the embedded model, no embedder, and nothing beyond this machine."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", os.getenv("XDG_CACHE_HOME", str(Path.home() / ".cache")))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    monkeypatch.setattr(load, "model_config", _rules_for_local)
    monkeypatch.setattr(embedding, "DEFAULT_MODEL", None)
    monkeypatch.setattr(socket, "getaddrinfo", _only_loopback(socket.getaddrinfo))
    terminal = Terminal(monkeypatch, ready_home)
    yield terminal
    terminal.end_jobs()


def _rules_for_local(name, tables):
    return model_config("rules" if name == "local" else name, tables)


def _only_loopback(resolve):
    def guarded(host, *rest, **options):
        name = host.decode() if isinstance(host, bytes) else host
        if name not in (None, "::1") and not is_loopback(f"//{name}"):
            pytest.fail(f"An example reaches for {name}. Mark it `not run`.")
        return resolve(host, *rest, **options)

    return guarded


def _cases():
    for page in PAGES:
        if "```" in (text := page.read_text("utf-8")):
            needs = [pytest.mark.island] if "--preset island" in text else []
            yield pytest.param(page, id=name_of(page), marks=needs)


@pytest.mark.parametrize("page", list(_cases()))
def test_the_examples_of_a_page_work(page, terminal):
    read_through(page, terminal)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("```sh\nsociety status nowhere\n```", "has no society.toml"),
        ("```sh\ncurl example.org\n```", "cannot run here"),
        ("```console\n$ society init town\nWrote city/society.toml.\n```", "does not print"),
        ("<!-- not run: no key -->\n```sh\nsudo society run town --fro 1d\n```", "No such option"),
        ("<!-- not run: -->\n```sh\nsociety run town\n```", "says nothing"),
        ("```toml\n[budget]\nsead = 1\n```", "not a known key"),
        ("```python\nimport society\nsociety.opne\n```", "no attribute"),
        ("```\nsociety run town --fro 1d\n```", "Label it"),
    ],
)
def test_a_wrong_example_is_caught(text, complaint, terminal, tmp_path):
    (page := tmp_path / "page.md").write_text(text)
    with pytest.raises(Exception, match=complaint):
        read_through(page, terminal)


def read_through(page, terminal):
    names = {"__name__": "__main__"}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    for example in examples_in(page):
        example.text = example.text.replace(EXAMPLES_PORT, port)
        try:
            follow(example, terminal, names)
        except Exception as error:
            error.add_note(f"In the example at {page.name}:{example.line}")
            raise


def follow(example, terminal, names):
    if example.file:
        _save(example)
    elif example.language == "sh":
        for line in example.text.replace("\\\n", " ").splitlines():
            _type(line.strip(), example, terminal)
    elif example.language == "console":
        for exchange in re.split(r"(?m)^\$ ", example.text)[1:]:
            line, *shown = exchange.replace("\\\n", " ").splitlines()
            if (printed := _type(line, example, terminal)) is not None:
                _expect(shown, printed)
    elif example.language == "toml":
        written = tomllib.loads(example.text)
        if not example.not_run:
            _load(_merged(written, tomllib.loads(example.completion)))
    elif example.language == "python":
        code = compile(example.text, "example", "exec")
        if not example.not_run:
            exec(code, names)
    else:
        assert example.language in ONLY_SHOWN
        assert not re.search(r"(?m)^(\$ )?society [a-z]", example.text), "Label it sh or console."


def _save(example):
    path = Path(example.file)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a" if example.appends else "w", encoding="utf-8") as file:
        print(example.text, example.completion, sep="", file=file)
    if path.name == load.FILE_NAME:
        homes.load_config(path.parent)
    elif example.language == "toml":
        tomllib.loads(example.text)
    elif example.language == "python":
        compile(example.text, path, "exec")


def _type(line, example, terminal):
    if not line or line.startswith("#"):
        return None
    if line.startswith(tuple(example.not_run)):
        return parse(line)
    return terminal.run(line)


def _expect(shown, printed):
    """Each line in turn, whatever its spacing."""
    left = " ".join(printed.split())
    for part in " ".join("…".join(shown).split()).split("…"):
        assert part.strip() in left, f"It does not print {part!r}, but:\n{printed[:3000]}"
        left = left.partition(part.strip())[2] if part.strip() else left


def _merged(one, other):
    if isinstance(one, list):
        return one + other
    return {**other, **{k: _merged(v, other[k]) if k in other else v for k, v in one.items()}}


def _load(written):
    if "experiment" in written:
        experiments.parse(tomlkit.dumps(written), Path("example.toml"))
        return
    with tempfile.TemporaryDirectory() as folder:
        text = tomlkit.dumps({"agents": [{"name": "Ada"}], **written})
        config = homes.load_config(make_home(Path(folder), text))
    for name, model in config.file.models.items():
        pricing(name, model)
