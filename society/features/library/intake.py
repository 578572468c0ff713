"""How reading gets into the store. Agents read only the store, so a replay needs no folder."""

import hashlib
import os
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from importlib.resources import as_file, files
from pathlib import Path, PurePosixPath

import anyio.to_thread

from habitat import sources
from habitat.agent.context import Society
from habitat.agent.serving import background
from habitat.home import roster
from habitat.home.input_dispatcher import hand_in
from habitat.records import events
from habitat.settings import values
from habitat.settings.load import Config
from habitat.store.inputs import Input
from habitat.store.state import EVERYONE, Slot
from habitat.text import clip, quote
from society import ext
from society.features.library.access import FOLDER_ORIGIN
from society.features.library.catalog import Catalog, Shelf, add_version
from society.features.library.folder import Scan, Scanner
from society.features.library.settings import READING

FILES = "reading"
TROUBLE = "reading trouble"
"""The kinds of input."""
POLL = 5 * ext.SECOND

_TROUBLE_TOLD = Slot[str]("reading trouble", str, "")
_HELD = re.compile(r"after-([^/]+)/")
_HEADING = re.compile(r"(?:---\n.*?\n---\n\s*)?# +([^\n]+)", re.DOTALL)
_TITLE_TOKENS = 40
_NAMED_IN_AN_ALERT = 5


class Watcher:
    """Hands in the differences between the operator's folder and the store."""

    def __init__(self, society: Society, name: str) -> None:
        self._society, self._name = society, name
        self._folder = society.config_folder / name
        self._scanner = Scanner(self._folder, society.config_folder)
        self._unsettled: Mapping[str, str] = {}

    async def follow(self) -> None:
        while True:
            await self._society.wall.sleep(POLL)
            await self.look(is_patient=True)

    async def look(self, *, is_patient: bool) -> None:
        """With patience, a change counts once two looks agree, as a file may be half written."""
        society = self._society
        if self._is_yet_to_be_made():
            return
        try:
            scan = await anyio.to_thread.run_sync(self._scan)
        except ext.BadInput as why:
            self._report(f"{self._name}/ cannot be read, so agents keep what they had. {why}")
            return
        stored = self._stored()
        now = dict.fromkeys(stored, "") | scan.texts
        changed = {file: text for file, text in now.items() if text != stored.get(file)}
        settled = {
            file: text
            for file, text in changed.items()
            if not is_patient or self._unsettled.get(file) == text
        }
        self._unsettled = changed
        if settled:
            _hand_in(society, Shelf.READING, settled)
        self._report(describe_skipped(self._name, scan))

    def _is_yet_to_be_made(self) -> bool:
        return not (self._stored() or os.path.lexists(self._folder))

    def _scan(self) -> Scan:
        """The store has no secrets, so the files are compared with it without theirs."""
        scan, clean = self._scanner.scan(), self._society.scrubber.text
        scan.texts = {clean(file): clean(text) for file, text in scan.texts.items()}
        return scan

    def _stored(self) -> dict[str, str]:
        standing = Catalog.of(self._society.store).standing[Shelf.READING]
        return {document.file: document.text for document in standing}

    def _report(self, problem: str) -> None:
        if _digest(self._society.scrubber.text(problem)) != _TROUBLE_TOLD.get(self._society.store):
            hand_in(self._society, TROUBLE, {"text": problem})


@asynccontextmanager
async def service(society: Society) -> AsyncIterator[None]:
    reading = society.config.file[READING]
    if reading.samples and not society.is_replay:
        _hand_in_samples(society)
    if reading.folder is None or society.is_replay:
        yield
        return
    watcher = Watcher(society, reading.folder)
    await watcher.look(is_patient=False)
    async with background() as tasks:
        tasks.start_soon(watcher.follow)
        yield


def _hand_in_samples(society: Society) -> None:
    """Only once, so that neither an upgrade nor a fork that forgot one brings them anew."""
    documents = Catalog.of(society.store).documents.values()
    if not any(document.shelf is Shelf.SAMPLES for document in documents):
        with as_file(files("configs") / "reading") as folder:
            _hand_in(society, Shelf.SAMPLES, Scanner(folder, folder.parent).scan().texts)


def _hand_in(society: Society, shelf: Shelf, texts: Mapping[str, str]) -> None:
    listed = [{"file": file, "text": text} for file, text in sorted(texts.items())]
    hand_in(society, FILES, {"shelf": shelf, "files": listed})


def on_files(txn: ext.Txn, society: Society, taken: Input) -> str:
    shelf, count = Shelf(taken.payload["shelf"]), 0
    for each in taken.payload["files"]:
        file, text = each["file"], each["text"]
        before = Catalog.of(txn).named(shelf, file)
        if text == (before.text if before else ""):  # It was handed in twice.
            continue
        add_version(
            txn,
            shelf,
            before.title if before and not text else _title(file, text),
            text,
            origin=FOLDER_ORIGIN if shelf is Shelf.READING else sources.SOCIETY,
            sources=[taken.source],
            file=file,
            held_until=society.started + delay if text and (delay := _delay(file)) else 0,
        )
        count += 1
    if count and shelf is Shelf.READING:
        told = f"Files of reading that were added, changed or removed: {count:,}."
        events.record(txn, "library", told, None, sources.OPERATOR, [taken.source])
    return f"{count} changed."


def on_trouble(txn: ext.Txn, society: Society, taken: Input) -> str:
    problem = taken.payload["text"]
    if problem and _digest(problem) != _TROUBLE_TOLD.get(txn):
        events.record(txn, events.ALERT, problem)
    _TROUBLE_TOLD.set(txn, EVERYONE, _digest(problem))
    return "Noted."


def describe_skipped(name: str, scan: Scan) -> str:
    """Return a sentence on the files that are left out, or "" if there are none."""
    said = [f"{quote(file)} {why}" for file, why in scan.skipped.items()]
    if (more := len(said) - _NAMED_IN_AN_ALERT) > 0:
        said[_NAMED_IN_AN_ALERT:] = [f"and {more:,} more"]
    return f"Agents cannot read all of {name}/: {'; '.join(said)}." if said else ""


def write_folder(db: ext.Db, config: Config, fork: Path) -> None:
    """Give a fork the folder as its history has it, or its first run would take in later files."""
    name, then = config.file[READING].folder, roster.config_in_force(db)
    if name is None or then is None or name != then.file[READING].folder:
        return  # The folder is new to this history.
    (fork / name).mkdir()
    for document in Catalog.of(db).standing[Shelf.READING]:
        parts = PurePosixPath(document.file).parts
        # A store from someone else may name any path.
        is_within = parts and not any(part.startswith((".", "/")) for part in parts)
        if is_within:
            (path := fork.joinpath(name, *parts)).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"{document.text}\n", "utf-8")


def _title(file: str, text: str) -> str:
    heading = _HEADING.match(text)
    return clip(heading[1].strip() if heading else PurePosixPath(file).stem, _TITLE_TOKENS)


def _delay(file: str) -> int:
    """Return how long after the start a file under `after-7d/` arrives."""
    try:
        return values.duration(found[1]) if (found := _HELD.match(file)) else 0
    except ValueError:  # Such as after-dinner/, which is a folder like any other.
        return 0


def _digest(problem: str) -> str:
    return problem and hashlib.sha256(problem.encode()).hexdigest()[:16]
