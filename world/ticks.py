"""Sixty ticks a second, counted from the instant at which a world began."""

from actors.time import SECOND, Duration

RATE = 60


def ticks_in(duration: Duration) -> int:
    """How many are complete."""
    return duration * RATE // SECOND


def nearest_ticks(duration: Duration) -> int:
    return (duration * RATE + SECOND // 2) // SECOND


def span(ticks: int) -> Duration:
    """The shortest duration in which that many are complete."""
    return -(-ticks * SECOND // RATE)
