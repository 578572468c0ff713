"""What daemons ask and answer. Each fetches what is meant for it, from its own cursors."""

from typing import Annotated

from pydantic import ConfigDict, Field

from society.features.federation.remote_agents import Resident
from society.features.federation.settings import DaemonName
from society.homes.pod.chain import ChainedEntry, WithheldPage
from society.homes.pod.shapes import Hex32, Name, PodShape, Time, Whole
from society.homes.pod.vouch import Vouch

NEWS, DEPOSIT, INQUEST = "/news", "/deposit", "/inquest"
BATCH = 100
MOST_AGENTS = 10_000

Cursor = tuple[Time, Whole]
"""The time and id of a row. Ids alone would be used again by a store restored from a backup."""
Keys = Annotated[dict[Name, Hex32], Field(max_length=MOST_AGENTS)]


class Ask(PodShape):
    notes_after: Cursor
    signatures_after: Cursor
    entries_after: Annotated[dict[Name, Whole], Field(max_length=MOST_AGENTS)]
    """The journals that are read there, and how far each has come."""
    withdraw: Keys
    """Pods that are no longer to be kept."""


class Note(PodShape):
    cursor: Cursor
    sender: Name
    recipient: Name
    text: Annotated[str, Field(min_length=1, max_length=4_000)]


class News(PodShape):
    residents: Annotated[tuple[Resident, ...], Field(max_length=MOST_AGENTS)] | None
    """None where an input leaves out what has not changed."""
    notes: Annotated[tuple[Note, ...], Field(max_length=BATCH)]
    entries: Annotated[
        tuple[tuple[Name, ChainedEntry | WithheldPage], ...], Field(max_length=BATCH)
    ]
    signatures: Annotated[tuple[tuple[Cursor, Vouch], ...], Field(max_length=BATCH)]


class Revival(PodShape):
    pod: Annotated[str, Field(max_length=64)]
    key: Hex32


class Custody(PodShape):
    """What has become of the pods that the asker deposited."""

    kept: Keys
    revived: Annotated[dict[Name, Revival], Field(max_length=MOST_AGENTS)]


class Answer(PodShape):
    news: News
    custody: Custody


class Terms(PodShape):
    """Host and keeper count the same quorum, as both go by this."""

    keeper: DaemonName
    witnesses: Annotated[tuple[DaemonName, ...], Field(max_length=100)]
    """The host's other peers."""
    dead_after: Annotated[Time, Field(gt=0)]
    key: Hex32


class Deposit(PodShape):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    terms: Terms
    pod: bytes


class Receipt(PodShape):
    refusal: Annotated[str, Field(max_length=2_000)] = ""


class Inquest(PodShape):
    about: DaemonName


class Testimony(PodShape):
    silence: Time
    """For how long the witness has tried to reach that daemon, and heard nothing from it."""
