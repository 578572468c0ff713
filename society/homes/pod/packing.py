"""Reading an agent out of its home."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from habitat import registry
from habitat.agent.context import settings_of
from habitat.home import homes
from habitat.records import distrust as trust
from habitat.records import journal
from habitat.records.life import LIFE, RHYTHM
from habitat.settings.schema import Traits
from habitat.store import declared, installing
from habitat.store.db import Db
from habitat.store.sql_table import OWN_SOURCES, Carried
from society.homes.pod import keys, manifest, passage
from society.homes.pod.cargo import Cargo, Character, Rows
from society.homes.pod.file import Pod
from society.homes.pod.vouch import PodSignatures


def pack(home: Path, db: Db, agent: str, micro_usd: int | None) -> Pod:
    config, key, rhythm = homes.config_of(db, home), keys.of(home, agent), RHYTHM.get(db, agent)
    settings = settings_of(db, config.agents[agent]) if agent in config.agents else Traits()
    shortest, longest = settings.heartbeat_bounds
    signers = registry.built_in().provided(PodSignatures)
    latest = "SELECT value FROM state WHERE owner = ? AND key = ? ORDER BY txn DESC LIMIT 1"
    carried, cursors = manifest.tables(db), manifest.cursors()
    tables = {table: rows for table in carried if (rows := _rows(db, carried, table, agent)).values}
    cargo = Cargo(
        name=agent,
        public_key=key.public,
        packed=db.last_time() or 0,
        character=Character(
            spine=settings.spine,
            heartbeat=settings.bounded(settings.heartbeat),
            heartbeat_min=shortest,
            heartbeat_max=longest,
        ),
        lifetime=passage.lifetime(db, agent),
        micro_usd=micro_usd,
        paused=LIFE.get(db, agent).paused,
        wakes=rhythm.wakes,
        interval=settings.bounded(rhythm.interval),
        last_wake=rhythm.last_wake,
        tables=tables,
        specs={name: spec for name, spec in installing.stored(db).items() if name in tables},
        hearsay={source: who for source, who in _strangers(db, agent, carried) if who},
        exposures={entry: read for entry, read in _exposures(db, agent) if read},
        cursors={key: json.loads(v) for key in cursors if (v := db.value(latest, agent, key))},
        signatures=tuple(vouch for each in signers for vouch in each.read(db, agent, key.public)),
    )
    return Pod(key, cargo)


def _strangers(db: Db, agent: str, carried: Mapping[str, Carried]) -> Iterator[tuple[str, str]]:
    """Yield the source id of each carried row, and the stranger that it leads back to."""
    if not trust.latest_stranger(db):
        return
    distrust = trust.Distrust(db)
    for kind, (table, cited) in declared.kinds_of(db).items():
        if table in carried and (carried[table].hearsay or cited.distrust == OWN_SOURCES):
            behind = carried[table].hearsay or f"'{kind}:' || id"
            select = f"SELECT id, {behind} FROM {table} WHERE {_belonging(carried, table)}"
            for row, source in db.rows(f"{select} ORDER BY id", agent):
                yield f"{kind}:{row}", distrust.behind([source] if source else [])


def _exposures(db: Db, agent: str) -> Iterator[tuple[str, dict[trust.DistrustKind, str]]]:
    for entry in journal.after(db, agent, 0) if trust.latest_stranger(db) else ():
        yield (
            entry.id,
            {k: who for k in trust.DistrustKind if (who := trust.heard_in(db, entry, k))},
        )


def _rows(db: Db, carried: Mapping[str, Carried], table: str, agent: str) -> Rows:
    select = f"SELECT * FROM {table} WHERE {_belonging(carried, table)} ORDER BY id"
    found = db.execute(select, agent)
    values = [[cell.hex() if isinstance(cell, bytes) else cell for cell in row] for row in found]
    return Rows.model_construct(
        columns=tuple(name for name, *_ in found.description), values=values
    )


def _belonging(tables: Mapping[str, Carried], table: str) -> str:
    """Return SQL that is true of the agent's rows, if those that they refer to are carried too."""
    carried = tables[table]
    conditions = [f"({carried.only})", f"{carried.owner} = ?1" if carried.owner else "true"]
    for column, other in carried.refers.items():
        if other != table:
            theirs = f"SELECT id FROM {other} WHERE {_belonging(tables, other)}"
            conditions.append(f"({column} IS NULL OR +{column} IN ({theirs}))")
    return " AND ".join(conditions)
