"""Caps that have been lowered in society.toml since a config was read. They bind at once."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from habitat.errors import BadInput
from habitat.money.caps import Lowered, lower
from habitat.settings import load
from habitat.settings.load import Config
from habitat.settings.schema import Schema, SocietyBudget
from habitat.text import decode, read_bytes


class Lowering:
    """It keeps the lowest that it has seen, so no later state of the file loosens anything."""

    def __init__(self, home: Path, in_force: Config) -> None:
        self._path, self._in_force = home / load.FILE_NAME, in_force
        self._text = in_force.text
        self._data: bytes = b""
        self.seen: Lowered = {}

    def look(self) -> Lowered:
        try:
            if self._is_unchanged():  # As it is before nearly every paid call.
                return self.seen
            data = read_bytes(self._path, max_bytes=load.MAX_BYTES)
            text, self._data = decode(data, str(self._path)), data
        except (BadInput, OSError):
            return self.seen
        if text != self._text:
            self._text, bounds = text, {**dict(_caps_of(self._in_force)), **self.seen}
            for key, cap in _caps_in(text, self._in_force.schema):
                if lower(cap, bounds.get(key)) != bounds.get(key):
                    self.seen, bounds[key] = {**self.seen, key: cap}, cap
        return self.seen

    def _is_unchanged(self) -> bool:
        """By its bytes, as two edits in quick succession can leave the same time and size."""
        file = os.open(self._path, os.O_RDONLY)
        try:
            return os.read(file, len(self._data) + 1) == self._data
        finally:
            os.close(file)


def _caps_in(text: str, schema: Schema) -> Iterator[tuple[str, int]]:
    try:
        return _caps_of(load.build(text, schema))
    except BadInput:
        return _salvaged(text)


def _caps_of(config: Config) -> Iterator[tuple[str, int]]:
    yield from _of_society(config.file.budget)
    for name, settings in config.agents.items():
        for key in ("agent_daily_cap", "wake_cap"):
            if (cap := getattr(settings.budget, key)) is not None:
                yield f"{name}'s {key}", cap


def _of_society(budget: SocietyBudget) -> Iterator[tuple[str, int]]:
    for key in ("daily_cap", "total_cap"):
        if (cap := getattr(budget, key)) is not None:
            yield key, cap


def _salvaged(text: str) -> Iterator[tuple[str, int]]:
    """A slip elsewhere in the file must not hide the society's caps, so each line is read alone."""
    header = ""
    for line in text.splitlines():
        if line.lstrip().startswith("["):
            header = line
        elif "cap" in line.lower():
            with suppress(ValueError, KeyError, RecursionError):
                alone = tomllib.loads(f"{header}\n{line}".lower().replace("-", "_"))
                yield from _of_society(SocietyBudget.model_validate(alone["budget"]))
