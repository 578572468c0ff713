"""Tells what a path holds, and hands it to the reader for that."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from habitat.errors import BadInput
from society.features.importing import (
    eko,
    folder,
    generative_agents,
    notes,
    openclaw,
    transcript,
)
from society.features.importing.choices import Format
from society.features.importing.folder import File
from society.features.importing.items import Item, Options, Skip, tidy

_SUFFIXES = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), Format.JSONL),
    **dict.fromkeys((".csv", ".tsv"), Format.CSV),
    **dict.fromkeys(folder.MARKDOWN, Format.NOTES),
}
_FILE_READERS = {
    Format.JSONL: transcript.read_jsonl,
    Format.CSV: transcript.read_csv,
    Format.NOTES: notes.read_file,
}
_FOLDER_READERS = {
    Format.NOTES: notes.read_folder,
    Format.OPENCLAW: openclaw.read,
    Format.EKO: eko.read,
    Format.GENERATIVE_AGENTS: generative_agents.read,
}
_EKO_FILES = {eko.EPISODES, eko.OLDER_EPISODES, eko.KNOWLEDGE}
# In capitals, since anyone's notes may have a memory.md. Any repository may have an AGENTS.md.
_OPENCLAW_FILES = {
    "SOUL.md",
    "soul.md",
    "IDENTITY.md",
    "USER.md",
    "MEMORY.md",
    "HEARTBEAT.md",
    "DREAMS.md",
}
_OPENCLAW_PATTERNS = ("memory/[12]???-??-??*.md", "skills/*/SKILL.md", ".agents/skills/*/SKILL.md")
_PERSONA_FILES = (generative_agents.SCRATCH, "associative_memory")
_PERSONA_PATTERNS = ("bootstrap_memory", "*/bootstrap_memory", "personas/*/bootstrap_memory")
_JSON_START = re.compile(r"(?:\s*(?:```|//)[^\n]*\n)*\s*(?:\{|\[\s*[{\]])")


class ImportSource(NamedTuple):
    format: Format
    items: Iterator[Item]


def open_source(path: Path, options: Options, format: Format | None = None) -> ImportSource:
    try:
        if path.is_dir():
            return _open_folder(path, options, format)
        if path.is_file():
            return _open_file(File(path, tidy(path.name)), options, format)
        path.stat()
    except OSError as error:
        raise BadInput(f"Cannot read {path}: {error.strerror}.") from None
    raise BadInput(f"{path} is neither a file nor a folder. Save what it gives to a file first.")


def _open_file(file: File, options: Options, format: Format | None) -> ImportSource:
    part_of_workspace = file.key in {*_EKO_FILES, "scratch.json", "nodes.json", "dreams.md"}
    if format is None and not part_of_workspace:
        format = _format_of(file)
    if format not in _FILE_READERS:
        raise BadInput(
            f"{file.name} would be one file of a workspace. Name the workspace's folder, "
            "or read this file alone with --format jsonl, csv or notes."
        )
    return ImportSource(format, _FILE_READERS[format](file, options))


def _format_of(file: File) -> Format:
    named = _SUFFIXES.get(Path(file.key).suffix)
    if named is Format.NOTES:
        return named
    if not (start := file.start()):
        raise BadInput(f"{file.name} is empty.")
    return Format.JSONL if _JSON_START.match(start) else named or Format.CSV


def _open_folder(root: Path, options: Options, format: Format | None) -> ImportSource:
    names = {path.stem + path.suffix.lower() for path in root.iterdir()}
    if "openclaw.json" in names and not names & _OPENCLAW_FILES:
        raise BadInput(
            f"{root} is OpenClaw's own folder, which holds its credentials. "
            f"Name a workspace, such as {root / 'workspace'}."
        )
    format = format or _format_of_folder(root, names, options)
    if format is Format.GENERATIVE_AGENTS:
        root = _persona(root, options.agent)
    if format in _FOLDER_READERS:
        return ImportSource(format, _FOLDER_READERS[format](root, options))
    return ImportSource(format, _transcripts(root, options))


def _format_of_folder(root: Path, names: set[str], options: Options) -> Format:
    if _personas(root):
        return Format.GENERATIVE_AGENTS
    if _EKO_FILES & set(map(str.casefold, names)):
        return Format.EKO
    if names & _OPENCLAW_FILES or any(any(root.glob(pattern)) for pattern in _OPENCLAW_PATTERNS):
        return Format.OPENCLAW
    files = (file for file in folder.walk(root, options, folder.hidden) if isinstance(file, File))
    kinds = {_SUFFIXES.get(Path(file.key).suffix) for file in files}
    return next(
        (kind for kind in (Format.NOTES, Format.JSONL, Format.CSV) if kind in kinds), Format.NOTES
    )


def _personas(root: Path) -> list[Path]:
    if any(path.name.casefold() in _PERSONA_FILES for path in root.iterdir()):
        return [root]
    found = (path for pattern in _PERSONA_PATTERNS for path in sorted(root.glob(pattern)))
    return [p for p in found if p.is_dir() and p.resolve().is_relative_to(root.resolve())]


def _persona(root: Path, agent: str) -> Path:
    """Return the only persona's folder, or the one that bears the agent's name."""
    personas = _personas(root)
    if not personas:
        raise BadInput(f"{root} has no bootstrap_memory. Name a folder like personas/Full Name.")
    wanted = set(re.findall(r"[^\W_]+", agent.casefold()))
    namesakes = [path for path in personas if wanted <= set(path.parent.name.casefold().split())]
    for choice in (personas, namesakes):
        if len(choice) == 1:
            return choice[0]
    raise BadInput(
        f"{root} holds {len(personas)} personas. Name one, such as {str(personas[0].parent)!r}."
    )


def _transcripts(root: Path, options: Options) -> Iterator[Item]:
    for file in folder.walk(root, options, folder.hidden):
        if isinstance(file, Skip):
            yield file
        elif (kind := _SUFFIXES.get(Path(file.key).suffix)) in (Format.JSONL, Format.CSV):
            yield from _FILE_READERS[kind](file, options)
        else:
            yield Skip(file.name, "neither JSON Lines nor CSV")
