"""Arguments that commands share, and printing that is safe for a terminal."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from habitat.text import decode


def _on_entering(context: typer.Context, home: Path | None) -> Path | None:
    """No command touches a home that a newer release has written, or leaves root's files in one."""
    if home is not None:
        from habitat.files import ownership
        from habitat.store import schema

        context.with_resource(ownership.as_its_owner(home))
        schema.peek(home / "society.db")
    return home


Home = Annotated[
    Path, typer.Argument(metavar="HOME", help="The society's folder.", callback=_on_entering)
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON and nothing else.")]

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """An agent's words must not move the cursor, or retitle the window."""
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def typed_bytes(words: list[str]) -> bytes:
    return " ".join(words).encode(errors="surrogateescape")


def typed_text(words: list[str]) -> str:
    return decode(typed_bytes(words), "The text").strip()


def warn(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]], left: int = 1) -> None:
    """The first `left` columns are words, and the rest figures."""
    from rich.cells import cell_len

    lines = [[one_line(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for index, (cell, width) in enumerate(zip(line, widths, strict=True)):
            gap = " " * (width - cell_len(cell))
            cells.append(cell + gap if index < left else gap + cell)
        print("  ".join(cells).rstrip())
