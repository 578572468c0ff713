"""The commons: rooms that live in the store, and so need no connection. Here is what it accepts."""

import unicodedata

from habitat.errors import BadInput
from habitat.settings.load import Config, fold
from habitat.sources import OPERATOR, SOCIETY
from habitat.text import clip, quote
from society.features.channels import grants
from society.features.channels.grants import ChannelRoom
from society.features.channels.rooms import MOST_CHARACTERS

_LONGEST_NAME = 40


def room(config: Config, typed: str | None) -> ChannelRoom:
    """The first, unless one is named."""
    if not (places := grants.commons_places(config)):
        raise BadInput(
            'No agent is in the commons. Add channels = ["commons"] to an agent\'s table in '
            "society.toml, and restart the daemon if one is running."
        )
    try:
        return places[0] if typed is None else grants.choose(typed, places)
    except ValueError as error:
        raise BadInput(f"The room {quote(clip(typed or '', 20))} {error}") from None


def guest_name(config: Config, typed: str | None) -> str | None:
    """None is the operator."""
    if typed is None:
        return None
    name = unicodedata.normalize("NFC", " ".join(typed.split()))
    is_plain = all(unicodedata.category(each)[0] in "LMN" or each in "-_ .'" for each in name)
    if not is_plain or not 0 < len(name) <= _LONGEST_NAME:
        raise BadInput(
            f"A guest cannot be named {quote(clip(typed, 20))}. "
            f"Use up to {_LONGEST_NAME} letters and digits."
        )
    if fold(name).removeprefix("the ") in (OPERATOR, SOCIETY) or config.knows(name):
        raise BadInput(f"The name {name!r} is taken. A guest needs another.")
    return name


def words(typed: str) -> str:
    if not isinstance(typed, str) or not (text := typed.strip()):
        raise BadInput("The message is empty.")
    if len(text) > MOST_CHARACTERS:
        raise BadInput(f"The message is longer than the limit of {MOST_CHARACTERS:,} characters.")
    return text
