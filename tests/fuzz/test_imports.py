"""Transcripts, notes and other systems' workspaces."""

import csv
import io
import json
import tempfile
from pathlib import Path

from hypothesis import strategies as st

from habitat.text import storable
from society.features.importing import columns, eko
from society.features.importing.items import tidy
from tests.fuzz.damage import damaged, fuzz, json_like, noise, read_or_refused
from tests.society.features.importing import test_chats, test_hermes, test_skills
from tests.society.features.importing.reading import read, write, zipped

ROWS = [
    {"id": "a1", "time": "2026-03-27T08:00:00Z", "speaker": "Ada", "text": "The well is dry."},
    {"id": 2, "time": 1774598460, "speaker": "Bo", "text": [{"type": "text", "text": "Dig."}]},
]
TABLE = 'id,date,time,speaker,text\n1,27/03/2026,8:00 pm,Ada,"Dry, again."\n2,2026-03-28,,Bo,Dig.\n'
NOTE = (
    "---\ntitle: Wells\ndate: 2026-03-27\nname: wells\ndescription: Digging\n---\n# 27 March 2026\n"
    "- *verified* The [well](w.md) is dry.\n  - 08:15 [[Bo]] digs.\n\n```sh\nls\n```\n"
    "<!-- unseen -->\n## Tools\n| a | b |\n|---|---|\n| 1 | 2 |\n"
)
NOTE_NAMES = ("2026-03-27.md", "SOUL.md", "MEMORY.md", "memory/2026-03-27.md", "DREAMS.md")
NOTE_NAMES += ("skills/wells/SKILL.md", "AGENTS.md", eko.KNOWLEDGE)
NOTE_NAMES += ("IDENTITY.md", "USER.md", "HEARTBEAT.md")
EPISODES = [{"timestamp": "2026-03-27T08:00:00Z", "summary": "I fell.", "tags": ["ledge"], "id": 1}]
NODE = {
    "node_count": 1,
    "type": "event",
    "created": "2023-02-13 20:17:10",
    "description": "Ada digs",
}
PERSONA = {
    "scratch.json": {
        "name": "Ada Reed",
        "age": 41,
        "curr_time": "February 14, 2023, 00:02:20",
        "daily_req": ["mend"],
        "f_daily_schedule": [["sleeping", 360]],
    },
    "associative_memory/nodes.json": {
        "node_1": NODE | {"poignancy": 3, "expiration": None, "filling": []},
        "node_2": NODE | {"node_count": 2, "type": "thought", "filling": ["node_1"]},
        "node_3": NODE | {"node_count": 3, "type": "chat", "filling": [["Bo", "Hello."]]},
    },
}


def taken(files, name=""):
    with tempfile.TemporaryDirectory() as folder:
        return read(write(Path(folder), files) / name)


def check(files, name=""):
    with read_or_refused():
        found = taken(files, name)
        for text in (*found.texts, *found.files.values(), *(r.speaker for r in found.records)):
            assert text == storable(text)
        assert all(time is None or "0001" <= time < "9999" for time in found.times)


def lines(rows):
    return "\n".join(map(json.dumps, rows if isinstance(rows, list) else [rows]))


@fuzz(damaged(lines(ROWS), json.dumps(ROWS, indent=1)) | json_like(ROWS).map(lines))
def test_a_transcript_in_json(text):
    check({"talk.jsonl": text}, "talk.jsonl")


@fuzz(damaged(TABLE, TABLE.replace(",", ";")), st.sampled_from(("utf-8", "utf-16", "cp1252")))
def test_a_transcript_in_csv(text, encoding):
    check({"talk.csv": text.encode(encoding, "replace")}, "talk.csv")


@fuzz(st.lists(noise.map(lambda text: tidy(f"A{text}z")), min_size=1, max_size=3))
def test_what_a_transcript_says_comes_back(texts):
    rows = [ROWS[0] | {"id": f"a{n}", "text": text} for n, text in enumerate(texts)]
    sheet = csv.DictWriter(table := io.StringIO(), list(rows[0]))
    sheet.writeheader()
    sheet.writerows(rows)
    assert taken({"talk.csv": table.getvalue()}, "talk.csv").texts == texts
    assert taken({"talk.jsonl": lines(rows)}, "talk.jsonl").texts == texts


@fuzz(damaged("text=Remark", " Speaker = Who"))
def test_a_choice_of_column(choice):
    with read_or_refused():
        [(field, name)] = columns.parse_choices([choice]).items()
        assert field in columns.TRANSCRIPT.aliases
        assert name in choice


@fuzz(st.sampled_from(NOTE_NAMES), damaged(NOTE))
def test_markdown_in_a_workspace(name, text):
    check({name: text})


SESSION = {"id": "a", "source": "cli", "started_at": 1.5, "parent_session_id": None}
EXPORTS = (
    [{"mapping": test_chats.TREE, "current_node": "last"}],
    [{"chat_messages": test_chats.BRANCHED}, {"conversations_memory": NOTE}],
    {"type": "personal_chat", "messages": test_chats.MESSAGES},
    SESSION | {"messages": [{"role": "user", "content": test_hermes.INVOKED, "timestamp": 2e9}]},
)


@fuzz(st.one_of(*map(json_like, EXPORTS)))
def test_a_chat_export(export):
    check({"conversations.json": json.dumps(export)})


@fuzz(st.data())
def test_an_archive(data):
    whole = bytearray(zipped({"conversations.json": EXPORTS[0]}))
    whole[data.draw(st.integers(4, 60) | st.integers(-100, -1))] = data.draw(st.integers(0, 255))
    check({"export.zip": bytes(whole)}, "export.zip")


@fuzz(damaged(NOTE))
def test_an_imported_skill_is_one_that_a_wake_lists(text):
    found = taken({"skills/a_b/SKILL.md": text})
    assert len(test_skills.listed(found)) + len(found.skips) == 1


@fuzz(json_like(EPISODES))
def test_episodes(episodes):
    check({eko.EPISODES: lines(episodes), eko.OLDER_EPISODES: json.dumps(episodes)})


@fuzz(st.tuples(*map(json_like, PERSONA.values())), st.sampled_from(list(PERSONA)))
def test_a_generative_agent(contents, name):
    files = PERSONA | {name: dict(zip(PERSONA, contents, strict=True))[name]}
    check({f"bootstrap_memory/{name}": json.dumps(part) for name, part in files.items()})
