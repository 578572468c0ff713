"""A disk that takes no more: the run ends as in a crash, and begins again once there is room."""

import errno
import os
import shutil
import sqlite3
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from actors.time import MINUTE, SECOND, Duration, Instant, spell
from habitat.agent.context import Society
from habitat.errors import Failure
from habitat.late import structlog
from habitat.life import verbs
from habitat.locks import home_lock
from habitat.records import events
from habitat.store.db import Db, Txn
from habitat.store.sqlite_errors import is_machines_fault
from society.runtime.care import webhook
from society.runtime.units import start_command

ROOM = 32 * 10**6
"""Bytes that must be free to begin again. With less, paid replies would soon be lost anew."""
FIRST_PAUSE = SECOND

_LONGEST_PAUSE = 5 * MINUTE
_CANNOT_WRITE = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EROFS}


def fault_in(error: BaseException) -> str | None:
    """What the disk said, if that is what this error comes down to."""
    if isinstance(error, BaseExceptionGroup):
        return next(filter(None, map(fault_in, error.exceptions)), None)
    if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
        return os.strerror(error.errno)
    return str(error) if is_machines_fault(error) else None


def free_bytes(home: Path) -> int:
    return shutil.disk_usage(home).free


def failure(home: Path, said: str) -> Failure:
    return Failure(
        f"{home} cannot be written: {said}. What was committed is safe.\n"
        f"Make room on the disk, then go on: {start_command(home)}"
    )


@dataclass
class DiskIncident:
    """One incident, however many starts fail in it. The store cannot hold it, so this does."""

    society: Society
    """The run that it ended, whose store is closed."""
    said: str
    began: Instant
    pause: Duration
    is_told: bool = False
    is_over: bool = False

    @staticmethod
    def begin(society: Society, said: str, last: "DiskIncident | None") -> "DiskIncident":
        """A disk that fails again at once is tried ever more rarely: each try may lose a reply."""
        now = society.wall.now()
        is_relapse = last is not None and now - last.began < 2 * _LONGEST_PAUSE
        outage = DiskIncident(
            society, said, now, last.pause if last and is_relapse else FIRST_PAUSE
        )
        with suppress(OSError):  # The log may be on the same disk.
            structlog.get_logger().warning(events.ALERT, text=outage.text)
        return outage

    @property
    def text(self) -> str:
        return (
            f"The home cannot be written: {self.said}. No call is made until it can be, with "
            f"{ROOM // 10**6} MB free. The society then goes on by itself."
        )

    async def wait_out(self) -> bool:
        """Until it is worth another start. False if the operator halts the daemon meanwhile."""
        society = self.society
        with home_lock(society.home, patience=2 * SECOND):  # To commands, it is still running.
            while True:
                self.is_told = self.is_told or await webhook.tell_at_once(society, self.text)
                await society.wall.sleep(self.pause)
                if await self._is_halted():
                    return False
                if society.run.until is not None and society.wall.now() > society.run.until:
                    raise failure(society.home, self.said)
                if free_bytes(society.home) >= ROOM:
                    self.pause = min(2 * self.pause, _LONGEST_PAUSE)
                    return True

    def end(self, society: Society) -> None:
        """In the run that follows."""

        def record(txn: Txn) -> None:
            events.record(txn, events.ALERT, self.text)
            if self.is_told:
                webhook.note_as_told(society.store, events.last_id(txn))
            lasted = spell(max(society.wall.now() - self.began, 0) // SECOND * SECOND)
            events.record(txn, events.RECOVERY, f"The home can be written again, after {lasted}.")

        society.store.transact(record)
        society.store.commit()
        self.is_over = True

    async def _is_halted(self) -> bool:
        from habitat.store import async_reads

        society = self.society
        try:
            return await async_reads.read(
                lambda: Db.snapshot(society.home), lambda db: verbs.was_told_to_halt(db, society)
            )
        except sqlite3.OperationalError:  # Even a reader needs a little room.
            return False
