"""The files under the path that was given. Nothing outside it is opened."""

import fnmatch
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from habitat.errors import BadInput
from habitat.text import decode
from society.features.importing import limits
from society.features.importing.items import Item, Options, Skip, tidy

MARKDOWN = (".md", ".markdown")
_BINARY_FORMATS = (b"PK\x03\x04", b"%PDF", b"SQLite format 3\0", b"\x1f\x8b", b"\xd0\xcf\x11")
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
        try:
            if self.path.stat().st_size > max_bytes:
                raise BadInput(
                    f"{self.name} is larger than the limit of {max_bytes:,} bytes. Split it."
                )
            return self._text
        except OSError as error:
            raise BadInput(f"Cannot read {self.name}: {error.strerror}.") from None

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
        if (data := self.path.read_bytes()).startswith(_BINARY_FORMATS):
            raise BadInput(f"{self.name} is not text. Unpack it, or save it as CSV or JSON Lines.")
        return decode(data, self.name)


def walk(
    root: Path, options: Options, why_not: Callable[[str], str | None] = lambda _: None
) -> Iterator[File | Skip]:
    """Yield every file, by name. `why_not` gives a reason to skip a `file` or `folder/`."""
    root = root.resolve()
    waiting = _listing(root, "")
    for _ in range(limits.FILES + 1):
        if not waiting:
            return
        path, name = waiting.pop()
        try:
            is_folder = path.is_dir() and not path.is_symlink()
            shown = f"{name}/" if is_folder else name
            if reason := _excluded(name, options) or why_not(shown.casefold()):
                yield Skip(shown, reason)
            elif not is_folder:
                yield _file(root, path, name, options)
            elif shown.count("/") > limits.FOLDER_DEPTH:
                yield Skip(shown, f"deeper than the limit of {limits.FOLDER_DEPTH} folders")
            else:
                waiting += _listing(path, shown)
        except OSError as error:
            yield Skip(name, f"cannot be read: {error.strerror}")
    raise BadInput(
        f"{root} holds more than the limit of {limits.FILES:,} files. "
        "Name a folder inside it, or leave some out with --exclude."
    )


def hidden(key: str) -> str | None:
    name = key.rstrip("/").rpartition("/")[2]
    if name.startswith(".") or name in ("node_modules", "__pycache__", "__macosx"):
        return "hidden, or a program's own"
    return None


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


def _file(root: Path, path: Path, name: str, options: Options) -> File | Skip:
    target = Path(os.path.realpath(path))  # Unlike resolve(), it bears a loop of links.
    if not target.is_relative_to(root):
        return Skip(name, "a link that leads out of the folder")
    if target != path:
        parts = target.relative_to(root).parts
        steps = ["/".join(parts[: count + 1]) for count in range(len(parts))]
        if any(hidden(step) or _excluded(step, options) for step in steps):
            return Skip(name, "a link to something hidden or left out")
    if not target.is_file():
        return Skip(name, "not a plain file" if target == path else "a link, but not to a file")
    return File(target, name, is_link=target != path)
