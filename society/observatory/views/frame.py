"""What surrounds every view: the pulse that keeps it live, the time slider, and `why`."""

from dataclasses import asdict
from itertools import pairwise
from typing import Any

from actors.time import iso
from habitat.agent.context import STARTED
from habitat.home import homes, standing
from habitat.home.tracing import Tracer
from habitat.store import past, runs
from society.observatory import public
from society.observatory.api import reading
from society.observatory.files import edition
from society.observatory.look import Look

_NAMES_SENT = 200
_BARS = 120
_MOST_MARKS = 200


def status(look: Look) -> dict[str, Any]:
    """As `society status --json` gives it."""
    found = standing.of_society(look.db, look.config, running=look.running, most=0)
    now = look.at or homes.now_of(look.db, look.config)
    found |= {
        "time": iso(now),
        "agents": standing.of_agents(
            look.db, look.config, look.names, now, running=look.running or bool(look.at)
        ),
        "config_changed": homes.config_has_changed(look.site.home, look.config),
    }
    return {key: found[key] for key in public.STATUS} if look.is_guests else found


def pulse(look: Look) -> dict[str, Any]:
    """Asked every second. A view asks again when `txn` or `running` has changed."""
    db, society, started = look.db, look.config.file.society, STARTED.get(look.db)
    last_run = runs.last(db)
    return {
        "name": look.site.home.name,
        "edition": edition().stamp,
        "role": look.role,
        "guest_token": look.site.keys.guest,
        "txn": past.last_txn(db),
        "running": look.running,
        "stopped_because": last_run.reason if last_run else None,
        "clock": society.clock,
        "timezone": str(society.zone),
        "started": None if started is None else iso(started),
        "time": iso(look.present),
        "names": look.names[:_NAMES_SENT],
        "population": len(look.names),
        "waiting": db.value("SELECT count(*) FROM petitions WHERE ended IS NULL"),
    }


def timeline(look: Look) -> dict[str, Any]:
    """How many wakes began in each part of the whole life, and the events that stand out."""
    first = STARTED.get(look.db) or look.now
    last = look.present + 1
    edges = [first + (last - first) * bar // _BARS for bar in range(_BARS + 1)]
    ids = [look.first_id("wakes", "time", edge) for edge in edges]
    marks = look.db.rows(
        "SELECT time, kind, text FROM events WHERE kind IN ('death', 'alert', 'fund', 'config',"
        " 'revival', 'set') ORDER BY id DESC LIMIT ?",
        _MOST_MARKS,
    )
    return {
        "wakes": [after - before for before, after in pairwise(ids)],
        "marks": [{"time": iso(time), "kind": kind, "text": text} for time, kind, text in marks],
    }


def why(look: Look) -> dict[str, Any]:
    return asdict(Tracer(look.db).trace(look.asked.get("ref", "")))


ROUTES = [
    reading("status", status),
    reading("pulse", pulse, rewind=False),
    reading("timeline", timeline, rewind=False),
    reading("why", why),
]
