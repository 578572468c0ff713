"""Thinking that a server left in a reply's text, and its removal."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_MOST_FALSE_STARTS = 100
_JSON_START = re.compile(r'(?:\[\s*)?\{\s*["}]')
_WORD = "(?:seed:)?(?:think|thinking|thought|reasoning)"
_TAG = re.compile(
    rf"(?P<open><{_WORD}>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|channel>thought"
    r"|<\|START_THINKING\|>)"
    rf"|</{_WORD}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|<channel\|>|<\|END_THINKING\|>",
    re.IGNORECASE,
)
_HARMONY = re.compile(
    r"(?P<header>.{0,200}?)<\|message\|>(?P<body>.*?)"
    r"(?:<\|(?:end|call|return)\|>|(?=<\|start\|>|<\|channel\|>)|\Z)",
    re.DOTALL,
)
_HARMONY_START = re.compile(
    r"(?:assistant|analysis|commentary|final|to=\S+?|\s)*<\|(start|channel|m)"
)
_HARMONY_TURN = re.compile(r"<\|(?:end|start)\|>(?:<\|start\|>)?(?:assistant)?<\|channel\|>")
_BARE_HARMONY = re.compile(
    r"(?:analysis.*?assistant|assistant)(?:final|commentary to=(?P<to>[\w.-]+?) ?(?:json)?(?=\{))",
    re.DOTALL,
)
_RECIPIENT = re.compile(r"to=([\w.-]+)")
_END_OF_TURN = re.compile(
    r"(?:<\|(?:im_end|eot_id|eom_id|end|return|endoftext)\|>|</s>|<end_of_turn>)\s*\Z"
)
_decoder = json.JSONDecoder(strict=False)


class FoundValue(NamedTuple):
    start: int
    end: int
    value: Any
    """None for JSON that is broken. It then ends where it starts."""


def json_in(text: str) -> Iterator[FoundValue]:
    """Each outermost object, or list of objects."""
    place = false_starts = 0
    while false_starts < _MOST_FALSE_STARTS and (start := _JSON_START.search(text, place)):
        try:
            value, place = _decoder.raw_decode(text, start.start())
            yield FoundValue(start.start(), place, value)
        except (ValueError, RecursionError):
            place, false_starts = start.start() + 1, false_starts + 1
            yield FoundValue(start.start(), start.start(), None)


def without_thoughts(text: str) -> str:
    """What the model said aloud. A harmony call is kept, as `<function=NAME>…</function>`."""
    said = _END_OF_TURN.sub("", _untagged(_final_channel(text)))
    return text if said == text else said.strip()


def _untagged(text: str) -> str:
    if not _TAG.search(text):
        return text
    quoted = json_in(text)
    span = next(quoted, None)
    kept: list[str] = []
    place, opened, is_first = 0, None, True
    for tag in _TAG.finditer(text):
        while span and span.end <= tag.start():
            span = next(quoted, None)
        if span and span.start < tag.start():
            continue  # It is within a string, such as an entry that speaks of these tags.
        if tag["open"]:
            opened = opened or tag
        elif opened or is_first:  # The chat template may have opened the first one itself.
            kept.append(text[place : opened.start()] if opened else "")
            place, opened, is_first = tag.end(), None, False
    if opened and not text[place : opened.start()].rpartition("\n")[2].strip():
        return "".join([*kept, text[place : opened.start()]])
    return "".join([*kept, text[place:]])


def _final_channel(text: str) -> str:
    """Of gpt-oss's format, with or without its special tokens."""
    if bare := _BARE_HARMONY.match(text):
        return _message(bare["to"], text[bare.end() :])
    if "<|message|>" not in text:
        return text
    if not _HARMONY_START.match(text):
        turn = _HARMONY_TURN.search(text)
        if not turn or any(span.start < turn.start() < span.end for span in json_in(text)):
            return text
        text = text[turn.start() :]  # The template opened the analysis.
    said, place = [], 0
    while part := _HARMONY.match(text, place):
        to, place = _RECIPIENT.search(part["header"]), part.end()
        if to or "analysis" not in part["header"]:
            said.append(_message(to[1] if to else None, part["body"]))
    return "\n".join(said)


def _message(to: str | None, body: str) -> str:
    return f"<function={to}>{body}</function>" if to else body
