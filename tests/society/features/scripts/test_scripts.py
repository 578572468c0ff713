import json
import socket
import tempfile
from pathlib import Path

import anyio
import pytest

from habitat.config_file import parse
from habitat.errors import BadInput
from tests.habitat.sandbox.running import python, require_sandbox
from tests.homes import calling, make_home, run, run_async, sleep, society, table, wait_until, who

CONFIG = """
[society]
clock = "virtual"
start = 2026-03-27T08:00:00Z
model = "rules"
[memory]
embedder = "none"
[scripts]
enabled = true
cpu = "0.5s"
[[agents]]
name = "Ada"
[[agents]]
name = "Bo"
scripts = { enabled = false }
"""
SKILL = "---\nname: count\ndescription: Counts cubes.\n---\nThe secret is in the wrist.\n"


def script(command):
    return "run_script", {"command": command}


def write(path, text):
    return "write_file", {"path": path, "text": text}


def live(home, *calls, length="30m"):
    """Ada makes these calls at each wake. Returns the wakes' requests, by agent."""
    require_sandbox()
    requests = {"Ada": [], "Bo": []}

    def reply(request):
        if request.purpose != "wake":
            return None
        requests[who(request)].append(request)
        return calling(*calls) if who(request) == "Ada" and not request.turns else calling(sleep())

    run(home, length, reply)
    return requests


def told(request):
    return [result.text for result in request.turns[-1].results]


def everything_in(request):
    return repr((request.stable, request.fresh, request.tools))


def test_a_script_that_pries_connects_or_never_ends_is_stopped_and_its_agent_is_told():
    with tempfile.TemporaryDirectory() as name, socket.create_server(("127.0.0.1", 0)) as listener:
        Path(name).chmod(0o755)  # So that only the sandbox stands in the way.
        home = make_home(Path(name, "home"), CONFIG)
        diary = home / "agents/Bo/workspace/diary.md"
        diary.parent.mkdir(parents=True)
        diary.write_text("Bo's private words")
        requests = live(
            home,
            script(f"cat {diary}"),
            script(python(f"import socket; socket.create_connection({listener.getsockname()})")),
            script(python("while True: pass")),
            script("while sleep 60; do :; done"),
        )
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        assert [row["outcome"] for row in table(home, "actions", tool="run_script")] == [
            "failed"
        ] * 4
    pried, connected, spun, waited = told(requests["Ada"][1])
    assert "Only your own workspace can be read here" in pried
    assert "private words" not in pried
    assert "There is no network here" in connected
    assert spun.startswith("Stopped: it computed for longer than the limit of 500ms.")
    assert waited.startswith("Stopped: it ran for longer than the limit of 2m.")


def test_a_script_works_on_the_files_as_the_wake_has_left_them(tmp_path):
    home = make_home(tmp_path, CONFIG)
    requests = live(
        home,
        write("double.sh", "cat n n > doubled; echo changed > n; echo done"),
        write("n", "21"),
        script("bash double.sh"),
        ("read_file", {"path": "doubled"}),
    )
    *_, ran, read = told(requests["Ada"][1])
    assert ran.startswith('Finished.\nSaved: "n", "doubled".\nIt printed: "done\\n"')
    assert read.startswith("2121")
    assert (home / "agents/Ada/workspace/n").read_text() == "changed\n"
    versions = table(home, "files", file="workspace/n")
    assert [(row["text"], row["origin"]) for row in versions] == [
        ("21", "Ada"),
        ("changed\n", "Ada"),
    ]


def test_scripts_leave_no_trace_where_they_are_off(tmp_path):
    requests = live(make_home(tmp_path, CONFIG), sleep())
    assert "run_script" in everything_in(requests["Ada"][0])
    assert "script" not in everything_in(requests["Bo"][0]).replace("description", "").lower()
    assert "skill" not in everything_in(requests["Bo"][0]).lower()


def test_without_bubblewrap_the_tool_is_off_and_doctor_says_why(tmp_path, monkeypatch):
    require_sandbox()
    home = make_home(tmp_path / "home", CONFIG)
    monkeypatch.setenv("PATH", str(tmp_path))
    requests = live(home, script(f"echo ran > {tmp_path}/bare"))
    assert "run_script" not in everything_in(requests["Ada"][0])
    assert not (tmp_path / "bare").exists()
    assert "bubblewrap is not installed" in table(home, "events", kind="alert")[0]["text"]
    findings = json.loads(society("doctor", home, "--json").stdout)["findings"]
    (finding,) = [each for each in findings if each["subject"] == "scripts"]
    assert finding["level"] == "warning"
    assert "apt install bubblewrap" in finding["text"]


def test_skills_are_listed_by_name_and_description_only(tmp_path):
    requests = live(
        make_home(tmp_path, CONFIG),
        write("skills/count/SKILL.md", SKILL),
        write("skills/broken/SKILL.md", "Just words."),
        sleep(),
        length="3h",
    )
    later = everything_in(requests["Ada"][-1])
    assert '- count (skills/count/SKILL.md): "Counts cubes."' in later
    assert "skills/broken/SKILL.md is not a skill yet" in later
    assert "wrist" not in later
    assert "Counts cubes" not in everything_in(requests["Bo"][-1])


def test_a_history_with_scripts_repeats_with_or_without_a_stop(tmp_path):
    source = (
        "import random, time; time.sleep(90 * random.random()); print(time.time(), random.random())"
    )
    call = script(f"{python(source)} | tee -a log")
    whole, broken = make_home(tmp_path / "a", CONFIG), make_home(tmp_path / "b", CONFIG)
    live(whole, call, length="5h")
    live(broken, call, length="3h")
    live(broken, call, length="2h")
    for name in ("actions", "files", "journal"):
        assert table(whole, name) == table(broken, name)
    draws = (whole / "agents/Ada/workspace/log").read_text().split()[1::2]
    assert len(set(draws)) == 3


@pytest.mark.parametrize(
    ("typed", "size"), [("64MB", 64 * 10**6), (" 1.5 gb ", 1_500 * 10**6), ("64 MiB", 64 << 20)]
)
def test_sizes_are_read_as_people_type_them(typed, size):
    config = parse(f'[scripts]\nmemory = "{typed}"\n[[agents]]\nname = "Ada"')
    assert config.agents["Ada"].scripts.memory == size


@pytest.mark.parametrize(
    ("line", "fix"),
    [("memory = 512", "Give it a unit"), ('disk = "1 kB"', "from 8 MB"), ('cpu = "0s"', "zero")],
)
def test_a_bad_limit_names_its_fix(line, fix):
    with pytest.raises(BadInput, match=fix):
        parse(f'[scripts]\n{line}\n[[agents]]\nname = "Ada"')


@pytest.mark.anyio
@pytest.mark.parametrize("verb", ["pause", "halt"])
async def test_the_operator_can_stop_a_script(tmp_path, verb):
    require_sandbox()
    config = CONFIG.replace('"virtual"\nstart = 2026-03-27T08:00:00Z', '"real"')
    home = make_home(tmp_path, config.replace('cpu = "0.5s"', 'time = "50s"'))
    asked = anyio.Event()

    def reply(request):
        if request.purpose == "wake" and who(request) == "Ada" and not request.turns:
            asked.set()
            return calling(script(python("import world; world.wait(50)")))
        return None

    def results():
        return [row["result"] for row in table(home, "actions", tool="run_script") if row["result"]]

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(run_async, home, "1m", reply)
        await asked.wait()
        if verb == "pause":
            await anyio.to_thread.run_sync(society, "pause", home, "Ada")
            await anyio.to_thread.run_sync(wait_until, results)
        await anyio.to_thread.run_sync(society, "halt", home)
    assert results()[0].startswith("Stopped: the operator paused you, or stopped the society.")
