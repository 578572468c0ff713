"""Splits Markdown into passages: paragraphs, list items, rows of tables and blocks of code."""

import re
import textwrap
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from habitat import front_matter
from society.features.importing.items import tidy

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

LONGEST_TITLE = 200
COMMENT = re.compile(r"<!--((?:(?!<!--).)*?)-->", re.DOTALL)
DIVIDER = re.compile(r"^[ \t]*§[ \t]*$", re.MULTILINE)
"""What Hermes Agent puts between the entries of a memory file."""
_BULLET = re.compile(r"^\s*(?:[-*+]|\d+[.)])(?:\s+|$)")
_LINK_ITEM = re.compile(r"[-*+] +\[[^\]]*\]\([^)]*\)")
_PASSAGES = ("paragraph_open", "blockquote_open", "html_block", "code_block", "fence")


class Heading(NamedTuple):
    line: int
    level: int
    text: str


class Passage(NamedTuple):
    line: int
    text: str
    """Without its bullet or comments. Empty if it was only a comment."""
    headings: tuple[Heading, ...]
    """Those that it stands under, outermost first."""
    kind: str
    """`item`, `code`, `prose`, or `heading` for one with nothing under it."""
    comments: tuple[str, ...] = ()
    lead: str = ""
    """The line that introduces its list, such as "Never do these:", without which it misleads."""

    def under(self, *titles: str) -> Heading | None:
        return next((h for h in self.headings if h.text.casefold() in titles), None)


def split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """Return the front matter's fields, and the text with blank lines in their place."""
    if (found := front_matter.read(text)) is None:
        return {}, text
    return {key: tidy(value) for key, value in found.fields.items()}, blank_until(text, found.end)


def blank_until(text: str, end: int) -> str:
    return "\n" * text.count("\n", 0, end) + text[end:]


def without_site_parts(text: str) -> str:
    """Remove the front matter and closing list of links that published templates carry."""
    _, text = split_front_matter(text)
    before, heading, after = text.rpartition("\n## Related")
    lines = filter(None, map(str.strip, after.split("\n")))
    return before if heading and all(map(_LINK_ITEM.fullmatch, lines)) else text


def take_section(text: str, title: str) -> tuple[str, str]:
    """Return the text without the section of this title, and that section."""
    headings = [part for part in _parts(text) if isinstance(part, Heading)]
    start = next((h for h in headings if h.text.casefold() == title), None)
    if start is None:
        return text, ""
    lines = text.split("\n")
    later = (h.line - 1 for h in headings if h.line > start.line and h.level <= start.level)
    end = next(later, len(lines))
    return "\n".join(lines[: start.line - 1] + lines[end:]), "\n".join(lines[start.line - 1 : end])


def passages(text: str) -> Iterator[Passage]:
    trail: tuple[Heading, ...] = ()
    bare = False
    for part in (*_parts(text), Heading(0, 0, "")):
        if isinstance(part, Passage):
            yield part._replace(headings=trail)
        else:
            if bare and part.level <= trail[-1].level:
                yield Passage(trail[-1].line, trail[-1].text, trail[:-1], "heading")
            trail = (*(outer for outer in trail if outer.level < part.level), part)
        bare = isinstance(part, Heading)


def _parts(text: str) -> Iterator[Heading | Passage]:
    text = DIVIDER.sub("", text)
    lines = text.split("\n")
    tokens = _parser().parse(text)
    lead = ""
    for at, token in enumerate(tokens):
        if token.map is None:
            continue
        start, end = token.map
        if token.level == 0:
            follows_prose = at > 1 and tokens[at - 1].type == "paragraph_close"
            lead = _lead(tokens[at - 2].content) if follows_prose else ""
        if token.level == 0 and token.type == "heading_open":
            title = tidy(COMMENT.sub("", tokens[at + 1].content)).strip("*_ ")
            if len(title) > LONGEST_TITLE or "\n" in title:  # A paragraph with a rule under it.
                yield _passage(start, title, "prose")
            else:
                yield Heading(start + 1, int(token.tag[1]), title)
        elif token.level == 0 and token.type == "table_open":
            names = [name[:LONGEST_TITLE] for name in _cells(lines[start])]
            for row in range(start + 2, end):
                pairs = zip_longest(names, _cells(lines[row]), fillvalue="")
                cells = (f"{name}: {cell}" if name else cell for name, cell in pairs if cell)
                yield _passage(row, "; ".join(cells), "item")._replace(lead=lead)
        elif token.level == 1 and token.type == "list_item_open":
            first, *rest = lines[start:end]
            whole = _BULLET.sub("", first) + "\n" + textwrap.dedent("\n".join(rest))
            yield _passage(start, whole, "item")._replace(lead=lead)
        elif token.level == 0 and token.type in _PASSAGES:
            kind = "code" if token.type in ("fence", "code_block") else "prose"
            yield _passage(start, "\n".join(lines[start:end]), kind)


def _passage(index: int, text: str, kind: str) -> Passage:
    if kind == "code":
        return Passage(index + 1, tidy(text), (), kind)
    return Passage(index + 1, tidy(COMMENT.sub("", text)), (), kind, tuple(COMMENT.findall(text)))


def _lead(paragraph: str) -> str:
    """Return a paragraph's last sentence if it introduces what follows, or is a title in bold."""
    text = " ".join(tidy(COMMENT.sub("", paragraph)).split())
    is_title = text.startswith("**") and text.endswith("**") and text.count("**") == 2
    text = text.replace("**", "").strip("*_ ")
    if not (is_title or text.endswith((":", "："))):
        return ""
    sentence = text if len(text) <= LONGEST_TITLE else re.split(r"(?<=[.!?]) |。", text)[-1]
    return sentence.rstrip(":： ") if len(sentence) <= 2 * LONGEST_TITLE else ""


def _cells(row: str) -> list[str]:
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row.strip().strip("|"))]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Only blocks matter here. `reference` would swallow a line like `[door]: locked`.
    return MarkdownIt("commonmark").enable("table").disable(["inline", "text_join", "reference"])
