"""Documents as files. A person's edit becomes a new version, and is never overwritten."""

import errno
import os
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from actors.time import Instant
from habitat import prompts
from habitat.errors import BadInput
from habitat.files import copies, ownership
from habitat.files.copies import Copy
from habitat.records import documents, events, percepts, workspace
from habitat.secrets import Scrubber
from habitat.sources import OPERATOR
from habitat.store import inputs
from habitat.store.db import Db, Txn
from habitat.store.writer import Store
from habitat.text import decode

_Stamp = tuple[int, int, int]
_OUT_OF_REACH = (errno.ENOENT, errno.ENOTDIR, errno.EACCES, errno.ELOOP)
_MOST_ENTRIES = 10 * workspace.MAX_FILES
"""Of files and folders that are looked at, before every wake."""


class EditableFiles:
    def __init__(self, store: Store, scrubber: Scrubber) -> None:
        self._store = store
        self._scrubber = scrubber
        self._home = str(store.home)
        self._cursor = 0
        self._last_wake: Instant | None = None
        self._seen: dict[str, _Stamp | None] = {}

    def take_edits(self, *agents: str) -> None:
        """Look at the society's files, and at those of the agents named."""
        for owner in ("", *filter(None, agents)):
            self._take_edits_of(owner)

    def take_edits_for_a_wake(self, agent: str) -> None:
        """The wakes of one instant share a look at the society's files."""
        if (now := self._store.clock.now()) != self._last_wake:
            self._last_wake = now
            self._take_edits_of("")
        self._take_edits_of(agent)

    def skip_repair(self) -> None:
        """Have `write` begin with what is written from now on, and not with every file."""
        ownership.close_to_others(self._store.home)
        self._cursor = self._store.value("SELECT max(id) FROM documents") or 0

    def _take_edits_of(self, agent: str) -> None:
        place = copies.place(agent, "")
        root = f"{self._home}/{place}"
        for path in documents.AGENT_FILES if agent else (documents.DOCTRINE,):
            seen = self._seen.get(place + path)
            # A stat that fails takes several times as long, and most homes lack some files.
            if _stamp(root + path) != seen if seen else os.access(root + path, os.F_OK):
                self._take_edit(agent, path)
        if agent and documents.has_any(self._store, agent, workspace.FOLDER):
            for path in workspace.sizes(self._store, agent):
                if _is_gone(root + path):  # First, as a file that is deleted makes room.
                    self._take_edit(agent, path)
        for folder in (prompts.FOLDER, workspace.FOLDER) if agent else (prompts.FOLDER,):
            if os.access(root + folder, os.F_OK):
                self._take_folder(agent, root, folder)

    def drop_removed_prompts(self, agent: str) -> None:
        """To remove an override is to ask for no more."""
        for path in documents.sizes(self._store, agent, prompts.FOLDER):
            if not (self._store.home / copies.place(agent, path)).exists():
                self._store.transact(self._store_edit, agent, path, None)

    def write(self) -> None:
        """Bring up to date each file whose document has changed; the first time, every file."""
        store = self._store
        if not self._cursor:
            ownership.close_to_others(store.home)
        changed = documents.changed_since(store, self._cursor)
        stale = [version for version in changed if self._prepare(version)]
        store.commit()
        places = [copies.place(version.agent, version.path) for version in stale]
        for version, where in zip(stale, places, strict=True):
            try:
                self._replace(version, where)
            except copies.IN_THE_WAY as obstacle:
                copies.report_obstacle(store, self._scrubber.text(where), obstacle)
        copies.sync(store.home, places)
        self._cursor = max((version.id for version in changed), default=self._cursor)

    def _take_folder(self, agent: str, root: str, folder: str) -> None:
        paths, is_cut = _files_under(root, folder)
        for path in paths:
            self._take_edit(agent, path)
        if is_cut and not events.was_told(self._store, f"file/{copies.place(agent, folder)}"):
            self._complain(
                where := copies.place(agent, folder),
                f"Not all of {where} is taken in. It has more than {workspace.MAX_DEPTH} levels, "
                f"or {_MOST_ENTRIES:,} files and folders.",
            )

    def _prepare(self, version: documents.Version) -> bool:
        """Note what we are about to write, so that a crash is never taken for an edit."""
        where = copies.place(version.agent, version.path)
        if self._take_edit(version.agent, version.path):
            return False
        copy = copies.known(self._store, where)
        if copy.through >= version.id and (version.text is None or where in self._seen):
            return False
        mark = None if version.text is None else copies.digest(version.text.encode())
        copies.remember(self._store, where, copy._replace(next_mark=mark))
        return True

    def _replace(self, version: documents.Version, where: str) -> None:
        if self._take_edit(version.agent, version.path):  # Saved while we were committing.
            return
        file, copy = self._store.home / where, copies.known(self._store, where)
        if where in self._seen and copy.mark is None:
            copies.set_aside(file)
        if version.text is None:
            file.unlink(missing_ok=True)
            self._seen.pop(where, None)
        else:
            copies.write_whole(file, version.text.encode())
            self._seen[where] = _stamp(file)
        copies.remember(self._store, where, Copy(version.id, copy.next_mark))

    def _take_edit(self, agent: str, path: str) -> bool:
        where = copies.place(agent, path)
        if (stamp := _stamp(f"{self._home}/{where}")) is None:
            self._seen.pop(where, None)
            return _can_be_deleted(path) and self._take_deletion(agent, path)
        if self._seen.get(where) == stamp:
            return False
        is_first_look = where not in self._seen
        self._seen[where] = stamp
        store, copy = self._store, copies.known(self._store, where)
        try:
            with copies.open_file(f"{self._home}/{where}", "rb") as file:
                data = file.read(workspace.MAX_FILE_BYTES + 1)
            if (mark := copies.digest(data)) in (copy.mark, copy.next_mark):
                if mark != copy.mark:
                    copies.remember(store, where, copy._replace(mark=mark))
                return False
            ours = documents.read(store, agent, path) if is_first_look else None
            if ours is not None and copies.is_torn(copy, ours.encode(), data):
                copies.remember(store, where, copy._replace(through=0, mark=mark))
                return False
            text = self._scrubber.text(_accept(store, agent, path, data))
        except (BadInput, OSError) as problem:
            copies.remember(store, where, copy._replace(mark=None))
            self._complain(f"{where}/{stamp}", f"The edit of {where} was not taken in. {problem}")
            return False
        version = store.transact(self._store_edit, agent, path, text)
        copies.remember(store, where, Copy(version, mark))
        return True

    def _take_deletion(self, agent: str, path: str) -> bool:
        store, where = self._store, copies.place(agent, path)
        copy, root = copies.known(store, where), f"{self._home}/{copies.place(agent, '')}"
        was_there = store.value("SELECT text NOT NULL FROM documents WHERE id = ?", copy.through)
        if not (was_there and _is_gone(root + path)):
            return False
        if _is_lost(root, path):
            copies.remember(store, where, copy._replace(through=0))
            return False
        copies.remember(store, where, Copy(store.transact(self._store_edit, agent, path, None)))
        return True

    def _store_edit(self, txn: Txn, agent: str, path: str, text: str | None) -> int:
        if text != documents.read(txn, agent, path):
            edit = inputs.record(txn, "edit", {"agent": agent, "path": path, "text": text})
            documents.write(txn, agent, path, text, OPERATOR, [edit.source])
            is_deleted = text is None and _can_be_deleted(path)
            told = f"The operator {'deleted' if is_deleted else 'edited'} {path}."
            events.record(txn, "edit", told, agent or None, OPERATOR, [edit.source])
            if agent and not path.startswith(prompts.FOLDER):
                percepts.notify(txn, agent, told)
        version = documents.latest(txn, agent, path)
        return 0 if version is None else version.id

    def _complain(self, incident: str, text: str) -> None:
        self._store.transact(events.alert_once, f"file/{incident}", self._scrubber.text(text))


def verify(db: Db, home: Path) -> Iterator[str]:
    """Name each file of ours that is lost or unreadable. An edit or a deletion is no fault."""
    for version in documents.changed_since(db, 0):
        where = copies.place(version.agent, version.path)
        if version.text is None or not copies.known(db, where).through:
            continue
        try:
            with copies.open_file(home / where, "rb") as file:
                _accept(db, version.agent, version.path, file.read(workspace.MAX_FILE_BYTES + 1))
        except OSError as error:
            is_there = isinstance(error, IsADirectoryError | FileExistsError | PermissionError)
            root = f"{home}/{copies.place(version.agent, '')}"
            if _can_be_deleted(version.path) and not (is_there or _is_lost(root, version.path)):
                continue
            if not version.path.startswith(prompts.FOLDER):
                first = "once that is mended, " if isinstance(error, copies.IN_THE_WAY) else ""
                yield f"{where}: {error.strerror}; {first}the next run restores it"
            elif is_there:  # A missing override is no fault: the next run drops it.
                yield f"{where}: {error.strerror}"
        except BadInput as problem:
            if len(version.text.encode()) <= workspace.MAX_FILE_BYTES:
                yield f"{where}: {problem}"


def _accept(db: Db, agent: str, path: str, data: bytes) -> str:
    if len(data) > workspace.MAX_FILE_BYTES:
        raise BadInput(f"It is larger than the limit of {workspace.MAX_FILE_BYTES:,} bytes.")
    if path.startswith(f"{workspace.FOLDER}/"):
        workspace.path_of(path)
        workspace.check_room(workspace.sizes(db, agent), path, len(data))
    return decode(data, path)


def _stamp(file: str | Path) -> _Stamp | None:
    try:
        status = os.stat(file)  # noqa: PTH116 - runs several times at every wake
    except OSError as error:
        if error.errno not in _OUT_OF_REACH:
            raise
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _is_gone(file: str) -> bool:
    """Not if it merely cannot be seen, as for lack of permission."""
    try:
        os.lstat(file)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    return False


def _can_be_deleted(path: str) -> bool:
    """The rest are put back: an agent cannot do without them, or their loss is a slip."""
    return path == documents.WORKING_MEMORY or path.startswith(f"{workspace.FOLDER}/")


def _is_lost(root: str, path: str) -> bool:
    """It went with the agent's whole folder, or lies behind a link that leads nowhere just now."""
    first = root + path.partition("/")[0]
    if not _is_gone(first):
        return _stamp(first) is None
    return any(_is_gone(root + each) for each in documents.SELF)


def _files_under(root: str, folder: str) -> tuple[list[str], bool]:
    """Plain files only, since a link could lead anywhere, and not an editor's own.

    Also says whether it stopped at a limit.
    """
    found: list[str] = []
    waiting, room, is_cut = deque([folder]), _MOST_ENTRIES, False
    while waiting:
        inner = waiting.popleft()
        try:
            with os.scandir(root + inner) as listing:
                entries = list(islice(listing, room + 1))
        except (FileNotFoundError, *copies.IN_THE_WAY):
            continue
        if (room := room - len(entries)) < 0:
            return sorted(found), True
        for entry in sorted(entries, key=lambda entry: entry.name):
            name = entry.name
            if name.startswith((".", "#")) or name.endswith("~") or not name.isprintable():
                continue
            if entry.is_file(follow_symlinks=False):
                found.append(f"{inner}/{name}")
            elif entry.is_dir(follow_symlinks=False):
                if inner.count("/") < workspace.MAX_DEPTH:
                    waiting.append(f"{inner}/{name}")
                else:
                    is_cut = True
    return sorted(found), is_cut
