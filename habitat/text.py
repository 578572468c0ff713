"""Text as people save it, as models write it, and as prompts hold it."""

import math
import os
import re
from json import JSONEncoder
from json.encoder import c_make_encoder, encode_basestring  # type: ignore[attr-defined]
from pathlib import Path

from habitat.errors import BadInput

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_LINE_BREAKS_THAT_JSON_ALLOWS = re.compile("[\x85\u2028\u2029]")
# What `JSONEncoder.encode` makes anew for each value, which takes longer than most encoding.
_encode = c_make_encoder(
    None, JSONEncoder().default, encode_basestring, None, ":", ",", *[False] * 3
)


def decode(data: bytes, name: str) -> str:
    """Return the text of UTF-8, or of UTF-16 or -32 with a byte order mark. Lines end in LF."""
    try:
        text: str | None = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = _decode_wide(data)
    if text is None or "\x00" in text:
        raise BadInput(
            f"{name}{_first_fault(data)} is not text in UTF-8, nor in UTF-16 or UTF-32 with a "
            "byte order mark. Save the file as UTF-8."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decode_wide(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # These cannot pass for each other. Allowed any more, the library would guess.
    found = from_bytes(
        data, cp_isolation=["utf_16", "utf_32"], threshold=math.inf, enable_fallback=False
    ).best()
    return None if found is None else str(found)


def _first_fault(data: bytes) -> str:
    """Name the first byte that is not UTF-8, for an error message."""
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        return f", line {line}: byte 0x{data[error.start]:02x}"
    return ""


def read_text(path: Path, *, max_bytes: int) -> str:
    return decode(read_bytes(path, max_bytes=max_bytes), str(path))


def read_bytes(path: Path, *, max_bytes: int) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    if len(data) > max_bytes:
        raise BadInput(f"{path} is larger than the limit of {max_bytes:,} bytes.")
    return data


def storable(text: str) -> str:
    """Replace NUL and lone surrogates, which JSON can carry but SQLite and files cannot."""
    return text if text.isascii() and "\x00" not in text else _UNSTORABLE.sub("\ufffd", text)


def to_json(value: object) -> str:
    """Compact JSON that stays on one line however lines are split."""
    text = "".join(_encode(value, 0))
    if text.isascii():
        return text
    return _LINE_BREAKS_THAT_JSON_ALLOWS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def quote(text: str) -> str:
    """Someone's words as data: one quoted line, which nothing inside it can close."""
    return encode_basestring(text) if text.isascii() else to_json(text)


def estimate_tokens(text: str) -> int:
    """On the high side for prose in any script, with no tokenizer to load."""
    if text.isascii():
        return (len(text) + 2) // 3
    plain = len(text.encode("ascii", "ignore"))
    return (plain + 2) // 3 + (len(text.encode()) - plain + 1) // 2


def clip(text: str, tokens: int) -> str:
    """At most `tokens` of the text's start, ending in an ellipsis if any was left off."""
    if estimate_tokens(text) <= tokens:
        return text
    return head(text, tokens - 3).rstrip() + "…"


def abridge(text: str, tokens: int) -> str:
    """At most `tokens` of the text's start and end, with a mark for what is left out between."""
    if estimate_tokens(text) <= tokens:
        return text
    room = tokens - 4
    end = head(text[-room * 3 :][::-1], room // 3)[::-1]
    return f"{head(text, room - room // 3).rstrip()} […] {end.lstrip()}"


def common_start(one: str, other: str) -> str:
    return os.path.commonprefix([one, other])  # noqa: RUF071 - by character is what is meant


def head(text: str, tokens: int) -> str:
    """The start of the text that fits in `tokens`."""
    text = text[: max(tokens, 0) * 3]
    while text and (size := estimate_tokens(text)) > tokens:
        text = text[: len(text) * tokens // size]
    return text
