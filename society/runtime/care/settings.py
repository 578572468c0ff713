"""The `[care]` table."""

import ipaddress
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from actors.time import DAY, HOUR
from habitat.settings import values
from habitat.settings.models import Variable
from habitat.settings.table import Scope, Setting, Span, Table

_FOR_EVER = ("forever", "for ever", "always")


def _how_long(value: object) -> int | None:
    if str(value).strip().lower() in _FOR_EVER:
        return None
    try:
        length = values.duration(value)
    except ValueError as error:
        raise ValueError(f'{error} Or write "forever".') from None
    if length < HOUR:
        raise ValueError('is shorter than the least, "1h".')
    return length


def _host(text: str) -> str:
    try:
        return str(ipaddress.ip_address("127.0.0.1" if text.lower() == "localhost" else text))
    except ValueError:
        raise ValueError('is not an IP address, such as "127.0.0.1" or "0.0.0.0".') from None


Kept = Annotated[int | None, BeforeValidator(_how_long)]


class CareConfig(Table):
    keep_backups: Annotated[int, Field(ge=1, le=10_000)] = 7
    """How many of this home's backups `society backup` leaves in the folder that it writes to."""
    keep_pulses: Kept = 7 * DAY
    """How long pulses stay in the store and in heartbeat.jsonl, or "forever"."""
    keep_recordings: Kept = 90 * DAY
    """How long a world's recorded motion stays, or "forever". Its actions and events always do."""
    keep_transcripts: Kept = None
    """How long the texts of prompts and replies stay, or "forever". A replay needs them."""
    keep_logs: Span | None = None
    """If set, the daemon also writes its log to logs/, a file a day, and keeps it this long."""
    metrics_port: Annotated[int, Field(ge=1, le=65_535)] | None = None
    """The port on which the daemon serves Prometheus metrics, at /metrics."""
    metrics_host: Annotated[str, AfterValidator(_host)] = "127.0.0.1"
    """The address on which it does so. There is no password."""
    alert_webhook_env: Variable | None = None
    """The variable that holds the address to which each alert is posted, as JSON."""


CARE = Setting[CareConfig](
    "care",
    CareConfig,
    Scope.SOCIETY,
    meaning="Backups, retention, metrics and alerts.",
    page="care",
)
