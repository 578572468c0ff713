"""Saved skills, in the Agent Skills layout: `skills/<name>/SKILL.md` in the workspace."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from habitat.errors import BadInput
from habitat.records import documents, workspace
from habitat.store.db import Db

FOLDER = "skills"
FILE_NAME = "SKILL.md"
MAX_NAME = 64
MAX_DESCRIPTION = 1_024
_MAX_FRONT_MATTER = 8_000
_MAX_BRACKETS = 100  # YAML takes seconds over thousands.
_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_FIELD = re.compile(r"^([\w-]+)[ \t]*:(.*(?:\n[ \t]+.*)*)", re.MULTILINE)


class Skill(NamedTuple):
    name: str
    description: str
    body: str


class Shelf(NamedTuple):
    skills: dict[str, Skill]
    """By the name of each one's file in the workspace."""
    faults: dict[str, str]
    """Why each of the other SKILL.md files is not a skill."""


def parse(text: str, folder: str) -> Skill:
    """Read a SKILL.md. One that gives no name takes its folder's."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    found = _FRONT_MATTER.match(text[:_MAX_FRONT_MATTER])
    if found is None:
        raise BadInput(
            f"{FILE_NAME} must begin with a line of ---, lines for `name:` and `description:`, "
            f"and another ---, all within {_MAX_FRONT_MATTER:,} characters."
        )
    fields = {key.lower(): value for key, value in _fields(found[1]).items()}
    name = _words(fields.get("name")).lower() or folder.lower()
    description = _words(fields.get("description"))
    if len(name) > MAX_NAME or not _NAME.fullmatch(name):
        raise BadInput(
            f"{name[:80]!r} is not a skill's name. "
            f"Use up to {MAX_NAME} letters and digits, with single hyphens between words."
        )
    if name != folder.lower():
        raise BadInput(f"The skill is named {name!r}, so its folder must be too, not {folder!r}.")
    if not 0 < len(description) <= MAX_DESCRIPTION:
        raise BadInput(f"A skill needs a `description:` of 1 to {MAX_DESCRIPTION:,} characters.")
    return Skill(name, description, text[found.end() :].strip())


def shelf(db: Db, agent: str) -> Shelf:
    found = Shelf({}, {})
    for path in documents.sizes(db, agent, f"{workspace.FOLDER}/{FOLDER}"):
        name = workspace.name_of(path)
        *folders, file_name = name.split("/")
        if len(folders) > 1 and file_name.casefold() == FILE_NAME.casefold():
            try:
                found.skills[name] = parse(documents.read(db, agent, path) or "", folders[-1])
            except BadInput as fault:
                found.faults[name] = str(fault)
    return found


@lru_cache(maxsize=1_024)  # Every prompt lists them all.
def _fields(front_matter: str) -> dict[str, object]:
    import yaml

    fields = None
    if front_matter.count("[") + front_matter.count("{") <= _MAX_BRACKETS:
        with suppress(yaml.YAMLError, RecursionError):
            # This loader makes only strings, lists and mappings: `name: 2048` stays text.
            fields = yaml.load(front_matter, yaml.BaseLoader)
    if isinstance(fields, dict):
        return fields
    # Most often an unquoted colon in the description, which other readers forgive too.
    return {
        key: value.strip().lstrip(">|").strip("'\"") for key, value in _FIELD.findall(front_matter)
    }


def _words(value: object) -> str:
    return " ".join(value.split()) if isinstance(value, str) else ""
