"""HTML as the text that a person would see. markup.py runs this file in a process of its own."""

import json
import re
import resource
import sys
from contextlib import suppress
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser

MAX_CPU_SECONDS = 3
MAX_MEMORY_BYTES = 500_000_000
_LONGEST_LINK = 300
_UNSEEN = "script, style, template, noscript, svg, iframe, select, [hidden]"
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_BREAK = "\0"
"""Marks the end of a line. The parser leaves none in a page's own text."""
_BLOCKS = (
    "address, article, aside, blockquote, br, dd, div, dt, figcaption, footer, form, header, hr, "
    "main, nav, ol, p, pre, section, table, title, tr, ul"
)
_AROUND = {
    _BLOCKS: (_BREAK, _BREAK),
    "h1, h2, h3, h4, h5, h6": (f"{_BREAK}# ", _BREAK),
    "li": (f"{_BREAK}- ", _BREAK),
    "td, th": (" | ", ""),
}


def as_text(html: str, base: str | None = None) -> str:
    """Return the visible text. Given the page's address, each link follows its words."""
    page = LexborHTMLParser(html, scripting=True)
    styled = (n for n in page.css("[style]") if _HIDING_STYLE.search(n.attrs["style"] or ""))
    for node in (*page.css(_UNSEEN), *styled):
        if node.tag == "html":
            return ""
        node.decompose(recursive=False)
    for node in page.css("pre, pre *"):
        for child in list(node.iter(include_text=True)):
            if child.is_text_node:
                child.replace_with(child.text().replace("\n", _BREAK))
    for node in page.css("a[href]") if base else ():
        href = (node.attrs["href"] or "#").strip()
        with suppress(ValueError):
            if not href.startswith("#") and is_link(link := urljoin(base or "", href)):
                node.insert_after(f" ({link})")
    for selector, (before, after) in _AROUND.items():
        for node in page.css(selector):
            node.insert_before(before)
            node.insert_after(after)
    text = page.root.text() if page.root else ""
    lines = (" ".join(line.split()) for line in text.split(_BREAK))
    return "\n".join(line for line in lines if line.strip("-# "))


def is_link(text: str) -> bool:
    return text.startswith(("http://", "https://")) and len(text) <= _LONGEST_LINK


if __name__ == "__main__":
    for kind, most in (
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_CPU, MAX_CPU_SECONDS),
        (resource.RLIMIT_DATA, MAX_MEMORY_BYTES),
    ):
        with suppress(ValueError):  # The limit is lower already, or this system has none such.
            resource.setrlimit(kind, (most, most))
    pages, address = json.load(sys.stdin)
    json.dump([as_text(html, address) for html in pages], sys.stdout)
