"""The pictures and documents in a request to a model, whose bytes do not bound their cost."""

from collections.abc import Iterator
from typing import Any, NamedTuple

_TURNS = ("input", "messages", "prefill", "system", "instructions", "prompt")
_WITHIN_A_TURN = ("content", "output", "source", "variables")
_PICTURES = ("image", "image_url", "input_image", "computer_screenshot")
_OTHERS = ("document", "file", "input_file", "video_url", "input_video", "audio_url", "input_audio")
_ADDRESSES = ("url", "image_url", "file_url", "video_url", "audio_url")


class Attachment(NamedTuple):
    is_picture: bool
    is_remote: bool
    """The provider would fetch it, from the internet or from the account's files."""


def in_request(request: dict[str, Any]) -> list[Attachment]:
    """Return the attachments of a request's turns. The arguments of tool calls hold none."""
    return [found for key in _TURNS for found in _within(request.get(key))]


def _within(part: object) -> Iterator[Attachment]:
    if isinstance(part, list):
        for item in part:
            yield from _within(item)
    elif isinstance(part, dict):
        if (kind := part.get("type")) in (*_PICTURES, *_OTHERS):
            yield Attachment(kind in _PICTURES, _is_remote(part))
        for key in _WITHIN_A_TURN:
            inner = part.get(key)
            is_by_name = key == "variables" and isinstance(inner, dict)
            yield from _within([*part[key].values()] if is_by_name else inner)


def _is_remote(part: dict[str, Any]) -> bool:
    for key, value in part.items():
        if isinstance(value, dict):
            if _is_remote(value):
                return True
        elif value and key in ("file_id", *_ADDRESSES):
            if key == "file_id" or not str(value).startswith("data:"):
                return True
        elif key == "file_data" and str(value).lstrip().lower().startswith(("http:", "https:")):
            return True
    return False
