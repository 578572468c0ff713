"""The `[channels.NAME]` tables, and an agent's grants."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints

from habitat.settings.models import Address, Variable
from habitat.settings.table import NameOrReference, Scope, Setting, Table
from habitat.settings.trust import MeetingPlace

_NAME = re.compile(r"\w[\w-]{0,39}")


def check_name(name: str) -> str:
    """Of a channel or a room."""
    if not _NAME.fullmatch(name):
        raise ValueError("needs a name of up to 40 letters, digits, dashes and underscores.")
    return name


def _listed(value: object) -> list[object]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _as_text(value: object) -> object:
    return str(value).strip() if isinstance(value, int | float | str) else value


def _rooms(value: Any) -> dict[str, object]:
    pairs = value.items() if isinstance(value, dict) else ((v, v) for v in _listed(value))
    rooms: dict[str, object] = {}
    for typed, room_id in pairs:
        name = str(typed).strip().removeprefix("#").casefold()
        if not _NAME.fullmatch(name):
            raise ValueError(f"has the room {typed!r}. Name it with letters, digits, - and _.")
        if name in rooms:
            raise ValueError(f"has the room {name!r} twice. Keep one.")
        rooms[name] = room_id
    return rooms


def _picture(url: str) -> str:
    if not re.fullmatch(r"https?://\S{1,2000}", url):
        raise ValueError('is not the address of a picture, such as "https://example.org/ada.png".')
    return url


Id = Annotated[str, BeforeValidator(_as_text), StringConstraints(min_length=1, max_length=200)]
ChannelGrants = Annotated[tuple[str, ...], BeforeValidator(_listed)]
"""An agent's `channels`: each is `CHANNEL.ROOM`, `CHANNEL.dm`, or `CHANNEL` for all of it."""


class ChannelConfig(MeetingPlace):
    kind: Annotated[str, NameOrReference] | None = None
    """`commons`, `discord`, a class such as "mine.py:Pigeon", or a kind that a package adds.
    By default the table's name."""
    rooms: Annotated[dict[str, Id], BeforeValidator(_rooms)] = Field(default_factory=dict)
    """A list of names; for Discord, a table of each name and its channel's id."""
    token_env: Variable | None = None
    """The variable that holds the token of the bot that agents share."""
    operators: Annotated[tuple[Id, ...], BeforeValidator(_listed)] = ()
    """The user ids of those who speak as the operator."""
    operator_room: Id | None = None
    """The id of the room that gets alerts, the inbox and digests, and takes your answers."""
    digests: bool = True
    """Whether each morning's digest goes to the operator's room."""
    direct_messages: bool = True
    """Whether people may write in private to an agent that is granted the whole channel."""
    mention_wakes: Annotated[int, Field(ge=0, le=3_600)] = 10
    """How often in an hour mentions may wake one agent. The operator's do not count."""
    max_chain: Annotated[int, Field(ge=1, le=1_000)] = 4
    """How many messages agents may trade in answer to one another. The last wakes nobody."""
    url: Address | None = None
    """The platform's API, if not at its usual address."""
    options: dict[str, Any] = Field(default_factory=dict)
    """Passed as they are to a kind that a package adds."""


class Persona(Table):
    name: (
        Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=80)] | None
    ) = None
    """What people see in a channel, and may call it by. Default: the agent's name."""
    avatar: Annotated[str, AfterValidator(_picture)] | None = None
    """The address of its picture."""
    token_env: Variable | None = None
    """The variable that holds the token of a Discord bot of its own."""


CHANNELS = Setting[dict[str, ChannelConfig]](
    "channels",
    dict[str, ChannelConfig],
    Scope.SOCIETY,
    meaning="Rooms, at home and on Discord.",
    page="channels",
)
PERSONA = Setting[Persona](
    "persona", Persona, Scope.AGENT, meaning="How it appears to people.", page="discord"
)
CHANNEL_GRANTS = Setting[ChannelGrants](
    "channels",
    ChannelGrants,
    Scope.AGENT,
    (),
    "Its rooms: each is `CHANNEL.ROOM`, `CHANNEL.dm`, or `CHANNEL` for all of it.",
)
