"""Tells what a path holds, and hands it to the reader for that."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from habitat.errors import BadInput
from society.features.importing import (
    archive,
    eko,
    folder,
    foreign,
    generative_agents,
    hermes,
    json_rows,
    limits,
    notes,
    openclaw,
    skills,
    transcript,
)
from society.features.importing.chats import exports
from society.features.importing.chats.hermes import STORE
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
    Format.HERMES: hermes.read,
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
_OPENCLAW_PATTERNS = (
    "memory/[12]???-??-??*.md",
    *(f"{top}{depth}/SKILL.md" for top in skills.FOLDERS for depth in ("*", "*/*")),
)
_PERSONA_FILES = (generative_agents.SCRATCH, "associative_memory")
_PERSONA_PATTERNS = ("bootstrap_memory", "*/bootstrap_memory", "personas/*/bootstrap_memory")
_SAMPLES = 20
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
    if archive.is_one(file):
        return _open_archive(file, options, format)
    part_of_workspace = file.key in {*_EKO_FILES, "scratch.json", "nodes.json", "dreams.md"}
    if format is None and not part_of_workspace:
        format = _format_of(file)
    if format is Format.SKILLS:
        manifest = File(file.path, "SKILL.md")
        return ImportSource(format, skills.read_alone([manifest], _own_name(file.path.parent)))
    if format in exports.FORMATS:
        _refuse_columns(options, format)
        return ImportSource(format, exports.read_file(format, file, options))
    if format not in _FILE_READERS:
        raise BadInput(
            f"{file.name} would be one file of a workspace. Name the workspace's folder, "
            "or read this file alone with --format jsonl, csv or notes."
        )
    return ImportSource(format, _FILE_READERS[format](file, options))


def _format_of(file: File) -> Format:
    """Tell a file's format from what it holds. Raises BadInput for one that is not read."""
    named = _SUFFIXES.get(Path(file.key).suffix)
    if named is Format.NOTES:
        return Format.SKILLS if skills.is_manifest(file.key) else named
    if file.key == STORE and file.is_sqlite():
        return Format.HERMES
    foreign.check_file(file)
    if not (start := file.start()):
        raise BadInput(f"{file.name} is empty.")
    if not _JSON_START.match(start):
        return named or Format.CSV
    values = json_rows.first_values(file)
    if service := exports.format_of(values):
        return service
    foreign.check_json(file, values)
    return Format.JSONL


def _open_archive(file: File, options: Options, format: Format | None) -> ImportSource:
    found = archive.members(file, options)
    files = [member for member in found if isinstance(member, File)]
    if format is None:
        format = _service_of(files)
    if format is None:
        foreign.check_paths(file.name, (member.name for member in files))
        if any(skills.is_manifest(each.key) and each.name.count("/") < 2 for each in files):
            format = Format.SKILLS
    if format is Format.SKILLS:
        return ImportSource(format, skills.read_alone(found, Path(file.name).stem))
    if format in exports.FORMATS:
        _refuse_columns(options, format)
        return ImportSource(format, exports.read_all(format, found, options))
    for member in [each for each in files if each.key.endswith((".json", ".txt"))][:_SAMPLES]:
        _format_of(member)  # It may know the archive's maker, and refuse it by name.
    raise BadInput(
        f"{file.name} is an archive, and holds neither a skill nor an export from ChatGPT, Claude "
        "or Telegram. Unpack it, and name the folder."
    )


def _service_of(files: Iterable[File]) -> Format | None:
    """Return who wrote the export that these files belong to, if they do."""
    main = (replace(file) for file in files if exports.is_main(file.key))
    kinds = (_format_of(file) for file in main if file.head().strip())
    return next((kind for kind in kinds if kind in exports.FORMATS), None)


def _refuse_columns(options: Options, format: Format) -> None:
    if options.columns:
        raise BadInput(f"This reads as {format}, which has no columns to choose. Drop --column.")


def _own_name(path: Path) -> str:
    return tidy(path.resolve().name)


def _open_folder(root: Path, options: Options, format: Format | None) -> ImportSource:
    names = {path.stem + path.suffix.lower() for path in root.iterdir()}
    if "openclaw.json" in names and not names & _OPENCLAW_FILES:
        raise BadInput(
            f"{root} is OpenClaw's own folder, which holds its credentials. "
            f"Name a workspace, such as {root / 'workspace'}."
        )
    is_chosen = format is not None
    format = format or _format_of_folder(root, names, options)
    if format is Format.GENERATIVE_AGENTS:
        root = _persona(root, options.agent)
    if format in _FOLDER_READERS:
        return ImportSource(format, _FOLDER_READERS[format](root, options))
    if format is Format.SKILLS:
        found = folder.walk(root, options, folder.hidden, follow=("",))
        return ImportSource(format, skills.read_alone(found, _own_name(root)))
    if format in exports.FORMATS:
        _refuse_columns(options, format)
        return ImportSource(format, exports.read_all(format, _top_files(root, options), options))
    return ImportSource(format, _transcripts(root, options, as_they_are=is_chosen))


def _top_files(root: Path, options: Options) -> Iterator[File | Skip]:
    def why_not(key: str) -> str | None:
        return folder.hidden(key) or ("not read as part of an export" if "/" in key else None)

    return folder.walk(root, options, why_not)


def _format_of_folder(root: Path, names: set[str], options: Options) -> Format:
    if _personas(root):
        return Format.GENERATIVE_AGENTS
    if _EKO_FILES & set(map(str.casefold, names)):
        return Format.EKO
    if hermes.is_home(root):
        return Format.HERMES
    if "SKILL.md" in names and "SOUL.md" not in names:  # A skill may ship a MEMORY.md.
        return Format.SKILLS
    if names & _OPENCLAW_FILES:
        return Format.OPENCLAW
    if service := _service_of(file for file in _top_files(root, options) if isinstance(file, File)):
        return service
    near = islice(chain(root.glob("*"), root.glob("*/*")), limits.FILES)
    paths = (path.relative_to(root).as_posix() + "/" * path.is_dir() for path in near)
    foreign.check_paths(str(root), paths)
    if any(any(root.glob(pattern)) for pattern in _OPENCLAW_PATTERNS):
        return Format.OPENCLAW
    if _holds_skills(root):
        return Format.SKILLS
    files = [file for file in folder.walk(root, options, folder.hidden) if isinstance(file, File)]
    kinds = {_SUFFIXES.get(Path(file.key).suffix) for file in files}
    if kinds == {None}:
        for file in [each for each in files if each.key.endswith((".txt", ".html"))][:_SAMPLES]:
            foreign.check_file(file)
    return next(
        (kind for kind in (Format.NOTES, Format.JSONL, Format.CSV) if kind in kinds), Format.NOTES
    )


def _holds_skills(root: Path) -> bool:
    """Return whether this is a folder of skills, and not notes that have a skill among them."""
    if any(root.glob("[Ss][Kk][Ii][Ll][Ll].md")):
        return True
    manifests = chain(root.glob("*/SKILL.md"), root.glob("*/*/SKILL.md"))
    tops = {path.relative_to(root).parts[0] for path in manifests}
    noted = {path.relative_to(root).parts[0] for path in root.glob("*/*.md")}
    noted |= {path.name for path in root.glob("*.md") if not path.stem.isupper()}
    return bool(tops) and (root.name == "skills" or len(tops) > len(noted - tops))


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


def _transcripts(root: Path, options: Options, *, as_they_are: bool) -> Iterator[Item]:
    found = list(folder.walk(root, options, folder.hidden))
    files = [file for file in found if isinstance(file, File)]
    yield from (skip for skip in found if isinstance(skip, Skip))
    # What lies beside an export is its account's details, which could pass for a transcript.
    exported = {file.path.parent for file in files if not as_they_are and _service_of([file])}
    for file in map(replace, files):  # Copies, so that each text is let go in turn.
        if (kind := _SUFFIXES.get(Path(file.key).suffix)) not in (Format.JSONL, Format.CSV):
            yield Skip(file.name, "neither JSON Lines nor CSV")
        elif not as_they_are and file.start() and (told := _format_of(file)) in exports.FORMATS:
            yield from exports.read_file(told, file, options)
        elif file.path.parent in exported:
            yield Skip(file.name, exports.BESIDE)
        else:
            yield from _FILE_READERS[kind](file, options)
