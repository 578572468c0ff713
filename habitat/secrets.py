"""Secrets: where they come from, and their removal, by value, from any text."""

import base64
import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from habitat.text import read_text, storable

REDACTED = "[secret]"
SHORTEST = 8
"""Anything shorter is a placeholder, and removing it would garble ordinary words."""


def find(names: Iterable[str], environment: Mapping[str, str]) -> dict[str, str]:
    """Each secret that is set: as a systemd credential, or else as a variable."""
    folder = environment.get("CREDENTIALS_DIRECTORY")
    found = {}
    for name in names:
        if folder and (credential := Path(folder, name)).is_file():
            found[name] = read_text(credential, max_bytes=65_536).strip()
        else:
            found[name] = environment.get(name, "").strip()
    return {name: value for name, value in found.items() if value}


class Scrubber:
    def __init__(self, secrets: Iterable[str] = ()) -> None:
        spellings = {
            form for secret in secrets if len(secret) >= SHORTEST for form in forms(secret)
        }
        self._spellings = sorted(spellings, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, self._spellings)))

    def finds(self, *texts: str) -> bool:
        """A plain search for each spelling is many times faster than the pattern."""
        return bool(self._spellings) and any(map("\0".join(texts).__contains__, self._spellings))

    def text(self, text: str) -> str:
        """The text with no secret in it, and fit to be stored."""
        text = storable(text)
        return self._pattern.sub(REDACTED, text) if self.finds(text) else text

    def value(self, value: Any) -> Any:
        """The same for every string in a JSON value."""
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, Mapping):
            return {self.value(key): self.value(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.value(item) for item in value]
        return value


def forms(secret: str) -> set[str]:
    """A secret as it would stand in text, in JSON, in an address or in a header."""
    encoded = base64.b64encode(secret.encode()).decode().rstrip("=")
    return {secret, json.dumps(secret)[1:-1], quote(secret, safe=""), encoded}
