"""A workspace's way into a sandbox, and back as new versions. Nothing in there is trusted."""

import os
import stat
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from habitat.errors import BadInput
from habitat.records import documents, workspace
from habitat.sandbox.walls import WORKSPACE
from habitat.store.db import Db, Txn
from habitat.text import quote

_MAX_DEPTH = 12
_NAMES_TOLD = 8


@dataclass(slots=True)
class Changes:
    texts: dict[str, str | None] = field(default_factory=dict)
    """By name. None is a deletion."""
    refused: dict[str, str] = field(default_factory=dict)
    """Why each other change is not kept."""

    def account(self) -> list[str]:
        """In sentences for the agent."""
        saved = [name for name, text in self.texts.items() if text is not None]
        deleted = [name for name, text in self.texts.items() if text is None]
        lines = [
            f"{verb}: {_some(names)}."
            for verb, names in (("Saved", saved), ("Deleted", deleted))
            if names
        ]
        by_reason: dict[str, list[str]] = {}
        for name, why in self.refused.items():
            by_reason.setdefault(why, []).append(name)
        lines += [f"Not kept: {_some(names)}. {why}" for why, names in by_reason.items()]
        return lines[:_NAMES_TOLD]


def copy_of(db: Db, agent: str) -> dict[str, str]:
    """The text of each of the agent's files, by name."""
    return {
        workspace.name_of(path): documents.read(db, agent, path) or ""
        for path in workspace.sizes(db, agent)
    }


def placed(given: Mapping[str, str]) -> dict[str, bytes]:
    return {f"{WORKSPACE}/{name}": text.encode() for name, text in given.items()}


def walk(folder: int, max_bytes: int, above: str = "") -> Iterator[tuple[str, bytes | str]]:
    """Each file's name, with its content or else the reason that it was not read."""
    for entry in sorted(_unlocked(folder, stat.S_IRWXU).iterdir()):
        name = above + entry.name.encode(errors="replace").decode()
        try:
            # This opens a link itself, and neither a pipe nor a device.
            handle = os.open(entry.name, os.O_PATH | os.O_NOFOLLOW, dir_fd=folder)
        except FileNotFoundError:
            continue
        try:
            status = os.fstat(handle)
            if name != above + entry.name:
                yield name, "Its name is not UTF-8."
            elif stat.S_ISDIR(status.st_mode) and name.count("/") < _MAX_DEPTH:
                yield from walk(handle, max_bytes, f"{name}/")
            elif stat.S_ISDIR(status.st_mode):
                yield name, "It lies too deep."
            elif not stat.S_ISREG(status.st_mode):
                yield name, "Links and special files cannot be saved."
            elif status.st_size > max_bytes:
                yield name, f"A file may hold {max_bytes:,} bytes."
            else:
                with _unlocked(handle, stat.S_IRUSR).open("rb") as file:
                    yield name, file.read(max_bytes)
        finally:
            os.close(handle)


def compare(folder: int, given: Mapping[str, str]) -> Changes:
    """How a sandbox's workspace differs from what it was given. It may take long: use a thread."""
    changes, missing = Changes(), set(given)
    room = workspace.MAX_TOTAL_BYTES
    for name, content in walk(folder, workspace.MAX_FILE_BYTES):
        missing.discard(name)
        if isinstance(content, str):
            changes.refused[name] = content
            missing -= {kept for kept in missing if kept.startswith(f"{name}/")}
        elif (text := _as_text(content)) is None:
            changes.refused[name] = "Only UTF-8 text can be saved."
        elif name in given:
            if text != given[name]:
                changes.texts[name] = text
        elif len(content) > room or len(changes.texts) > 2 * workspace.MAX_FILES:
            changes.refused[name] = "The workspace is full."
        else:
            changes.texts[name] = text
            room -= len(content)
    changes.texts.update(dict.fromkeys(sorted(missing)))
    return changes


def admit(changes: Changes, given: Mapping[str, str], current: Mapping[str, str]) -> Changes:
    """The changes that the workspace, as it is now, can take, in the order to make them."""
    allowed = Changes(refused=dict(changes.refused))
    sizes = {path_of(name): len(text.encode()) for name, text in current.items()}

    def what_makes_room_first(name: str) -> tuple[bool, bool, str]:
        return changes.texts[name] is not None, name not in given, name

    for name in sorted(changes.texts, key=what_makes_room_first):
        text, path = changes.texts[name], path_of(name)
        try:
            if name not in given:
                _check_name(name)
            if current.get(name) not in (given.get(name), text):
                raise BadInput("It was changed from outside meanwhile.")
            if text is None:
                sizes.pop(path, None)
            else:
                workspace.check_room(sizes, path, len(text.encode()))
                sizes[path] = len(text.encode())
        except BadInput as why:
            allowed.refused[name] = str(why)
        else:
            allowed.texts[name] = text
    return allowed


def take_back(
    txn: Txn, agent: str, given: Mapping[str, str], changes: Changes, source: str
) -> Changes:
    """Write what can be admitted, and return that."""
    allowed = admit(changes, given, copy_of(txn, agent))
    for name, text in allowed.texts.items():
        documents.write(txn, agent, path_of(name), text, agent, [source])
    return allowed


def path_of(name: str) -> str:
    return f"{workspace.FOLDER}/{name}"


def _check_name(name: str) -> None:
    if any(part.startswith(".") for part in name.split("/")):
        raise BadInput("Hidden files cannot be saved.")
    if workspace.path_of(path_of(name)) != path_of(name):
        raise BadInput("Its name has a space at one end, or an accent apart from its letter.")


def _unlocked(handle: int, needed: int) -> Path:
    """A path to exactly this file, even if a program took our permission away."""
    path = Path(f"/proc/self/fd/{handle}")
    if (mode := os.fstat(handle).st_mode) & needed != needed:
        path.chmod(stat.S_IMODE(mode) | needed)
    return path


def _as_text(content: bytes) -> str | None:
    try:
        return None if 0 in content else content.decode()
    except UnicodeDecodeError:
        return None


def _some(names: list[str]) -> str:
    more = len(names) - _NAMES_TOLD
    told = ", ".join(quote(name[:200]) for name in names[:_NAMES_TOLD])
    return f"{told} and {more:,} more" if more > 0 else told
