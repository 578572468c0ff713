"""How the bridge stands, as `society bridge` shows it."""

from collections.abc import Iterator
from typing import Any

from actors.time import iso, spell
from habitat.records.life import LIFE, ROSTER
from habitat.settings.load import Config
from habitat.store.db import Db
from society.features.federation import remote_agents
from society.features.federation.bridge import news
from society.features.federation.escape import deposits
from society.features.federation.escape.lease import TERMS
from society.features.federation.settings import BRIDGE

Row = dict[str, Any]

TABLES = {
    "peers": (("Peer", "Last reached", "Agents", "Problem", "Notes waiting"), 4),
    "deposited": (("Agent", "Its keeper", "Witnesses", "State", "May run until"), 5),
    "kept": (("Pod kept here", "For", "Received", "Revived after", "Entries"), 4),
}
"""The headings of each list, and how many of its columns are words."""


def of(db: Db, config: Config) -> dict[str, list[Row]]:
    kept = [
        {
            "agent": each.name,
            "peer": each.peer,
            "received": iso(each.received),
            "dead_after": spell(each.terms.dead_after),
            "entries": each.entries,
        }
        for each in deposits.everyones(db)
    ]
    peers = [_peer(db, name) for name in config.file[BRIDGE].peers]
    return {"peers": peers, "deposited": list(_deposited(db)), "kept": kept}


def _peer(db: Db, name: str) -> Row:
    select = "SELECT heard, problem, taken_time, taken_id FROM bridge_peers WHERE peer = ?"
    heard, problem, time, row = db.row(select, name) or (None, None, 0, 0)
    return {
        "name": name,
        "last_reached": heard and iso(heard),
        "agents": [
            each.name
            for each in remote_agents.RESIDENTS.get(db, remote_agents.owner(name))
            if each.alive
        ],
        "problem": problem,
        "notes_waiting": news.count_unsent(db, name, (time, row)),
    }


def _deposited(db: Db) -> Iterator[Row]:
    for name in ROSTER.get(db):
        if terms := TERMS.get(db, name):
            life = LIFE.get(db, name)
            yield {
                "agent": name,
                "keeper": terms.keeper,
                "witnesses": list(terms.witnesses),
                "state": "held" if life.held else "free",
                "lease": life.lease and iso(life.lease),
            }
