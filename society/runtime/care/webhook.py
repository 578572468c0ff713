"""Alerts by webhook. Its address is a secret, so no failure is ever quoted."""

import html
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from urllib.parse import urlsplit

import anyio

from actors.real_clock import RealClock
from actors.time import MINUTE, SECOND, iso
from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.records import events
from habitat.records.events import Event
from habitat.settings.load import Config
from habitat.settings.values import is_web_address
from habitat.sources import SOCIETY
from habitat.store import marks
from habitat.store.writer import Store
from habitat.text import to_json
from society.runtime.care.settings import CARE

ROUND = SECOND
PATIENCE = 10 * SECOND

_LONGEST_PAUSE = 10 * MINUTE
_FAILURES_BEFORE_AN_ALERT = 3
_MOST_LISTED = 20
_LONGEST_CONTENT = 1_900
_LABELS = {events.ALERT: "Alert", events.RECOVERY: "Mended"}
_MARKS = "alert webhook"
"""No channel can have this name."""


def address_of(config: Config, secrets: Mapping[str, str]) -> str | None:
    """Raises BadInput."""
    if not (name := config.file[CARE].alert_webhook_env) or not config.file.society.live:
        return None
    if (address := secrets.get(name)) is None:
        raise BadInput(f"care.alert_webhook_env names {name}, which is not set. Set it.")
    return checked(name, address)


def checked(name: str, address: str) -> str:
    if not (is_web_address(address) and address.isascii()) or "@" in urlsplit(address).netloc:
        raise BadInput(f"{name} must hold an address such as https://example.org/hook/TOKEN.")
    return address


async def tell_at_once(society: Society, text: str) -> bool:
    """For an alert that cannot be stored. Returns whether it arrived."""
    address = address_of(society.config, society.secrets)
    alert = Event(0, society.clock.now(), None, events.ALERT, text, SOCIETY)
    return address is not None and await _post(society, address, [alert]) is None


async def tell_from_outside(home: Path, address: str, text: str) -> str | None:
    """For when there is no daemon. Returns what went wrong, if anything."""
    wall = RealClock()
    alert = Event(0, wall.now(), None, events.ALERT, text, SOCIETY)
    return await _deliver(wall, address, _body(home.name, [alert]))


def keep_for_posting(society: Society) -> None:
    """What has been stored since the home was opened is posted, if not by this start then later."""
    is_wanted = bool(society.config.file[CARE].alert_webhook_env)
    if is_wanted and marks.get(society.store, _MARKS, "event") is None:
        marks.put(society.store, _MARKS, "event", str(society.run.last_event_when_opened))


def note_as_told(store: Store, event: int) -> None:
    marks.put(store, _MARKS, "told", str(event))


class Webhook:
    """Posts what is new since its cursor, which outlasts a restart."""

    def __init__(self, society: Society, address: str) -> None:
        self._society, self._store, self._address = society, society.store, address
        self._failures = 0
        keep_for_posting(society)

    async def keep_posting(self) -> None:
        while True:
            await self._society.wall.sleep(min(ROUND << min(self._failures, 20), _LONGEST_PAUSE))
            with anyio.CancelScope(shield=True):  # Or one that has arrived would be posted again.
                await self.post_news()

    async def post_news(self) -> None:
        store = self._store
        seen, told = (int(marks.get(store, _MARKS, name) or 0) for name in ("event", "told"))
        if not (news := events.after(store, seen)):
            return
        if alerts := [event for event in news if event.kind in _LABELS and event.id != told]:
            store.commit()  # Tell of nothing that a crash could take back.
            if problem := await _post(self._society, self._address, alerts):
                self._failures += 1
                if self._failures == _FAILURES_BEFORE_AN_ALERT:
                    text = f"Alerts wait, as their webhook {problem}. It is tried again."
                    store.transact(events.alert_once, _MARKS, text)
                return
            self._failures = 0
            if events.was_told(store, _MARKS):
                store.transact(events.end_incident, _MARKS, "Alerts reach their webhook again.")
        marks.put(store, _MARKS, "event", str(news[-1].id))
        store.commit()


def _body(name: str, alerts: Sequence[Event]) -> dict[str, object]:
    """Slack and Mattermost show `text`, and Discord `content`. Neither may notify anyone."""
    listed, more = alerts[:_MOST_LISTED], max(len(alerts) - _MOST_LISTED, 0)
    lines = [f"{_LABELS[alert.kind]} ({name}): {alert.text}" for alert in listed]
    text = "\n".join([*lines, *([f"…and {more:,} more. See `society status`."] if more else [])])
    return {
        "society": name,
        "alerts": [
            {"time": iso(each.time), "kind": each.kind, "agent": each.agent, "text": each.text}
            for each in listed
        ],
        "more": more,
        "text": html.escape(text, quote=False).replace("@", "@\u200b"),
        "content": text if len(text) <= _LONGEST_CONTENT else f"{text[:_LONGEST_CONTENT]}…",
        "allowed_mentions": {"parse": []},
    }


async def _post(society: Society, address: str, alerts: Sequence[Event]) -> str | None:
    body = society.scrubber.value(_body(society.home.resolve().name, alerts))
    return await _deliver(society.wall, address, body)


async def _deliver(wall: RealClock, address: str, fields: object) -> str | None:
    """Post the fields, and return what went wrong, if anything."""
    import httpx2

    for logger in ("httpx2", "httpcore2"):  # They would log the address, and answers that quote it.
        logging.getLogger(logger).setLevel(logging.WARNING)
    headers = {"Content-Type": "application/json", "User-Agent": "Society"}
    try:
        with wall.deadline(PATIENCE):
            # A redirected POST would become a GET, whose success would pass for a delivery.
            async with (
                httpx2.AsyncClient(timeout=None, follow_redirects=False) as client,
                client.stream("POST", address, content=to_json(fields), headers=headers) as answer,
            ):
                return None if answer.is_success else f"answers with status {answer.status_code}"
    except TimeoutError:
        return "does not answer in time"
    except ImportError:
        return "is behind a SOCKS proxy, which needs the package socksio"
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError, OverflowError, ValueError):
        return "cannot be reached"
