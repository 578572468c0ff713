"""A page's bytes as the text that a person would see."""

import codecs
import re
from contextlib import suppress
from html.parser import HTMLParser
from urllib.parse import urljoin

_CHARSET = re.compile(rb"""charset\s*=\s*["']?([\w.:-]{1,30})""", re.IGNORECASE)
_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_NOT_CHARSETS = ("idna", "punycode", "unicode-escape", "raw-unicode-escape")
_UNSEEN = frozenset(("script", "style", "template", "noscript", "svg", "iframe", "select"))
_BLOCKS = frozenset(
    "address article aside blockquote br dd div dt figcaption footer form h1 h2 h3 h4 h5 h6 header"  # noqa: SIM905
    " hr li main nav ol p pre section table title tr ul".split()
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_EMPTY = frozenset("area base br col embed hr img input link meta source track wbr".split())  # noqa: SIM905
_ENDED_BY_THE_NEXT = frozenset(("p", "li", "dd", "dt", "tr", "td", "th", "option"))
"""Their end tags may be left out, so one that is hidden hides no further than the next block."""
_STRAY = re.compile(r"<(?![^<>]{0,5000}>)(?!!--)|<(?=!\[)")
"""The standard parser takes quadratic time over tags that never end, and fails on the second."""
_LONG_REFERENCE = re.compile(r"&#\d{20,}")
"""It fails on one of these too, if that has more digits than Python reads."""
_LONGEST_LINK = 300


def decoded(body: bytes, content_type: str) -> str:
    """By its byte order mark, its header or its own word; else as UTF-8, or else as Windows'."""
    marked = [name for mark, name in _MARKS.items() if body.startswith(mark)]
    stated = (_CHARSET.search(place) for place in (content_type.encode(), body[:2_048]))
    for name in (*marked, *(found[1].decode() for found in stated if found)):
        with suppress(LookupError, UnicodeError):
            if (codec := codecs.lookup(name).name) not in _NOT_CHARSETS:
                return body.decode("cp1252" if codec == "iso8859-1" else codec, "replace")
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body.decode("cp1252", "replace")


def as_text(html: str, base: str | None = None) -> str:
    """Given the page's address, links are kept, each after its words."""
    reader = _Reader(base)
    reader.feed(_STRAY.sub("&lt;", _LONG_REFERENCE.sub("&#0", _without_comments(html))))
    reader.close()
    lines = (" ".join(line.split()) for line in "".join(reader.parts).split("\n"))
    return "\n".join(line for line in lines if line.strip("-# "))


def _without_comments(html: str) -> str:
    first, *rest = html.split("<!--")
    return first + "".join(part.partition("-->")[2] for part in rest)


class _Reader(HTMLParser):
    def __init__(self, base: str | None) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._base = base
        self._link = ""
        self._unseen: list[str] = []
        self._is_verbatim = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = dict(attrs)
        is_hidden = "hidden" in given or _HIDDEN.search(given.get("style") or "")
        self._end_at_a_block(tag)
        if self._unseen:
            self._unseen += [tag] * (tag == self._unseen[0])
        elif tag in _UNSEEN or (is_hidden and tag not in _EMPTY):
            self._unseen = [tag]
        elif tag in _BLOCKS:
            self.parts.append("\n- " if tag == "li" else "\n# " if tag[1:].isdecimal() else "\n")
            self._is_verbatim |= tag == "pre"
        elif tag in ("td", "th"):
            self.parts.append(" | ")
        elif tag == "a":
            self._link = self._address(given.get("href") or "#")

    def handle_endtag(self, tag: str) -> None:
        self._end_at_a_block(tag)
        if self._unseen:
            if tag == self._unseen[0]:
                self._unseen.pop()
        elif tag in _BLOCKS:
            self.parts.append("\n")
            self._is_verbatim &= tag != "pre"
        elif tag == "a" and self._link:
            self.parts.append(f" ({self._link})")
            self._link = ""

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.parts.append(data if self._is_verbatim else data.replace("\n", " "))

    def _end_at_a_block(self, tag: str) -> None:
        is_a_block = tag in _ENDED_BY_THE_NEXT or (tag in _BLOCKS and tag not in _EMPTY)
        if is_a_block and self._unseen and self._unseen[0] in _ENDED_BY_THE_NEXT:
            self._unseen.clear()

    def _address(self, href: str) -> str:
        if self._base is None or href.startswith("#"):
            return ""
        with suppress(ValueError):
            link = urljoin(self._base, href.strip())
            return link if is_link(link) else ""
        return ""


def is_link(text: str) -> bool:
    return text.startswith(("http://", "https://")) and len(text) <= _LONGEST_LINK
