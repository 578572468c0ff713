"""The files under the path that was given. Nothing outside it is opened."""

import fnmatch
import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from habitat.errors import BadInput
from habitat.text import decode
from society.features.importing import limits
from society.features.importing.items import Item, Options, Skip, tidy

MARKDOWN = (".md", ".markdown")
_SQLITE = b"SQLite format 3\0"
_PROGRAMS_OWN = ("node_modules", "__pycache__", "__macosx", "venv", "site-packages")
_BINARY_FORMATS = (b"PK\x03\x04", b"%PDF", _SQLITE, b"\x1f\x8b", b"\xd0\xcf\x11")
_HIDDEN_TARGET = "a link to something hidden or left out"
_LINE = re.compile(r".*\n|.+")


@dataclass(frozen=True)
class File:
    path: Path
    name: str
    """From the top of the folder, with slashes."""
    is_link: bool = False

    @property
    def key(self) -> str:
        return self.name.casefold()

    def read(self, max_bytes: int) -> str:
        with self._reading(max_bytes):
            return self._text

    def data(self, max_bytes: int) -> bytes:
        with self._reading(max_bytes):
            return self._bytes()

    def head(self) -> bytes:
        """Return the first bytes, by which binary formats are known."""
        with self._reading(math.inf):
            return self._bytes(16)

    def is_sqlite(self) -> bool:
        return self.head() == _SQLITE

    def start(self) -> str:
        """Return enough of a transcript to tell its format."""
        return self.read(limits.TRANSCRIPT_BYTES)[:4096]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield each line of a transcript, with its number and its end."""
        for number, line in enumerate(_LINE.finditer(self.read(limits.TRANSCRIPT_BYTES)), 1):
            if line.end() - line.start() > limits.LINE_CHARACTERS:
                raise BadInput(
                    f"{self.name}, line {number}: longer than the limit of "
                    f"{limits.LINE_CHARACTERS:,} characters. Put one record on each line."
                )
            yield number, line[0].lstrip("\ufeff")  # Joined files have a mark at each seam.

    @cached_property
    def _text(self) -> str:
        if (data := self._bytes()).startswith(_BINARY_FORMATS):
            raise BadInput(f"{self.name} is not text. Unpack it, or save it as CSV or JSON Lines.")
        return decode(data, self.name)

    @contextmanager
    def _reading(self, max_bytes: float) -> Iterator[None]:
        try:
            if self._size() > max_bytes:
                raise BadInput(
                    f"{self.name} is larger than the limit of {max_bytes:,} bytes. Split it."
                )
            yield
        except OSError as error:
            raise BadInput(f"Cannot read {self.name}: {error.strerror}.") from None

    def _size(self) -> int:
        return self.path.stat().st_size

    def _bytes(self, count: int = -1) -> bytes:
        with self.path.open("rb") as file:
            return file.read(count)


def walk(
    root: Path,
    options: Options,
    why_not: Callable[[str], str | None] = lambda _: None,
    follow: tuple[str, ...] = (),
) -> Iterator[File | Skip]:
    """Yield every file, by name. `why_not` gives a reason to skip a `file` or `folder/`.

    Under the folders named in `follow`, a link to another folder inside the root is followed.
    """
    root = root.resolve()
    followed: set[Path] = set()
    waiting = _listing(root, "")
    for _ in range(limits.FILES + 1):
        if not waiting:
            return
        path, name = waiting.pop()
        try:
            may_follow = f"{name}/".casefold().startswith(follow)
            is_folder = path.is_dir() and (may_follow or not path.is_symlink())
            shown = f"{name}/" if is_folder else name
            if reason := _excluded(name, options) or why_not(shown.casefold()):
                yield Skip(shown, reason)
            elif not is_folder:
                yield _file(root, path, name, options)
            elif shown.count("/") > limits.FOLDER_DEPTH:
                yield Skip(shown, f"deeper than the limit of {limits.FOLDER_DEPTH} folders")
            elif not path.is_symlink():
                waiting += _listing(path, shown)
            elif reason := _why_not_follow(root, path, options, follow, followed):
                yield Skip(shown, reason)
            else:
                followed.add(path.resolve())
                waiting += _listing(path.resolve(), shown)
        except OSError as error:
            yield Skip(name, f"cannot be read: {error.strerror}")
    raise BadInput(
        f"{root} holds more than the limit of {limits.FILES:,} files. "
        "Name a folder inside it, or leave some out with --exclude."
    )


def hidden(key: str) -> str | None:
    name = key.rstrip("/").rpartition("/")[2]
    if name.startswith(".") or name in _PROGRAMS_OWN:
        return "hidden, or a program's own"
    return None


def why_hidden(name: str, options: Options) -> str | None:
    """Return why a file is left out, if it is hidden or excluded or any folder above it is."""
    parts = name.split("/")
    steps = ("/".join(parts[: count + 1]) for count in range(len(parts)))
    reasons = (_excluded(step, options) or hidden(step.casefold()) for step in steps)
    return next(filter(None, reasons), None)


def or_skip(file: File, items: Iterable[Item]) -> Iterator[Item]:
    """Yield a file's items, or a Skip if it cannot be read, so that its folder goes on."""
    try:
        yield from items
    except BadInput as problem:
        yield Skip(file.name, str(problem))


def _listing(folder: Path, prefix: str) -> list[tuple[Path, str]]:
    return [(path, prefix + tidy(path.name)) for path in sorted(folder.iterdir(), reverse=True)]


def _excluded(name: str, options: Options) -> str | None:
    names = (name.casefold(), name.casefold().rpartition("/")[2])
    patterns = (
        tidy(pattern).casefold().removeprefix("./").rstrip("/") for pattern in options.exclude
    )
    return "left out by --exclude" if any(fnmatch.filter(names, p) for p in patterns) else None


def _why_not_follow(
    root: Path, link: Path, options: Options, follow: tuple[str, ...], followed: set[Path]
) -> str | None:
    if not (target := link.resolve()).is_relative_to(root):
        return "a link that leads out of the folder. Name the link itself to import what it holds"
    name = target.relative_to(root).as_posix()
    if f"{name}/".casefold().startswith(follow) or target in followed or target in link.parents:
        return "a link to a folder that is read under another name"
    return why_hidden(name, options) and _HIDDEN_TARGET


def _file(root: Path, path: Path, name: str, options: Options) -> File | Skip:
    target = Path(os.path.realpath(path))  # Unlike resolve(), it bears a loop of links.
    if not target.is_relative_to(root):
        return Skip(name, "a link that leads out of the folder")
    if target != path and why_hidden(target.relative_to(root).as_posix(), options):
        return Skip(name, _HIDDEN_TARGET)
    if not target.is_file():
        return Skip(name, "not a plain file" if target == path else "a link, but not to a file")
    return File(target, name, is_link=target != path)
