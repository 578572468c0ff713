"""Putting a backup in a home's place. What was there is moved aside, and never deleted."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from actors.real_clock import RealClock, system_time
from actors.time import SECOND, Instant, to_datetime
from habitat import config_file, registry
from habitat.approvals import permits, tickets
from habitat.errors import BadInput, Failure
from habitat.files import atomic, copies, ownership
from habitat.home import homes, reach, roster
from habitat.home.input_dispatcher import apply_waiting
from habitat.locks import home_lock
from habitat.money import watermark
from habitat.money.caps import real_spend
from habitat.settings import load
from habitat.settings.load import Config
from habitat.store import schema
from habitat.store.db import FILE_NAME, Db, connect
from habitat.store.sqlite_errors import is_corruption
from habitat.store.writer import Store
from society.homes.backups import archive, backup, since, stricter
from society.homes.backups.since import Since
from society.homes.pod import keys
from society.homes.walking import is_weights, names_in, walk
from society.runtime.backup_folder import FOLDER, BackupFolder

_OTHERS_NAMED = 3


class Restored(NamedTuple):
    file: Path
    time: Instant
    replaced: Path | None
    notes: list[str]


def restore(home: Path, file: Path | None = None, *, spent: int | None = None) -> Restored:
    """By default from the newest in backups/. `spent` is real spend that no store here has seen."""
    if home.is_file():
        raise BadInput(f"{home} is a file. Name the home's folder first, and then the backup.")
    file = _chosen(home, file)
    archive.verify(file)
    with ownership.as_its_owner(home):
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with home_lock(home, patience=2 * SECOND) as is_ours:
            if not is_ours:
                raise Failure(f"A daemon is running in {home}. Stop it first: society halt {home}")
            with backup.workbench(home / FOLDER) as bench:
                archive.unpack(file, bench)
                time, notes = _make_ready(home, bench, file, spent)
                ownership.close(home)
                watermark.write(home, watermark.Watermark())
                return Restored(file, time, _swap(home, bench), notes)


def _chosen(home: Path, file: Path | None) -> Path:
    if file is not None and not file.is_dir():
        if not file.is_file():
            raise BadInput(f"There is no file {file}.")
        return file
    backups = BackupFolder(home, file)
    if (newest := backups.newest()) is None:
        others = sorted(map(str, backups.sound_of_any_home()))[-_OTHERS_NAMED:]
        such_as = f", such as: {', '.join(others)}" if others else "."
        raise BadInput(f"{backups.folder} has no backup of {home}. Name the backup's file{such_as}")
    return newest.file


def _make_ready(
    home: Path, bench: Path, file: Path, spent: int | None
) -> tuple[Instant, list[str]]:
    if not (bench / FILE_NAME).is_file():
        raise BadInput(f"{file} is no backup of a home: it has no {FILE_NAME}.")
    later = Since.read(home)
    with closing(_store_in(bench, file)) as store:
        if problem := backup.damage_in(store):
            raise _damaged(file, problem)
        if later.born not in (None, since.born(store)):
            raise BadInput(f"{file} is of another society than {home}. Restore it in a new folder.")
        time, config = (
            store.last_time() or 0,
            roster.config_in_force(store) or config_file.load(bench),
        )
        if later.spent is None and spent is None and (real_spend(store) or reach.spends(config)):
            raise BadInput(
                f"No store in {home} can tell what has been spent since this backup, and the caps "
                "must count it. Look at your provider's bill, and add --spent DOLLARS (0 if none)."
            )
        since.drop_waiting_answers(store)
        for permit in permits.in_force(store):  # Those that are not to stay lapse below.
            tickets.give(store, permit.id)
    # With the config that was in force: a change to the file is taken in at the next start.
    with homes.opened(bench, config, RealClock()) as society:
        homes.bring_up(society)
        notes = since.carry_over(society, later, spent or 0, time)
        apply_waiting(society)
        homes.write_files(society)
    _keep_later_keys(home, bench)
    now, then = (folder / load.FILE_NAME for folder in (home, bench))
    if then.is_file() and not _could_take_over(bench, config):
        kept = copies.set_aside(then).name
        notes.append(
            f"The backup's {load.FILE_NAME} has a mistake, so the config that was in force takes "
            f"its place. It is kept as {kept}."
        )
    if not then.is_file():
        then.write_text(config.text, "utf-8")
    tightenings = list(_keep_limits(home, bench, later))
    if now.is_file() and now.read_bytes() != then.read_bytes():
        notes.append(f"{load.FILE_NAME} has gone back too, where that loosens nothing.")
    if later.born is not None and None in (later.resting, later.contacts):
        notes.append("Pauses and blocks since the backup could not be read. Make them again.")
    return time, notes + tightenings


def _keep_limits(home: Path, bench: Path, later: Since) -> Iterator[str]:
    """Both those in force and those in the file, which a daemon may have yet to take in."""
    first = config = config_file.load(bench)
    nows = []
    if later.config is not None:
        is_relived = (
            later.config.file.events == config.file.events
        )  # Each comes again, in its time.
        nows.append((later.config, later.config.agents if is_relived else later.settings))
    with suppress(BadInput):
        written = config_file.load(home)
        if written.agents.keys() & config.agents.keys():  # Or else it is another society's.
            nows.append((written, written.agents))
    changed: list[str] = []
    for now, agents in nows:
        try:
            config, tighter = stricter.tightened(config, now, agents)
            if tighter:
                _check(bench, config)
        except BadInput:
            config, tighter = now, ["all of it, as the two do not fit together"]
        changed += tighter
    if config.text != first.text:
        (bench / load.FILE_NAME).write_text(config.text, "utf-8")
        with homes.at_rest(bench):
            yield f"Stricter since the backup, and kept so: {', '.join(dict.fromkeys(changed))}."


def _check(bench: Path, config: Config) -> None:
    for feature in registry.of(config):
        for problem in feature.validate(config):
            raise BadInput(problem)
    with Db.snapshot(bench) as db:
        roster.check_fit(db, config)


def _store_in(bench: Path, file: Path) -> Store:
    try:
        with closing(connect(bench, "ro")) as connection:
            schema.version_of(connection, file)
        return Store(bench, RealClock())
    except sqlite3.DatabaseError as error:
        if is_corruption(error):
            raise _damaged(file, str(error)) from None
        raise


def _damaged(file: Path, problem: str) -> BadInput:
    return BadInput(f"{file} holds a damaged home: {problem}. Try an older one.")


def _could_take_over(home: Path, in_force: Config) -> bool:
    try:
        if config_file.load(home).text != in_force.text:
            with Db.snapshot(home) as db:
                roster.check_fit(db, homes.load_config(home))
    except BadInput:
        return False
    return True


def _keep_later_keys(home: Path, bench: Path) -> None:
    """Peers may know them by now."""
    for key in home.glob(f"{keys.FOLDER}/*"):
        if key.is_file() and not (kept := bench / keys.FOLDER / key.name).exists():
            kept.parent.mkdir(mode=0o700, exist_ok=True)
            shutil.copy2(key, kept)


def _bring_back_weights(aside: Path, home: Path) -> None:
    """Their folder came back without them, and the operator is told to remove what is aside."""
    for name, _ in list(walk(aside, names_in(aside), on_too_deep=lambda _: None)):
        if is_weights(aside / name) and not os.path.lexists(home / name):
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(aside / name, home / name)


def _swap(home: Path, bench: Path) -> Path | None:
    """society.toml leaves first and comes last, so a home that is half restored cannot run."""
    layout = registry.built_in().layout
    staying = layout.names(lambda path: not (path.backed_up or path.follows_history))
    coming = {path.name for path in bench.iterdir()} - staying
    replaced = coming | layout.names(lambda path: path.follows_history)
    leaving = {name for name in replaced if os.path.lexists(home / name)}
    aside = None
    if leaving:
        aside = home / FOLDER / f"replaced-{to_datetime(system_time()):%Y%m%dT%H%M%S.%fZ}"
        aside.mkdir(mode=0o700)
        for name in sorted(leaving, key=lambda name: (name != load.FILE_NAME, name)):
            shutil.move(home / name, aside / name)
    for name in sorted(coming, key=lambda name: name == load.FILE_NAME):
        shutil.move(bench / name, home / name)
    if aside is not None:
        _bring_back_weights(aside, home)
    atomic.sync(home)
    return aside
