"""Printing that is safe for a terminal, and reading what was typed in one."""

import re
import sys
from collections.abc import Sequence

from habitat.text import decode

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Replace control characters, so that the text cannot move the cursor or retitle a window."""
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
    """Print a table with its first `left` columns aligned left, and the rest right."""
    from rich.cells import cell_len

    lines = [[one_line(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = []
        for index, (cell, width) in enumerate(zip(line, widths, strict=True)):
            gap = " " * (width - cell_len(cell))
            cells.append(cell + gap if index < left else gap + cell)
        print("  ".join(cells).rstrip())
