"""Formats that are known and not read. Taken for plain transcripts, they would be misread."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from habitat.errors import BadInput
from society.features.importing.chats.turns import fields_of, objects_in
from society.features.importing.folder import File

_CONVERT = "Convert it to JSON Lines or CSV with the fields id, time, speaker and text."
_FORCE = f"{_CONVERT} --format jsonl tries it as it is, but may mistake names, times or words."
_ADVICE = {
    "a Telegram export in HTML": "Export it again, choosing the JSON format.",
    "ChatGPT's chat.html": "Name the folder or archive that it came in.",
    "Claude Code's own folder": "Name its skills folder, or a folder of notes inside it.",
    "Codex's own folder": "Name its skills folder, or a folder of notes inside it.",
    "an Excel workbook": "Save it as CSV.",
    "a Word document": "Save it as Markdown.",
    "a PDF": "Save its text as Markdown.",
    "an Evernote export": "Convert it to Markdown.",
    "a character card": "Put its description in a SOUL.md, and import the folder that holds that.",
}
# Any one object near the top of the file has all of these keys.
_KEYS = {
    "a Slack export": ("ts client_msg_id", "ts user_profile", "ts subtype"),
    "a Discord export": ("guild channel messages", "ID Timestamp Contents"),
    "a Messenger or Instagram export": (
        "sender_name timestamp_ms",
        "participants threadName messages",
    ),
    "a Google Chat export": ("creator created_date topic_id",),
    "a Gemini export": ("header title time safeHtmlItem",),
    "a Skype or Teams export": ("originalarrivaltime", "MessageList"),
    "a Grok export": ("conversation responses",),
    "a DeepSeek export": ("mapping inserted_at",),
    "a Claude Code session": ("parentUuid sessionId", "leafUuid summary"),
    "a SillyTavern chat": ("mes is_user", "user_name character_name"),
    "a character card": ("first_mes",),
    "a Letta agent file": ("core_memory llm_config", "agents blocks tools"),
    "a ShareGPT data set": ("from value",),
    "an Open WebUI export": ("chat user_id title",),
    "a LibreChat export": ("conversationId messagesTree", "isCreatedByUser"),
    "a Matrix export": ("origin_server_ts sender",),
}
_PATHS = {
    "a Slack export": ("channels.json", "users.json"),
    "a Discord export": ("messages/index.json",),
    "a Google Takeout export": ("archive_browser.html",),
    "a Telegram export in HTML": ("messages.html", "css/style.css"),
    "Claude Code's own folder": ("projects/", "history.jsonl"),
    "Codex's own folder": ("sessions/", "config.toml", "auth.json"),
    "an Excel workbook": ("xl/workbook.xml",),
    "a Word document": ("word/document.xml",),
}
_DAY_AND_TIME = r"\d{1,4}[./-]\d\d?[./-]\d{1,4},? \d\d?(?:[:.]\d\d){1,2}(?i:\s?[ap]\.?\s?m\.?)?"
_STARTS = {
    "a WhatsApp chat": rf"\u200e?(?:\[{_DAY_AND_TIME}\] [^:\n]+:|{_DAY_AND_TIME} - )",
    "a mailbox in mbox format": r"From \S+ .*\d{4}\n[\w-]+: ",
    "a file of subtitles": r"WEBVTT|\d+\n\d\d:\d\d:\d\d,\d+ -->",
    "a Telegram export in HTML": r"<(?s:.*)(?:<title>Exported Data|class=\"page_wrap\")",
    "ChatGPT's chat.html": r"<(?s:.*)<title>ChatGPT Data Export",
    "an Evernote export": r"<(?s:.*)<en-export",
    "an SMS backup": r"<(?s:.*)<smses",
    "a web page": r"(?i:<!doctype html|<html)",
}
_SAMPLES = 20


def check_file(file: File) -> None:
    """Refuse a file by how it begins."""
    if file.head().startswith(b"%PDF"):
        raise _refusal(file.name, "a PDF")
    if file.is_sqlite():
        raise _refusal(file.name, "an SQLite database")
    start = file.start().lstrip()
    for name, pattern in _STARTS.items():
        if re.match(pattern, start):
            raise _refusal(file.name, name)


def check_json(file: File, first_values: Sequence[object]) -> None:
    level = objects_in(list(first_values))
    for _ in range(3):
        if name := next(filter(None, map(_name_of, level)), None):
            raise _refusal(file.name, name, _FORCE)
        # Only where a transcript keeps its turns. Other keys may hold anything.
        inner = (f.get(key) for f in level for key in ("messages", "conversations", "data"))
        found = (objects_in(v[:_SAMPLES] if isinstance(v, list) else [v]) for v in inner)
        level = list(islice((each for listed in found for each in listed), _SAMPLES**2))


def check_paths(place: str, names: Iterable[str]) -> None:
    """Refuse a folder or an archive by the names near its top. A folder's ends in a slash."""
    keys = {name.casefold().removeprefix("takeout/") for name in names}
    for name, paths in _PATHS.items():
        if keys.issuperset(paths):
            raise _refusal(place, name)
    if "export_results.html" in keys:
        raise _refusal(place, "a Telegram export in HTML")


def _name_of(fields: dict[str, object]) -> str | None:
    match fields:
        case {"type": "message", "ts": str(), "user": str()}:
            return "a Slack export"
        case {"type": "session_meta" | "response_item", "payload": dict()}:
            return "a Codex session"
        case {"type": "session", "cwd": str()}:
            return "an OpenClaw or Pi session"
        case {"header": str(header), "products": list()} if "Gemini" in header:
            return "a Gemini export"
        case {"author": author} if {"discriminator", "id"} <= fields_of(author).keys():
            return "a Discord export"
    fits = (name for name, sets in _KEYS.items() for keys in sets if {*keys.split()} <= {*fields})
    return next(fits, None)


def _refusal(place: str, name: str, advice: str = _CONVERT) -> BadInput:
    return BadInput(f"{place} is {name}, which Society does not read. {_ADVICE.get(name, advice)}")
