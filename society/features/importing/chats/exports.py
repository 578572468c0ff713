"""Tells which service wrote an export, and reads the export's files."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from society.features.importing import parts
from society.features.importing.chats import chatgpt, claude, hermes, telegram, turns
from society.features.importing.choices import Format
from society.features.importing.folder import File
from society.features.importing.items import Item, Options, Skip, left_out_of

_SERVICES = {
    Format.CHATGPT: (chatgpt.is_one, chatgpt.read),
    Format.CLAUDE: (claude.is_one, claude.read),
    Format.TELEGRAM: (telegram.is_one, telegram.read),
    Format.HERMES: (hermes.is_one, hermes.read),
}
FORMATS = tuple(_SERVICES)
BESIDE = "beside an export's conversations, and not read with them"
_MAIN_FILE = re.compile(r"(?:.*/)?(?:conversations(?:-\d+)?|result|memories)\.json")
_LISTED = (".json", ".jsonl", ".csv", ".md", ".html", ".zip")


def format_of(first_values: Sequence[object]) -> Format | None:
    fits = (name for name, (is_one, _) in _SERVICES.items() if any(map(is_one, first_values)))
    return next(fits, None)


def is_main(key: str) -> bool:
    """Return whether a file is named as one that holds an export's conversations or memories."""
    return _MAIN_FILE.fullmatch(key) is not None


def read_file(format: Format, file: File, options: Options) -> Iterator[Item]:
    return turns.read(_SERVICES[format][1], file, options)


def read_all(format: Format, found: Iterable[File | Skip], options: Options) -> Iterator[Item]:
    media: Counter[str] = Counter()
    for file in found:
        if isinstance(file, Skip):
            yield file
        elif is_main(file.key):
            # A copy, so that each file's text is let go before the next is read.
            yield from read_file(format, replace(file), options)
        elif file.key.endswith(_LISTED):
            yield Skip(file.name, BESIDE)
        else:
            media[parts.MEDIA] += 1
    yield from left_out_of("the export's other files", media)
