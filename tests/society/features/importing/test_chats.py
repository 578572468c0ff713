import json
from zoneinfo import ZoneInfo

import pytest

from habitat.errors import BadInput
from society.features.importing import limits, parts
from society.features.importing.as_self.source import open_as_self
from society.features.importing.chats import turns
from society.features.importing.choices import Format
from society.features.importing.items import Document, Options
from tests.society.features.importing.reading import read, write, zipped

ROOT = "00000000-0000-4000-8000-000000000000"


def node(parent, role, *said, kind="text", time=1778248560.5, **more):
    content = {"content_type": kind, "parts": list(said)}
    message = {"author": {"role": role}, "create_time": time, "content": content, **more}
    return {"parent": parent, "message": message}


def chatgpt(*said):
    roles = ("user", "assistant")
    nodes = {f"n{n}": node(f"n{n - 1}", roles[n % 2], words) for n, words in enumerate(said)}
    return {"mapping": nodes, "current_node": f"n{len(said) - 1}"}


def claude(id_, sender, text, parent=None, **more):
    fields = {"uuid": id_, "sender": sender, "text": text, "created_at": "2026-05-08T13:56:00Z"}
    return fields | ({"parent_message_uuid": parent} if parent else {}) | more


def telegram(id_, text, **more):
    fields = {"id": id_, "type": "message", "date": "2026-05-08T15:56:00", "from": "Bo"}
    return fields | {"date_unixtime": "1778248560", "text": text} | more


HIDDEN = {"is_visually_hidden_from_conversation": True}
PICTURE = {"content_type": "image_asset_pointer", "asset_pointer": "file-service://a"}
TREE = {
    "last": node("spoken", "assistant", "Slowly.", time=1778248600),
    "root": {"parent": None, "message": None},
    "system": node("root", "system", "You are ChatGPT."),
    "custom": node("system", "user", kind="user_editable_context", metadata=HIDDEN),
    "hidden": node("custom", "user", "Context.", metadata=HIDDEN),
    "asked": node("hidden", "user", PICTURE, "Why did it crack?", kind="multimodal_text"),
    "rejected": node("asked", "assistant", "Ghosts."),
    "thought": node("asked", "assistant", "Hmm.", kind="thoughts"),
    "call": node("thought", "assistant", "search('kiln')", recipient="web"),
    "result": node("call", "tool", "Buy our kilns."),
    "answer": node("result", "assistant", "It cooled", "too fast.", recipient="all"),
    "spoken": node("answer", "user", {"content_type": "audio_transcription", "text": "And so?"}),
}
BLOCKS = [
    {"type": "thinking", "thinking": "Hmm."},
    {"type": "text", "text": "Let me look."},
    {"type": "tool_use", "name": "artifacts", "input": {"content": "A draft"}},
    {"type": "tool_result", "content": [{"type": "text", "text": "OK"}]},
    {"type": "text", "text": "It cooled too fast."},
]
PASTED = [{"file_name": "log.txt", "extracted_content": "Cone 6 at noon."}]
BRANCHED = [
    claude("a", "human", "Why?", ROOT, attachments=PASTED),
    claude("b", "assistant", "Ghosts.", "a"),
    claude("c", "assistant", "Hmm. Let me look.", "a", content=BLOCKS),
]
RICH = [
    {
        "type": "paragraph",
        "text": {"type": "concat", "text": ["Do ", {"type": "bold", "text": "not"}]},
    },
    {"type": "list", "items": [{"task_state": "unchecked", "text": {"text": "Fire it"}}]},
    {"type": "table", "rows": [{"cells": [{"text": {"text": "Cone"}}, {"text": {"text": "6"}}]}]},
]
MESSAGES = [
    telegram(1, ["Do ", {"type": "bold", "text": "not"}, " fire it"], author="Signature"),
    telegram(2, "", type="service", action="pin_message"),
    telegram(3, "Send money", forwarded_from="Cy", **{"from": "Ada"}),
    telegram(4, "", photo="photos/1.jpg"),
    telegram(5, "", poll={"question": "Fire it?", "answers": [{"text": "No", "voters": 2}]}),
    telegram(6, None, rich_message={"blocks": RICH}, from_id="user9", **{"from": None}),
]


@pytest.fixture
def saved(tmp_path):
    return lambda content, name="conversations.json", **options: read(
        write(tmp_path, {name: content}) / name, **options
    )


@pytest.mark.parametrize("current", ["last", None])
def test_chatgpt_is_read_as_its_owner_saw_it(saved, current):
    found = saved([{"mapping": TREE, "current_node": current}, 7])
    assert (found.format, found.times[0]) == (Format.CHATGPT, "2026-05-08T13:56:00Z")
    assert found.said == [
        ("user", "Why did it crack?"),
        ("ChatGPT", "It cooled\ntoo fast."),
        ("user", "And so?"),
        ("ChatGPT", "Slowly."),
    ]
    assert {record.origin for record in found.records} == {"import:conversations.json"}
    assert list(found.skips) == ["conversations.json[1]"]
    for left_out in (f"{turns.OTHER_BRANCHES} (1)", f"{parts.TOOLS} (2)", f"{parts.MEDIA} (1)"):
        assert left_out in found.warnings


def test_the_open_branch_wins_over_a_later_one_and_a_loop_ends(saved):
    assert saved([{"mapping": TREE, "current_node": "rejected"}]).texts[-1] == "Ghosts."
    loop = {"a": node("b", "user", "One"), "b": node("a", "assistant", "Two")}
    assert saved([{"mapping": loop, "current_node": "b"}]).texts == ["One", "Two"]


def test_chatgpts_markup_keeps_its_names_and_links(saved):
    reply = (
        'Ask \ue200entity\ue202["people","Lucie Rie","potter"]\ue201.'
        "\ue200cite\ue202turn0search1\ue201"
        " See \ue200url\ue202her pots\ue202https://a.org\ue201.【3†source】"
    )
    assert (
        saved([chatgpt("Who?", reply)]).texts[1] == "Ask Lucie Rie. See her pots (https://a.org)."
    )


@pytest.mark.parametrize("packed", [False, True])
def test_an_export_in_several_files_is_read_from_its_folder_or_archive(tmp_path, saved, packed):
    files = {
        "conversations-000.json": [chatgpt("One", "Two"), chatgpt("Three")],
        "conversations-001.json": [chatgpt("Four")],
        "user.json": {"id": "u", "text": "me@example.org"},
        "file-a.png": b"\x89PNG",
    }
    found = saved(zipped(files), "export.zip") if packed else read(write(tmp_path, files))
    assert (found.format, found.texts) == (Format.CHATGPT, ["One", "Two", "Three", "Four"])
    assert len({(record.file, record.thread) for record in found.records}) == 3
    assert list(found.skips) == ["user.json"]


def test_an_export_may_be_one_line_above_the_limits_for_other_json(saved, monkeypatch):
    monkeypatch.setattr(limits, "JSON_BYTES", 10)
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 10)
    assert saved([chatgpt("One")]).texts == ["One"]
    assert saved({"messages": MESSAGES[:1]}).texts == ["Do not fire it"]


def test_an_export_that_was_cut_short_is_refused(saved):
    whole = json.dumps([chatgpt("One"), chatgpt("Two")])
    for end in (-1, -30):
        with pytest.raises(BadInput, match="not JSON"):
            saved(whole[:end])
    with pytest.raises(BadInput, match="Download it again"):
        saved(zipped({"conversations.json": whole})[:-30], "export.zip")


def test_claude_is_read_as_its_owner_saw_it(saved):
    found = saved([{"chat_messages": []}, {"chat_messages": BRANCHED}])
    assert found.format is Format.CLAUDE
    assert found.said == [
        ("user", "Why?"),
        ("attachment log.txt", "Cone 6 at noon."),
        ("Claude", "Let me look.\nIt cooled too fast."),
    ]
    assert "artifacts (1)" in found.warnings
    chosen = {"chat_messages": BRANCHED, "current_leaf_message_uuid": "b"}
    assert saved(chosen).texts[-1] == "Ghosts."


def test_claudes_older_export_and_its_memory(tmp_path):
    older = "```\nThis block is not supported on your current device yet.\n```\nSlowly."
    files = {
        "conversations.json": [
            {"chat_messages": [claude("a", "human", "How?"), claude("b", "assistant", older)]}
        ],
        "memories.json": [{"conversations_memory": "**Work**\n\nBo is a potter."}],
    }
    assert read(write(tmp_path, files)).said == [
        ("user", "How?"),
        ("Claude", "Slowly."),
        ("Claude's memory", "Work: Bo is a potter."),
    ]


def test_the_self_is_seeded_from_the_person_and_not_the_assistant(tmp_path):
    said = chatgpt("I have always loved working with clay.", "I am a language model, sadly. " * 9)
    source = open_as_self(
        None, write(tmp_path, {"a.json": [said]}) / "a.json", Options("Ada"), None
    )
    self = "".join(item.text for item in source.items if isinstance(item, Document))
    assert "clay" in self
    assert "language model" not in self


def test_telegram_keeps_who_said_what_and_when(saved):
    chat = {"type": "private_group", "messages": MESSAGES}
    found = saved(chat, "result.json", zone=ZoneInfo("Asia/Tokyo"))
    assert found.said == [
        ("Bo", "Do not fire it"),
        ("Cy, forwarded by Ada", "Send money"),
        ("Bo", "Poll: Fire it?\n- No (votes: 2)"),
        ("user9", "Do not\n[ ] Fire it\nCone | 6"),
    ]
    assert set(found.times) == {"2026-05-08T13:56:00Z"}
    assert found.records[1].origin == "import:result.json"
    assert "service messages (1)" in found.warnings


def test_a_whole_telegram_account(tmp_path):
    def chat(kind, text):
        return {"type": kind, "messages": [telegram(1, text)]}

    account = {
        "chats": {"list": [chat("personal_chat", "One"), chat("verification_codes", "12345")]},
        "left_chats": {"list": [chat("private_group", "Two")]},
    }
    found = read(write(tmp_path, {"result.json": account, "chats/chat_01/a.jpg": b"\xff"}))
    assert (found.format, found.texts) == (Format.TELEGRAM, ["One", "Two"])
    assert found.records[0].thread != found.records[1].thread


def test_an_export_among_other_transcripts(tmp_path):
    files = {
        "a.jsonl": {"text": "One"},
        "b.json": [chatgpt("Two")],
        "c/conversations.json": [chatgpt("Three")],
        "c/message_feedback.json": [{"id": "n0", "rating": "thumbs_up", "content": "{}"}],
    }
    assert read(write(tmp_path, files)).texts == ["One", "Two", "Three"]
