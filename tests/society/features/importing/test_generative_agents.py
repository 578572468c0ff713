import json

import pytest

from habitat.errors import BadInput
from habitat.memory.graph import BeliefStatus
from society.features.importing.choices import Format
from tests.society.features.importing.reading import read, write

SCRATCH = {
    "name": "Ada Reed",
    "age": 41.0,
    "innate": "patient, dry",
    "currently": "Status: mending nets",
    "curr_time": "February 14, 2023, 00:02:20",
    "daily_req": ["mend", "sell"],
    "f_daily_schedule": [["sleeping", 360], ["mending", 60]],
    "vision_r": 8,
}


def persona(root, nodes, scratch=SCRATCH, name="Ada Reed"):
    stream = {
        f"node_{count}": {
            "node_count": count,
            "type": kind,
            "created": "2023-02-13 20:17:10",
            "expiration": "2023-03-15 20:17:10" if kind == "thought" else None,
            "description": description,
            "embedding_key": "something else",
            "filling": filling,
        }
        for count, (kind, description, filling) in reversed(list(enumerate(nodes, 1)))
    }
    files = {
        "scratch.json": json.dumps(scratch),
        "associative_memory/nodes.json": json.dumps(stream),
        "associative_memory/embeddings.json": "never opened",
    }
    write(root / "personas" / name / "bootstrap_memory", files)
    return root / "personas" / name


def links(found):
    return {record.id: [link.source for link in record.links] for record in found.records}


def test_scratch_gives_the_self_and_the_plans(tmp_path):
    found = read(persona(tmp_path, []))
    assert found.format is Format.GENERATIVE_AGENTS
    assert found.files == {
        "SOUL.md": "- **Traits:** patient, dry\n",
        "IDENTITY.md": "- **Name:** Ada Reed\n- **Age:** 41\n- **Lately:** mending nets\n",
    }
    assert found.texts == [
        "My goals for the day: mend; sell",
        "My schedule for the day: sleeping (360 min); mending (60 min)",
    ]
    assert found.times == ["2023-02-14T00:02:20Z"] * 2
    assert read(persona(tmp_path, [], SCRATCH | {"curr_time": None})).times == [None, None]


def test_nodes_come_in_the_order_of_their_count(tmp_path):
    found = read(persona(tmp_path, [("event", f"step {n}", []) for n in range(12)], {}))
    assert found.texts == [f"step {n}" for n in range(12)]


def test_links_follow_the_nodes_that_are_merged_or_dropped(tmp_path):
    nodes = [
        ("event", "net is torn", []),
        ("event", "boat is idle", []),
        ("event", "net is torn", []),
        ("event", "oven is idle", []),
        ("thought", "this is blank", "node_1"),
        ("thought", "Trade is slow", ["node_3", "node_4", "node_5"]),
        ("event", "stall is empty", []),
        ("thought", "Trade is slow", ["node_7", "node_6", "node_9", "node_99"]),
        ("thought", "Plan: mend", None),
    ]
    found = read(persona(tmp_path, nodes, {}))
    assert links(found) == {
        "node_1": [],
        "node_4": [],
        "node_6": ["node_1", "node_4", "node_7"],
        "node_7": [],
        "node_9": [],
    }
    assert [record.status for record in found.records] == [
        None,
        None,
        BeliefStatus.HYPOTHESIS,
        None,
        None,
    ]
    assert {"node_2", "node_3", "node_5", "node_8"} < set(found.skips)
    assert found.skips["the link from node_8 to 'node_9'"] == "the cited node comes later"
    assert found.skips["the link from node_8 to 'node_99'"] == "the cited node is missing"


def test_a_chat_keeps_its_turns_and_their_speakers(tmp_path):
    turns = [["Ada Reed", "Any herring?"], ["Bo Lund", "None today."], ["node_1"]]
    nodes = [("chat", "talking of fish", turns), ("event", "Ada is talking", ["node_1"])]
    found = read(persona(tmp_path, nodes, {"name": "Ada Reed"}))
    assert links(found) == {"node_1": [], "node_1.1": [], "node_1.2": [], "node_2": ["node_1"]}
    assert [(r.speaker, r.origin == "Ada") for r in found.records[1:3]] == [
        ("Ada Reed", True),
        ("Bo Lund", False),
    ]
    assert "node_1.3" in found.skips


def test_a_simulation_gives_the_agents_namesake_or_asks(tmp_path):
    for name in ("Bo Lund", "Cy Moss"):
        persona(tmp_path, [], {"name": name}, name)
    with pytest.raises(BadInput, match="holds 2 personas"):
        read(tmp_path)
    persona(tmp_path, [])
    assert "Ada Reed" in read(tmp_path).files["IDENTITY.md"]


def test_one_broken_file_does_not_cost_the_other(tmp_path):
    root = persona(tmp_path, [("event", "net is torn", [])])
    found = read(write(root, {"bootstrap_memory/scratch.json": '{"name": '}))
    assert found.texts == ["net is torn"]
    assert "line 1, column 10" in found.skips["scratch.json"]
