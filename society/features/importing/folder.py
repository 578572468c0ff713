"""The files under the path that was given. Nothing outside it is opened."""

import fnmatch
import json
import os
import re
from collections.abc import Callable, Generator, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from habitat.errors import BadInput
from habitat.text import decode
from society.features.importing import limits
from society.features.importing.items import Item, Options, Skip, tidy

MARKDOWN = (".md", ".markdown")
_UNDECODED = re.compile("[\udc80-\udcff]")


class File(NamedTuple):
    path: Path
    name: str
    """From the top of the folder, with slashes."""
    is_link: bool = False

    @property
    def key(self) -> str:
        return self.name.casefold()

    def read(self, max_bytes: int) -> str:
        self._check_size(max_bytes)
        try:
            return decode(self.path.read_bytes(), self.name)
        except OSError as error:
            raise self._unreadable(error) from None

    def start(self) -> str:
        """Enough to tell what kind of file it is."""
        try:
            with self.path.open("rb") as file:
                data = file.read(4096)
        except OSError as error:
            raise self._unreadable(error) from None
        return data.decode(json.detect_encoding(data), "replace")

    def lines(self) -> Generator[str]:
        """One at a time, with their ends. `undecoded` finds the bytes that were not text."""
        self._check_size(limits.TRANSCRIPT_BYTES)
        try:
            with self.path.open("rb") as start:
                encoding = json.detect_encoding(start.read(4))
            with self.path.open(encoding=encoding, errors="surrogateescape") as text:
                lines = iter(lambda: text.readline(limits.LINE_CHARACTERS + 1), "")
                for number, line in enumerate(lines, 1):
                    if len(line) > limits.LINE_CHARACTERS:
                        raise BadInput(
                            f"{self.name}, line {number}: longer than the limit of "
                            f"{limits.LINE_CHARACTERS:,} characters. Put one record on each line."
                        )
                    yield line
        except OSError as error:
            raise self._unreadable(error) from None
        except UnicodeError:
            raise BadInput(f"{self.name} is not whole Unicode text. Save it as UTF-8.") from None

    def _check_size(self, max_bytes: int) -> None:
        try:
            size = self.path.stat().st_size
        except OSError as error:
            raise self._unreadable(error) from None
        if size > max_bytes:
            raise BadInput(
                f"{self.name} is larger than the limit of {max_bytes:,} bytes. Split it."
            )

    def _unreadable(self, error: OSError) -> BadInput:
        return BadInput(f"Cannot read {self.name}: {error.strerror}.")


def undecoded(line: str) -> str | None:
    """What is wrong with a line from `File.lines`, if some of it was not text."""
    if line.isascii() or (found := _UNDECODED.search(line)) is None:
        return None
    return f"byte 0x{ord(found[0]) & 0xFF:02x} is not UTF-8, and could mean several letters"


def walk(
    root: Path, options: Options, why_not: Callable[[str], str | None] = lambda _: None
) -> Iterator[File | Skip]:
    """Every file, by name. `why_not` gives a reason to pass over a `file` or `folder/`."""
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
    """One file that cannot be read does not stop the rest of its folder."""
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
