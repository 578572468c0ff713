import pytest

from habitat.memory.graph import BeliefStatus, MemoryKind
from society.features.importing.choices import Format
from tests.society.features.importing.reading import read, write

STUB = "# SEMANTIC_MEMORY.md\n\n## <Topic>\n- *verified* what this tag is for\n- *fact* and this\n"
MARKER = "<!-- DO NOT EDIT ABOVE THIS LINE -->\n"
KNOWLEDGE = """\
## Index
- Ledges

## Ledges
- *verified* The low ledge holds.
  - *hypothesis* (weak) So may the high one.
- **Fact:** Ledges are stone.
- *mistake* Jumping in the rain; wait for it to dry.
- *hypothesis: moderate* Moss is slippery.
- The view is good.
- *fact-checking* takes time.
"""


@pytest.mark.parametrize("preamble", ["", STUB + MARKER, STUB], ids=["none", "whole", "no marker"])
def test_tags_become_belief_states_and_the_preamble_is_no_knowledge(tmp_path, preamble):
    found = read(write(tmp_path, {"SEMANTIC_MEMORY.md": preamble + KNOWLEDGE}))
    assert found.format is Format.EKO
    assert [(record.text.removeprefix("Ledges: "), record.status) for record in found.records] == [
        ("The low ledge holds.", BeliefStatus.VERIFIED),
        ("(weak) So may the high one.", BeliefStatus.HYPOTHESIS),
        ("Ledges are stone.", BeliefStatus.VERIFIED),
        ("A mistake to avoid: Jumping in the rain; wait for it to dry.", BeliefStatus.VERIFIED),
        ("(moderate) Moss is slippery.", BeliefStatus.HYPOTHESIS),
        ("The view is good.", None),
        ("*fact-checking* takes time.", None),
    ]
    assert found.records[3].kind is MemoryKind.PROCEDURAL


def test_episodes_are_put_in_order_and_broken_ones_named(tmp_path):
    episodes = (
        '{"timestamp": "2026-03-02T10:00:00Z", "summary": "I fell.", "detail": "It was wet."}\n'
        '{"timestamp": "2026-03-01T10:00:00Z", "summ\n'
        '{"timestamp": "later", "detail": "I rested."}\n'
        '{"timestamp": "2026-03-01T09:00:00Z", "summary": "I climbed."}\n'
        '{"timestamp": "2026-03-03T09:00:00Z"}\n'
    )
    files = {
        "EPISODIC_MEMORY.jsonl": episodes,
        "EPISODIC_MEMORY.md": "Append one line for each event.",
        "SOUL.md": "# SOUL.md - Me\n\nCurious.\n",
        "climb.py": "print('up')\n",
        "session.txt": "a token",
    }
    found = read(write(tmp_path, files))
    assert found.texts == ["I climbed.", "I fell.\nIt was wet.", "I rested."]
    assert found.times == ["2026-03-01T09:00:00Z", "2026-03-02T10:00:00Z", None]
    assert "EPISODIC_MEMORY.jsonl:3 is kept with no time" in found.warnings
    assert set(found.files) == {"SOUL.md", "workspace/climb.py"}
    assert set(found.skips) == {
        "EPISODIC_MEMORY.jsonl:2",
        "EPISODIC_MEMORY.jsonl:5",
        "EPISODIC_MEMORY.md",
        "session.txt",
    }


def test_instructions_are_no_log_even_before_the_first_episode(tmp_path):
    assert read(write(tmp_path, {"EPISODIC_MEMORY.md": "## Format\nOne line each."})).records == []


@pytest.mark.parametrize(
    "top", ["## Sessions\n", f"{MARKER}## Sessions\n", f"## Sessions\n{MARKER}"]
)
def test_the_older_layout_keeps_its_log_in_markdown(tmp_path, top):
    log = f"# Log\nWrite below.\n\n{top}### 2026-02-01 Cave\n- I found a lamp.\n"
    found = read(write(tmp_path, {"EPISODIC_MEMORY.md": log, "IDENTITY.md": "A climber."}))
    assert (found.texts, found.times) == (["Cave: I found a lamp."], ["2026-02-01T00:00:00Z"])
    assert found.files == {"IDENTITY.md": "A climber.\n"}
