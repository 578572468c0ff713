"""Claude's export: its conversations, and what it remembered of its user."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from habitat import sources
from habitat.memory.graph import Evidence, MemoryKind
from society.features.importing import json_rows, markdown, parts
from society.features.importing.chats import turns
from society.features.importing.chats.turns import Turn, fields_of, objects_in
from society.features.importing.folder import File
from society.features.importing.items import Item, Options, Skip, tidy
from society.features.importing.notes import NoteFile

_SPEAKERS = {"human": turns.USER, "user": turns.USER, "assistant": "Claude"}
_NO_PARENT = "00000000-0000-4000-8000-000000000000"
_MEMORY_KEYS = {"conversations_memory", "project_memories", "memory_files"}
_PLACEHOLDER = re.compile(r"```\s*This block is not supported on your current device yet\.\s*```")
_OLDER_THINKING = re.compile(r"<antThinking>(?:(?!<antThinking>).)*?</antThinking>", re.DOTALL)
_BOLD_TITLE = re.compile(r"^\*\*([^*\n]+)\*\*$", re.MULTILINE)


def is_one(value: object) -> bool:
    fields = fields_of(value)
    return isinstance(fields.get("chat_messages"), list) or bool(_MEMORY_KEYS & fields.keys())


def read(file: File, options: Options, left_out: Counter[str]) -> Iterator[Turn | Item]:
    for place, value in json_rows.of_export(file):
        if not is_one(value):
            yield Skip(place, "not a Claude conversation")
        elif "chat_messages" in value:
            for message in _shown(value, left_out):
                yield from _turns(message, place, left_out)
        else:
            yield from _memories(value, file, options)


def _shown(conversation: dict[str, Any], left_out: Counter[str]) -> list[dict[str, Any]]:
    """Return the branch that was open. An export that does not say so lists that one last."""
    listed = objects_in(conversation["chat_messages"])
    messages = {str(message.get("uuid") or at): message for at, message in enumerate(listed)}
    parents, last = {}, _NO_PARENT
    for id_, message in messages.items():
        parent = str(message.get("parent_message_uuid"))  # Older exports are plain lists.
        parents[id_] = parent if parent in messages or parent == _NO_PARENT else last
        last = id_
    if all(parent == _NO_PARENT for parent in parents.values()):
        return listed
    current = str(conversation.get("current_leaf_message_uuid"))
    shown = turns.branch(parents, current if current in messages else last)
    left_out[turns.OTHER_BRANCHES] += len(listed) - len(shown)
    return [messages[id_] for id_ in shown]


def _turns(message: dict[str, Any], place: str, left_out: Counter[str]) -> Iterator[Turn]:
    if (speaker := _SPEAKERS.get(str(message.get("sender")))) is None:
        left_out[turns.HIDDEN] += 1
        return
    # `text` runs the thinking and the reply together, so it serves only where there are no blocks.
    blocks = objects_in(message.get("content"))
    if any(block.get("type") != "text" or block.get("text") for block in blocks):
        text = parts.join([block for block in blocks if _is_said(block, left_out)], left_out)
    else:
        text = _PLACEHOLDER.sub("", parts.join(message.get("text"), left_out))
    text, thoughts = _OLDER_THINKING.subn("", text)
    left_out[parts.THINKING] += thoughts
    left_out[parts.MEDIA] += len(objects_in(message.get("files")))
    turn = Turn(message.get("uuid"), message.get("created_at"), speaker, text, place)
    yield turn
    for attachment in objects_in(message.get("attachments")):
        if words := parts.join(attachment.get("extracted_content"), left_out):
            name = f"attachment {attachment.get('file_name') or ''}"
            yield turn._replace(speaker=name, text=words, is_relayed=True)
        else:
            left_out[parts.MEDIA] += 1


def _is_said(block: dict[str, Any], left_out: Counter[str]) -> bool:
    if block.get("type") == "tool_use" and block.get("name") == "artifacts":
        left_out["artifacts"] += 1
    elif block.get("type") in ("injected_prompt_block", "token_budget"):
        left_out[turns.HIDDEN] += 1
    else:
        return True
    return False


def _memories(account: dict[str, Any], file: File, options: Options) -> Iterator[Item]:
    texts = [
        account.get("conversations_memory"),
        *fields_of(account.get("project_memories")).values(),
        *(each.get("content") for each in objects_in(account.get("memory_files"))),
    ]
    note = NoteFile(file.name, sources.outside("import", file.name), options)
    for text in texts:
        if not isinstance(text, str):
            continue
        _, text = markdown.split_front_matter(tidy(text))
        for passage in markdown.passages(_BOLD_TITLE.sub(r"## \1", text)):
            for record in note.records(passage):
                yield replace(
                    record,
                    id=file.name,
                    speaker="Claude's memory",
                    kind=MemoryKind.SEMANTIC,
                    evidence=Evidence.TOLD,
                    thread=None,
                )
