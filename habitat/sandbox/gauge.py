"""Measures a whole sandbox from outside. The kernel's own limits are for each process alone."""

import os
import re
from collections.abc import Iterable
from functools import partial

from actors.time import SECOND
from habitat.sandbox.limits import MAX_FILES, LimitHit, Limits

_HELD_KILOBYTES = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap):\s+(\d+)", re.MULTILINE)


def is_full(disks: Iterable[int]) -> bool:
    return any(
        disk.f_bfree == 0 or disk.f_files - disk.f_ffree > MAX_FILES
        for disk in map(os.fstatvfs, disks)
    )


def excess(proc: int, limits: Limits) -> LimitHit | None:
    """The limit that the processes in this /proc have passed together, if any."""
    ticks = memory = 0
    threads = -1  # The first process is ours.
    for pid in filter(str.isdigit, os.listdir(proc)):
        try:
            stat = _read(proc, f"{pid}/stat").rpartition(b")")[2].split()
            status = _read(proc, f"{pid}/status")
        except OSError:  # It has just ended.
            continue
        ticks += sum(map(int, stat[11:15]))  # Its own, and those of the children it outlived.
        threads += int(stat[17])
        memory += 1024 * sum(map(int, _HELD_KILOBYTES.findall(status)))
    if threads > limits.processes:
        return LimitHit.PROCESSES
    if memory > limits.memory:
        return LimitHit.MEMORY
    return LimitHit.CPU if ticks * SECOND // os.sysconf("SC_CLK_TCK") > limits.cpu else None


def _read(proc: int, path: str) -> bytes:
    with open(path, "rb", opener=partial(os.open, dir_fd=proc)) as file:
        return file.read()
