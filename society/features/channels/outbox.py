"""What waits to be sent, and the marks that a connection keeps. Neither is part of the history."""

import json
from dataclasses import asdict, replace
from typing import NamedTuple

from actors.time import Instant
from habitat.agent.context import SOCIETY_ACTORS, Society
from habitat.store.db import Db
from habitat.store.writer import Store
from habitat.text import to_json
from world.channels.protocol import Outgoing


class Parcel(NamedTuple):
    id: int
    message: int | None
    """None for the machinery's word to the operator."""
    staged: Instant
    post: Outgoing


def courier_of(channel: str) -> str:
    return f"{SOCIETY_ACTORS}/channels/{channel}"


def stage(society: Society, channel: str, post: Outgoing, message: int | None = None) -> None:
    """Within a transaction, it is kept or undone with it. A key that was staged before is not."""
    society.store.write_unversioned(
        "INSERT OR IGNORE INTO channel_outbox (channel, key, message, staged, post)"
        " VALUES (?, ?, ?, ?, ?)",
        *(channel, post.key, message, society.wall.now()),
        to_json(society.scrubber.value(asdict(post))),
    )
    society.run.nudge(courier_of(channel))


def has(db: Db, channel: str, key: str) -> bool:
    return bool(
        db.value("SELECT 1 FROM channel_outbox WHERE channel = ? AND key = ?", channel, key)
    )


def first(db: Db, channel: str) -> Parcel | None:
    row = db.row(
        "SELECT id, message, staged, post, tried FROM channel_outbox INDEXED BY"
        " channel_outbox_waiting WHERE channel = ? AND post IS NOT NULL ORDER BY id LIMIT 1",
        channel,
    )
    if row is None:
        return None
    number, message, staged, post, tried = row
    return Parcel(number, message, staged, replace(Outgoing(**json.loads(post)), tried=tried))


def begin(store: Store, parcel: Parcel, now: Instant) -> None:
    store.write_unversioned(
        "UPDATE channel_outbox SET tried = coalesce(tried, ?) WHERE id = ?", now, parcel.id
    )


def end(store: Store, parcel: Parcel) -> None:
    store.write_unversioned("UPDATE channel_outbox SET post = NULL WHERE id = ?", parcel.id)
