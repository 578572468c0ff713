"""Who is awake and why, what it all costs, the last day, the digest and the stream."""

from collections.abc import Sequence
from typing import Any

from actors.real_clock import system_time
from actors.time import DAY, iso, to_datetime
from habitat.home import homes, standing
from habitat.money.caps import real_spend
from habitat.records import documents, events
from habitat.records.life import LIFE, RHYTHM
from habitat.settings.load import fold
from habitat.store.state import EVERYONE
from habitat.text import to_json
from society.observatory import prose, stream
from society.observatory.api import reading
from society.observatory.look import Look
from society.observatory.stream import Where

_AGENTS_A_PAGE = 24
_RINGS = 12
_MOST_ON_THE_DIAL = 2_000
_ALERTS = 6
_TREND_POINTS = 24
_AMONG = "IN (SELECT value FROM json_each(?))"
_BALANCE = "SELECT balance FROM main.ledger WHERE account = ? AND id < ? ORDER BY id DESC LIMIT 1"
"""From `main`, as the past's own bound on ids would keep the index from using this one."""


def overview(look: Look) -> dict[str, Any]:
    wanted, skip = fold(look.asked.get("name", "")), look.number("skip", 0)
    matching = [name for name in look.names if wanted in fold(name)]
    shown = matching[skip : skip + _AGENTS_A_PAGE]
    return {
        "time": iso(look.now),
        "agents": standings(look, shown),
        "matching": len(matching),
        "page": _AGENTS_A_PAGE,
        "spend": _spend(look),
        "day": _last_day(look, shown[:_RINGS]),
        "alerts": [
            {"time": iso(alert.time), "kind": alert.kind, "text": alert.text}
            for alert in reversed(events.latest_alerts(look.db, _ALERTS))
        ],
        "config_changed": not look.at and homes.config_has_changed(look.site.home, look.config),
    }


def standings(look: Look, names: Sequence[str]) -> list[dict[str, Any]]:
    """A wake that a killed daemon left open is not going on now; one open in the past was."""
    running = look.at is not None or look.running
    agents = standing.of_agents(look.db, look.config, names, look.now, running=running)
    postings = _postings_over_time(look)
    for agent in agents:
        name = agent["name"]
        agent["why"] = agent["why"] or _why(look, name, agent["state"])
        agent["last_words"] = look.db.value(
            "SELECT substr(text, 1, 300) FROM journal WHERE agent = ? ORDER BY id DESC LIMIT 1",
            name,
        )
        agent["trend"] = [look.db.value(_BALANCE, name, posting) or 0 for posting in postings]
    return agents


def _postings_over_time(look: Look) -> list[int]:
    first = look.db.value("SELECT time FROM main.ledger ORDER BY id LIMIT 1")
    if first is None:
        return []
    times = (first + (look.now - first) * n // _TREND_POINTS for n in range(_TREND_POINTS + 1))
    return [look.first_id("ledger", "time", time + 1) for time in times]


def _why(look: Look, name: str, state: str) -> str | None:
    db, life = look.db, LIFE.get(look.db, name)
    if state == "dead":
        deaths = "SELECT text FROM events WHERE kind = 'death' AND agent = ? ORDER BY id DESC"
        return str(db.value(deaths, name) or "").removeprefix(f"{name} died: ") or None
    if state == "awake":
        trigger = db.value("SELECT trigger FROM wakes WHERE agent = ? AND ended IS NULL", name)
        return f"woken by {trigger or RHYTHM.get(db, name).trigger}"
    if life.starving is not None:
        return "cannot pay for its smallest wake"
    return {"paused": "by the operator", "retired": "no longer in society.toml"}.get(state)


def _spend(look: Look) -> dict[str, Any]:
    """Caps count real days, and the store does not say which of those a virtual moment fell in."""
    config, home = look.config, None if look.at else look.site.home
    caps = standing.caps_in_force(look.db, config, home, running=look.running)
    is_real = config.file.society.clock == "real"
    day = caps.day(look.at if look.at and is_real else system_time())
    return {
        "today": real_spend(look.db, day),
        "total": real_spend(look.db),
        "daily_cap": caps.daily,
        "total_cap": caps.total,
    }


def _last_day(look: Look, names: Sequence[str]) -> dict[str, Any]:
    zone = look.config.file.society.zone

    def hour(time: int) -> float:
        local = to_datetime(time, zone)
        return round(local.hour + local.minute / 60 + local.second / 3600, 3)

    def recent(table: str, columns: str, who: str) -> list[Any]:
        first = look.first_id(table, "time", look.now - DAY + 1)
        select = f"SELECT time, id, {columns} FROM {table} WHERE id >= ? AND +{who} {_AMONG}"
        rows = look.db.execute(
            f"{select} ORDER BY id DESC LIMIT ?", first, to_json(names), _MOST_ON_THE_DIAL
        )
        return [[hour(time), *rest] for time, *rest in rows]

    return {
        "hour": hour(look.now),
        "names": names,
        "wakes": recent("wakes", "agent, coalesce(outcome, 'ok') = 'ok'", "agent"),
        "notes": recent("messages", "origin, recipient", "origin"),
        "dreams": recent("dreams", "agent", "agent"),
    }


def digest(look: Look) -> dict[str, Any] | None:
    """The newest, or that of `night`."""
    paths = "SELECT DISTINCT path FROM documents WHERE agent = '' AND path GLOB 'digests/*.md'"
    nights = [path[len("digests/") : -len(".md")] for (path,) in look.db.execute(paths)]
    if not nights:
        return None
    nights.sort()
    place = nights.index(night) if (night := look.asked.get("night")) in nights else len(nights) - 1
    text = documents.read(look.db, EVERYONE, f"digests/{nights[place]}.md") or ""
    return {
        "night": nights[place],
        "earlier": nights[place - 1] if place else None,
        "later": next(iter(nights[place + 1 :]), None),
        "pieces": prose.pieces(text)[1:],  # The page has its own heading.
    }


def everything(look: Look) -> dict[str, Any]:
    told_twice = Where("kind != 'say'")
    sources = {stream.JOURNAL: Where(), stream.NOTES: Where(), stream.EVENTS: told_twice}
    return stream.page(look, sources)


ROUTES = [reading("overview", overview), reading("digest", digest), reading("stream", everything)]
