"""How a budget feels: what an agent has, how fast that goes, and how long it will last."""

from typing import NamedTuple

from actors.time import DAY, Instant
from habitat.money import earnings, ledger
from habitat.records.life import LIFE, RHYTHM
from habitat.settings.schema import AgentConfig
from habitat.store.db import Db

_DEALINGS_FELT = 7 * DAY


class Vitals(NamedTuple):
    balance: int = 0
    burn: int = 0
    """A day's thinking, fees and upkeep, at the recent rate."""
    income: int = 0
    days_left: float | None = None
    """None if its income and its earnings cover its burn."""
    earnings: int = 0
    """A day's, at the last week's rate."""


def vitals_of(db: Db, settings: AgentConfig, now: Instant) -> Vitals:
    name, budget = settings.name, settings.budget
    balance, burn, earned_daily = ledger.balance(db, name), budget.daily_upkeep, 0
    if recent := ledger.recent_inference(db, name):
        spent, since = recent
        burn += spent * DAY // max(now - since, RHYTHM.get(db, name).interval, 1)
    earned, fees = earnings.dealings_since(db, name, now - _DEALINGS_FELT)
    if earned or fees:
        # Sales are rare and large, so one in the first hour is still spread over a day.
        span = min(max(now - (LIFE.get(db, name).born or 0), DAY), _DEALINGS_FELT)
        earned_daily, burn = max(earned, 0) * DAY // span, burn + max(fees, 0) * DAY // span
    loss = burn - budget.daily_income - earned_daily
    days_left = round(balance / loss, 2) if loss > 0 else None
    return Vitals(balance, burn, budget.daily_income, days_left, earned_daily)


def at_next_wake(db: Db, settings: AgentConfig) -> Vitals:
    """Between wakes. The last one paid for all of this sleep, and a longer stop saves nothing."""
    if LIFE.get(db, settings.name).born is None:
        return Vitals()
    return vitals_of(db, settings, RHYTHM.get(db, settings.name).next_wake)
