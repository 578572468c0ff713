"""Reading cases. A row that cannot be read stops the experiment, since a gap would bias it."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

from actors.time import Instant
from dreams.judgement.cues import as_text
from habitat.errors import BadInput
from society.features.importing import columns, csv_rows, json_rows, limits
from society.features.importing.columns import FileFields, SourceRow, key_of
from society.features.importing.folder import File
from society.features.importing.items import Options, Skip, excerpt, tidy
from society.features.importing.times import Times
from society.features.importing.transcript import time_of, value_of

MOST_CASES = 10_000
LAYOUT = FileFields(
    {
        "id": "id case_id case",
        "time": "time timestamp datetime created_at date",
        "input": "input work proposal text",
        "verdict": "verdict decision label outcome",
        "reason": "reason feedback comment why",
    },
    "input",
    "id,time,input,verdict,reason",
)
_PASSES = "pass passed ship shipped accept accepted approve approved yes y true 1 ok"
_REJECTS = "reject rejected kill killed fail failed deny denied decline declined no n false 0"
_VERDICT_NAMES = LAYOUT.aliases["verdict"].split()
_JSON_FIELD = re.compile(r'"(\w{1,20})" ?: ?(?="?([^",{}]{0,40}))')
"""At any depth, and also where a cell holds JSON as text."""
_PROBLEMS_SHOWN = 5


class Case(NamedTuple):
    id: str
    time: Instant | None
    input: str
    passes: bool
    reason: str


@dataclass(frozen=True)
class Vocabulary:
    """The file's own words for the two verdicts, beside the usual ones."""

    passes: Sequence[str] = ()
    rejects: Sequence[str] = ()

    def meanings(self) -> dict[str, bool]:
        if both := set(map(key_of, self.passes)) & set(map(key_of, self.rejects)):
            raise BadInput(f"{excerpt(min(both))} is given to both --pass and --reject. Keep one.")
        lists = (_PASSES.split(), _REJECTS.split(), self.passes, self.rejects)
        return {_spelling(word): n % 2 == 0 for n, words in enumerate(lists) for word in words}


def read(path: Path, options: Options, vocabulary: Vocabulary) -> list[Case]:
    """In order of time, or of the file if it has no times."""
    rows = _all_rows(path, options.columns)
    times = Times(options, lambda: (time_of(row) for row in rows if isinstance(row, SourceRow)))
    meanings = vocabulary.meanings()
    cases: dict[str, Case] = {}
    problems, untimed = [], []
    for number, row in enumerate(rows, 1):
        try:
            if isinstance(row, Skip):
                raise ValueError(row.reason)
            case = _case(row, f"row {number}", times, meanings)
            if cases.setdefault(case.id, case) is not case:
                raise ValueError(f"the id {excerpt(case.id)} is used twice")
        except ValueError as problem:
            problems.append(f"{row.place}: {str(problem).rstrip('.')}.")
        else:
            untimed += [row.place] * (case.time is None)
    if 0 < len(untimed) < len(cases):
        problems += [
            f"{at}: no time. To go by the file's order, add --column time=" for at in untimed
        ]
    if problems:
        more = len(problems) - _PROBLEMS_SHOWN
        raise BadInput(
            "\n".join(problems[:_PROBLEMS_SHOWN] + [f"…and {more:,} more."] * (more > 0))
        )
    if not cases:
        raise BadInput(f"{path} has no cases. Each has {LAYOUT.header.replace(',', ', ')}.")
    return sorted(cases.values(), key=lambda case: case.time or 0)


def shuffled(cases: Sequence[Case], seed: int) -> list[Case]:
    """The same inputs, each with the verdict and reason of another: there is nothing to learn."""
    others = Random(seed).sample(cases, len(cases))
    return [
        case._replace(passes=other.passes, reason=other.reason)
        for case, other in zip(cases, others, strict=True)
    ]


def _all_rows(path: Path, chosen: Mapping[str, str]) -> list[SourceRow | Skip]:
    if path.exists() and not path.is_file():
        raise BadInput(f"{path} is not a file. Name one of JSON Lines or CSV.")
    file = File(path, tidy(path.name))
    if not (start := file.start().strip()):
        raise BadInput(f"{path} is empty.")
    is_json = start.startswith(("{", "[")) or file.key.endswith((".jsonl", ".ndjson", ".json"))
    rows: list[SourceRow | Skip] = []
    for row in _json_rows(file, chosen) if is_json else csv_rows.of_file(file, chosen, LAYOUT):
        if len(rows) == MOST_CASES:
            raise BadInput(f"{path} has more than the limit of {MOST_CASES:,} cases. Split it.")
        if not (isinstance(row, Skip) and row.reason == "the header again"):
            rows.append(row)
    return rows


def _json_rows(file: File, chosen: Mapping[str, str]) -> Iterator[SourceRow | Skip]:
    for found in json_rows.of_file(file):
        if isinstance(found, Skip):
            yield found
        elif not isinstance(found.value, dict):
            yield Skip(found.place, 'not an object, such as {"input": "…", "verdict": "pass"}')
        else:
            cells = [json.dumps(v) if isinstance(v, bool) else v for v in found.value.values()]
            positions = columns.locate(list(found.value), chosen, LAYOUT).items()
            yield SourceRow(
                found.place, {field: [cells[at] for at in ats] for field, ats in positions}
            )


def _case(row: SourceRow, position: str, times: Times, meanings: Mapping[str, bool]) -> Case:
    text, verdict = _input(row), value_of(row, "verdict")
    for field, value in (("input", text), ("verdict", verdict)):
        if not value:
            hint = "" if field in row.fields else f". If it has another name: --column {field}=NAME"
            raise ValueError(f"no {field}{hint}")
    if len(text) > limits.RECORD_CHARACTERS:
        raise ValueError(f"the input is over the limit of {limits.RECORD_CHARACTERS:,} characters")
    if (passes := meanings.get(_spelling(verdict))) is None:
        word = excerpt(verdict)
        raise ValueError(f"the verdict {word} is unknown. Add --pass {word} or --reject {word}")
    try:
        time = times.read(written, row.place) if (written := time_of(row)) else None
    except ValueError as error:
        raise ValueError(f"the time {excerpt(written)} {error}") from None
    return Case(value_of(row, "id") or position, time, text, passes, value_of(row, "reason"))


def _input(row: SourceRow) -> str:
    given = next(iter(row.fields.get("input", ())), None)
    is_json = isinstance(given, dict | list)
    text = tidy(as_text(given)) if is_json else value_of(row, "input")
    verdict = _spelling(value_of(row, "verdict"))
    written = json.dumps(given, ensure_ascii=False) if is_json else text
    for key, value in _JSON_FIELD.findall(written):
        is_the_same = key_of(key) in _VERDICT_NAMES and _spelling(value) == verdict
        if key_of(key) == "verdict" or is_the_same:
            raise ValueError(f"the input holds {excerpt(key)}, which would give the answer away")
    return text


def _spelling(verdict: str) -> str:
    """A spreadsheet makes 1 into 1.0; and -1 is not 1."""
    verdict = verdict.strip()
    return "-" * verdict.startswith("-") + key_of(verdict.removesuffix(".0"))
