"""journal.jsonl and heartbeat.jsonl: copies that grow at the end, and are rebuilt if disturbed.

Appends are not synced, so a power cut can leave zeros in a file of the right size and time. Each
start therefore reads the files against a checksum that grows with them.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from habitat.files import copies
from habitat.files.copies import Copy
from habitat.records import events, journal, pulses
from habitat.store.db import Db
from habitat.store.writer import Store

_TO_BE_REBUILT = "0@never"
_BLOCK = 1 << 20
_SPARE = 16 * _BLOCK
"""How much of a file is read beyond the length that it should have."""


@dataclass(frozen=True, slots=True)
class Log:
    name: str
    rows_after: Callable[[Db, int], Iterable[journal.Entry | pulses.Pulse]]
    may_be_shortened: bool = False

    def read(
        self, db: Db, after: int, only: set[str] | None = None
    ) -> tuple[dict[str, bytes], int]:
        """Each agent's lines, and the position of the last row."""
        lines = defaultdict(list)
        for row in self.rows_after(db, after):
            after = row.position
            if only is None or row.agent in only:
                lines[row.agent].append(row.as_line())
        return {agent: "\n".join([*own, ""]).encode() for agent, own in lines.items()}, after

    def write(self, store: Store, repair: Iterable[str] = ()) -> None:
        """Append what is new. The files of the agents in `repair` are also read and checked."""
        store.commit()
        cursor = copies.known(store, self.name).through
        new, last = self.read(store, cursor)
        disturbed, doubted = set(), set(repair)
        for agent in sorted({*new, *doubted}):
            with self._unless_blocked(store, agent):
                if not self._is_as_left(store, agent, cursor, read=agent in doubted):
                    disturbed.add(agent)
                elif agent in new:
                    self._extend(store, agent, new[agent], last)
        if disturbed:
            whole, _ = self.read(store, 0, only=disturbed)
            for agent in sorted(disturbed):
                with self._unless_blocked(store, agent):
                    self._rebuild(store, agent, whole.get(agent, b""), last)
        if last != cursor:
            copies.remember(store, self.name, Copy(last))

    @contextmanager
    def shortened(self, store: Store, agents: Sequence[str]) -> Iterator[None]:
        """Around the removal of old rows. No crash leaves a file that looks tampered with."""
        self.write(store, repair=agents)
        for agent in agents:
            copies.remember(store, copies.place(agent, self.name), Copy(mark=_TO_BE_REBUILT))
        store.commit()
        for agent in agents:
            with self._unless_blocked(store, agent):
                (store.home / copies.place(agent, self.name)).unlink(missing_ok=True)
        copies.sync(store.home, (copies.place(agent, self.name) for agent in agents))
        yield
        self.write(store, repair=agents)

    def verify(self, db: Db, home: Path, *, growing: bool) -> Iterator[str]:
        """A copy may lag behind the store, but never differ, nor lose what it was given."""
        for agent, expected in self.read(db, 0)[0].items():
            where = copies.place(agent, self.name)
            file = home / where
            found = _start_of(file, len(expected) + _SPARE)
            written = int((copies.known(db, where).mark or "0").partition("@")[0])
            if growing and self.may_be_shortened:  # Perhaps since `db` was opened.
                start = expected.find(found.partition(b"\n")[0])
                expected, written = expected[start:] if start >= 0 else b"", 0
            if not (expected.startswith(found) or (growing and found.startswith(expected))):
                pairs = zip(found.split(b"\n"), expected.split(b"\n"), strict=False)
                line = next((n for n, (one, other) in enumerate(pairs, 1) if one != other), 1)
                yield f"{where} differs from the store at line {line}; the next run restores it"
            elif len(found) < written:
                yield f"{where} is missing or cut short; the next run restores it"

    @contextmanager
    def _unless_blocked(self, store: Store, agent: str) -> Iterator[None]:
        try:
            yield
        except copies.IN_THE_WAY as obstacle:
            where = copies.place(agent, self.name)
            copies.remember(store, where, Copy(mark=_TO_BE_REBUILT))  # It has missed lines.
            copies.report_obstacle(store, where, obstacle)

    def _is_as_left(self, store: Store, agent: str, cursor: int, *, read: bool) -> bool:
        where = copies.place(agent, self.name)
        file, copy = store.home / where, copies.known(store, where)
        found = _mark(file, _checksum_of(file) if read else _checksum_in(copy))
        # One is ahead of the cursor if the last round failed after it had had its turn.
        if found == copy.mark and copy.through <= cursor:
            return True
        copies.open_in_its_folder(file, "ab").close()  # Fail before all its rows are read.
        return False

    def _extend(self, store: Store, agent: str, new: bytes, last: int) -> None:
        where = copies.place(agent, self.name)
        file = store.home / where
        with copies.open_in_its_folder(file, "ab") as log:
            log.write(new)
        checksum = zlib.crc32(new, _checksum_in(copies.known(store, where)))
        copies.remember(store, where, Copy(last, _mark(file, checksum)))

    def _rebuild(self, store: Store, agent: str, whole: bytes, last: int) -> None:
        where = copies.place(agent, self.name)
        file = store.home / where
        found = _start_of(file, limit := len(whole) + _SPARE)
        if len(found) == limit or not copies.is_part_of(whole, found):
            kept = copies.set_aside(file).name
            told = f"{where} had been changed. It is restored, and the changed copy is {kept}."
            store.transact(events.record, events.ALERT, told, agent)
        copies.write_whole(file, whole)
        copies.remember(store, where, Copy(last, _mark(file, zlib.crc32(whole))))


HEARTBEATS = Log("heartbeat.jsonl", pulses.everyones, may_be_shortened=True)
LOGS = (Log("journal.jsonl", journal.everyones), HEARTBEATS)


def _start_of(file: Path, length: int) -> bytes:
    if not file.is_file():
        return b""
    with file.open("rb") as opened:
        return opened.read(length)


def _mark(file: Path, checksum: int) -> str | None:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return f"{status.st_size}@{status.st_mtime_ns}#{checksum}"


def _checksum_in(copy: Copy) -> int:
    return int((copy.mark or "").partition("#")[2] or 0)


def _checksum_of(file: Path) -> int:
    checksum = 0
    if file.is_file():
        with file.open("rb") as opened:
            while block := opened.read(_BLOCK):
                checksum = zlib.crc32(block, checksum)
    return checksum
