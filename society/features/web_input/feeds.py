"""Asking each feed for what is new. It keeps the wall's time, on either clock."""

import hashlib
import io
import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import anyio.to_thread

from actors.time import MINUTE, Instant
from habitat import sources
from habitat.agent.context import Society
from habitat.errors import BadInput
from habitat.home.input_dispatcher import hand_in
from habitat.secrets import Scrubber
from habitat.text import clip, storable
from society.features.web_input import fetch, html_text, items, markup
from society.features.web_input.settings import FEEDS, WEB

MOST_ENTRIES = 200
_FAILURES_BEFORE_AN_ALERT = 3
_ITEM_TOKENS = 250
_ENTRY_CHARACTERS = 20_000
_TOKEN = re.compile(r"[\w-]{16,}")
_ACCEPT = "application/atom+xml, application/rss+xml, application/xml;q=0.9, */*;q=0.1"


class FeedCursor(NamedTuple):
    address: str
    """A digest, which tells when the operator has changed it."""
    asked: Instant = 0
    failures: int = 0
    etag: str | None = None
    modified: str | None = None


class FeedReader:
    def __init__(self, society: Society, name: str) -> None:
        self._society = society
        self._name = name
        self._table = table = society.config.file[FEEDS][name]
        self._url = table.url or society.secrets.get(table.url_env or "", "")
        if not self._url:
            raise BadInput(f"[feeds.{name}] needs its address in {table.url_env}, which is unset.")
        web = society.config.file[WEB]
        self._rules = web.model_copy(update={"hosts": (*web.hosts, *fetch.own_host(self._url))})
        # A private feed may repeat its token in its links, apart from the rest of its address.
        rest = self._url.split("/", 3)[3:] if table.url_env else ()
        self._tokens = Scrubber(_TOKEN.findall("".join(rest)))

    async def follow(self) -> None:
        while True:
            await self._society.wall.sleep(max(self._due() - self._society.wall.now(), 0))
            await self.ask_if_due()

    def _mark(self) -> FeedCursor:
        address = hashlib.sha256(self._url.encode()).hexdigest()[:16]
        select = (
            f"SELECT {', '.join(FeedCursor._fields)} FROM feed_marks WHERE feed = ? AND address = ?"
        )
        row = self._society.store.row(select, self._name, address)
        return FeedCursor(address) if row is None else FeedCursor._make(row)

    def _due(self) -> Instant:
        mark, every = self._mark(), self._table.every
        is_worth_a_retry = 0 < mark.failures < _FAILURES_BEFORE_AN_ALERT
        return mark.asked + (min(every, MINUTE << mark.failures) if is_worth_a_retry else every)

    async def ask_if_due(self) -> None:
        society, store, name = self._society, self._society.store, self._name
        if self._due() > society.wall.now():
            return
        mark = self._mark()._replace(asked=society.wall.now())
        try:
            mark = (await self._ask(mark))._replace(failures=0)
        except fetch.Unread as why:
            mark = mark._replace(failures=mark.failures + 1)
            is_lasting = isinstance(why, fetch.NotGranted) or society.virtual
            if is_lasting or mark.failures >= _FAILURES_BEFORE_AN_ALERT:
                self._report(str(why))
        else:
            self._report(None)
        store.write_unversioned("REPLACE INTO feed_marks VALUES (?, ?, ?, ?, ?, ?)", name, *mark)

    def _report(self, problem: str | None) -> None:
        """As an input, so that a replay has the alert too."""
        if items.is_down(self._society.store, self._name) != (problem is not None):
            hand_in(self._society, items.FEED_HEALTH, {"feed": self._name, "problem": problem})

    async def _ask(self, mark: FeedCursor) -> FeedCursor:
        society, origin = self._society, sources.outside(items.FEED, self._name)
        wishes = {"accept": _ACCEPT, "if-none-match": mark.etag, "if-modified-since": mark.modified}
        headers = {key: value for key, value in wishes.items() if value and value.isascii()}
        fetched = await fetch.get(self._url, self._rules, society.wall, headers)
        if fetched.status == fetch.NOT_MODIFIED:
            return mark
        found = await anyio.to_thread.run_sync(entries_of, fetched, abandon_on_cancel=True)
        if new := [each for each in found if not items.has(society.store, origin, each["key"])]:
            hand_in(society, items.FEED, {"feed": self._name, "items": self._tokens.value(new)})
        etag, modified = (fetched.headers.get(key) for key in ("etag", "last-modified"))
        return mark._replace(etag=etag, modified=modified)


def entries_of(fetched: fetch.Fetched) -> list[dict[str, str]]:
    """The newest, oldest first. Raises Unread."""
    import feedparser

    parts = urlsplit(fetched.url)
    headers = {
        "content-type": fetched.headers.get("content-type", "application/xml"),
        "content-location": parts._replace(query="").geturl(),
    }
    try:
        # Given bytes, it might take them for the name of a file.
        feed = feedparser.parse(
            io.BytesIO(fetched.body),
            response_headers=headers,
            sanitize_html=False,
            resolve_relative_uris=False,
        )
        feed.entries.reverse()  # Where there are no dates, the newest is listed first.
        found = _items(sorted(feed.entries, key=_date)[-MOST_ENTRIES:])
    except fetch.Unread:
        raise
    except Exception as error:  # Neither parser lists what a hostile feed can make it raise.
        raise fetch.Unread(f"It could not be parsed: {type(error).__name__}.") from None
    if not feed.get("version") and not found:
        raise fetch.Unread("It is neither RSS nor Atom.")
    return [item for item in found if item["text"]]


def _date(entry: dict[str, Any]) -> tuple[int, ...]:
    return tuple(dict.get(entry, "published_parsed") or dict.get(entry, "updated_parsed") or ())


def _items(entries: list[Any]) -> list[dict[str, str]]:
    titles = [entry.get("title_detail") for entry in entries]
    bodies = [e.get("summary_detail") or next(iter(e.get("content", ())), None) for e in entries]
    texts = _plain([detail or {} for detail in titles + bodies])
    return list(map(_item, entries, texts, texts[len(entries) :]))


def _item(entry: Any, title: str, body: str) -> dict[str, str]:
    text, link = clip(storable(f"{title}\n{body}").strip(), _ITEM_TOKENS), entry.get("link", "")
    known_by = entry.get("id") or f"{link} {title or body}"
    key = hashlib.sha256(known_by.encode(errors="replace")).hexdigest()[:32]
    return {"key": key, "text": text, "link": link if html_text.is_link(link) else ""}


def _plain(details: list[dict[str, str]]) -> list[str]:
    """Return each field as plain text. All the HTML of a feed is converted in one go."""
    texts = [detail.get("value", "")[:_ENTRY_CHARACTERS].strip() for detail in details]
    marked_up = [at for at, detail in enumerate(details) if "html" in detail.get("type", "")]
    for at, text in zip(marked_up, markup.as_texts([texts[at] for at in marked_up]), strict=True):
        texts[at] = text
    return texts
