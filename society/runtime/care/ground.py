"""A home that is changed under its daemon, and a daemon that is gone without a word."""

import os
import shutil
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

import anyio
import structlog

from actors.time import to_datetime
from habitat.agent.context import Society
from habitat.errors import Failure
from habitat.money import calls
from habitat.records import events
from habitat.settings import load
from habitat.store import marks, runs, seals
from habitat.store.db import FILE_NAME
from habitat.store.file_watch import FileChanged
from habitat.store.writer import Store
from society.runtime.backup_folder import FOLDER
from society.runtime.care import webhook

_DRAFT = f".{FILE_NAME}.part"


@asynccontextmanager
async def first_start(society: Society) -> AsyncIterator[None]:
    """Tell of the last daemon's death, and leave a trace should this one die before it runs."""
    store = society.store
    if (told := runs.death(store)) is not None:
        if society.virtual:  # Its history must not depend on the stops on the way.
            _log(told)
            await webhook.tell_at_once(society, told)
        else:
            store.transact(events.record, events.ALERT, told)
            webhook.keep_for_posting(society)
        store.open_batch()
        runs.end_unfinished(store, society.wall.now())
    if not society.virtual:  # It may live for weeks with nobody to run `check`.
        _tell_of_damage(society)
    marks.put(store, *runs.STARTING, str(society.wall.now()))
    store.commit()
    try:
        yield
    finally:
        if store.fault is None:
            note_the_start_as_over(store)


def _tell_of_damage(society: Society) -> None:
    if problem := next(seals.verify(society.store), None):
        told = (
            f"{FILE_NAME} is damaged: {problem}. Run `society check {society.home}`, and restore a "
            "backup from before the damage."
        )
        society.store.transact(events.alert_once, f"damage/{problem.partition(' to ')[0]}", told)
        webhook.keep_for_posting(society)


def note_the_start_as_over(store: Store) -> None:
    if marks.get(store, *runs.STARTING):
        marks.put(store, *runs.STARTING, "")


@asynccontextmanager
async def minded(society: Society) -> AsyncIterator[None]:
    """If the block ends because the home was changed, save what is still open, and say so."""
    try:
        yield
    finally:
        with suppress(Failure, sqlite3.Error, OSError):  # Something else may have met it first.
            society.store.raise_if_lost()
        if isinstance(change := society.store.fault, FileChanged) and not change.is_told:
            society.run.stop_reason, society.run.restarts, change.is_told = change.what, False, True
            with anyio.CancelScope(shield=True):
                change.args = (await _give_way(society, change),)


async def _give_way(society: Society, change: FileChanged) -> str:
    store, home = society.store, society.home
    told, is_stored = f"{change.what} while the daemon ran, so it has stopped.", False
    if not change.is_spoilt:
        with suppress(sqlite3.Error, OSError), store.ignoring_file_change():
            _record(society, told)
            told += _save(society)
            is_stored = True
    if not is_stored:
        told += f" The store could not be saved. To go back to a backup: society restore {home}"
    if society.virtual or not is_stored:
        _log(told)
    await webhook.tell_at_once(society, told)
    return told


def _log(alert: str) -> None:
    structlog.get_logger().warning(events.ALERT, text=alert)


def _record(society: Society, told: str) -> None:
    store = society.store
    store.transact(calls.settle_abandoned)
    if not society.virtual:
        store.transact(events.record, events.ALERT, told)
        webhook.note_as_told(store, events.last_id(store))
    runs.end_unfinished(store, society.wall.now(), told)
    note_the_start_as_over(store)
    store.commit()


def _save(society: Society) -> str:
    """Returns how things now stand."""
    store, home, file_watch = society.store, society.home, society.store.file_watch
    if not (file_watch.has_home() and (file_watch.has_store() or (home / load.FILE_NAME).exists())):
        store.execute("PRAGMA wal_checkpoint(PASSIVE)")
        return " If the home was moved, run it where it now is."
    aside = ""
    if not file_watch.has_store():
        aside = _put_back(store, f"replaced-{to_datetime(society.wall.now()):%Y%m%dT%H%M%S.%fZ}")
    elif not file_watch.has_log():
        if store.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise sqlite3.OperationalError("a reader is in the way")
        _drop_log(store)
    return f" What it had written is saved.{aside} To go on: society run {home}"


def _put_back(store: Store, aside_as: str) -> str:
    """Another store in its place would not know what has been spent, so that one is set aside."""
    file, draft, aside = store.home / FILE_NAME, store.home / _DRAFT, ""
    os.close(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600))
    with closing(sqlite3.connect(draft)) as copy:
        store.connection.backup(copy)
    if os.path.lexists(file):
        (store.home / FOLDER).mkdir(mode=0o700, exist_ok=True)
        (folder := store.home / FOLDER / aside_as).mkdir(mode=0o700)
        shutil.move(file, folder / FILE_NAME)
        aside = f" What took its place is in {folder}; only `society restore` goes back."
    _drop_log(store)
    draft.replace(file)
    return aside


def _drop_log(store: Store) -> None:
    """Whatever has those names now does not belong to the store, and would spoil it."""
    for path in store.file_watch.log_files():
        Path(path).unlink(missing_ok=True)
