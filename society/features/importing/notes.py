"""Markdown notes: each passage is a memory, which carries its headings and its date."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from actors.time import Instant
from habitat import sources
from habitat.memory.graph import Evidence
from habitat.memory.records import ImportedRecord
from society.features.importing import folder, limits, markdown
from society.features.importing.folder import File
from society.features.importing.items import Item, Options, ReadWarning, Skip, excerpt
from society.features.importing.markdown import Passage
from society.features.importing.note_dates import date_in, date_warnings, without_date
from society.features.importing.times import Times

DREAM = "a dream, which is never taken as fact"
_A_TRANSCRIPT = "not Markdown. Import the folder again with --format jsonl for its transcripts"
_PASSAGE_CHARACTERS = 1_000
_TOPIC_CHARACTERS = 120
_SHORTEST_STATEMENT = 4
"""A heading of this many words says something, even with nothing under it."""
_FILE_TITLE = re.compile(r"\S+\.md\b", re.IGNORECASE)
_DREAM_MARKER = re.compile(r"\s*openclaw:dreaming:[\w-]+:(start|end)\s*", re.IGNORECASE)
_DREAM_HEADINGS = ("light sleep", "rem sleep", "deep sleep")


@dataclass(frozen=True)
class NoteFile:
    """What the passages of one file have in common."""

    file: str
    origin: str
    options: Options
    title: str = ""
    """Stands in where the file has no top heading."""
    time: Instant | None = None

    def records(self, passage: Passage) -> Iterator[ImportedRecord]:
        """Yield a passage's record, or several if it is too long to be recalled whole."""
        dates = (date_in(heading.text, self.options) for heading in reversed(passage.headings))
        time = next(filter(None, dates), self.time)
        topic = self._topic(passage)
        for piece in _pieces(passage.text):
            text = f"{topic}: {piece}" if topic else piece
            place = f"{self.file}:{passage.line}"
            # Lines move and files are renamed, so a passage is known by its date and its words.
            yield ImportedRecord(
                place, text, self.file, self.origin, time, thread="", identity=f"{time}\n{text}"
            )

    def _topic(self, passage: Passage) -> str:
        titles = [heading.text for heading in passage.headings]
        if not passage.headings or passage.headings[0].level > 1:
            titles.insert(0, self.title)
        told = (
            without_date(title, self.options).strip(" -–—:_,")
            for title in titles
            if not _FILE_TITLE.match(title)
        )
        kept = list(filter(None, told))
        # Outer headings go whole: the end of one may say the opposite of all of it.
        while len(kept) > 1 and len(" / ".join(kept)) > _TOPIC_CHARACTERS:
            del kept[0]
        return " / ".join(filter(None, [*kept, passage.lead]))


def read_folder(root: Path, options: Options) -> Iterator[Item]:
    for file in folder.walk(root, options, folder.hidden):
        if isinstance(file, Skip):
            yield file
        elif not file.key.endswith(folder.MARKDOWN):
            is_transcript = file.key.endswith((".jsonl", ".ndjson", ".csv", ".tsv"))
            yield Skip(file.name, _A_TRANSCRIPT if is_transcript else "not Markdown")
        elif file.is_link:
            yield Skip(file.name, "a link to a file that is in the folder under its own name")
        else:
            yield from folder.or_skip(file, read_file(file, options))


def read_file(file: File, options: Options) -> Iterator[Item]:
    for item in read_note(file, options, sources.outside("import", file.name)):
        yield replace(item, evidence=Evidence.READ) if isinstance(item, ImportedRecord) else item


def read_note(file: File, options: Options, origin: str) -> Iterator[Item]:
    fields, text = markdown.split_front_matter(file.read(limits.MARKDOWN_BYTES))
    path = PurePosixPath(file.name)
    stem = path.stem
    time = date_in(stem, options) or date_in(str(path.with_suffix("")), options)
    if written := fields.get("date") or fields.get("created"):
        try:
            time = Times(options).read(written, file.name)
        except ValueError as error:
            yield ReadWarning(f"{file.name}: its date was not used. {excerpt(written)} {error}")
    title = fields.get("title", "" if time and stem.isdecimal() else stem)
    note = NoteFile(file.name, origin, options, title[: markdown.LONGEST_TITLE], time)
    passages = list(markdown.passages(text))
    for name in dict.fromkeys((stem, *(h.text for each in passages for h in each.headings))):
        yield from date_warnings(name, file.name, options)
    for passage in waking(file, passages):
        yield from [passage] if isinstance(passage, Skip) else note.records(passage)


def waking(file: File, passages: Iterable[Passage]) -> Iterator[Passage | Skip]:
    """Yield the passages that say something, and a Skip for each of OpenClaw's dreams."""
    passages = list(passages)
    marked = any(_DREAM_MARKER.fullmatch(c) for passage in passages for c in passage.comments)
    # In a stranger's notes, "Deep Sleep" may well be about sleep.
    generated = marked or file.key.startswith("memory")
    dreaming, woke_under, empty = False, None, True
    for passage in passages:
        heading = passage.under(*_DREAM_HEADINGS) if generated else None
        markers = [
            found[1].lower() for c in passage.comments if (found := _DREAM_MARKER.fullmatch(c))
        ]
        dreaming = dreaming or "start" in markers
        if passage.text and (
            passage.kind != "heading" or len(passage.text.split()) >= _SHORTEST_STATEMENT
        ):
            empty = False
            if dreaming or heading not in (None, woke_under):
                yield Skip(f"{file.name}:{passage.line}", DREAM)
            else:
                yield passage._replace(headings=tuple(h for h in passage.headings if h != heading))
        if markers[-1:] == ["end"]:  # What is added after it stands under the same heading.
            dreaming, woke_under = False, heading
    if empty:
        yield Skip(file.name, "empty")


def _pieces(text: str) -> list[str]:
    """Cut long text at the end of a line or a sentence, or failing that at a space."""
    pieces, start = [], 0
    while len(text) - start > _PASSAGE_CHARACTERS:
        window = text[start : start + _PASSAGE_CHARACTERS]
        cuts = (window.rfind(mark, len(window) // 2) + 1 for mark in ("\n", ". ", "。", " "))
        cut = next(filter(None, cuts), len(window))
        pieces.append(window[:cut])
        start += cut
    return list(filter(None, map(str.strip, [*pieces, text[start:]])))
