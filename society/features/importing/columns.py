"""Which of a transcript's columns or keys holds which field."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from habitat.errors import BadInput, suggest
from society.features.importing.items import excerpt

# Where a file has several of a field's names, the earliest here that has a value wins.
ALIASES = {
    "id": "id message_id msg_id turn_id utterance_id dia_id uuid turn",
    "time": "time timestamp datetime created_at created create_time sent_at sent ts date",
    "speaker": "speaker speaker_name author author_name sender sender_name from name user_name "
    "user agent who role",
    "text": "text content message body utterance message_text msg parts",
    "conversation": "conversation conversation_id session session_id thread thread_id chat_id "
    "channel channel_id",
}


class FileFields(NamedTuple):
    """The fields of one kind of file."""

    aliases: Mapping[str, str]
    needed: str
    """The field by which a header row is known."""
    header: str
    """One to suggest."""


TRANSCRIPT = FileFields(ALIASES, "text", "id,time,speaker,text")


class SourceRow(NamedTuple):
    place: str
    fields: Mapping[str, list[object]]
    """Each field's candidates, best first."""


def parse_choices(choices: Iterable[str], layout: FileFields = TRANSCRIPT) -> dict[str, str]:
    """Read the command's `--column FIELD=NAME`."""
    chosen = {}
    for choice in choices:
        field, equals, name = choice.partition("=")
        field = field.strip().casefold()
        if not equals:
            raise BadInput(
                f"--column {excerpt(choice)} needs a field and a name: {layout.needed}=Remark."
            )
        if field not in layout.aliases:
            raise BadInput(
                f"--column: there is no field {excerpt(field)}. {suggest(field, layout.aliases)}"
            )
        chosen[field] = name.strip()
    return chosen


def locate(
    names: Sequence[str], chosen: Mapping[str, str], layout: FileFields = TRANSCRIPT
) -> dict[str, list[int]]:
    """Return the positions that may hold each field, best first."""
    keys = [key_of(name) for name in names]
    taken = {key_of(name) for name in chosen.values()}
    found = {}
    for field, aliases in layout.aliases.items():
        if field in chosen:
            wanted = [key_of(chosen[field])] if chosen[field] else []
        else:
            wanted = [key for key in aliases.replace("_", "").split() if key not in taken]
        if places := [at for want in wanted for at, key in enumerate(keys) if key == want]:
            found[field] = places
    return found


def key_of(name: str) -> str:
    """Normalise a name, so that `Created At`, `created_at` and `createdAt` are equal."""
    name = unicodedata.normalize("NFKC", name[:100]).casefold()
    return "".join(filter(str.isalnum, name)) or name.strip()
