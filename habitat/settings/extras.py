"""What a `[models.NAME]` table may add to each request, and what it may not."""

import json
import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator

_RESERVED = {
    "the model": "model models fallbacks",
    "the limit that max_output_tokens gives": "maxtokens maxcompletiontokens maxoutputtokens "
    "maxnewtokens maxlength npredict numpredict",
    "the number of replies": "n ncmpl bestof candidatecount",
    "the prompt": "messages input contents prompt system instructions systeminstruction tools "
    "previousresponseid conversation cachedcontent",
    "how the reply is sent": "stream background",
}
_NESTING = ("generationconfig", "options", "extrabody")
"""Servers read the same settings within these."""
_HEADER_NAME = re.compile(r"[A-Za-z0-9][\w.-]*", re.ASCII)
_OF_THE_TRANSPORT = ("host", "content-length", "content-type", "transfer-encoding", "connection")
_SECRET = re.compile("authorization|api.?key|secret|password|cookie|token$")


def names_in(body: Mapping[str, Any]) -> set[str]:
    """Its settings, in one spelling."""
    names = set()
    for key, value in body.items():
        names.add(name := re.sub("[_-]", "", key.lower()))
        if name in _NESTING and not isinstance(value, dict):
            raise ValueError(f"has {key}, which must be a table.")
        names |= names_in(value) if name in _NESTING else set()
    return names


def _body(body: dict[str, Any]) -> dict[str, Any]:
    try:
        json.dumps(body, allow_nan=False)
    except (TypeError, ValueError):
        raise ValueError("holds a date or a number that JSON lacks. Put it in quotes.") from None
    for what, names in _RESERVED.items():
        if names_in(body) & set(names.split()):
            raise ValueError(f"may not set {what}: a call's reservation rests on that.")
    return body


def check_header_names(headers: dict[str, str]) -> dict[str, str]:
    for name in headers:
        if not _HEADER_NAME.fullmatch(name) or name.lower() in _OF_THE_TRANSPORT:
            raise ValueError(f"has {name!r}, which is not a header that can be set.")
    return headers


def _plain(headers: dict[str, str]) -> dict[str, str]:
    for name, value in headers.items():
        if _SECRET.search(name.lower()):
            raise ValueError(f"has {name}, a secret. Name its variable in extra_headers_env.")
        if not (value.isascii() and value.isprintable()):
            raise ValueError(f"has a character in {name} that no header can carry.")
    return {name: value.strip() for name, value in headers.items()}


Body = Annotated[dict[str, Any], AfterValidator(_body)]
Headers = Annotated[dict[str, str], AfterValidator(check_header_names), AfterValidator(_plain)]
