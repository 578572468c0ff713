"""Distrust: who has read a stranger's words, and which texts lead back to them.

Whatever a wake or a process writes cites its model call. So it is enough to record which of them
read distrusted text; the rest follows the source ids.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from enum import StrEnum
from typing import NamedTuple

from habitat import sources as source_ids
from habitat.records import journal
from habitat.sources import OPERATOR, is_outside
from habitat.store import declared
from habitat.store.db import Cache, Db, Txn, until_written

_WAKE_OF = {"call": "(SELECT wake FROM calls WHERE id = ?)", "wake": "?"}
"""What an outside mind writes cites its wake, since it makes no call of ours."""

EXPOSURE = "exposure:"
"""How an entry that was written in another home cites what its wake had read."""

_LAST_READ = Cache[dict[str, tuple[int, str]]](lambda _: {})
"""By agent: the last exposure that was looked at, and the stranger found by then."""
_VERDICTS = Cache[dict[str, dict[str, str]]](lambda _: {})
"""By reader and source."""
_MOST_VERDICTS = 20_000


class DistrustKind(StrEnum):
    HEARD = "heard"
    """It read a stranger's own words."""
    DERIVED = "derived"
    """It read something that was written after reading them."""
    QUOTED = "quoted"
    """Its journal entry repeats them."""


@until_written("exposures")
def latest_stranger(db: Db, /) -> str:
    """Empty in a home where nobody has read one, and then there is nothing to follow."""
    return db.value("SELECT origin FROM exposures ORDER BY id DESC LIMIT 1") or ""


def expose(
    txn: Txn, agent: str, kind: DistrustKind, origin: str, /, **columns: int | str | None
) -> int:
    """Give the `wake` or the `call` that read it, and the `text` if that was news."""
    return txn.insert("exposures", agent=agent, kind=kind, origin=origin, **columns)


def read_by(db: Db, agent: str) -> str:
    """The last stranger that any of the agent's wakes has led to, or ""."""
    through, stranger = _LAST_READ.of(db).get(agent, (0, ""))
    select = "SELECT origin FROM exposures WHERE id > ? AND agent = ? AND call IS NULL"
    stranger = db.value(f"{select} ORDER BY id DESC LIMIT 1", through, agent) or stranger
    _LAST_READ.of(db)[agent] = db.value("SELECT max(id) FROM exposures") or 0, stranger
    return stranger


def expose_process(txn: Txn, agent: str, call: int, work: object) -> None:
    """A process that read a stranger's words may have put them in anything, whatever it cites.

    It is shown its agent's own writings in many forms, so what those may hold counts as read.
    """
    parts = list(_parts_of(work))
    entries = [part for part in parts if isinstance(part, journal.Entry)]
    heard = [origin for part in parts if is_outside(origin := getattr(part, "origin", ""))]
    heard += [
        origin for entry in entries for origin in _of_entry(txn, entry, (DistrustKind.QUOTED,))
    ]
    for origin in dict.fromkeys(heard):
        expose(txn, agent, DistrustKind.HEARD, origin, call=call)
    if origin := read_by(txn, agent) or Distrust(txn).behind(entry.id for entry in entries):
        expose(txn, agent, DistrustKind.DERIVED, origin, call=call)


def _parts_of(work: object) -> Iterator[object]:
    if isinstance(work, journal.Entry) or hasattr(work, "origin"):
        yield work
    elif isinstance(work, Mapping | list | tuple):
        for part in work.values() if isinstance(work, Mapping) else work:
            yield from _parts_of(part)
    elif is_dataclass(work):
        yield from _parts_of([getattr(work, each.name) for each in fields(work)])


def lately_heard(db: Db, count: int) -> list[tuple[str, str]]:
    """Who said what, the newest first."""
    select = "SELECT origin, text FROM exposures WHERE text IS NOT NULL ORDER BY id DESC LIMIT ?"
    return db.rows(select, count)


def forget_verdicts(db: Db, reader: str) -> None:
    """For when the reader has changed whom it trusts."""
    _VERDICTS.of(db).pop(reader, None)


class Distrust(NamedTuple):
    """One reader's view. Each method gives the stranger that a text leads to, or ""."""

    db: Db
    reader: str = ""
    trusts: Callable[[str], bool] = lambda _: False
    strict: bool = True
    """Whether a journal entry is distrusted like anything else that its wake wrote."""

    def of_text(self, origin: str, sources: Iterable[str]) -> str:
        """For a text that is shown. An entry among its sources is the text itself."""
        if is_outside(origin) and not self.trusts(origin):
            return origin
        if not latest_stranger(self.db):
            return ""
        return next(filter(None, map(self._of_shown, sources)), "")

    def behind(self, sources: Iterable[str]) -> str:
        """For what was drawn from these sources."""
        if not latest_stranger(self.db):
            return ""
        verdicts = _VERDICTS.of(self.db).setdefault(self.reader, {})
        if len(verdicts) > _MOST_VERDICTS:
            verdicts.clear()
        return next(filter(None, (self._search(source, verdicts) for source in sources)), "")

    def _of_shown(self, source: str) -> str:
        if self.strict or (cited := source_ids.parse_entry_id(source)) is None:
            return self.behind([source])
        return next(
            iter(_of_entry(self.db, journal.find(self.db, *cited), (DistrustKind.QUOTED,))), ""
        )

    def _search(self, start: str, verdicts: dict[str, str]) -> str:
        waiting, seen = [start], {start}
        while waiting:
            source = waiting.pop()
            stranger, cited = (verdicts[source], ()) if source in verdicts else self._step(source)
            if stranger:
                verdicts[start] = stranger
                return stranger
            waiting += [each for each in cited if each not in seen]
            seen.update(cited)
        # A wake may be open still, and yet read a stranger.
        verdicts.update((s, "") for s in seen if not s.startswith(("call:", "wake:")))
        return ""

    def _step(self, source: str) -> tuple[str, tuple[str, ...]]:
        """The stranger right behind a source, or else what that source rests on."""
        db = self.db
        if cited := source_ids.parse_entry_id(source):
            kinds = (
                tuple(DistrustKind) if self.strict else (DistrustKind.HEARD, DistrustKind.QUOTED)
            )
            return next(iter(_of_entry(db, journal.find(db, *cited), kinds)), ""), ()
        kind, _, number = source.partition(":")
        if not number.isdecimal():
            return "", ()
        if kind == "call":
            for how, origin in db.rows("SELECT kind, origin FROM exposures WHERE call = ?", number):
                if self.strict if how == DistrustKind.DERIVED else not self.trusts(origin):
                    return origin, ()
        if kind in _WAKE_OF:
            return next(iter(_of_wake(db, source, tuple(DistrustKind))), ""), ()
        table, how_cited = declared.kinds_of(db).get(kind, ("", None))
        if how_cited is None or how_cited.distrust is None:
            return "", ()
        select = f"SELECT {how_cited.distrust} FROM {table} WHERE id = ?"
        origin, packed = db.row(select, number) or (OPERATOR, "")
        if origin == OPERATOR:  # To edit a file is to vouch for it.
            return "", ()
        if is_outside(origin) and not self.trusts(origin):
            return origin, ()
        return "", source_ids.unpack(packed)


def heard_in(db: Db, entry: journal.Entry, kind: DistrustKind) -> str:
    """The stranger whom the entry's wake heard, or quoted, if any."""
    return next(iter(_of_entry(db, entry, (kind,))), "") if latest_stranger(db) else ""


def _of_entry(db: Db, entry: journal.Entry | None, kinds: tuple[DistrustKind, ...]) -> list[str]:
    first = entry.sources[0] if entry and entry.sources else ""
    if first.partition(":")[0] in _WAKE_OF:
        return _of_wake(db, first, kinds)
    select = "SELECT kind, origin FROM exposures WHERE id = ?"
    cited = (s for s in (entry.sources if entry else ()) if s.startswith(EXPOSURE))
    rows = (row for source in cited for row in db.rows(select, source.removeprefix(EXPOSURE)))
    return [origin for kind, origin in rows if kind in kinds]


def _of_wake(db: Db, source: str, kinds: tuple[DistrustKind, ...]) -> list[str]:
    """They were distrusted when they were read, and to trust one later does not undo that."""
    cited, _, number = source.partition(":")
    select = f"SELECT kind, origin FROM exposures WHERE wake = {_WAKE_OF[cited]} ORDER BY id"
    rows = db.execute(select, int(number))
    return [origin for kind, origin in rows if kind in kinds]
