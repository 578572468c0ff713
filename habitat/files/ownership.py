"""A home is its owner's alone: closed to other users, and still the owner's after root's visit."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from actors.real_clock import system_time
from actors.time import SECOND
from habitat.files.depth import DEEPEST

_CLOCK_GRAIN = 2 * SECOND
"""The coarsest with which a file system notes a change."""


def close_to_others(home: Path) -> None:
    """The store and the agents' folders too, which may be links, or lie in a folder like /tmp."""
    # Every command imports this module, and few the store.
    from habitat.files.layout import KERNEL
    from habitat.store.db import STORE_FILES

    folders = [path.name for path in KERNEL if path.agents_write]
    if home.stat().st_mode & stat.S_ISVTX:
        for name in folders:
            (home / name).mkdir(exist_ok=True)
    for path in (home, *(home / name for name in (*STORE_FILES, *folders))):
        close(path)


def close(path: Path) -> None:
    """A folder that all users share is left open, as is one on a disk that knows no modes."""
    with suppress(OSError):
        status = path.stat()
        is_theirs = status.st_uid in (path.parent.stat().st_uid, path.lstat().st_uid)
        if is_theirs and status.st_mode & 0o077 and not status.st_mode & stat.S_ISVTX:
            path.chmod(stat.S_IMODE(status.st_mode) & ~0o077)


def visited(folder: Path) -> os.stat_result | None:
    """If this is root in another user's folder, or in one to be made there: whose it is."""
    if os.geteuid() != 0:
        return None
    folder = folder.absolute()
    status = next(each for each in (folder, *folder.parents) if each.exists()).stat()
    return status if status.st_uid != 0 else None


@contextmanager
def as_its_owner(folder: Path) -> Iterator[None]:
    """What root makes in another user's folder meanwhile is that user's afterwards."""
    owner, since = visited(folder), (system_time() - _CLOCK_GRAIN) * 1_000
    try:
        yield
    finally:
        if owner is not None:
            _hand_over(str(folder.resolve()), None, owner, since, DEEPEST + 3)


def _hand_over(
    name: str, inside: int | None, owner: os.stat_result, since: int, levels: int
) -> None:
    """By handles, and through no link: the owner must not be able to aim it at another file."""
    with suppress(OSError):
        status = os.stat(name, dir_fd=inside, follow_symlinks=False)
        if stat.S_ISLNK(status.st_mode) and status.st_uid == 0 and status.st_ctime_ns >= since:
            os.chown(name, owner.st_uid, owner.st_gid, dir_fd=inside, follow_symlinks=False)
        if not (stat.S_ISDIR(status.st_mode) or stat.S_ISREG(status.st_mode)):
            return
        handle = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=inside)
        try:
            status = os.fstat(handle)
            is_folder = stat.S_ISDIR(status.st_mode)
            is_new = status.st_uid == 0 and status.st_ctime_ns >= since
            if is_new and (is_folder or status.st_nlink == 1):
                os.fchown(handle, owner.st_uid, owner.st_gid)
            for inner in os.listdir(handle) if is_folder and levels else ():  # noqa: PTH208
                _hand_over(inner, handle, owner, since, levels - 1)
        finally:
            os.close(handle)
