"""Reading the text files of a folder, and nothing beyond it."""

import os
import stat
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from habitat.errors import BadInput
from habitat.terminal import printable
from habitat.text import decode, storable

SUFFIXES = (".md", ".markdown", ".txt", ".rst")
MOST_FILES = 1_000
LARGEST_FILE = 2_000_000
MOST_BYTES = 10_000_000
_DEEPEST = 8
_MOST_NAMES = 20_000


@dataclass
class Scan:
    texts: dict[str, str] = field(default_factory=dict)
    """By path within the folder."""
    skipped: dict[str, str] = field(default_factory=dict)
    """Why, by path."""
    size: int = 0


class Scanner:
    """Reads a file again only when it has changed."""

    def __init__(self, folder: Path, home: Path) -> None:
        self._folder, self._home = folder, home
        self._known: dict[str, tuple[tuple[int, ...], str | None]] = {}

    def scan(self) -> Scan:
        """Blocks. Raises BadInput if the folder as a whole cannot be used."""
        root, scan, names = self._root(), Scan(), 0
        # Each name is opened relative to its open folder, so no link can be slipped in between.
        try:
            os.close(os.open(root, os.O_RDONLY | os.O_DIRECTORY))
            for place, folders, files, descriptor in os.fwalk(root):
                within = PurePosixPath(Path(place).relative_to(root))
                if (names := names + len(folders) + len(files)) > _MOST_NAMES:
                    raise BadInput(f"It holds more than {_MOST_NAMES:,} names.")
                folders[:] = [
                    name for name in _shown(folders) if _may_enter(scan, within / name, descriptor)
                ]
                for name in _shown(files):
                    self._take(scan, within / name, descriptor)
        except OSError as error:
            raise BadInput(f"{error.strerror}.") from None
        self._known = {k: v for k, v in self._known.items() if k in scan.texts or k in scan.skipped}
        return scan

    def _root(self) -> Path:
        """The folder itself may be a link, unless that would show agents the home."""
        root, home = Path(os.path.realpath(self._folder)), self._home.resolve()
        if root != home / self._folder.name and (
            root.is_relative_to(home) or home.is_relative_to(root)
        ):
            raise BadInput("It is a link into the home, or to a folder that holds the home.")
        return root

    def _take(self, scan: Scan, path: PurePosixPath, folder: int) -> None:
        try:
            if text := self._text(scan, path, folder):
                scan.texts[str(path)] = text
        except FileNotFoundError:  # It was removed since the listing.
            pass
        except OSError as error:
            scan.skipped[_printable(path)] = f"cannot be read: {error.strerror}"
        except BadInput as why:
            scan.skipped[_printable(path)] = str(why)

    def _text(self, scan: Scan, path: PurePosixPath, folder: int) -> str:
        found = os.stat(path.name, dir_fd=folder, follow_symlinks=False)
        if not stat.S_ISREG(found.st_mode):
            raise BadInput("is a link, or no plain file")
        if path.suffix.lower() not in SUFFIXES:
            raise BadInput(f"is not {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}")
        if _printable(path) != str(path):
            raise BadInput("has a name that cannot be shown")
        if found.st_size > LARGEST_FILE:
            raise BadInput(f"is over {LARGEST_FILE // 10**6} MB")
        if len(scan.texts) >= MOST_FILES or scan.size + found.st_size > MOST_BYTES:
            raise BadInput(f"is past the limit of {MOST_FILES:,} files or {MOST_BYTES // 10**6} MB")
        mark = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
        if (known := self._known.get(str(path))) is None or known[0] != mark:
            known = self._known[str(path)] = mark, _read(path.name, folder)
        if (text := known[1]) is None:
            raise BadInput("is not text in UTF-8")
        scan.size += found.st_size
        return text


def _read(name: str, folder: int) -> str | None:
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    with os.fdopen(os.open(name, flags, dir_fd=folder), "rb") as file:
        data = file.read(LARGEST_FILE) or b""
    try:
        return decode(data, name).strip()
    except BadInput:
        return None


def _may_enter(scan: Scan, path: PurePosixPath, parent: int) -> bool:
    try:
        flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
        os.close(os.open(path.name, flags, dir_fd=parent))
    except OSError:
        scan.skipped[_printable(path)] = "is a link, or a folder that cannot be read"
        return False
    if len(path.parts) > _DEEPEST:
        scan.skipped[_printable(path)] = f"is more than {_DEEPEST} folders deep"
    return len(path.parts) <= _DEEPEST


def _shown(names: list[str]) -> list[str]:
    return sorted(name for name in names if not name.startswith("."))


def _printable(path: PurePosixPath) -> str:
    """Replace control characters, and the bytes of a name that are not UTF-8."""
    return printable(storable(str(path)))
