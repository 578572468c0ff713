"""A text that was saved in parts: styled runs, blocks of content, or a tree of both."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any, NamedTuple

THINKING = "a model's thinking"
TOOLS = "tool calls and their results"
MEDIA = "pictures, sound and other files"

_NOT_SAID = {
    **dict.fromkeys(("thinking", "redacted_thinking", "reasoning", "thoughts"), THINKING),
    **dict.fromkeys(("tool_use", "tool_result", "tool_call", "toolcall", "tool-call"), TOOLS),
    **dict.fromkeys(("tool-result", "server_tool_use", "function_call", "function"), TOOLS),
    **dict.fromkeys(("web_search_tool_result", "function_call_output"), TOOLS),
}
_MEDIA_WORDS = ("image", "photo", "audio", "video", "file", "document")
_STRUCK = {"strikethrough", "strike", "del"}
_STYLES = _STRUCK | {
    *("plain", "bold", "strong", "italic", "em", "underline", "spoiler", "marked", "concat"),
    *("link", "text_link", "url", "email", "phone", "mention", "mention_name", "user", "channel"),
    *("hashtag", "cashtag", "bot_command", "bank_card", "emoji", "custom_emoji"),
    *("subscript", "superscript"),
}
_STYLE_KEYS = ("marks", "style", "plain_text", "bold", "italic", "strikethrough")
_TEXT_BLOCKS = ("text", "input_text", "output_text")
_CLOSING = re.compile(r"[.,;:!?)]+(?!\w)")
_BREAKS = ("hardbreak", "hard_break", "linebreak", "line_break", "br")
_WORD_KEYS = ("text", "plain_text", "content", "value", "refusal", "transcript", "code", "source")
_CHILD_KEYS = ("parts", "children", "elements")
_NAME_KEYS = ("url", "href", "name", "label", "user_id", "channel_id")


class _Piece(NamedTuple):
    text: str
    part: object


def join(value: object, left_out: Counter[str], *, inline: bool = False) -> str:
    """Return all the words in order, and count in `left_out` the parts that are not words.

    A part of an unknown kind is read like any other: to drop one could drop a "not". With
    `inline`, the parts are known to be runs of one line, and nothing is put between them.
    """
    match value:
        case str():
            return value
        case bool() | None:
            return ""
        case list():
            pieces = (_Piece(join(part, left_out, inline=inline), part) for part in value)
            said = [piece for piece in pieces if piece.text]
            seams = ("" if inline or _touch(*pair) else "\n" for pair in pairwise(said))
            return "".join(piece.text + next(seams, "") for piece in said)
        case dict():
            return _of_part(value, left_out, inline)
    return str(value)


def _touch(left: _Piece, right: _Piece) -> bool:
    """Return whether two parts run on. Blocks may too: a citation cuts a sentence into three."""
    if _is_run(left.part, right.part) or _is_run(right.part, left.part):
        return True
    return left.text[-1].isspace() or right.text[0].isspace() or bool(_CLOSING.match(right.text))


def _is_run(part: object, neighbour: object) -> bool:
    """Return whether a part is a styled run within a line, as opposed to a block."""
    if not isinstance(part, dict):
        return False
    if (kind := _kind(part)) in (*_TEXT_BLOCKS, ""):
        return any(key in part for key in _STYLE_KEYS)
    return kind in _STYLES or isinstance(neighbour, str)


def _kind(part: dict[str, Any]) -> str:
    return str(part.get("type") or part.get("content_type") or "").casefold()[:40]


def _of_part(part: dict[str, Any], left_out: Counter[str], inline: bool) -> str:
    kind = _kind(part)
    if why := THINKING if part.get("thought") is True else _NOT_SAID.get(kind):
        left_out[why] += 1
        return ""
    if kind in _BREAKS:
        return "\n"
    is_media = any(word in kind for word in _MEDIA_WORDS)
    keys = ("text", "transcript", "caption") if is_media else _WORD_KEYS
    key = next((key for key in keys if part.get(key) not in (None, "", [])), "")
    held = (part.get(key), *map(part.get, _CHILD_KEYS))
    text = "".join(join(inner, left_out, inline=inline) for inner in held)
    if text:
        return _styled(text, kind, part)
    if kind in _STYLES and (name := _name(part)):
        return name if "://" in name else f"[{kind} {name}]"
    if is_media:
        left_out[MEDIA] += 1
    elif kind != "empty" and not any(key in part for key in (*keys, *_CHILD_KEYS)):
        left_out[f"parts of the kind {kind or next(iter(part), '')[:40]!r}"] += 1
    return ""


def _name(part: dict[str, Any]) -> str:
    """Return what stands for a mention, emoji or link that has no words of its own."""
    fields = part | attributes if isinstance(attributes := part.get("attrs"), dict) else part
    return next((str(fields[key]) for key in (*_NAME_KEYS, "text") if fields.get(key)), "")


def _styled(text: str, kind: str, part: dict[str, Any]) -> str:
    """Keep the styles that change what is said: struck out, quoted, or leading somewhere."""
    if not (words := text.strip()):
        return text
    if kind == "blockquote":
        return text.replace(words, f"“{words}”", 1)
    marked = f"~~{words}~~" if _STRUCK & {kind, *_marks(part)} else words
    if isinstance(target := part.get("href") or part.get("url"), str) and target not in words:
        marked += f" ({target})"
    return text.replace(words, marked, 1)


def _marks(part: dict[str, Any]) -> set[str]:
    """Return the styles that are set as flags, or listed as `marks`."""
    flags = (f for f in (part, part.get("style"), part.get("annotations")) if isinstance(f, dict))
    marks = {key for each in flags for key, on in each.items() if on is True}
    if isinstance(listed := part.get("marks"), list):
        marks |= {_kind(mark) if isinstance(mark, dict) else str(mark) for mark in listed}
    return marks
