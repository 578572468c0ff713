"""How the daemon's actors are doing. It is no part of the history, so it is kept in a file.

Another process reads it with `read`; the daemon's own can call `survey`.
"""

import json
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Literal, TypedDict, cast

from actors.supervision import Tree
from actors.time import MILLISECOND, SECOND, iso
from habitat.agent.context import Society
from habitat.files import atomic
from habitat.text import clip, to_json

FILE_NAME = ".health.json"
MOST_LISTED = 600

_SOONEST = 2 * SECOND
_PER_ACTOR = MILLISECOND
"""A survey takes under a microsecond for each actor, so it never takes a thousandth of the time."""
_ERROR_TOKENS = 100


class ActorHealth(TypedDict):
    name: str
    state: Literal["idle", "acting", "restarting", "down"]
    mail: int
    mailbox: int
    crashes: int
    crashed: str | None
    """When it last did, on the society's clock."""
    error: str | None


class Health(TypedDict):
    actors: int
    acting: int
    down: int
    crashes: int
    mail: int
    listed: list[ActorHealth]
    """In the tree's order. In a large society, every actor in trouble comes before any other."""


def survey(society: Society) -> Health:
    tree = society.run.tree
    assert tree is not None
    cells = tree.cells
    down = [name for name, cell in cells.items() if not cell.up]
    busy = [name for name, cell in cells.items() if cell.acting or cell.mailbox]
    chosen = _first(down, [n for n in tree.setbacks if n in cells], busy, cells)
    return {
        "actors": len(cells),
        "acting": sum(cells[name].acting for name in busy),
        "down": len(down),
        "crashes": sum(each.count for name, each in tree.setbacks.items() if name in cells),
        "mail": sum(len(cells[name].mailbox) for name in busy),
        "listed": [_of_actor(society, tree, name) for name in cells if name in chosen],
    }


def _first(*groups: Iterable[str]) -> set[str]:
    chosen: set[str] = set()
    for name in chain(*groups):
        if len(chosen) == MOST_LISTED:
            break
        chosen.add(name)
    return chosen


def _of_actor(society: Society, tree: Tree, name: str) -> ActorHealth:
    cell, setbacks = tree.cells[name], tree.setbacks.get(name)
    error = setbacks and f"{type(setbacks.last.error).__name__}: {setbacks.last.error}"
    return {
        "name": name,
        "state": ("acting" if cell.acting else "idle") if cell.up else _fate(tree, name),
        "mail": len(cell.mailbox),
        "mailbox": cell.mailbox.capacity,
        "crashes": setbacks.count if setbacks else 0,
        "crashed": iso(setbacks.time) if setbacks else None,
        "error": clip(society.scrubber.text(error), _ERROR_TOKENS) if error else None,
    }


def is_given_up(tree: Tree, name: str) -> bool:
    return not tree.cells[name].up and _fate(tree, name) == "down"


def _fate(tree: Tree, name: str) -> Literal["restarting", "down"]:
    """An actor that is down comes back if it, or a branch above it, is waiting to be restarted."""
    now = tree.clock.now()
    for each in (name, *map(str, PurePosixPath(name).parents)):
        setbacks = tree.setbacks.get(each)
        if setbacks and setbacks.time + (setbacks.last.restart_in or -1) >= now:
            return "restarting"
    return "down"


async def keep_publishing(society: Society) -> None:
    """While nothing changes, nothing is written. The file goes when the daemon does."""
    file, last = society.home / FILE_NAME, None
    try:
        while True:
            if (health := survey(society)) != last:
                with suppress(OSError):  # A full disk is for the store to report.
                    with atomic.replacing(file, durable=False, sole_writer=True) as draft:
                        draft.write_text(to_json(health), "utf-8")
                    last = health
            await society.wall.sleep(max(_SOONEST, health["actors"] * _PER_ACTOR))
    finally:
        with suppress(OSError):
            file.unlink()


def read(home: Path) -> Health | None:
    """Only to be believed while a daemon runs: one that was killed leaves its last behind."""
    try:
        return cast(Health, json.loads((home / FILE_NAME).read_bytes()))
    except (FileNotFoundError, ValueError):
        return None
