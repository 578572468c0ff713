"""What an import did, or would do, for a person and for a script."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from actors.time import Instant, iso
from habitat.records import documents
from society.features.importing.choices import Format
from society.features.importing.items import Skip

_WIDTH = 100


@dataclass
class ImportReport:
    format: Format
    added: int = 0
    revised: int = 0
    known: int = 0
    first_time: Instant | None = None
    last_time: Instant | None = None
    files: dict[str, str] = field(default_factory=dict)
    """For each file that gets a new version, where it came from."""
    known_files: list[str] = field(default_factory=list)
    skipped: list[Skip] = field(default_factory=list)
    warnings: dict[str, None] = field(default_factory=dict)

    @property
    def changes_anything(self) -> bool:
        return bool(self.added or self.revised or self.files)

    @property
    def found_anything(self) -> bool:
        return self.changes_anything or bool(self.known or self.known_files)

    def changes(self) -> str:
        """Sum up the changes in a few words."""
        selves = [path for path in self.files if path in documents.SELF]
        others = len(self.files) - len(selves)
        memories = self.added + self.revised
        parts = [_count(memories, "memory", "memories")] if memories else []
        return ", ".join(parts + selves + ([_count(others, "file", "files")] if others else []))

    def as_json(self, agent: str, *, dry_run: bool) -> dict[str, object]:
        return {
            "agent": agent,
            "format": self.format,
            "dry_run": dry_run,
            "added": self.added,
            "revised": self.revised,
            "known": self.known,
            "first_time": None if self.first_time is None else iso(self.first_time),
            "last_time": None if self.last_time is None else iso(self.last_time),
            "files": [{"path": path, "from": file} for path, file in self.files.items()],
            "known_files": self.known_files,
            "skipped": [skip._asdict() for skip in self.skipped],
            "notes": list(self.warnings),
        }

    def lines(self, agent: str, *, dry_run: bool) -> Iterator[str]:
        counts = [_count(self.added, "new memory", "new memories")]
        for count, what in (
            (self.revised, "revised"),
            (self.known, "already there"),
            (len(self.skipped), "skipped"),
        ):
            counts += [f"{count:,} {what}"] if count else []
        verb = "Would import" if dry_run else "Imported"
        yield f"{verb} into {agent}, as {self.format}: {', '.join(counts)}."
        if self.first_time is not None and self.last_time is not None:
            yield f"The records run from {iso(self.first_time)} to {iso(self.last_time)}."
        for path, file in self.files.items():
            yield f"New version of {path}, from {file}"
        if self.known_files:
            yield f"Imported before, and left alone: {', '.join(self.known_files)}"
        yield from skip_lines(self.skipped)
        for caveat in self.warnings:
            yield f"Note: {caveat}"
        if dry_run:
            yield "This was a dry run: nothing has changed."


def _count(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"


def skip_lines(skipped: list[Skip]) -> Iterator[str]:
    """List the skipped places, grouped by reason."""
    places = defaultdict(list)
    for skip in skipped:
        places[skip.reason].append(skip.place.replace(" ", "\0"))  # So that none is split.
    for reason, named in places.items():
        yield f"Skipped: {reason}."
        listed = ", ".join(named)
        for line in textwrap.wrap(listed, _WIDTH, break_long_words=False, break_on_hyphens=False):
            yield "  " + line.replace("\0", " ")
