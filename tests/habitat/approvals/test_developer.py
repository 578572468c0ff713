import pytest

from tests.habitat.approvals.asking import doing, inbox
from tests.habitat.sandbox.running import require_sandbox
from tests.homes import edit_config, prompts, run, small_home, society, table

WISH = ("wish", {"skill": "Count the words of a file."})
RIGHT = "import sys\nprint(len(open(sys.argv[1]).read().split()))"
TESTS = [
    {"arguments": "a.txt", "files": [{"name": "a.txt", "text": "x y"}], "prints": "2"},
    {"arguments": "'b c.txt'", "files": [{"name": "b c.txt", "text": ""}], "prints": "0"},
]


@pytest.fixture
def home(tmp_path):
    require_sandbox()
    more = '[scripts]\nenabled = true\ncpu = "0.5s"\n[developer]\nattempts = 2'
    return small_home(tmp_path / "home", agents=["Ada"], more=more)


def skill(script, tests=TESTS):
    return {"name": "Word Count", "description": "Counts: words.", "script": script, "tests": tests}


def installed(home):
    return sorted(path.parent.name for path in home.glob("agents/Ada/workspace/skills/*/SKILL.md"))


def test_a_skill_is_mended_installed_and_then_works(home):
    run(home, "1h", doing(WISH, developer=[skill("print(2)"), skill(RIGHT) | {"needs": "N/A"}]))
    assert 'printed "2\\n", and not "0"' in prompts(home, "Ada", "developer")[1]
    command = "echo a b c > t; python3 skills/word-count/scripts/run.py t"
    run(home, "2h", doing(("run_script", {"command": command})))
    assert 'It printed: "3\\n"' in table(home, "actions", tool="run_script")[0]["result"]
    assert '- word-count (skills/word-count/SKILL.md): "Counts: words."' in prompts(home, "Ada")[-1]
    trail = society("why", home, "build:2").stdout
    assert "Count the words of a file." in trail
    assert "developer on rules" in trail


@pytest.mark.parametrize(
    "tried",
    [
        skill("print(2)"),
        skill(f"{RIGHT}\nraise SystemExit(1)"),
        skill("while True: pass"),
        skill("print(2)", TESTS[:1]),
        skill("pass", [{"arguments": f"; echo {n}", "prints": str(n)} for n in (1, 2)]),
        skill(RIGHT, [{"files": [{"name": "../x", "text": ""}], "prints": n} for n in "12"]),
    ],
)
def test_only_a_pass_installs(home, tried):
    run(home, "3h", doing(WISH, developer=[tried]))
    assert installed(home) == []
    assert len(table(home, "calls", process="developer", agent="Ada")) == 2
    assert "came to nothing" in prompts(home, "Ada")[-1]


def test_a_skill_never_replaces_the_agents_own(home):
    mine = ("write_file", {"path": "skills/word-count/SKILL.md", "text": "Mine."})
    run(home, "1h", doing(mine, WISH, WISH, developer=[skill(RIGHT)]))
    assert installed(home) == ["word-count", "word-count-2"]
    assert (home / "agents/Ada/workspace/skills/word-count/SKILL.md").read_text() == "Mine."


@pytest.mark.parametrize(
    ("answer", "need"),
    [({"needs": "a scanner"}, "a scanner"), (skill("import requests"), "the internet")],
)
def test_more_than_a_script_becomes_a_request(home, answer, need):
    run(home, "3h", doing(WISH, developer=[answer]))
    [item] = inbox(home)
    assert (item["kind"], item["text"]) == ("request", WISH[1]["skill"])
    assert item["subject"].startswith(need)
    assert installed(home) == []


def test_the_baseline_builds_a_counter(home):
    run(home, "1h", doing(("wish", {"skill": "Count what is about moss."})))
    assert installed(home) == ["count-moss"]


def test_it_can_be_switched_off(home):
    edit_config(home, "attempts = 2", "enabled = false")
    run(home, "1h", doing(WISH))
    assert "not on offer" in table(home, "actions", tool="wish")[0]["result"]


@pytest.mark.parametrize("world", ["none", "island"])
def test_the_developer_hears_of_the_world_if_there_is_one(home, world):
    edit_config(home, "[society]", f'[society]\nworld = "{world}"')
    run(home, "1m", doing(WISH, developer=[skill(RIGHT)]))
    assert ("`import world`" in prompts(home, "Ada", "developer")[0]) == (world == "island")
