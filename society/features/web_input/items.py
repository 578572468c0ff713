"""What has come from feeds and webhooks, and how a wake is shown it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from actors.time import Instant
from habitat import sources
from habitat.agent import contacts
from habitat.agent.context import MIND, Agent, Society
from habitat.agent.draft import Draft
from habitat.agent.news import percept_section
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.voice import spoken
from habitat.life import verbs
from habitat.records import events, percepts
from habitat.store.db import Db, Txn
from habitat.store.inputs import Input
from habitat.store.state import Slot
from habitat.text import clip, to_json
from society.features.web_input.settings import FEEDS, WEBHOOKS

FEED = "feed"
WEBHOOK = "webhook"
"""Each is a kind of input and of origin. The second is a kind of percept too."""
FEED_HEALTH = "feed health"

_READ_THROUGH = Slot[int]("items read through", int, 0)
_SHOWN = 6
_SHOWN_TO_SMALL_MODELS = 2
_SMALL_TOKENS = 70
_OF_FEEDS = "FROM items WHERE origin IN (SELECT value FROM json_each(?)) AND id > ?"


class Item(NamedTuple):
    id: int
    time: Instant
    origin: str
    link: str
    text: str


def has(db: Db, origin: str, key: str) -> bool:
    return db.value("SELECT 1 FROM items WHERE origin = ? AND key = ?", origin, key) is not None


def _add(txn: Txn, origin: str, key: str, text: str, link: str, taken: Input) -> int | None:
    if has(txn, origin, key):
        return None
    packed = sources.pack([taken.source])
    return txn.insert("items", key=key, link=link, text=text, origin=origin, sources=packed)


def on_feed(txn: Txn, society: Society, taken: Input) -> str:
    origin = sources.outside(FEED, taken.payload["feed"])
    added = [
        _add(txn, origin, i["key"], i["text"], i["link"], taken) for i in taken.payload["items"]
    ]
    return f"{sum(map(bool, added))} new items."


def is_down(db: Db, feed: str) -> bool:
    return events.was_told(db, f"{FEED}/{feed}")


def on_feed_health(txn: Txn, society: Society, taken: Input) -> str:
    name, problem = taken.payload["feed"], taken.payload["problem"]
    if problem is None:
        events.end_incident(txn, f"{FEED}/{name}", f"The feed {name!r} is back.")
    else:
        events.alert_once(txn, f"{FEED}/{name}", f"The feed {name!r} cannot be read. {problem}")
    return "Noted."


def on_webhook(txn: Txn, society: Society, taken: Input) -> str:
    name, text = taken.payload["sender"], taken.payload["text"]
    origin, sender = sources.outside(WEBHOOK, name), society.config.file[WEBHOOKS].senders[name]
    if (item := _add(txn, origin, taken.payload["key"], text, "", taken)) is None:
        return "It had come before."
    events.record(txn, WEBHOOK, f"A message came from {name}.", sources=[f"item:{item}"])
    for agent in map(society.agents.__getitem__, verbs.named(society.config, sender.agents)):
        if agent.alive and contacts.meet(txn, agent, origin):
            percepts.add(
                txn, agent.name, WEBHOOK, text, origin, [f"item:{item}"], urgent=sender.wakes
            )
            agent.nudge(MIND)
    return "Delivered."


def feeds_of(agent: Agent) -> list[str]:
    """The origins of those that it follows."""
    config = agent.society.config
    return [
        sources.outside(FEED, name)
        for name, feed in config.file[FEEDS].items()
        if agent.name in config.members(feed.agents)
    ]


def latest(db: Db, origins: Sequence[str], count: int, after: int = 0) -> list[Item]:
    select = f"SELECT id, time, origin, link, text {_OF_FEEDS} ORDER BY id DESC LIMIT ?"
    return list(map(Item._make, db.execute(select, to_json(origins), after, count)))


def _news(draft: Draft) -> Content | None:
    """The newest of each feed before any one's second. What is passed over is only counted."""
    agent, store = draft.agent, draft.agent.store
    if draft.exposure.is_quiet:
        return None
    after, origins = _READ_THROUGH.get(store, agent.name), feeds_of(agent)
    most = _SHOWN_TO_SMALL_MODELS if draft.engine.small else _SHOWN
    by_feed = [latest(store, [origin], most, after) for origin in origins]
    ranked = sorted((rank, -item.id, item) for own in by_feed for rank, item in enumerate(own))
    if not (shown := [item for *_, item in ranked[:most]]):
        return None
    draft.effects.append(partial(_READ_THROUGH.set, owner=agent.name, value=shown[0].id))
    beyond = store.value(f"SELECT count(*) {_OF_FEEDS}", to_json(origins), after) - len(shown)

    def left_out(unshown: Sequence[Line]) -> str:
        count = beyond + len(unshown)
        return f"({count} older items of your feeds were left out.)" if count else ""

    return Content("Your feeds", [_line(draft, item) for item in shown], shown, left_out)


def _line(draft: Draft, item: Item) -> Line:
    text = clip(item.text, _SMALL_TOKENS) if draft.engine.small else f"{item.text}\n{item.link}"
    label = spoken(draft, item.origin, f"item {item.id}", item.time)
    return Line(label, text.strip(), item.time, [f"item:{item.id}"], origin=item.origin)


def _message(draft: Draft, message: percepts.Percept) -> tuple[str, str]:
    return spoken(draft, message.origin, "message", message.time), message.text


SECTIONS = (
    Section("feeds", Place.RECORD, 12, _news, concerns=lambda agent: bool(feeds_of(agent))),
    percept_section("webhooks", Place.RECORD, 15, WEBHOOK, "Webhooks", _message),
)
