"""Telegram Desktop's JSON export, of one chat or of a whole account."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from society.features.importing import json_rows, parts
from society.features.importing.chats.turns import Turn, fields_of, objects_in
from society.features.importing.folder import File
from society.features.importing.items import Options, Skip

_CHAT_TYPES = (
    *("personal_chat", "bot_chat", "saved_messages", "replies", "verification_codes"),
    *("private_group", "private_supergroup", "public_supergroup"),
    *("private_channel", "public_channel"),
)
_TICKS = {"checked": "[x] ", "unchecked": "[ ] "}


def is_one(value: object) -> bool:
    return bool(_chats(fields_of(value)))


def read(file: File, options: Options, left_out: Counter[str]) -> Iterator[Turn | Skip]:
    for place, value in json_rows.of_export(file):
        if not (chats := _chats(fields_of(value))):
            yield Skip(place, "not a Telegram chat")
        for at, chat in enumerate(chats):
            messages = objects_in(chat["messages"])
            if chat.get("type") == "verification_codes":
                left_out["login codes"] += len(messages)
                continue
            for message in messages:
                if message.get("type", "message") != "message":
                    left_out["calls, joins and other service messages"] += 1
                else:
                    yield _turn(message, f"{place}/{at}", left_out)


def _chats(export: dict[str, Any]) -> list[dict[str, Any]]:
    lists = (fields_of(export.get(key)).get("list") for key in ("chats", "left_chats"))
    found = [export, *(chat for listed in lists for chat in objects_in(listed))]
    return [
        chat
        for chat in found
        if isinstance(messages := chat.get("messages"), list)
        and (
            chat.get("type") in _CHAT_TYPES
            or any("date_unixtime" in message for message in objects_in(messages[:1]))
        )
    ]


def _turn(message: dict[str, Any], chat: str, left_out: Counter[str]) -> Turn:
    speaker = str(message.get("from") or message.get("from_id") or "")  # A deleted one is null.
    if forwarded := "forwarded_from" in message:
        speaker = f"{message['forwarded_from'] or 'someone'}, forwarded by {speaker}"
    said = [
        parts.join(message.get("text") or message.get("text_entities"), left_out, inline=True),
        *_blocks(fields_of(message.get("rich_message")).get("blocks"), left_out),
        *_listed("Poll", fields_of(message.get("poll")), "question", left_out),
        *_listed("Checklist", fields_of(message.get("todo_list")), "title", left_out),
        *(str(message.get(key) or "") for key in ("place_name", "address")),
    ]
    if "photo" in message or "file" in message:
        left_out[parts.MEDIA] += 1
    elif not any(said):
        left_out["locations, contacts and other messages with no words"] += 1
    # `date` is in the zone of the computer that exported it, and older exports have no other.
    time = message.get("date_unixtime") or message.get("date")
    text = "\n".join(filter(None, said))
    return Turn(message.get("id"), time, speaker, text, chat, is_relayed=forwarded)


def _listed(kind: str, fields: dict[str, Any], title: str, left_out: Counter[str]) -> Iterator[str]:
    if fields:
        yield f"{kind}: {parts.join(fields.get(title), left_out, inline=True)}"
    for answer in objects_in(fields.get("answers")):
        votes = f" (votes: {answer['voters']})" if "voters" in answer else ""
        yield f"- {parts.join(answer.get('text'), left_out, inline=True)}{votes}"


def _blocks(blocks: object, left_out: Counter[str]) -> Iterator[str]:
    """Yield the lines of a rich message: headings, paragraphs, lists, quotations and tables."""

    def words(value: object) -> str:
        return parts.join(value, left_out, inline=True)

    for block in objects_in(blocks):
        if block.get("type") == "thinking":
            left_out[parts.THINKING] += 1
            continue
        inner = (block.get("blocks"), block.get("items"), [block.get("block")])
        lines = [
            *(words(block.get(key)) for key in ("title", "text", "formula")),
            *(line for each in inner for line in _blocks(each, left_out)),
            *(
                " | ".join(words(cell.get("text")) for cell in objects_in(row.get("cells")))
                for row in objects_in(block.get("rows"))
            ),
            words(block.get("caption")),
        ]
        left_out[parts.MEDIA] += "photo_id" in block or "document_id" in block
        if text := "\n".join(filter(None, lines)):
            tick = _TICKS.get(str(block.get("task_state")), "")
            yield f"“{text}”" if block.get("type") == "quote" else tick + text
