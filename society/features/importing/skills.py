"""Agent Skills, however they were installed. They are copied as text, and never run."""

import json
import re
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypeAlias

from habitat import front_matter
from habitat.errors import BadInput
from habitat.records import skills, workspace
from society.features.importing import folder, markdown
from society.features.importing.folder import File
from society.features.importing.items import Document, Item, ReadWarning, Skip

FOLDERS = ("skills/", ".agents/skills/", ".claude/skills/")
"""Where two skills share a name, the one in the earlier folder wins."""
_SUPPORT_FOLDERS = {"references", "templates", "assets", "scripts"}
_INSTALLERS_FILE = "_meta.json"
_OWN_FOLDER = re.compile(r"\{baseDir\}|\$\{(?:HERMES|CLAUDE)_SKILL_DIR\}")
_NAME_AND_DESCRIPTION = re.compile(
    r"^(?:name|description)[ \t]*:.*\n(?:[ \t]*\n|[ \t].*\n)*", re.IGNORECASE | re.MULTILINE
)

_Files: TypeAlias = dict[str, File]
"""A skill's files, by their names within its folder."""


def is_manifest(key: str) -> bool:
    return key.rpartition("/")[2] == skills.FILE_NAME.casefold()


def read_alone(found: Iterable[File | Skip], name: str) -> Iterator[Item]:
    """Read one skill that is called `name`, or a folder of skills, outside any workspace."""
    found = list(found)
    files = [file for file in found if isinstance(file, File)]
    is_one = any(file.key == skills.FILE_NAME.casefold() for file in files)
    top = f"{FOLDERS[0]}{name}/" if is_one else FOLDERS[0]
    yield from (skip for skip in found if isinstance(skip, Skip))
    yield from read(replace(file, name=top + file.name) for file in files)


def read(
    files: Iterable[File], why_not: Callable[[str, _Files], str | None] = lambda *_: None
) -> Iterator[Item]:
    homes, strays = _grouped(files)
    yield from strays
    taken: dict[str, int] = {}
    companions = []
    for home, members in homes.items():
        manifest = next(file for inner, file in members.items() if inner.casefold() == "skill.md")
        try:
            text = manifest.read(workspace.MAX_FILE_BYTES).removeprefix("\ufeff")
            fields, _ = markdown.split_front_matter(text)
            declared = fields.get("name") or home.name
            if reason := why_not(declared, members):
                raise BadInput(reason)
            if fields.get("disable-model-invocation", "").casefold() in ("true", "yes"):
                raise BadInput(
                    "It sets disable-model-invocation, and here only a model invokes skills."
                )
            name = _name(home, declared, taken)
            text, changes = _conformed(_moved(text, home, name), name)
        except BadInput as problem:
            yield Skip(f"{home}/", str(problem))
            continue
        taken[name] = _rank(home)
        yield Document(_path(name, skills.FILE_NAME), text, manifest.name)
        if changes:
            yield ReadWarning(f"The skill {name} {' and '.join(changes)}.")
        companions += [
            (home, name, inner, file) for inner, file in members.items() if file != manifest
        ]
    # If the workspace fills up, it should be further reading that does not fit.
    companions.sort(key=lambda each: each[3].key.endswith(folder.MARKDOWN))
    for home, name, inner, file in companions:
        yield from folder.or_skip(file, _companion(home, name, inner, file))


def _grouped(files: Iterable[File]) -> tuple[dict[PurePosixPath, _Files], list[Skip]]:
    """Return each skill's files, those with first claim to a name first, and the other files."""
    paths = {PurePosixPath(file.name): file for file in files}
    homes: dict[PurePosixPath, _Files] = {}
    folders = (path.parent for path, file in paths.items() if is_manifest(file.key))
    for home in sorted(folders, key=lambda home: (_rank(home), len(home.parts), home)):
        outer = next((parent for parent in home.parents if parent in homes), None)
        is_example = outer is not None and home.relative_to(outer).parts[0] in _SUPPORT_FOLDERS
        if not is_example and f"{home}/".casefold() not in FOLDERS:
            homes[home] = {}
    strays = []
    for path, file in paths.items():
        if (owner := next((parent for parent in path.parents if parent in homes), None)) is None:
            strays.append(Skip(file.name, f"in no folder that has a {skills.FILE_NAME}"))
        else:
            homes[owner][str(path.relative_to(owner))] = file
    return homes, strays


def _rank(home: PurePosixPath) -> int:
    return next(at for at, top in enumerate(FOLDERS) if f"{home}/".casefold().startswith(top))


def _name(home: PurePosixPath, declared: str, taken: dict[str, int]) -> str:
    """Choose the skill's name, which here must also be its folder's."""
    within = str(home)[len(FOLDERS[_rank(home)]) :]
    # Notes and scripts hold paths into the folder, so a folder that can stay where it is does.
    stays = _slug(within) == within
    choices = list(filter(None, map(_slug, [within] if stays else [declared, home.name, within])))
    if not choices:
        raise BadInput("Its name has no letter or digit.")
    free = next((name for name in choices if name not in taken), None)
    if free is None or taken.get(choices[0], _rank(home)) != _rank(home):
        raise BadInput(f"Another skill is named {choices[0]!r}.")
    return free


def _slug(name: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name.lower()))
    return "-".join(words)[: skills.MAX_NAME].rstrip("-")


def _moved(text: str, home: PurePosixPath, name: str) -> str:
    """Point the paths to a skill's own folder at where it now is."""
    place = f"{skills.FOLDER}/{name}"
    text = _OWN_FOLDER.sub(place, text)
    installed = r"(?:~|\$HOME|\$\{HOME\})/\.(?:openclaw(?:/workspace)?|hermes|claude|agents)/"
    within = re.escape(str(home)[len(FOLDERS[_rank(home)]) :])
    old = rf"(?:{installed}skills/{within}|(?<![\w/.-])(?:\./)?{re.escape(str(home))})(?=/)"
    return re.sub(old, place, text)


def _conformed(text: str, name: str) -> tuple[str, list[str]]:
    """Return a SKILL.md that a wake will list, and what had to change for that."""
    found = front_matter.read(text)
    fields, body = (found.fields, text[found.end :]) if found else ({}, f"\n{text}")
    changes = []
    if (declared := fields.get("name") or name).lower() != name:
        changes.append(f"was called {declared[:80]!r}")
    if not (description := fields.get("description", "")):
        passages = (p for p in markdown.passages(body) if p.text and p.kind != "code")
        if (first := next(passages, None)) is None:
            raise BadInput("It has neither a description nor instructions.")
        description = _shortened(first.text)
        changes.append("had no description, so its first paragraph is used")
    elif len(description) > skills.MAX_DESCRIPTION:
        description, body = _shortened(description), f"\n{description}\n{body}"
        changes.append("had a long description, which now opens its instructions")
    if found and not changes and found.end <= front_matter.MAX_CHARACTERS:
        return text, changes
    head = f"---\nname: {name}\ndescription: {json.dumps(description, ensure_ascii=False)}\n"
    block = text[: found.end].strip().partition("\n")[2][:-3] if found else ""
    others = _NAME_AND_DESCRIPTION.sub("", block)
    try:
        if skills.parse(whole := f"{head}{others}---{body}", name).description == description:
            return whole, changes
    except BadInput:
        pass  # The other keys are too long, or not YAML. They are still worth reading.
    skills.parse(whole := f"{head}---\n```yaml\n{others}```{body}", name)
    return whole, changes


def _shortened(text: str) -> str:
    lines = textwrap.wrap(" ".join(text.split()), skills.MAX_DESCRIPTION - 1)
    return lines[0] + "…" * (len(lines) > 1)


def _companion(home: PurePosixPath, skill: str, inner: str, file: File) -> Iterator[Item]:
    if inner == _INSTALLERS_FILE:
        yield Skip(file.name, "the installer's record")
    elif is_manifest(file.key):
        yield Skip(file.name, "an example inside another skill")
    else:
        text = file.read(workspace.MAX_FILE_BYTES)
        is_prose = file.key.endswith(folder.MARKDOWN)
        text = _moved(text, home, skill) if is_prose else text
        yield Document(_path(skill, inner), text, file.name)


def _path(skill: str, name: str) -> str:
    return workspace.path_of(f"{skills.FOLDER}/{skill}/{name}")
