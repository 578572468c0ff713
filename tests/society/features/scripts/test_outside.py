"""Outside minds, with a stand-in program and a stand-in provider."""

import json
import re
import tempfile
import textwrap
from pathlib import Path

import anyio
import pytest

from actors.real_clock import system_time
from actors.time import MINUTE
from habitat.config_file import parse
from habitat.errors import BadInput
from society.runtime import daemon
from tests.habitat.sandbox.provider import provider
from tests.habitat.sandbox.running import is_running, require_sandbox
from tests.homes import make_home, running, society, status, table, wait_until

KEY = "plum-orchard-seven"
DOCS = Path(__file__).parents[4] / "docs/outside-minds.md"
PRELUDE = """#!/usr/bin/env python3
import json, os, pathlib, sys, time, urllib.error, urllib.request

def post(url, **body):
    try:
        return urllib.request.urlopen(url, json.dumps(body).encode()).read().decode()
    except urllib.error.HTTPError as error:
        return str(error.code)

def ask():
    return post(os.environ["PROXY"] + "/v1/messages", model="claude-sonnet-4-5", max_tokens=100)
"""
SOCIETY = """
[society]
model = "rules"
[budget]
total_cap = 50
[memory]
embedder = "none"
"""
AGENT = """
[[agents]]
name = "Eko"
soul = "Easily bored."
heartbeat = "{heartbeat}"
heartbeat_min = "100ms"
[agents.outside]
command = "stand-in {{prompt}}"
resume = "stand-in {{prompt}} again"
share = "{programs}"
base_url = "{address}"
api_key_env = "HOUSE_KEY"
environment = {{ PROXY = "{{proxy}}", SLIP = "{key}" }}
"""


def echo_the_key(request):
    request.begin()
    request.wfile.write(f"you sent {request.headers['authorization']}".encode())


@pytest.fixture
def bench(tmp_path, monkeypatch):
    require_sandbox()
    monkeypatch.setenv("HOUSE_KEY", KEY)
    with tempfile.TemporaryDirectory() as programs, provider(echo_the_key) as (address, requests):
        Path(programs).chmod(0o755)
        yield Bench(tmp_path / "home", Path(programs), address, requests)


class Bench:
    def __init__(self, home, programs, address, requests):
        self.home, self.programs, self.address, self.requests = home, programs, address, requests

    def install(self, source, name="stand-in"):
        (self.programs / name).write_text(PRELUDE + textwrap.dedent(source))
        (self.programs / name).chmod(0o755)

    def make(self, source, more="", *, heartbeat="1h", top=SOCIETY, key=""):
        self.install(source)
        agent = AGENT.format(
            heartbeat=heartbeat, programs=self.programs, address=self.address, key=key
        )
        make_home(self.home, top + agent + more)

    def texts(self, kind):
        return [row["text"] for row in table(self.home, "outside", kind=kind)]

    def run_until(self, condition, now=None):
        async def watched():
            async with (
                daemon.started(self.home, now=now) as alive,
                anyio.create_task_group() as tasks,
            ):
                tasks.start_soon(daemon.live, alive, daemon.Limit())
                with anyio.fail_after(60):
                    while not condition():
                        await anyio.sleep(0.05)
                alive.run.stop("the test is over")

        anyio.run(watched)

    def run_wakes(self, count):
        self.run_until(lambda: len(self.texts("ending")) >= count)

    def status(self):
        return json.loads(society("status", self.home, "--json").stdout)["agents"][0]


def test_it_works_through_the_proxy_and_never_has_the_key(bench):
    bench.make(
        """
        answer = ask()
        commands = [path.read_text() for path in pathlib.Path("/proc").glob("[0-9]*/cmdline")]
        seen = answer + str(os.environ) + str(commands)
        print(answer, seen[::-1])  # Backwards, so that no later masking could hide it.
        pathlib.Path("notes.md").write_text(answer)
        post("http://world:8080/journal", text="I asked, and was answered.")
        """,
        key=KEY,
    )
    bench.run_wakes(1)
    assert bench.requests[0].headers["authorization"] == f"Bearer {KEY}"
    output = "".join(bench.texts("output"))
    assert output.startswith("you sent Bearer [secret]")
    assert KEY[::-1] not in output
    assert "Easily bored." in output[::-1]
    assert (bench.home / "agents/Eko/workspace/notes.md").read_text() == "you sent Bearer [secret]"
    for file in bench.home.rglob("*"):
        assert file.is_dir() or file.name == "society.toml" or KEY.encode() not in file.read_bytes()
    kinds = dict.fromkeys(row["kind"] for row in table(bench.home, "outside"))
    assert list(kinds) == ["instructions", "prompt", "request", "output", "ending"]
    assert [row["text"] for row in table(bench.home, "journal")] == ["I asked, and was answered."]
    [call] = table(bench.home, "calls", process="outside")
    assert call["micro_usd"] == call["reserved_micro_usd"] > 0  # The reply gave no usage.
    [wake] = table(bench.home, "wakes")
    assert (wake["outcome"], wake["micro_usd"]) == ("ok", call["micro_usd"])
    society("check", bench.home)


def test_notes_reach_it_as_text_and_once(bench):
    note = "$(touch ran) `touch ran` '; touch ran; {proxy} --flag"
    bench.make("print(len(sys.argv), os.listdir())", heartbeat="200ms")
    society("say", bench.home, "Eko", note)
    bench.run_wakes(2)
    assert [note in prompt for prompt in bench.texts("prompt")[:2]] == [True, False]
    assert bench.texts("output")[0] == "2 []\n"


def test_the_operator_can_pause_resume_and_halt_it(bench):
    bench.make(
        """
        with open("runs", "a") as runs: runs.write("x")
        print("working")
        time.sleep(100)
        """,
        heartbeat="200ms",
    )
    society("say", bench.home, "Eko", "Are you there?")
    with running(bench.home) as process:
        wait_until(lambda: bench.texts("output"))
        society("pause", bench.home, "Eko")
        assert wait_until(lambda: bench.texts("ending")) == ["It was paused."]
        assert bench.status()["state"] == "paused"
        assert len(bench.texts("prompt")) == 1
        society("resume", bench.home, "Eko")
        wait_until(lambda: len(bench.texts("output")) == 2)
        society("halt", bench.home)
        assert process.wait(30) == 0
    assert bench.texts("ending") == ["It was paused.", "The society stopped."]
    assert "Are you there?" in bench.texts("prompt")[1]  # It never reached a model the first time.
    assert (bench.home / "agents/Eko/workspace/runs").read_text() == "xx"


def test_it_dies_with_the_daemon_and_the_next_one_goes_on(bench):
    bench.make("print('working'); time.sleep(100)")
    with running(bench.home):
        wait_until(lambda: bench.texts("output"))
        assert is_running(str(bench.programs))
    wait_until(lambda: not is_running(str(bench.programs)))
    bench.run_until(lambda: len(bench.texts("output")) == 2)
    assert table(bench.home, "wakes")[0]["outcome"] == "cut_short"
    assert "cut short" in bench.texts("prompt")[1]


def test_daily_requests_bound_it_across_a_restart(bench):
    bench.make("for _ in range(10): ask()", "daily_requests = 3", heartbeat="100ms")

    def is_resting():
        return "daily_requests" in (status(bench.home)["Eko"]["why"] or "")

    bench.run_until(lambda: bench.texts("ending") and is_resting())
    society("run", bench.home, "--for", "3s")
    assert is_resting()
    assert len(bench.requests) == len(bench.texts("request")) == 3


def test_a_mind_that_keeps_failing_is_reported(bench):
    bench.make("sys.exit('no such model')", heartbeat="100ms")
    society("say", bench.home, "Eko", "Are you there?")
    bench.run_wakes(3)
    assert all("Are you there?" in prompt for prompt in bench.texts("prompt"))
    alert = table(bench.home, "events", kind="alert")[-1]["text"]
    assert alert.endswith('3 wakes failed. Its exit status was 1. Its last line: "no such model"')


def test_a_run_that_is_too_long_is_stopped_and_the_mind_is_told(bench):
    bench.make("time.sleep(100)", 'time = "300ms"', heartbeat="100ms")
    bench.run_until(lambda: len(bench.texts("prompt")) >= 2)
    assert "it ran for longer than the limit of 300ms" in bench.texts("prompt")[1]


def test_bad_journal_entries_are_refused(bench):
    bench.make("""
        for text in (None, 3, " ", "x" * 9000): print(post("http://world:8080/journal", text=text))
        print([post("http://world:8080/journal", text="\\ud800 x") for _ in range(101)][-1])
        """)
    bench.run_wakes(1)
    assert "".join(bench.texts("output")).split() == ["400"] * 4 + ["429"]


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ("key", "HOUSE_KEY is not set"),
        ("program", "has no program 'stand-in'"),
        ("share", "part of this home"),
    ],
)
def test_a_mind_that_cannot_start_is_paused_and_doctor_says_why(bench, monkeypatch, fault, told):
    bench.make("")
    if fault == "key":
        monkeypatch.delenv("HOUSE_KEY")
    elif fault == "program":
        (bench.programs / "stand-in").unlink()
    else:
        config = bench.home / "society.toml"
        config.write_text(config.read_text().replace(str(bench.programs), str(bench.home)))
    bench.run_until(lambda: table(bench.home, "events", kind="alert"))
    assert told in table(bench.home, "events", kind="alert")[0]["text"]
    assert table(bench.home, "wakes") == []
    assert told in society("doctor", bench.home, status=1).stderr


def test_an_outside_mind_needs_the_real_clock(bench):
    bench.make("", top='[society]\nmodel = "rules"\nclock = "virtual"\n[budget]\ntotal_cap = 5')
    assert "needs the real clock" in society("run", bench.home, "--for", "1h", status=2).stderr


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ('command = "claude"', "is given no prompt"),
        ('command = "claude {promt}"', "has {promt}"),
        ('command = "claude \'{prompt}"', "never closed"),
        ('command = "claude {prompt}"\nshare = "bin"', "not a whole path"),
    ],
)
def test_a_bad_table_names_its_fix(line, fix):
    with pytest.raises(BadInput, match=fix):
        parse(f'[[agents]]\nname = "E"\n[agents.outside]\nbase_url = "http://127.0.0.1"\n{line}')


def test_at_play_it_is_urged_on_warned_and_reset(bench):
    bench.make(
        """
        session = pathlib.Path.home() / ".stand-in/session"
        session.parent.mkdir(exist_ok=True)
        with session.open("a") as file: file.write("x")
        pathlib.Path("SEMANTIC_MEMORY.md").write_text("Cubes stack.")
        print(len(session.read_text()), sys.argv[2:])
        if sys.argv[2:]: time.sleep(100)
        """,
        top=SOCIETY + "[play]\nenabled = true",
    )
    runs = 0

    def has_run_four_times():
        nonlocal runs
        runs = len(bench.texts("output"))
        return runs >= 4

    bench.run_until(
        has_run_four_times, lambda: system_time() + (0, 0, 56, 61)[min(runs, 3)] * MINUTE
    )
    outputs, prompts = bench.texts("output"), bench.texts("prompt")
    assert outputs[:4] == ["1 []\n", "2 ['again']\n", "3 ['again']\n", "1 []\n"]
    assert bench.texts("ending")[:2] == ["It finished.", "Its time was up."]
    assert ["reset" in prompt for prompt in prompts[:3]] == [False, False, True]
    assert ["Cubes stack." in text for text in bench.texts("instructions")] == [False, True]


@pytest.mark.island
def test_it_has_a_body_on_the_island(bench):
    bench.make(
        """
        import world
        world.act("MoveTo", position=[0, 0, 4])
        while world.observe()["player"]["position"][2] < 3: world.wait(0.1)
        print("arrived")
        """,
        top=SOCIETY.replace("[society]", '[society]\nworld = "island"'),
    )
    bench.run_wakes(1)
    assert bench.texts("output") == ["arrived\n"]
    assert "http://world:8080/api.md" in bench.texts("instructions")[0]


RECIPES = dict(re.findall(r"### (.+)\n\n```toml\n([^`]*)```", DOCS.read_text("utf-8")))


@pytest.mark.parametrize("name", ["Claude Code", "Codex", "Kimi Code"])
def test_each_recipe_starts_and_resumes_a_stand_in(bench, monkeypatch, name):
    monkeypatch.setenv(re.search(r'api_key_env = "(\w+)"', RECIPES[name])[1], KEY)
    bench.install(
        """
        import re
        (pathlib.Path.home() / "session").touch()
        proxy = re.search("http://127.0.0.1:[0-9]+", str([sys.argv, os.environ]))[0]
        resumed = "--continue" in sys.argv or "--last" in sys.argv
        answer = post(proxy + "/v1/responses", model="gpt-5")
        print(resumed, "Easily bored." in str(sys.argv), answer)
        """,
        name.split()[0].lower(),
    )
    local = f'base_url = "{bench.address}"\nshare = "{bench.programs}"'
    recipe, swapped = re.subn(r'(?m)^base_url = ".*"', local, RECIPES[name])
    assert swapped == 1
    recipe = recipe.replace('name = "Eko"', 'name = "Eko"\nsoul = "Easily bored."')
    make_home(bench.home, f"{SOCIETY}[play]\nenabled = true\n{recipe}")
    bench.run_wakes(2)
    first, second = bench.texts("output")[:2]
    assert first == "False True you sent Bearer [secret]\n"
    assert second.startswith("True")


@pytest.mark.parametrize("name", RECIPES)
def test_each_recipe_names_one_living_model(name):
    from genai_prices import data

    named = re.findall(r'(?:--model |MODEL_NAME = ")([\w.-]+)', RECIPES[name])
    assert len(named) == RECIPES[name].count('"""') // 2 or "MODEL_NAME" in RECIPES[name]
    [model] = set(named)
    assert model in {m.id for maker in data.providers for m in maker.models if not m.deprecated}
