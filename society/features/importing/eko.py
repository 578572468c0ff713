"""An Eko or Clawblox workspace, in its older layout or its newer one."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC
from pathlib import Path

from habitat.errors import BadInput
from habitat.memory.graph import BeliefStatus, Evidence, MemoryKind
from habitat.memory.records import ImportedRecord
from habitat.records import documents
from society.features.importing import folder, json_rows, limits, markdown, notes, own_files, skills
from society.features.importing.folder import File
from society.features.importing.items import Item, Options, ReadWarning, Skip, excerpt, tidy
from society.features.importing.markdown import Passage
from society.features.importing.note_dates import date_in
from society.features.importing.notes import NoteFile
from society.features.importing.times import Times

EPISODES = "episodic_memory.jsonl"
OLDER_EPISODES = "episodic_memory.md"
KNOWLEDGE = "semantic_memory.md"
_TEMPLATE = "the template's own instructions"
_END_OF_PREAMBLE = re.compile(r"^[ \t]*<!--\s*DO NOT EDIT ABOVE THIS LINE\s*-->", re.I | re.M)
_TAG = (
    r"[*_\[]{1,2}(verified|fact|mistake|hypothesis)"
    r"((?: ?[:,(–—]| -)[^*_\]\n]{0,40}|)[*_\]]{1,2}(?!\()"  # It may hold a grade of evidence.
)
_LEADING_TAG = re.compile(rf"{_TAG}[\s:–—-]*", re.IGNORECASE)
_TRAILING_TAG = re.compile(rf"(?<=\s)\(?{_TAG}\)?\.?$", re.IGNORECASE)
_TAGGED_BULLET = re.compile(rf"[ \t]*[-*+] +(?={_TAG})", re.IGNORECASE)
_MEANINGS = {
    "verified": (MemoryKind.SEMANTIC, BeliefStatus.VERIFIED, Evidence.OBSERVED),
    "fact": (MemoryKind.SEMANTIC, BeliefStatus.VERIFIED, Evidence.OBSERVED),
    # The act was the mistake. The warning against it is true, so it must stay in recall.
    "mistake": (MemoryKind.PROCEDURAL, BeliefStatus.VERIFIED, Evidence.OBSERVED),
    "hypothesis": (MemoryKind.SEMANTIC, BeliefStatus.HYPOTHESIS, None),
    "": (MemoryKind.SEMANTIC, None, None),
}


def read(root: Path, options: Options) -> Iterator[Item]:
    found = list(folder.walk(root, options, _why_not, follow=skills.FOLDERS[:1]))
    files = [file for file in found if isinstance(file, File)]
    newer = any(file.key == EPISODES for file in files)
    yield from (skip for skip in found if isinstance(skip, Skip))
    for file in files:
        if "/" not in file.name:
            yield from folder.or_skip(file, _read_file(file, options, newer))
    yield from skills.read(file for file in files if "/" in file.name)


def _why_not(key: str) -> str | None:
    elsewhere = "/" in key and not key.startswith(skills.FOLDERS)
    return folder.hidden(key) or ("no part of Eko's layout" if elsewhere else None)


def _read_file(file: File, options: Options, newer: bool) -> Iterator[Item]:
    if file.key == "soul.md":
        yield from own_files.as_self(file, documents.SOUL, own_files.prose(file))
    elif file.key == "identity.md":
        yield from own_files.as_self(file, documents.IDENTITY, own_files.prose(file))
    elif file.key == EPISODES:
        yield from _episodes(file, options)
    elif file.key == OLDER_EPISODES:
        yield from [Skip(file.name, _TEMPLATE)] if newer else _sessions(file, options)
    elif file.key == KNOWLEDGE:
        yield from _knowledge(file, options)
    else:
        yield from own_files.as_workspace_file(file)


def _episodes(file: File, options: Options) -> Iterator[Item]:
    times = Times(replace(options, zone=UTC))
    episodes = []
    for line in json_rows.of_file(file):
        if isinstance(line, Skip):
            yield line
            continue
        fields = line.value if isinstance(line.value, dict) else {}
        fields = {key.strip().casefold(): value for key, value in fields.items()}
        parts = (fields.get("summary"), fields.get("detail"))
        text = "\n".join(
            dict.fromkeys(tidy(part) for part in parts if isinstance(part, str))
        ).strip()
        if not text:
            yield Skip(line.place, "neither a summary nor a detail")
            continue
        written, time = fields.get("timestamp"), None
        try:
            time = times.read(str(written).strip(), line.place) if written else None
        except (ValueError, BadInput):
            yield ReadWarning(
                f"{line.place} is kept with no time: {excerpt(written)} is not a clear one."
            )
        episode = ImportedRecord(
            line.place, text, file.name, options.agent, time, kind=MemoryKind.EPISODIC
        )
        episodes.append(
            replace(episode, evidence=Evidence.OBSERVED, thread="", identity=f"{time}\n{text}")
        )
    yield from sorted(episodes, key=lambda episode: (episode.time is None, episode.time or 0))


def _sessions(file: File, options: Options) -> Iterator[Item]:
    note = NoteFile(file.name, options.agent, options)
    for passage in _below_preamble(file):
        if isinstance(passage, Skip):
            yield passage
        elif (top := passage.under("sessions")) is None:
            yield Skip(f"{file.name}:{passage.line}", _TEMPLATE)
        else:
            inner = tuple(heading for heading in passage.headings if heading.level > top.level)
            dated = replace(note, time=date_in(passage.text[:30], options))
            for record in dated.records(passage._replace(headings=inner)):
                yield replace(record, kind=MemoryKind.EPISODIC, evidence=Evidence.OBSERVED)


def _knowledge(file: File, options: Options) -> Iterator[Item]:
    note = NoteFile(file.name, options.agent, options)
    for passage in _below_preamble(file):
        if isinstance(passage, Skip):
            yield passage
        elif passage.under("<topic>"):
            yield Skip(f"{file.name}:{passage.line}", _TEMPLATE)
        elif passage.under("index"):
            yield Skip(f"{file.name}:{passage.line}", "a list of contents")
        else:
            topics = tuple(heading for heading in passage.headings if heading.level > 1)
            for claim in _claims(passage._replace(headings=topics)):
                tag, text = _untag(claim.text)
                kind, status, evidence = _MEANINGS[tag]
                for record in note.records(claim._replace(text=text)):
                    yield replace(record, kind=kind, status=status, evidence=evidence, thread=None)


def _below_preamble(file: File) -> Iterator[Passage | Skip]:
    text = file.read(limits.MARKDOWN_BYTES)
    if marker := _END_OF_PREAMBLE.search(text):
        yield Skip(f"{file.name}:1-{text.count(chr(10), 0, marker.end()) + 1}", _TEMPLATE)
        text = _kept(text, marker)
    yield from notes.waking(file, markdown.passages(text))


def _kept(text: str, marker: re.Match[str]) -> str:
    """Blank the text above the marker, except a `## Sessions` heading just above it."""
    above = text[: marker.start()].rstrip()
    if above.casefold().endswith("\n## sessions"):
        return markdown.blank_until(text, above.rindex("\n"))
    return markdown.blank_until(text, marker.end())


def _claims(passage: Passage) -> Iterator[Passage]:
    """Split a passage at each nested bullet that has a tag of its own."""
    lines = passage.text.split("\n")
    starts = [0, *(at for at, line in enumerate(lines) if at and _TAGGED_BULLET.match(line))]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        text = "\n".join(lines[start:end])
        yield passage._replace(line=passage.line + start, text=_without_bullet(text))


def _without_bullet(text: str) -> str:
    return text[found.end() :] if (found := _TAGGED_BULLET.match(text)) else text


def _untag(text: str) -> tuple[str, str]:
    if (found := _LEADING_TAG.match(text) or _TRAILING_TAG.search(text)) is None:
        return "", text
    tag, grade = found[1].lower(), found[2].strip(" :,()–—-")
    text = (text[: found.start()] + text[found.end() :]).strip()
    if text and grade:
        text = f"({grade}) {text}"
    return tag, f"A mistake to avoid: {text}" if text and tag == "mistake" else text
