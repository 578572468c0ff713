"""Tables as spreadsheets and people save them."""

import csv
import itertools
import re
from collections import deque
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from habitat.errors import BadInput
from society.features.importing import columns
from society.features.importing.columns import TRANSCRIPT, FileFields, SourceRow
from society.features.importing.folder import File
from society.features.importing.items import Skip, excerpt

_DELIMITERS = ",;\t|"
_LINES_ABOVE_HEADER = 50
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0")


class _Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]
    positions: dict[str, list[int]]


def of_file(
    file: File, chosen: Mapping[str, str], layout: FileFields = TRANSCRIPT
) -> Iterator[SourceRow | Skip]:
    header = _find_header(file, chosen, layout)
    for number, cells in _split(file, header):
        place = f"{file.name}:{number}"
        if isinstance(cells, str):
            yield Skip(place, cells)
        elif not any(map(str.strip, cells)) or (len(cells) == 1 and cells[0].startswith("```")):
            continue
        elif cells == header.names:
            yield Skip(place, "the header again")
        elif any(map(str.strip, cells[len(header.names) :])):
            quote = f"Put quotes around text that holds {header.delimiter!r}"
            yield Skip(place, f"more cells than the header has. {quote}")
        else:
            yield SourceRow(place, _fields(cells, header))


def _fields(cells: list[str], header: _Header) -> dict[str, list[object]]:
    cells += [""] * (len(header.names) - len(cells))
    for at in header.positions.get("id", ()):
        if found := _WHOLE_NUMBER.fullmatch(cells[at]):  # A spreadsheet made 12 into 12.0.
            cells[at] = found[1]
    return {field: [cells[at] for at in places] for field, places in header.positions.items()}


def _find_header(file: File, chosen: Mapping[str, str], layout: FileFields) -> _Header:
    """Return the early line, under any delimiter, that names the most fields."""
    start = [line[:10_000] for _, line in itertools.islice(file.lines(), _LINES_ABOVE_HEADER + 1)]
    candidates = []
    for (number, line), delimiter in itertools.product(enumerate(start, 1), _DELIMITERS):
        names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
        if layout.needed in (positions := columns.locate(names, chosen, layout)):
            candidates.append(_Header(number, delimiter, names, positions))
    if not candidates:
        first = next((line.strip() for line in start if line.strip()), "")
        needed = chosen.get(layout.needed, layout.needed)
        raise BadInput(
            f"{file.name} has no header row with a column named {needed!r}; "
            f"it begins {excerpt(first)}. Add the row {layout.header}, "
            f"or name the column with --column {layout.needed}=NAME."
        )
    header = max(candidates, key=lambda candidate: len(candidate.positions))
    for places in header.positions.values():
        keys = [columns.key_of(header.names[at]) for at in places]
        if keys.count(keys[0]) > 1:
            raise BadInput(
                f"{file.name}:{header.line}: two columns are named "
                f"{excerpt(header.names[places[0]])}. Rename one."
            )
    return header


def _split(file: File, header: _Header) -> Iterator[tuple[int, list[str] | str]]:
    """Yield each row's first line number, with its cells or what is wrong with it."""
    rest = itertools.islice(file.lines(), header.line, None)
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []

    def next_line() -> str:
        if (line := again.popleft() if again else next(rest, None)) is None:
            return ""
        taken.append(line)
        return line[1]

    while True:
        taken.clear()
        feed = iter(next_line, "")
        try:
            cells = next(
                csv.reader(feed, delimiter=header.delimiter, skipinitialspace=True, strict=True)
            )
        except StopIteration:
            return
        except csv.Error as error:
            number, line = taken[0]
            if "field limit" in str(error):
                raise BadInput(
                    f"{file.name}:{number}: a cell is longer than the limit of "
                    f"{csv.field_size_limit():,} characters, or its quote is never closed."
                ) from None
            # A stray quote must not swallow the rows after it.
            again.extendleft(reversed(taken[1:]))
            if header.delimiter == "\t":  # Many such files never quote, so a quote is just text.
                yield number, line.rstrip("\n").split("\t")
            else:
                yield number, 'a quote is out of place. Inside quotes, write one as ""'
        else:
            yield taken[0][0], cells
