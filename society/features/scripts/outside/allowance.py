"""How many requests an outside mind may make in a day."""

from datetime import datetime, time

from actors.time import Instant, to_datetime, to_instant
from habitat.agent.context import Agent
from habitat.agent.metabolism import midnights
from habitat.records import outside
from habitat.records.life import Blocked
from society.features.scripts.settings import OutsideMind


def used_up(agent: Agent, mind: OutsideMind) -> Blocked | None:
    now, zone = agent.clock.now(), agent.society.zone
    today: Instant = to_instant(datetime.combine(to_datetime(now, zone), time(), zone))
    if (
        not mind.daily_requests
        or outside.requests(agent.store, agent.name, today) < mind.daily_requests
    ):
        return None
    why = f"{agent.name} made its {mind.daily_requests:,} daily_requests. It rests till midnight."
    return Blocked(why, midnights(zone).next_after(now))
