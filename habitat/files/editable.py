"""Documents as files. A person's edit becomes a new version, and is never overwritten."""

import os
from collections.abc import Iterator
from pathlib import Path

from habitat import documents, events, inputs, percepts, prompts, workspace
from habitat.errors import BadInput
from habitat.files import copies
from habitat.files.copies import Copy
from habitat.secrets import Scrubber
from habitat.sources import OPERATOR
from habitat.store import Db, Store, Txn
from habitat.text import decode

_Stamp = tuple[int, int, int]


class EditableFiles:
    def __init__(self, store: Store, scrubber: Scrubber) -> None:
        self._store = store
        self._scrubber = scrubber
        self._home = str(store.home)
        self._cursor = 0
        self._seen: dict[str, _Stamp | None] = {}

    def take_edits(self, agent: str) -> None:
        """Look at the society's files, and at one agent's if it is named."""
        if agent:
            self.take_edits("")
        place = copies.place(agent, "")
        root = f"{self._home}/{place}"
        for path in documents.AGENT_FILES if agent else (documents.DOCTRINE,):
            if _stamp(root + path) != self._seen.get(place + path):
                self._take_edit(agent, path)
        for folder in (prompts.FOLDER, workspace.FOLDER) if agent else (prompts.FOLDER,):
            for path in _files_under(root, folder) if os.access(root + folder, os.F_OK) else ():
                self._take_edit(agent, path)

    def drop_removed_prompts(self, agent: str) -> None:
        """Other files are restored when missing. To remove an override is to ask for no more."""
        for path in documents.sizes(self._store, agent, prompts.FOLDER):
            if not (self._store.home / copies.place(agent, path)).exists():
                self._store.transact(self._store_edit, agent, path, None)

    def write(self) -> None:
        """Bring up to date each file whose document has changed; the first time, every file."""
        store = self._store
        changed = documents.changed_since(store, self._cursor)
        stale = [version for version in changed if self._prepare(version)]
        store.commit()
        for version in stale:
            where = copies.place(version.agent, version.path)
            try:
                self._replace(version, where)
            except copies.IN_THE_WAY as obstacle:
                copies.report_obstacle(store, self._scrubber.text(where), obstacle)
        self._cursor = max((version.id for version in changed), default=self._cursor)

    def _prepare(self, version: documents.Version) -> bool:
        """Note what we are about to write, so that a crash is never taken for an edit."""
        where = copies.place(version.agent, version.path)
        self._take_edit(version.agent, version.path)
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
            return False
        if self._seen.get(where) == stamp:
            return False
        self._seen[where] = stamp
        store, copy = self._store, copies.known(self._store, where)
        try:
            with (store.home / where).open("rb") as file:
                data = file.read(workspace.MAX_FILE_BYTES + 1)
            if (mark := copies.digest(data)) in (copy.mark, copy.next_mark):
                if mark != copy.mark:
                    copies.remember(store, where, copy._replace(mark=mark))
                return False
            text = self._scrubber.text(_accept(store, agent, path, data))
        except (BadInput, OSError) as problem:
            copies.remember(store, where, copy._replace(mark=None))
            self._complain(f"{where}/{stamp}", f"The edit of {where} was not taken in. {problem}")
            return False
        version = store.transact(self._store_edit, agent, path, text)
        copies.remember(store, where, Copy(version, mark))
        return True

    def _store_edit(self, txn: Txn, agent: str, path: str, text: str | None) -> int:
        if text != documents.read(txn, agent, path):
            edit = inputs.record(txn, "edit", {"agent": agent, "path": path, "text": text})
            documents.write(txn, agent, path, text, OPERATOR, [edit.source])
            told = f"The operator edited {path}."
            events.record(txn, "edit", told, agent or None, OPERATOR, [edit.source])
            if agent and not path.startswith(prompts.FOLDER):
                percepts.notify(txn, agent, told)
        version = documents.latest(txn, agent, path)
        return 0 if version is None else version.id

    def _complain(self, incident: str, text: str) -> None:
        self._store.transact(events.alert_once, f"file/{incident}", self._scrubber.text(text))


def verify(db: Db, home: Path) -> Iterator[str]:
    """Name each file that we wrote and that is gone or unreadable. An edit is no fault."""
    for version in documents.changed_since(db, 0):
        where = copies.place(version.agent, version.path)
        if version.text is None or not copies.known(db, where).through:
            continue
        try:
            with (home / where).open("rb") as file:
                _accept(db, version.agent, version.path, file.read(workspace.MAX_FILE_BYTES + 1))
        except OSError as error:
            is_there = isinstance(error, IsADirectoryError | PermissionError)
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
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _files_under(root: str, folder: str) -> Iterator[str]:
    """Plain files only, since a link could lead anywhere, and not an editor's own."""
    try:
        with os.scandir(root + folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries[: 2 * workspace.MAX_FILES]:
        if entry.name.startswith((".", "#")) or entry.name.endswith("~"):
            continue
        if not entry.name.isprintable():
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from _files_under(root, f"{folder}/{entry.name}")
        elif entry.is_file(follow_symlinks=False):
            yield f"{folder}/{entry.name}"
