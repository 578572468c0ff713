"""Hermes Agent's conversations, from its `state.db` or from `hermes sessions export`."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from habitat.errors import BadInput
from habitat.memory.graph import digest_of
from society.features.importing import json_rows, parts
from society.features.importing.chats import turns
from society.features.importing.chats.turns import Turn, fields_of, objects_in
from society.features.importing.folder import File
from society.features.importing.items import Options, tidy

STORE = "state.db"
_IN_PARTS = "\0json:"
_SUMMARY = re.compile(
    r"(?:\A\[CONTEXT (?:COMPACTION|SUMMARY)|\[END OF PRIOR CONTEXT)"
    r".*?(?:--- END OF CONTEXT SUMMARY[^\n]*|\Z)|\A\[PRIOR CONTEXT[^\]]*\]",
    re.DOTALL,
)
# Hermes speaks to its model in the user's turns. None of this is the user's.
_ADDED = re.compile(
    r"<memory-context>.*?(?:</memory-context>|\Z)"
    r"|\[Your active task list was preserved.*"
    r"|\A(?:\s*\[(?:System note|Note: model was just switched)[^\]]*\])+"
    r"|\A\[(?:System|SYSTEM|IMPORTANT): .*\]\s*\Z",
    re.DOTALL,
)
_SKILL = re.compile(r'\[(?:IMPORTANT|SYSTEM): The user has invoked the "([^"]*)"')
_INSTRUCTION = re.compile(
    r"(?:alongside the skill invocation|\nUser instruction): (.*?)"
    r"(?=\n\n\[(?:Runtime note|Loaded as part)|\Z)",
    re.DOTALL,
)
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_COPYING_SECONDS = 1


def is_one(value: object) -> bool:
    return {"source", "started_at", "parent_session_id", "messages"} <= fields_of(value).keys()


def read(file: File, options: Options, left_out: Counter[str]) -> Iterator[Turn]:
    # A long session is continued in a child, which starts with copies of some of its messages.
    roots: dict[str, str] = {}
    said: defaultdict[bytes, list[object]] = defaultdict(list)
    for session in _stored(file) if file.is_sqlite() else _exported(file):
        messages, id_ = objects_in(session.get("messages")), str(session.get("id"))
        if session.get("source") in ("subagent", "tool"):
            left_out["messages of subagents"] += len(messages)
            continue
        root = roots[id_] = roots.get(str(session.get("parent_session_id")), id_)
        texts = [parts.join(_content(message), left_out) for message in messages]
        summarised = [
            message.get("timestamp")
            for message, text in zip(messages, texts, strict=True)
            if _SUMMARY.search(text)
        ]
        for message, whole in zip(messages, texts, strict=True):
            role, time = message.get("role"), message.get("timestamp")
            left_out[parts.TOOLS] += role == "tool" or bool(message.get("tool_calls"))
            if role == "tool" or not whole:
                continue
            if message.get("active") == 0 and not message.get("compacted"):
                left_out[turns.OTHER_BRANCHES] += 1
            elif not (text := _own_words(whole, role, session.get("source"))):
                left_out["Hermes's own prompts, notices and summaries"] += 1
            elif not _is_copy(time, said[digest := digest_of(root, str(role), text)], summarised):
                said[digest].append(time)
                # Hermes renumbers the rows that it rewrites, so a turn is known by its words.
                identity = f"{digest.hex()}/{len(said[digest])}"
                speaker = options.agent if role == "assistant" else turns.USER
                source = f"{id_}/{message.get('id')}"
                yield Turn(source, time, speaker, text, root, identity, is_relayed=role == "user")


def _content(message: dict[str, Any]) -> object:
    content = message.get("content")
    if message.get("role") == "tool":
        return None
    if not (isinstance(content, str) and content.startswith(_IN_PARTS)):
        return content
    try:
        return json_rows.parse(content.removeprefix(_IN_PARTS))
    except ValueError:
        return {"type": "damaged"}


def _own_words(text: str, role: object, source: object) -> str:
    text = _SUMMARY.sub("", text).strip()
    if role == "assistant":
        return "" if text == "[SILENT]" else tidy(_THINKING.sub("", text))
    if role != "user" or source == "cron":
        return ""
    if skill := _SKILL.match(text):  # The whole skill is pasted around what was typed.
        return tidy(" ".join([f"/{skill[1].lstrip('/')}", *_INSTRUCTION.findall(text)[-1:]]))
    return tidy(_ADDED.sub("", text))


def _is_copy(time: object, earlier: list[object], summarised: list[object]) -> bool:
    """Return whether words are repeated only because a summary was written around them."""
    if time is not None and time in earlier:
        return True
    return bool(earlier) and any(
        abs(time - then) < _COPYING_SECONDS
        for then in summarised
        if isinstance(time, float) and isinstance(then, float)
    )


def _exported(file: File) -> list[dict[str, Any]]:
    sessions = [fields_of(found.value) for found in json_rows.of_export(file)]
    return sorted(sessions, key=lambda session: str(session.get("started_at")))


def _stored(file: File) -> Iterator[dict[str, Any]]:
    # With no log beside it nobody is writing, and a plain reader would leave two files behind.
    live = file.path.with_name(f"{file.path.name}-wal").exists()
    address = f"{file.path.resolve().as_uri()}?{'mode=ro' if live else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(address, uri=True)) as db:
            db.row_factory = sqlite3.Row
            db.execute("BEGIN")
            for session in db.execute("SELECT * FROM sessions ORDER BY started_at, id"):
                query = "SELECT * FROM messages WHERE session_id = ? ORDER BY id"
                messages = list(map(dict, db.execute(query, (session["id"],))))
                yield dict(session) | {"messages": messages}
    except sqlite3.Error as error:
        raise BadInput(f"Cannot read {file.name} as Hermes Agent's sessions: {error}.") from None
