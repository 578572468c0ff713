"""What ties a yes to the one folder in which it was given.

Each is an empty file, whose inode and time of change are noted in the store. No copy can keep
both, so neither a copy of the home nor an older store that is put back in it has the ticket.
"""

import os
from pathlib import Path

from habitat.files import copies, ownership
from habitat.store.db import Db

FOLDER = ".approvals"
OF_THE_HOME = 0
"""No permit has this number. Its ticket stands for the answers that wait to be applied."""


def give(db: Db, permit: int) -> None:
    if (file := _file(db, permit)) is not None:
        file.parent.mkdir(exist_ok=True)
        file.unlink(missing_ok=True)
        file.touch()
        if owner := ownership.visited(file.parents[1]):  # Later, that would change its stamp.
            os.chown(file, owner.st_uid, owner.st_gid, follow_symlinks=False)
        copies.sync(file.parents[1], [_place(permit)])
        db.execute("REPLACE INTO copies VALUES (?, 0, ?, NULL)", _place(permit), _stamp(file))


def take(db: Db, permit: int) -> None:
    if (file := _file(db, permit)) is not None:
        file.unlink(missing_ok=True)


def was_given(db: Db, permit: int) -> bool:
    """An earlier release gave none."""
    return copies.known(db, _place(permit)).mark is not None


def is_here(db: Db, permit: int) -> bool:
    file = _file(db, permit)
    if file is None or not file.is_file():
        return False
    return copies.known(db, _place(permit)).mark == _stamp(file)


def _place(permit: int) -> str:
    return f"{FOLDER}/{permit}"


def _file(db: Db, permit: int) -> Path | None:
    """None for a store that is only in memory."""
    store = db.value("SELECT file FROM pragma_database_list WHERE name = 'main'")
    return Path(store).parent / _place(permit) if store else None


def _stamp(file: Path) -> str:
    status = file.stat()
    return f"{status.st_ino} {status.st_ctime_ns}"
