"""File locks, which the kernel releases when their holder dies."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from actors.real_clock import RealClock
from actors.time import MILLISECOND, Duration

FILE_NAME = ".lock"
PRIORITY_FILE_NAME = ".turnstile"
STORE_NAME = "society.db"


class FileLock:
    def __init__(self, path: Path, *, shared: bool = False) -> None:
        how = os.O_RDONLY if path.is_dir() else os.O_RDWR | os.O_CREAT
        self._file = os.open(path, how | os.O_CLOEXEC, 0o644)
        self._kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        self._wall = RealClock()

    def acquire(self, patience: Duration = 0) -> bool:
        for _ in range(patience // MILLISECOND):
            if self._try():
                return True
            self._wall.block(MILLISECOND)
        return self._try()

    def release(self) -> None:
        fcntl.flock(self._file, fcntl.LOCK_UN)

    def close(self) -> None:
        os.close(self._file)

    def _try(self) -> bool:
        try:
            fcntl.flock(self._file, self._kind | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


@contextmanager
def home_lock(home: Path, patience: Duration = 0) -> Iterator[bool]:
    """Whoever is told True is the home's one writer until the block ends.

    The folder's own lock cannot be removed. The file's also keeps out an earlier release.
    """
    with ExitStack() as held:
        locks = (held.enter_context(closing(FileLock(path))) for path in _locked_for(home))
        if not (is_ours := all(lock.acquire(patience) for lock in locks)):
            held.close()
        yield is_ours


def has_writer(home: Path, patience: Duration) -> bool:
    """Those who ask at the same time share the lock, so that none takes another for a writer."""
    for path in filter(Path.exists, _locked_for(home)):
        with closing(FileLock(path, shared=True)) as lock:
            if not lock.acquire(patience):
                return True
    return False


def _locked_for(home: Path) -> list[Path]:
    """Return the paths that a writer locks. A store that is a link is also locked where it lies."""
    paths, store = [home, home / FILE_NAME], home / STORE_NAME
    if store.is_symlink() and store.is_file():
        real = store.resolve()
        beside = real.with_name(FILE_NAME if real.name == STORE_NAME else f".{real.name}.lock")
        if beside.resolve() != paths[-1].resolve():
            paths.append(beside)
    return paths


def writer_priority_lock(home: Path) -> FileLock:
    """A busy daemon holds SQLite's write lock all but an instant, and would starve a command.

    So a command holds this while it writes, and the daemon passes through it before each batch.
    """
    return FileLock(home / PRIORITY_FILE_NAME)
