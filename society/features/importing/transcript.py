"""A conversation, one turn to a line of JSON or a row of a table."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from habitat.memory.graph import digest_of
from habitat.memory.records import ImportedRecord
from society.features.importing import columns, csv_rows, json_rows, limits, parts
from society.features.importing.columns import SourceRow
from society.features.importing.folder import File
from society.features.importing.items import (
    Item,
    Options,
    ReadWarning,
    Skip,
    excerpt,
    left_out_of,
    tidy,
)
from society.features.importing.times import Times

_TIME_OF_DAY = re.compile(r"\d\d?:\d\d")
_INNER_KEYS = {"speaker": ("name", "username", "role", "id")}


class _Turn(NamedTuple):
    id: str
    time: str
    speaker: str
    text: str
    conversation: str


def read_jsonl(file: File, options: Options) -> Iterator[Item]:
    return _read(file, options, partial(_json_rows, file, options.columns))


def read_csv(file: File, options: Options) -> Iterator[Item]:
    return _read(file, options, partial(csv_rows.of_file, file, options.columns))


def _read(
    file: File, options: Options, rows: Callable[[], Iterator[SourceRow | Skip]]
) -> Iterator[Item]:
    times = Times(options, lambda: (time_of(row) for row in rows() if isinstance(row, SourceRow)))
    occurrences: Counter[bytes] = Counter()
    missing = {field for field in ("time", "speaker") if field not in options.columns}
    missing |= {field for field, name in options.columns.items() if name}
    previous = None
    left_out: Counter[str] = Counter()
    for row in rows():
        if isinstance(row, Skip):
            yield row
            continue
        missing -= row.fields.keys()
        turn = _Turn(
            value_of(row, "id"),
            time_of(row),
            value_of(row, "speaker"),
            _text_of(row, left_out),
            value_of(row, "conversation"),
        )
        record = _record(turn, row, file, options, times)
        if isinstance(record, ImportedRecord):
            if not turn.id:
                # Lines move, so it is known by its words. "Yes" twice is still two turns.
                when = previous if record.time is None else record.time
                digest = digest_of(when, record.speaker, record.text)
                occurrences[digest] += 1
                record = replace(record, identity=f"{digest.hex()}/{occurrences[digest]}")
            previous = record.text
        yield record
    yield from times.warnings
    yield from left_out_of(file.name, left_out)
    for field in sorted(missing) if previous else ():
        yield ReadWarning(f"{file.name} has no {field}. If it does, add --column {field}=NAME.")


def _record(
    turn: _Turn, row: SourceRow, file: File, options: Options, times: Times
) -> ImportedRecord | Skip:
    place = row.place
    shown = f"{place} (id {excerpt(turn.id)})" if turn.id else place
    if not turn.text:
        hint = "" if "text" in row.fields else ". If it has another name, add --column text=NAME"
        return Skip(shown, f"no text{hint}")
    if max(map(len, (turn.id, turn.speaker, turn.conversation))) > limits.LABEL_CHARACTERS:
        return Skip(
            shown, f"an id or name is over the limit of {limits.LABEL_CHARACTERS} characters"
        )
    try:
        time = times.read(turn.time, place) if turn.time else None
    except ValueError as error:
        return Skip(
            f"{shown}: {excerpt(turn.time)}",
            f"its time {error} To import without times, add --column time=",
        )
    speaker = " ".join(turn.speaker.split())
    origin = options.origin_of(speaker, file.name)
    return ImportedRecord(
        turn.id or place, turn.text, file.name, origin, time, speaker, thread=turn.conversation
    )


def time_of(row: SourceRow) -> str:
    """Return a row's time as written, joining separate date and time columns."""
    found = list(filter(None, (_words(value, "time") for value in row.fields.get("time", ()))))
    if len(found) > 1 and _TIME_OF_DAY.match(found[0]) and len(found[0]) < 16:
        return f"{found[1]} {found[0]}"
    return found[0] if found else ""


def value_of(row: SourceRow, field: str) -> str:
    return next(filter(None, (_words(value, field) for value in row.fields.get(field, ()))), "")


def _text_of(row: SourceRow, left_out: Counter[str]) -> str:
    for value in row.fields.get("text", ()):
        in_parts = isinstance(value, list | dict)
        if text := tidy(parts.join(value, left_out)) if in_parts else _words(value, "text"):
            return text
    return ""


def _words(value: object, field: str) -> str:
    """Return a field's text, unwrapping the objects that chat services use."""
    match value:
        case str():
            return tidy(value)
        case bool():
            return ""
        case int():
            return str(value)
        case float() if value == value:  # pandas writes an empty cell as NaN.
            return str(int(value) if value.is_integer() else value)
        case dict():
            inner = (_words(value.get(key), field) for key in _INNER_KEYS.get(field, ("id",)))
            return next(filter(None, inner), "")
    return ""


def _json_rows(file: File, chosen: Mapping[str, str]) -> Iterator[SourceRow | Skip]:
    locate = lru_cache(maxsize=64)(partial(columns.locate, chosen=chosen))
    for found in json_rows.of_file(file):
        if isinstance(found, Skip):
            yield found
            continue
        for place, turn in _turns(*found):
            if not isinstance(turn, dict):
                yield Skip(place, 'not an object, such as {"speaker": "Ada", "text": "Hello"}')
                continue
            if isinstance(inner := turn.get("message"), dict):
                turn = inner | {key: value for key, value in turn.items() if key != "message"}
            cells = list(turn.values())
            positions = locate(tuple(turn)).items()
            yield SourceRow(
                place, {field: [cells[at] for at in places] for field, places in positions}
            )


def _turns(place: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Yield the turns of a value: itself, or each of its `messages`."""
    if not (
        isinstance(value, dict) and isinstance(value.get("messages"), list) and value["messages"]
    ):
        yield place, value
        return
    for at, turn in enumerate(value["messages"]):
        yield f"{place}[{at}]", {"channel_id": place} | turn if isinstance(turn, dict) else turn
