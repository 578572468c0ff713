"""Noticing that the writer's files were moved, replaced or overwritten while it had them open."""

import os
import sqlite3
from pathlib import Path

from habitat.errors import Failure


class FileChanged(Failure):
    """A file is no longer the one that the writer opened."""

    def __init__(self, path: str, how: str, *, is_spoilt: bool = False) -> None:
        self.what = f"{path} was {how}"
        self.is_spoilt = is_spoilt
        """Whether the file that the writer has open has lost its content too."""
        self.is_told = False
        super().__init__(f"{self.what} while it was in use.")


class FileWatch:
    """Watches the files by `stat` alone: closing one that SQLite has open would drop its locks."""

    def __init__(self, connection: sqlite3.Connection, store: Path, lock: Path) -> None:
        self._connection = connection
        self._edition = self._edition_now()
        real = store.resolve()  # SQLite keeps its log beside the file itself, not beside a link.
        self._store, self._log = str(store.absolute()), f"{real}-wal"
        self._home = str(store.absolute().parent)
        paths = self._home, self._store, self._log, f"{real}-shm", str(lock.absolute())
        self._seen = {path: found for path in paths if (found := _stat(path))}

    def change(self) -> FileChanged | None:
        before = self._seen
        # The log before the store, so that a checkpoint in between is seen in both.
        now = {path: found for path in reversed(before) if (found := _stat(path))}
        for path, was in before.items():
            if path not in now:
                return FileChanged(path, "moved or removed")
            if not os.path.samestat(now[path], was):
                return FileChanged(path, "replaced")
        store, log = self._store, self._log
        if now[store].st_size < before[store].st_size and not self._was_vacuumed():
            return FileChanged(store, "written over", is_spoilt=True)
        # Whoever empties the log in the proper way first copies it into the store.
        is_shorter = log in now and now[log].st_size < before[log].st_size
        if is_shorter and now[store].st_mtime_ns < before[log].st_mtime_ns:
            return FileChanged(log, "written over", is_spoilt=True)
        self._seen = {path: now[path] for path in before}
        return None

    def has_home(self) -> bool:
        return self._has(self._home)

    def has_store(self) -> bool:
        return self._has(self._store)

    def has_log(self) -> bool:
        return all(map(self._has, self.log_files()))

    def log_files(self) -> list[str]:
        return [path for path in self._seen if path.endswith(("-wal", "-shm"))]

    def _was_vacuumed(self) -> bool:
        before, self._edition = self._edition, self._edition_now()
        return before is not None and self._edition is not None and self._edition > before

    def _edition_now(self) -> int | None:
        try:
            return int(self._connection.execute("PRAGMA schema_version").fetchone()[0])
        except sqlite3.DatabaseError:
            return None

    def _has(self, path: str) -> bool:
        found = _stat(path)
        return found is not None and os.path.samestat(found, self._seen[path])


def _stat(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)  # noqa: PTH116 - before every commit
    except (FileNotFoundError, NotADirectoryError):
        return None
