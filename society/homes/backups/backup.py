"""A backup of all in a home that cannot be rebuilt. The home is only read, and may be running."""

import os
import shlex
import shutil
import sqlite3
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

from actors.real_clock import RealClock, system_time
from actors.time import MINUTE
from habitat import config_file, registry
from habitat.errors import BadInput, Failure
from habitat.files import atomic, copies, ownership
from habitat.files.copies import Copy
from habitat.files.layout import Forked
from habitat.files.logs import LOGS
from habitat.home import homes, integrity
from habitat.locks import FileLock
from habitat.prompts import FOLDER as PROMPTS
from habitat.records import workspace
from habitat.settings import load
from habitat.store import damage, runs, schema, tallies
from habitat.store.db import FILE_NAME, STORE_FILES, Db, connect
from habitat.store.sqlite_errors import is_machines_fault
from habitat.text import clip, to_json
from society.homes import copying
from society.homes.backups import archive, unedited
from society.homes.walking import Found, names_in, walk
from society.runtime.backup_folder import FOLDER, BackupFolder, BackupKind
from society.runtime.care.settings import CARE

_UPGRADES_KEPT = 3
_OF_DAMAGE = (sqlite3.DatabaseError, Failure, ValueError, LookupError, TypeError, ArithmeticError)
"""What reading nonsense can raise."""
_TOKENS_OF_AN_ERROR = 40


class Made(NamedTuple):
    file: Path
    pruned: int
    left_out: list[str]
    """Models' weights, and what lies too deep."""


def back_up(home: Path, folder: Path | None = None) -> Made:
    """Older ones are pruned only once this one has been read back, and found sound."""
    homes.refuse_a_lost_store(home)
    if not (home / FILE_NAME).is_file():
        config_file.load(home)
        raise BadInput(f"{home} has not run yet, so there is only {load.FILE_NAME} to keep.")
    backups = BackupFolder(home, folder)
    is_inside = backups.folder.resolve().is_relative_to(home.resolve())
    if is_inside and not backups.folder.resolve().is_relative_to((home / FOLDER).resolve()):
        raise BadInput(f"{folder} is inside {home}. Name a folder elsewhere, or leave --to out.")
    with ownership.as_its_owner(home), workbench(backups.folder) as bench:
        spared = _unedited(home)
        left_out = _gather_files(home, bench, spared)
        problem = _gather_and_check_store(home, bench, spared)
        draft = _pack(bench, backups)
        if problem := problem or _rehearse_a_restore(bench, spared):
            if spared:  # A damaged store may not be able to write their folders.
                shutil.rmtree(bench)
                bench.mkdir()
                _gather_files(home, bench)
                _gather_and_check_store(home, bench, ())
                draft.unlink()
                draft = _pack(bench, backups)
            file = _keep(draft, backups, BackupKind.DAMAGED)
            backups.prune(BackupKind.DAMAGED, 1)
            raise Failure(
                f"{home} is damaged: {problem}.\nIt is copied to {file}, and no sound backup is "
                f"pruned.\n{_way_back(home, backups)}"
            )
        file = _keep(draft, backups, BackupKind.USUAL)
        return Made(file, backups.prune(BackupKind.USUAL, _how_many(home, bench)), left_out)


def before_upgrade(home: Path) -> None:
    """The caller holds the home's lock. The release that wrote the home can restore this."""
    backups = BackupFolder(home)
    try:
        with workbench(backups.folder) as bench:
            gather(home, bench)
            _keep(_pack(bench, backups), backups, BackupKind.BEFORE_UPGRADE)
            backups.prune(BackupKind.BEFORE_UPGRADE, _UPGRADES_KEPT)
    except (OSError, sqlite3.OperationalError) as error:
        raise Failure(
            f"{home} is from an earlier release, and is backed up before it is upgraded. That "
            f"failed, so it is unchanged: {error}.\nMake room for {backups.folder}, and try again."
        ) from None


def gather(home: Path, bench: Path) -> list[str]:
    """Copy what a backup holds of a home that no daemon has. Return the names left out."""
    left_out = _gather_files(home, bench)
    _gather_store(home, bench, is_running=False)
    return left_out


def damage_in(db: Db) -> str | None:
    """The first thing that is wrong with a store. An older one's history is not judged."""
    try:
        found = damage.find(db) or (integrity.in_history(db) if _is_current(db) else [])
    except _OF_DAMAGE as error:
        return _as_damage(error)
    return next(iter(found), None)


@contextmanager
def workbench(folder: Path) -> Iterator[Path]:
    """An empty folder, for one at a time. What a killed backup left there is cleared away."""
    with ownership.as_its_owner(folder):  # At once, in case this is killed.
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(folder / ".making.lock")
    with closing(lock), ownership.as_its_owner(folder):
        if not lock.acquire(patience=10 * MINUTE):
            raise Failure(f"Another backup or restore is still at work in {folder}.")
        for left in folder.glob(".making*/"):
            shutil.rmtree(left, ignore_errors=True)
        scratch = Path(tempfile.mkdtemp(prefix=".making-", dir=folder))
        try:
            with ownership.as_its_owner(folder):
                (scratch / "home").mkdir()
            yield scratch / "home"
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _is_current(db: Db) -> bool:
    return bool(db.value("PRAGMA user_version") == max(schema.migrations()))


def _as_damage(error: Exception) -> str:
    """Raises it again if the machine is at fault, and not the store."""
    if is_machines_fault(error):
        raise error
    said = clip(" ".join(str(error).split()), _TOKENS_OF_AN_ERROR)
    return f"{FILE_NAME} cannot be read: {said.rstrip('.')}"


def _unedited(home: Path) -> set[str]:
    """The agents whose folders are spared: a restore writes them from the store."""
    try:
        with Db(connect(home, "ro")) as db:
            return unedited.agents(db, home) if _is_current(db) else set()
    except _OF_DAMAGE:  # The check of its copy will say so.
        return set()


def _gather_and_check_store(home: Path, bench: Path, spared: Collection[str]) -> str | None:
    try:
        _gather_store(home, bench, spared, is_running=homes.is_running(home))
    except _OF_DAMAGE as error:
        problem = _as_damage(error)
        _copy_store_as_it_lies(home, bench)
        return problem
    with Db(connect(bench, "rwc")) as db:
        return damage_in(db)


def _rehearse_a_restore(bench: Path, spared: Collection[str]) -> str | None:
    """SQLite keeps no checksums, so a row can be sound to it and nonsense to us.

    What a restore would write to the agents' folders is only worked out.
    """
    try:
        with Db(connect(bench, "ro")) as db:
            if not _is_current(db):
                return None
            config = homes.config_of(db, bench)
        with homes.opened(bench, config, RealClock()) as society:
            for log in LOGS:
                copies.remember(society.store, log.name, Copy(log.read(society.store, 0)[1]))
            homes.bring_up(society, [name for name in society.agents if name not in spared])
            for folder in registry.of(config).folders.values():
                folder.write(society, True)
    except _OF_DAMAGE as error:
        return _as_damage(error)
    return None


def _way_back(home: Path, backups: BackupFolder) -> str:
    if (sound := backups.newest()) is None:
        return f"There is no sound backup in {backups.folder}."
    return f"To go back: society restore {shlex.join(map(str, (home, sound.file)))}"


def _how_many(home: Path, bench: Path) -> int:
    """A slip in society.toml must not stop the backups."""
    try:
        return config_file.load(home).file[CARE].keep_backups
    except BadInput:
        with Db(connect(bench, "ro")) as db:
            return homes.config_of(db, home).file[CARE].keep_backups


def _pack(bench: Path, backups: BackupFolder) -> Path:
    draft = bench.with_name("draft")
    archive.pack(bench, draft)
    try:
        archive.verify(draft)
    except BadInput:
        raise Failure(f"The backup did not read back as written. Check {backups.folder}.") from None
    return draft


def _keep(draft: Path, backups: BackupFolder, kind: BackupKind) -> Path:
    file = draft.rename(backups.place_for(kind, system_time()))
    atomic.sync(backups.folder)
    return file


def _gather_files(home: Path, bench: Path, spared: Collection[str] = ()) -> list[str]:
    """Copy the files before the store, so that none is newer than it. Return those left out."""
    layout = registry.built_in().layout
    return _copy(home, bench, (n for n in names_in(home) if layout[n.name].backed_up), spared)


def _copy(
    home: Path, bench: Path, names: Iterable[Path], spared: Collection[str] = ()
) -> list[str]:
    def is_skipped(name: Path) -> bool:
        is_an_agents = len(name.parts) == 2 and name.parts[0] == "agents"
        return (is_an_agents and name.name in spared) or _is_passed_over(name)

    layout, left_out = registry.built_in().layout, list[str]()
    ours = layout.names(lambda path: Forked.NEVER < path.forked < Forked.UNLESS_FORGETTING)
    for name, found in walk(home, names, follow=ours, skip=is_skipped, on_too_deep=left_out.append):
        source, target = home / name, bench / name
        with suppress(FileNotFoundError):  # A daemon has removed it meanwhile.
            if found is not Found.LINK and source.is_symlink():
                _refuse_anothers(home, source)
            if found is Found.LINK:
                target.symlink_to(source.readlink())
            elif found is Found.FOLDER:
                target.mkdir()
                target.chmod(source.stat().st_mode | 0o700)
            elif found is Found.WEIGHTS:
                left_out.append(str(name))
            else:
                shutil.copy(source, target)
    return list(dict.fromkeys(left_out))


def _is_passed_over(name: Path) -> bool:
    """Whether it is a log that the store can write anew, a draft, or in the manifest's place."""
    parts = name.parts
    is_log = len(parts) == 3 and parts[0] == "agents" and any(log.name == parts[2] for log in LOGS)
    return is_log or fnmatchcase(parts[-1], ".*.part") or parts[0] == archive.MANIFEST


def _gather_store(
    home: Path, bench: Path, spared: Collection[str] = (), *, is_running: bool
) -> None:
    with closing(connect(home, "ro")) as store, Db(connect(bench, "rwc")) as copy:
        store.backup(copy.connection)
        tallies.keep(copy.connection)
        for log in LOGS:  # These are left out, and so are written anew from their first row.
            forget = "DELETE FROM copies WHERE path = ?1 OR path GLOB 'agents/*/' || ?1"
            copy.execute(forget, log.name)
        _forget_copies_of(copy, spared)
        if is_running:
            runs.end_unfinished(copy, system_time())
            _drop_stale_copies(copy, home, bench, spared)
    copying.copy_vectors(home, bench)


def _forget_copies_of(db: Db, agents: Collection[str]) -> None:
    """Their files are then written anew, and none passes for deleted."""
    owner = "substr(path, 8, instr(substr(path, 8), '/') - 1)"
    named = "SELECT value FROM json_each(?)"
    forget = f"DELETE FROM copies WHERE path GLOB 'agents/*' AND {owner} IN ({named})"
    db.execute(forget, to_json(list(agents)))


def _copy_store_as_it_lies(home: Path, bench: Path) -> None:
    """For one that SQLite cannot copy. Someone may yet salvage rows from it."""
    for name in STORE_FILES:
        (bench / name).unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.copy(home / name, bench / name)


def _refuse_anothers(home: Path, link: Path) -> None:
    """The backup will be the owner's to read, so root must not fetch what the owner could not."""
    if (owner := ownership.visited(home)) and link.stat().st_uid != owner.st_uid:
        raise Failure(f"{link} leads to another user's files. Make the backup as the home's owner.")


def _drop_stale_copies(db: Db, home: Path, bench: Path, spared: Collection[str]) -> None:
    """What a daemon has since written would pass for edited or deleted. It is written anew."""
    forget = "DELETE FROM copies WHERE path = ?"
    in_folder = "SELECT path FROM copies WHERE path GLOB ? || '/*'"
    for (where,) in (
        row for name in registry.built_in().folders for row in db.rows(in_folder, name)
    ):
        if not (bench / where).is_file() and os.path.lexists(home / where):
            db.execute(forget, where)
    versions = "SELECT text FROM documents WHERE agent = ? AND path = ? AND text NOT NULL"
    for agent, path in db.rows("SELECT DISTINCT agent, path FROM documents"):
        if agent in spared:
            continue
        file = bench / (where := copies.place(agent, path))
        if path.startswith(PROMPTS) or file.is_symlink():
            continue
        if not file.is_file() and os.path.lexists(home / where):
            db.execute(forget, where)
        if not file.is_file() or file.stat().st_size > workspace.MAX_FILE_BYTES:
            continue
        data, known = file.read_bytes(), copies.known(db, where)
        if copies.digest(data) not in (known.mark, known.next_mark) and any(
            text.encode() == data for (text,) in db.execute(versions, agent, path)
        ):
            file.unlink()
            db.execute(forget, where)
