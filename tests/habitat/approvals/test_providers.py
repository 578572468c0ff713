import json

import pytest

from habitat.agent.outside_tools import offered_name
from habitat.approvals import acts
from tests.habitat.approvals.asking import inbox
from tests.habitat.sandbox.running import require_sandbox
from tests.homes import run, small_home, table
from tests.servers import SERVERS, Answer, sensible

RULE = {"op": "add", "why": "Both.", "entries": ["Ada#1", "Bo#1"], "replaces": [], "rule": "Rest."}
NEEDS = {"needs": "a map", "name": "", "description": "", "usage": "", "tests": [], "script": ""}


def script(prompt):
    if "you keep the doctrine" in prompt.text:
        return Answer(json.dumps({"operations": [RULE]}))
    if "You are the developer" in prompt.text:
        return Answer(json.dumps(NEEDS))
    if "first wake" in prompt.text:
        return Answer(calls=[("wish", {"skill": "Find Oslo."}), ("sleep", {"journal": "Tired."})])
    return sensible(prompt)


@pytest.mark.parametrize("kind", SERVERS)
def test_each_vendor_takes_the_curators_and_the_developers_requests(tmp_path, monkeypatch, kind):
    require_sandbox()
    with kind(script=script) as server:
        for name, key in server.env.items():
            monkeypatch.setenv(name, key)
        more = '[doctrine]\ncurator = "Ada"\nquorum = 1\nevery = "1h"\n[scripts]\nenabled = true\n'
        home = small_home(
            tmp_path, model="house", budget="total_cap = 5", more=more + server.toml("house")
        )
        run(home, "90m")
    assert server.rejections == []
    assert [item["kind"] for item in inbox(home)] == ["request", "request", "doctrine"]
    assert {call["outcome"] for call in table(home, "calls")} == {"ok"}


@pytest.mark.parametrize(
    ("entry", "held"),
    [
        ("mail", True),
        ("Mail.*", True),
        ("mail.send.now", True),
        ("mail.read", False),
        ("ma", False),
    ],
)
def test_an_mcp_tool_is_named_as_in_a_grant(entry, held):
    assert acts.matches(entry, offered_name("mail", "send.now")) is held
