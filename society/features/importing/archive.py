"""The files in a ZIP archive. They are read in place, and nothing is unpacked to disk."""

import zipfile
import zlib
from dataclasses import dataclass

from habitat.errors import BadInput
from society.features.importing import folder, limits
from society.features.importing.folder import File
from society.features.importing.items import Options, Skip, tidy

# A password or an unknown compression is a RuntimeError.
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Member(File):
    entry: str = ""
    size: int = 0

    def _size(self) -> int:
        return self.size

    def _bytes(self, count: int = -1) -> bytes:
        try:
            with zipfile.ZipFile(self.path) as archive, archive.open(self.entry) as member:
                return member.read(self.size + 1 if count < 0 else count)
        except _FAULTS as error:
            raise _unreadable(self.path.name, error) from None


def is_one(file: File) -> bool:
    return file.head().startswith(b"PK\x03\x04")


def members(file: File, options: Options) -> list[File | Skip]:
    try:
        with zipfile.ZipFile(file.path) as archive:
            entries = [each for each in archive.infolist() if not each.filename.endswith("/")]
    except _FAULTS as error:
        raise _unreadable(file.name, error) from None
    if len(entries) > limits.FILES:
        raise BadInput(f"{file.name} holds more than {limits.FILES:,} files. Unpack what you need.")
    found: list[File | Skip] = []
    for entry in sorted(entries, key=lambda entry: entry.filename):
        name = tidy(entry.filename).removeprefix("./").lstrip("/")
        if reason := folder.why_hidden(name, options):
            found.append(Skip(name, reason))
        else:
            found.append(Member(file.path, name, entry=entry.filename, size=entry.file_size))
    return found


def _unreadable(name: str, error: Exception) -> BadInput:
    return BadInput(f"Cannot read the archive {name}: {error}. Download it again, or unpack it.")
