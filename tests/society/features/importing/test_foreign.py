import pytest

from habitat.errors import BadInput
from society.features.importing.as_self.source import open_as_self
from society.features.importing.choices import Format
from society.features.importing.items import Options
from tests.society.features.importing.reading import read, write, zipped

SLACK = [{"type": "message", "user": "U1", "ts": "1778248560.000100", "text": "Ask <@U2>"}]
WHATSAPP = "25/12/2026, 9:14\u202fpm - Bo: Hello\n"
FILES = [
    ("Slack", "2026-05-08.json", SLACK),
    ("Discord", "a.json", {"guild": {}, "channel": {}, "messages": [{"content": "Hi"}]}),
    ("Discord", "messages.json", [{"ID": 1, "Timestamp": "2026-05-08", "Contents": "Hi"}]),
    ("Messenger", "a.json", {"messages": [{"sender_name": "Zo\xc3\xab", "timestamp_ms": 1}]}),
    ("Google Chat", "a.json", {"messages": [{"creator": {}, "created_date": "", "topic_id": ""}]}),
    ("Gemini", "MyActivity.json", [{"header": "Gemini Apps", "products": [], "title": "Hi"}]),
    ("Skype", "messages.json", {"conversations": [{"MessageList": []}]}),
    ("Grok", "a.json", {"conversations": [{"conversation": {}, "responses": []}]}),
    ("DeepSeek", "conversations.json", [{"inserted_at": "", "mapping": {"1": {"message": {}}}}]),
    ("Claude Code", "a.jsonl", '{"type": "mode"}\n{"parentUuid": null, "sessionId": "s"}\n'),
    ("Codex", "a.jsonl", {"type": "session_meta", "payload": {}}),
    ("OpenClaw", "a.jsonl", {"type": "session", "version": 3, "cwd": "/"}),
    ("SillyTavern", "a.jsonl", {"name": "Bo", "is_user": True, "mes": "Hi"}),
    ("character card", "a.json", {"spec": "chara_card_v2", "data": {"first_mes": "Hi"}}),
    ("Letta", "a.af", {"agents": [], "blocks": [], "tools": []}),
    ("ShareGPT", "a.json", [{"conversations": [{"from": "human", "value": "Hi"}]}]),
    ("Open WebUI", "a.json", [{"user_id": "u", "title": "Hi", "chat": {}}]),
    ("WhatsApp", "chat.txt", WHATSAPP),
    ("WhatsApp", "_chat.txt", "[24.10.26, 14:01:00] Bo: A message, text\n"),
    ("WhatsApp", "chat.zip", zipped({"_chat.txt": WHATSAPP})),
    ("Slack", "a.zip", zipped({"channels.json": [], "users.json": [], "a/1.json": SLACK})),
    ("Excel", "a.xlsx", zipped({"xl/workbook.xml": ""})),
    ("mbox", "a.mbox", "From bo@example.org Fri May  8 13:56:00 2026\nSubject: Hi\n"),
    ("choosing the JSON", "messages.html", '<!DOCTYPE html>\n<div class="page_wrap">'),
    ("PDF", "a.pdf", b"%PDF-1.7"),
    ("Unpack it", "notes.zip", zipped({"a.md": "Rain."})),
]
FOLDERS = [
    ("Slack", {"channels.json": [], "users.json": [], "README.md": "Ours"}),
    ("Slack", {"general/2026-05-08.json": SLACK}),
    ("Discord", {"messages/index.json": {}}),
    ("DeepSeek", {"conversations.json": [{"inserted_at": "", "mapping": {}}]}),
    ("WhatsApp", {"_chat.txt": WHATSAPP, "1.jpg": b"\xff"}),
    ("Claude Code", {"history.jsonl": "", "projects/a/b.jsonl": "", "skills/a/SKILL.md": "Go."}),
]


@pytest.mark.parametrize(("maker", "name", "content"), FILES, ids=[row[0] for row in FILES])
def test_a_known_file_is_refused_by_name(tmp_path, maker, name, content):
    path = write(tmp_path, {name: content}) / name
    with pytest.raises(BadInput, match=maker):
        read(path)


@pytest.mark.parametrize(("maker", "files"), FOLDERS, ids=range(len(FOLDERS)))
def test_a_known_folder_is_refused_by_name(tmp_path, maker, files):
    with pytest.raises(BadInput, match=f"is (a )?{maker}"):
        read(write(tmp_path, files))


def test_a_known_format_seeds_no_self(tmp_path):
    with pytest.raises(BadInput, match="WhatsApp"):
        open_as_self(None, write(tmp_path, {"a.txt": WHATSAPP}) / "a.txt", Options("Ada"), None)


def test_naming_a_format_overrides_the_refusal(tmp_path):
    write(tmp_path, {"a.json": SLACK})
    for path in (tmp_path, tmp_path / "a.json"):
        assert read(path, Format.JSONL).texts == ["Ask <@U2>"]


def test_a_transcript_that_only_mentions_another_format_is_read(tmp_path):
    turn = {"ts": 1778248560, "user": "Bo", "text": '"first_mes": 1', "extra": {"first_mes": 1}}
    assert len(read(write(tmp_path, {"a.jsonl": turn}) / "a.jsonl").records) == 1
