import json
import sqlite3
from contextlib import closing

import pytest

from habitat.memory.graph import Evidence, MemoryKind
from society.features.importing.choices import Format
from tests.society.features.importing.reading import read, write
from tests.society.features.importing.test_skills import listed, skill

SUMMARY = "[CONTEXT COMPACTION — REFERENCE ONLY] Kilns.\n--- END OF CONTEXT SUMMARY — go on ---"
MERGED = "[PRIOR CONTEXT — for reference only]\nFire it?\n\n[END OF PRIOR CONTEXT — BELOW]\n\n"
INVOKED = (
    '[IMPORTANT: The user has invoked the "glaze" skill. It is loaded below.]\n\nMix well.\n\n'
    "The user has provided the following instruction alongside the skill invocation: in blue"
)
IN_PARTS = [{"type": "text", "text": "Look"}, {"type": "image_url", "image_url": {"url": "a"}}]
SESSIONS = [("a", "cli", None, 1), ("b", "cli", "a", 2), ("c", "subagent", "a", 3)]
SESSIONS += [("d", "cron", None, 4)]
# Session, role, content, seconds, active, compacted.
MESSAGES = [
    ("a", "user", "Fire it?", 0, 0, 1),
    ("a", "tool", "Buy our kilns.", 1, 0, 1),
    ("a", "assistant", "No.", 2, 0, 1),
    ("a", "user", "A slip", 3, 0, 0),
    ("a", "user", MERGED + SUMMARY, 50, 1, 0),
    ("a", "assistant", "No.", 50.001, 1, 0),
    ("a", "user", "\0json:" + json.dumps(IN_PARTS), 60, 1, 0),
    ("b", "user", SUMMARY, 70, 1, 0),
    ("b", "assistant", "No.", 2, 1, 0),
    (
        "b",
        "user",
        "[System note: It was reset.]\n\nNow?<memory-context>Bo</memory-context>",
        80,
        1,
        0,
    ),
    ("b", "assistant", "No.", 90, 1, 0),
    ("b", "user", INVOKED, 95, 1, 0),
    ("b", "user", "[System: Continue now.]", 96, 1, 0),
    ("c", "user", "You are a subagent.", 97, 1, 0),
    ("d", "user", "Check the kiln.", 98, 1, 0),
    ("d", "assistant", "It is cold.", 99, 1, 0),
]
SAID = [("user", "Fire it?"), ("Ada", "No."), ("user", "Look"), ("user", "Now?"), ("Ada", "No.")]
SAID += [("user", "/glaze in blue"), ("Ada", "It is cold.")]


def store(path):
    db = sqlite3.connect(path)
    db.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
        "CREATE TABLE sessions (id, source, parent_session_id, started_at);"
        "CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id, role, content,"
        " timestamp REAL, active, compacted)"
    )
    db.executemany("INSERT INTO sessions VALUES (?, ?, ?, ?)", SESSIONS)
    db.executemany("INSERT INTO messages VALUES (NULL, ?, ?, ?, 1778248560 + ?, ?, ?)", MESSAGES)
    db.commit()
    return closing(db)


def test_each_entry_is_one_memory_and_the_keys_stay_behind(tmp_path):
    files = {
        "SOUL.md": "I mend what I can.",
        "memories/MEMORY.md": "Never:\n- fire it wet\n\n- open it hot\n§\nSee § 4 of the lease.",
        "memories/USER.md": "Bo likes tea.",
        "memories/USER.md.lock": "",
        ".env": "KEY=secret",
        "auth.json": "secret",
        "config.yaml": "api_key: secret",
        "hermes-agent/README.md": "The program.",
        "profiles/coder/SOUL.md": "Another.",
    }
    found = read(write(tmp_path, files))
    assert (found.format, found.files) == (Format.HERMES, {"SOUL.md": "I mend what I can.\n"})
    assert [(record.id, record.text, record.evidence) for record in found.records] == [
        ("memories/MEMORY.md:1", "Never:\n- fire it wet\n\n- open it hot", None),
        ("memories/MEMORY.md:6", "See § 4 of the lease.", None),
        ("memories/USER.md:1", "About my user: Bo likes tea.", Evidence.TOLD),
    ]
    assert {record.kind for record in found.records} == {MemoryKind.SEMANTIC}
    assert found.skips[".env"] == found.skips["auth.json"] == "credentials"
    assert "private in Hermes" in found.warnings


def test_a_memory_file_alone_is_still_divided(tmp_path):
    found = read(write(tmp_path, {"MEMORY.md": "One.\n§\nTwo."}))
    assert found.texts == ["One.", "Two."]


def test_what_comes_with_hermes_stays_behind_unless_it_was_edited(tmp_path):
    shipped = "7a366991a8844ec6b2316de39c1c9cf8"  # As Hermes Agent 0.19 computes it.
    files = {
        "SOUL.md": "You are Hermes Agent, an intelligent AI assistant created by Nous Research. "
        "You are helpful. Be efficient in your exploration and investigations.",
        "config.yaml": "skills:\n  disabled: [off]\n",
        "skills/.bundled_manifest": f"stock:{shipped}\nedited:{shipped}\n",
        "skills/art/stock/a-b.md": "One.",
        "skills/art/stock/a/b.md": "Two.",
        **{f"skills/art/{name}/SKILL.md": skill(name) for name in ("stock", "edited", "off")},
        "skills/art/mine/SKILL.md": skill("mine", "Run ${HERMES_SKILL_DIR}/go.sh"),
    }
    found = read(write(tmp_path, files))
    assert {name: each.body for name, each in listed(found).items()} == {
        "edited": "Work slowly.",
        "mine": "Run skills/mine/go.sh",
    }
    assert "SOUL.md" in found.skips


@pytest.mark.parametrize("is_running", [True, False])
def test_conversations_hold_each_turn_once_and_only_what_was_said(tmp_path, is_running):
    write(tmp_path, {"config.yaml": ""})
    with store(tmp_path / "state.db") as db:
        if not is_running:
            db.close()
        before = sorted(tmp_path.iterdir())
        found = read(tmp_path)
        assert sorted(tmp_path.iterdir()) == before
    assert found.said == SAID
    assert [record.origin for record in found.records[:2]] == ["import:state.db", "Ada"]
    assert len({record.digest for record in found.records}) == len(SAID)


def test_an_export_of_sessions_adds_nothing_to_their_store(tmp_path):
    with store(tmp_path / "state.db") as db:
        db.row_factory = sqlite3.Row
        rows = list(map(dict, db.execute("SELECT * FROM messages")))
        sessions = [
            dict(session) | {"messages": [r for r in rows if r["session_id"] == session["id"]]}
            for session in db.execute("SELECT * FROM sessions ORDER BY id DESC")
        ]
    write(tmp_path, {"all.jsonl": "\n".join(map(json.dumps, sessions))})
    stored, exported = (read(tmp_path / name).records for name in ("state.db", "all.jsonl"))
    assert [record.digest for record in exported] == [record.digest for record in stored]
