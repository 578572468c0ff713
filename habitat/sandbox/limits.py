"""What a sandbox may use, and how to tell an agent that it met a limit or a wall."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import Enum, auto

from actors.time import MINUTE, SECOND, Duration, spell

MEGABYTE = 1_000_000
MAX_FILES = 20_000
"""An empty file takes no disk, but about a kilobyte of the kernel's memory."""


@dataclass(frozen=True, slots=True)
class Limits:
    time: Duration = 2 * MINUTE
    cpu: Duration = 10 * SECOND
    memory: int = 512 * MEGABYTE
    processes: int = 32
    """Threads count too."""
    disk: int = 32 * MEGABYTE
    output: int = 64_000


class LimitHit(Enum):
    TIME = auto()
    CPU = auto()
    MEMORY = auto()
    PROCESSES = auto()
    DISK = auto()
    OUTPUT = auto()
    OPERATOR = auto()

    def reason(self, limits: Limits) -> str:
        return {
            LimitHit.TIME: f"it ran for longer than the limit of {spell(limits.time)}",
            LimitHit.CPU: f"it computed for longer than the limit of {spell(limits.cpu)}",
            LimitHit.MEMORY: f"it needed more memory than the limit of {_size(limits.memory)}",
            LimitHit.PROCESSES: f"it passed the limit of {limits.processes} processes and threads",
            LimitHit.DISK: f"it filled its disk, which holds {_size(limits.disk)} "
            f"and {MAX_FILES:,} files",
            LimitHit.OUTPUT: f"it printed more than the limit of {_size(limits.output)}",
            LimitHit.OPERATOR: "the operator paused you, or stopped the society",
        }[self]


# The kernel refuses these by failing one call. All that shows is how the program words the error.
_SIGNS_OF_A_LIMIT = {
    LimitHit.MEMORY: "MemoryError|Cannot allocate memory|out of memory|memory exhausted",
    LimitHit.PROCESSES: "Resource temporarily unavailable|can't start new thread|Cannot fork",
    LimitHit.DISK: "No space left on device",
}
_SIGNS_OF_A_WALL = {
    "There is no network here. Only the world can be reached.": (
        "Network is unreachable|Connection refused|in name resolution|Name or service not known"
        "|Could not resolve|Failed to connect|ENETUNREACH|ECONNREFUSED|EAI_AGAIN"
    ),
    "Only your own workspace can be read here, and no one else's files.": (
        r"No such file or directory: '(?!/workspace/)(/|\.\.)"
        r"|(^|[ '])(?!/workspace/)(/|\.\.)[^:\n]{0,300}: No such file"
    ),
    "Only your workspace and /tmp can be written.": "Read-only file system|Permission denied",
}


def explain(output: str, limits: Limits, files: Collection[str]) -> list[str]:
    """A sentence for each limit or wall that the end of a program's output shows it met.

    A line of one of its files shows nothing: it may be a note on an error of long ago.
    """
    quoted = {line.strip() for text in files for line in text.splitlines()}
    lines = [line for line in output[-20_000:].splitlines() if line.strip() not in quoted]
    end = "\n".join(lines)[-2_000:]
    signs = {
        f"Something was refused because {stop.reason(limits)}.": sign
        for stop, sign in _SIGNS_OF_A_LIMIT.items()
    } | _SIGNS_OF_A_WALL
    return [sentence for sentence, sign in signs.items() if re.search(sign, end, re.MULTILINE)]


def _size(count: int) -> str:
    return f"{count // MEGABYTE:,} MB" if count % MEGABYTE == 0 else f"{count:,} bytes"
