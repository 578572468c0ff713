"""Saved skills, in the Agent Skills layout: `skills/<name>/SKILL.md` in the workspace."""

import re
from functools import lru_cache
from typing import NamedTuple

from habitat import front_matter
from habitat.errors import BadInput
from habitat.records import documents, workspace
from habitat.store.db import Db

FOLDER = "skills"
FILE_NAME = "SKILL.md"
MAX_NAME = 64
MAX_DESCRIPTION = 1_024
_NAME = re.compile(r"[^\W_]+(?:-[^\W_]+)*")


class Skill(NamedTuple):
    name: str
    description: str
    body: str


class SkillIndex(NamedTuple):
    skills: dict[str, Skill]
    """The skills, by the name of each one's file in the workspace."""
    faults: dict[str, str]
    """Why each of the other SKILL.md files is not a skill."""


@lru_cache(maxsize=1_024)
def parse(text: str, folder: str) -> Skill:
    """Read a SKILL.md. One that gives no name takes its folder's."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n")
    found = front_matter.read(text[: front_matter.MAX_CHARACTERS])
    if found is None:
        raise BadInput(
            f"{FILE_NAME} must begin with a line of ---, lines for `name:` and `description:`, "
            f"and another ---, all within {front_matter.MAX_CHARACTERS:,} characters."
        )
    name = (found.fields.get("name") or folder).lower()
    description = found.fields.get("description", "")
    if len(name) > MAX_NAME or not _NAME.fullmatch(name):
        raise BadInput(
            f"{name[:80]!r} is not a skill's name. "
            f"Use up to {MAX_NAME} letters and digits, with single hyphens between words."
        )
    if name != folder.lower():
        raise BadInput(f"The skill is named {name!r}, so its folder must be too, not {folder!r}.")
    if not 0 < len(description) <= MAX_DESCRIPTION:
        raise BadInput(f"A skill needs a `description:` of 1 to {MAX_DESCRIPTION:,} characters.")
    return Skill(name, description, text[found.end :].strip())


def index(db: Db, agent: str) -> SkillIndex:
    found = SkillIndex({}, {})
    for path in documents.sizes(db, agent, f"{workspace.FOLDER}/{FOLDER}"):
        name = workspace.name_of(path)
        *folders, file_name = name.split("/")
        if len(folders) > 1 and file_name.casefold() == FILE_NAME.casefold():
            try:
                found.skills[name] = parse(documents.read(db, agent, path) or "", folders[-1])
            except BadInput as fault:
                found.faults[name] = str(fault)
    return found
