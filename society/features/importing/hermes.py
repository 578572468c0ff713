"""A Hermes Agent home, such as ~/.hermes. Its keys and tokens are never opened."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from habitat.errors import BadInput
from habitat.memory.graph import Evidence, MemoryKind
from habitat.records import documents
from society.features.importing import folder, limits, markdown, own_files, skills
from society.features.importing.chats import exports
from society.features.importing.chats.hermes import STORE
from society.features.importing.chats.turns import fields_of
from society.features.importing.choices import Format
from society.features.importing.folder import File
from society.features.importing.items import Item, Options, ReadWarning, Skip, tidy
from society.features.importing.markdown import Passage
from society.features.importing.notes import NoteFile

_MEMORY, _USER = "memories/memory.md", "memories/user.md"
_CONFIG, _BUNDLED = "config.yaml", "skills/.bundled_manifest"
_NOT_IMPORTED = {
    **dict.fromkeys((".env", "auth.json"), "credentials"),
    "cron/": "scheduled jobs. Nothing is scheduled here",
    "profiles/": "other agents. Name a folder inside it to import one",
    "sessions/": f"session files. Conversations are read from {STORE}",
}
_DEFAULT_SOUL = re.compile(
    r"You are Hermes Agent, an intelligent AI assistant created by Nous Research\. "
    r"You are helpful[^\n]* exploration and investigations\."
)


def is_home(root: Path) -> bool:
    def has(*names: str) -> bool:
        return any((root / name).exists() for name in names)

    if has(_BUNDLED) or (has(_CONFIG) and has(STORE, "memories/MEMORY.md", "memories/USER.md")):
        return True
    if has("IDENTITY.md", "MEMORY.md", "USER.md", "memory"):  # OpenClaw's.
        return False
    by_name = root.resolve().name == ".hermes"
    by_soul = has("SOUL.md") and has(STORE, _CONFIG) and not has("AGENTS.md")
    return by_name or by_soul or has("memories/MEMORY.md", "memories/USER.md")


def read(root: Path, options: Options) -> Iterator[Item]:
    files = {}
    for file in folder.walk(root, options, _why_not, follow=("skills/",)):
        if isinstance(file, Skip):
            yield file
        else:
            files[file.name] = file
    config, bundled = files.pop(_CONFIG, None), files.pop(_BUNDLED, None)
    private: dict[str, None] = {}
    for file in files.values():
        if file.key.startswith("skills/"):
            continue
        for item in folder.or_skip(file, _read_file(file, options)):
            if file.key in (_MEMORY, _USER, STORE) and not isinstance(item, Skip):
                private[file.name] = None
            yield item
    why_not = partial(_why_not_skill, _disabled(config), _origin_hashes(bundled))
    yield from skills.read((f for f in files.values() if f.key.startswith("skills/")), why_not)
    if private:
        yield ReadWarning(
            f"What was private in Hermes ({', '.join(private)}) may be recalled in any wake here, "
            f"and peers may read what {options.agent} then writes. --exclude leaves a file out."
        )


def _why_not(key: str) -> str | None:
    if key in (_CONFIG, _BUNDLED, _MEMORY, _USER, STORE, "memories/"):
        return None
    if key.startswith("skills/") or ("/" not in key and key.endswith(folder.MARKDOWN)):
        return folder.hidden(key)
    return _NOT_IMPORTED.get(key, "neither a self, a memory, a skill nor a conversation")


def _read_file(file: File, options: Options) -> Iterator[Item]:
    if file.key == STORE:
        yield from exports.read_file(Format.HERMES, file, options)
    elif file.key in (_MEMORY, _USER):
        yield from _entries(file, options)
    elif file.key != "soul.md":
        yield from own_files.as_workspace_file(file)
    elif _DEFAULT_SOUL.fullmatch(text := own_files.prose(file)):
        yield Skip(file.name, "the persona that Hermes comes with")
    else:
        yield from own_files.as_self(file, documents.SOUL, text)


def _entries(file: File, options: Options) -> Iterator[Item]:
    text = file.read(limits.MARKDOWN_BYTES)
    title, evidence = ("About my user", Evidence.TOLD) if file.key == _USER else ("", None)
    note = NoteFile(file.name, options.agent, options, title)
    # A file with no divider may have been written by hand, as Markdown.
    entries = _divided(text) if markdown.DIVIDER.search(text) else markdown.passages(text)
    records = [record for entry in entries for record in note.records(entry)]
    for record in records:
        yield replace(record, kind=MemoryKind.SEMANTIC, evidence=evidence, thread=None)
    if not records:
        yield Skip(file.name, "empty")


def _divided(text: str) -> Iterator[Passage]:
    line = 0
    for entry in markdown.DIVIDER.split(text):
        yield Passage(line + 1 + entry.startswith("\n"), tidy(entry), (), "prose")
        line += entry.count("\n")


def _disabled(config: File | None) -> set[str]:
    """Return the names under `skills.disabled`, which is all that is taken from the config."""
    if config is None:
        return set()
    import yaml

    try:
        settings = yaml.load(config.read(limits.MARKDOWN_BYTES), yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        raise BadInput(
            f"{config.name} is not YAML, so it cannot say which skills are off. "
            f"Mend it, or add --exclude {config.name}."
        ) from None
    names = fields_of(fields_of(settings).get("skills")).get("disabled", [])
    return {name for name in (names if isinstance(names, list) else [names]) if type(name) is str}


def _origin_hashes(manifest: File | None) -> dict[str, str]:
    lines = manifest.read(limits.MARKDOWN_BYTES).split("\n") if manifest else []
    return {name.strip(): mark.strip() for name, _, mark in (x.partition(":") for x in lines)}


def _why_not_skill(
    disabled: set[str], bundled: dict[str, str], name: str, files: dict[str, File]
) -> str | None:
    """Leave out what Hermes ships unless it was edited: those alone would fill the workspace."""
    if name in disabled:
        return f"switched off in {_CONFIG}"
    if name not in bundled:
        return None
    digest = hashlib.md5(usedforsecurity=False)  # As Hermes computes it.
    for inner in sorted(files, key=lambda inner: inner.split("/")):
        digest.update(inner.encode() + files[inner].data(limits.JSON_BYTES))
    unchanged = bundled[name] in ("", digest.hexdigest())
    return "a skill that comes with Hermes. Name its folder to import it" if unchanged else None
