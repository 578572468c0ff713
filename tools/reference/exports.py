"""Every table of `society export`, with its fields."""

from collections.abc import Iterator

from habitat.store import declared
from tools.reference.markdown import codes, table


def paragraphs() -> Iterator[str]:
    yield "## Tables"
    exports = declared.exports_of(None).values()
    yield table(
        ("Table", "A row is", "Fields"),
        ((f"`{each.name}`", each.meaning, codes(each.fields)) for each in exports),
    )
