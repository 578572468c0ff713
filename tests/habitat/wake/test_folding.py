"""Rare tools are sent as one, and a call through it is the call that it stands for."""

import json

import pytest

from habitat.model import folding
from tests.habitat.approvals.asking import inbox
from tests.homes import calling, make_home, on_wakes, run, sleep, small_home, society, table
from tests.servers import SERVERS, Answer, ChatServer, GeminiServer, MessagesServer, ResponsesServer

GOAL = {"title": "Count herons", "progress": "Two so far."}


def use(name, arguments):
    return "use_tool", {"name": name, "arguments": arguments}


def home_on(folder, server, agents=1, more=""):
    return make_home(
        folder,
        '[society]\nclock = "virtual"\nmodel = "it"\n[memory]\nenabled = false\n'
        f"[learning]\nenabled = false\n[budget]\ntotal_cap = 5\n{more}\n{server.toml('it')}\n"
        + "".join(f'[[agents]]\nname = "{name}"\n' for name in ("Ada", "Bo", "Cy")[:agents]),
    )


def acts(home):
    return [(row["tool"], row["outcome"]) for row in table(home, "actions")]


def first_wake(folder, *replies, more=""):
    """Give these replies in turn, and return the home and the requests."""
    home, waiting, asked = small_home(folder, agents=["Ada"], more=more), list(replies), []

    def script(request):
        asked.append(request)
        return calling(*(waiting.pop(0) if waiting else [sleep()]))

    run(home, "30m", on_wakes(script))
    return home, asked


@pytest.mark.parametrize("kind", SERVERS)
def test_a_wake_writes_and_reads_through_it_with_each_vendor(tmp_path, kind):
    def script(prompt):
        if prompt.step:
            return Answer(calls=[sleep(prompt.results[-1])])
        write = use("write_file", {"path": "birds.md", "text": "Two herons."})
        return Answer(calls=[write, use("read_file", {"path": "birds.md"})])

    with kind(script, key=None) as server:
        run(home := home_on(tmp_path, server), "30m")
    assert not server.rejections
    assert list(server.prompts[0].tools) == ["note", "use_tool", "sleep"]
    assert acts(home) == [("write_file", "ok"), ("read_file", "ok"), ("sleep", "ok")]
    assert table(home, "journal")[0]["text"].startswith("Two herons.")


@pytest.mark.parametrize(
    ("kind", "more", "is_folded"),
    [
        (GeminiServer, "", True),
        (ChatServer, "", True),
        (MessagesServer, "", False),
        (ResponsesServer, "", False),
        (MessagesServer, "[wake]\nfold_tools = true", True),
        (ChatServer, "[wake]\nfold_tools = false", False),
        (ChatServer, '[wake]\ntools = ["goal", "give"]', False),
    ],
)
def test_schemas_stay_whole_where_a_cache_or_the_operator_wants_them(
    tmp_path, kind, more, is_folded
):
    with kind(key=None) as server:
        run(home_on(tmp_path, server, 3, more), "1m")
    tools = server.prompts[0].tools
    assert ("use_tool" in tools, "goal" in tools) == (is_folded, not is_folded)


def test_a_call_that_is_left_in_the_text_counts_and_replays(tmp_path):
    calls = [{"name": name, "arguments": given} for name, given in (use("goal", GOAL), sleep())]
    text = "".join(f"<tool_call>{json.dumps(call)}</tool_call>" for call in calls)
    with ChatServer(lambda _: Answer(text), key=None) as server:
        run(home := home_on(tmp_path, server), "30m")
    assert acts(home) == [("goal", "ok"), ("sleep", "ok")]
    society("replay", home)


@pytest.mark.parametrize(
    "call",
    [
        ("goal", GOAL),
        use("goal", GOAL),
        use("Goal", json.dumps(GOAL)),
        ("use_tool", {"tool": "goal", **GOAL}),
    ],
)
def test_each_way_to_write_the_call_takes_one_step(tmp_path, call):
    home, [request] = first_wake(tmp_path, [call, sleep()])
    assert [(row["title"], row["progress"]) for row in table(home, "goals")] == [(*GOAL.values(),)]
    assert json.loads(table(home, "actions", tool="goal")[0]["arguments"]) == GOAL
    line = "goal(title<=80, progress?<=240, status?: open|done|dropped): Set a goal"
    assert line in request.listed_tools[-2].description


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (("use_tool", {"arguments": GOAL}), "Give a tool's name"),
        (use("goal", ["Count herons"]), "its arguments as an object"),
        (use("goal", {}), "The arguments of goal are wrong. title: Field required."),
        (use("use_tool", {}), "use_tool is not on offer"),
        (use("remind", {"text": "Look.", "at": "3h"}), "remind is not on offer"),
    ],
)
def test_a_wrong_call_is_told_why_and_no_grant_is_passed(tmp_path, call, told):
    more = '[wake]\ntools = ["goal", "write_file"]\nfold_tools = true'
    home, asked = first_wake(tmp_path, [call, sleep()], more=more)
    assert told in asked[1].turns[0].results[0].text
    assert [outcome for _, outcome in acts(home)] == ["not_run", "ok"]


def test_it_is_held_for_approval_under_its_own_name(tmp_path):
    rewrite = use("rewrite_self", {"file": "SOUL", "text": "I am a heron."})
    home, _ = first_wake(tmp_path, [rewrite, sleep()], more='[approvals]\ntools = ["rewrite_self"]')
    assert "I am a heron." not in (home / "agents/Ada/SOUL.md").read_text()
    assert [row["subject"] for row in inbox(home)] == ["SOUL.md"]


def test_a_read_that_is_repeated_in_vain_ends_the_wake(tmp_path):
    reply = [use("read_file", {"path": "."}), sleep("I looked.")]
    home, asked = first_wake(tmp_path, *[reply] * 6)
    assert (len(asked), table(home, "journal")[0]["text"]) == (2, "I looked.")


def test_an_argument_that_is_a_list_keeps_its_schema():
    birds = {"type": "array", "items": {"type": "string"}, "description": "Their kinds."}
    parameters = {"properties": {"birds": birds, "rank": {"enum": [1, 2]}}, "required": ["birds"]}
    assert folding.signature("spot", "Record birds.", parameters) == (
        'spot(birds: {"type":"array","items":{"type":"string"}}, rank?: 1|2): '
        "Record birds. birds: Their kinds."
    )


def test_arguments_given_as_text_are_scrubbed_like_any_other(tmp_path):
    escaped = '{"path": "a.md", "text": "Half \\ud83d an emoji."}'
    home, _ = first_wake(tmp_path, [use("write_file", escaped), sleep()])
    assert acts(home) == [("write_file", "ok"), ("sleep", "ok")]
    assert (home / "agents/Ada/workspace/a.md").read_text() == "Half \ufffd an emoji."


NOTE = {"to": "operator", "text": "The herons are back."}


@pytest.mark.parametrize(
    "again",
    [
        [("note", NOTE), ("goal", {}), sleep()],
        [use("note", NOTE), use("goal", {}), use(*sleep("In other words."))],
    ],
)
def test_an_act_that_is_repeated_in_another_spelling_is_done_once(tmp_path, again):
    home, _ = first_wake(tmp_path, [use("note", NOTE), use("goal", {}), sleep()], again)
    assert len(table(home, "messages")) == len(table(home, "journal")) == 1
