"""An agent's works as the files of a site. Its text is Markdown, and never becomes markup."""

import re
import uuid
from collections.abc import Sequence
from functools import cache, lru_cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt

from actors.time import iso
from society.features.publishing.records import ESSAY, PAGE, Work

_IN_THE_FEED = 30
_SAFE_LINK = re.compile(r"(?:https?://|mailto:|[^:]*$)", re.IGNORECASE)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return _SAFE_LINK.match(url) is not None


def files(agent: str, works: Sequence[Work], base_url: str | None, born: int) -> dict[str, bytes]:
    """By name. `works` has the newest first."""
    page, feed = map(_templates().get_template, ("page.html", "feed.xml"))
    essays, pages = ([work for work in works if work.kind == kind] for kind in (ESSAY, PAGE))
    texts = {f"{work.slug}.html": page.render(agent=agent, work=work) for work in works}
    texts["index.html"] = page.render(agent=agent, work=None, essays=essays, pages=pages)
    texts["feed.xml"] = feed.render(
        agent=agent,
        essays=essays[:_IN_THE_FEED],
        updated=max((work.time for work in works), default=born),
        base=f"{base_url.rstrip('/')}/{quote(agent)}/" if base_url else "",
        identity=lambda slug: uuid.uuid5(uuid.NAMESPACE_URL, f"{born}/{agent}/{slug}").urn,
    )
    return {name: _NOT_IN_XML.sub("\ufffd", text).encode() for name, text in texts.items()}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("society.features.publishing"),
        autoescape=True,
        trim_blocks=True,
        undefined=StrictUndefined,
    )
    templates.filters.update(iso=iso, day=lambda time: iso(time)[:10], prose=_prose)
    return templates


@lru_cache(maxsize=1_024)
def _prose(text: str) -> str:
    return str(_markdown().render(text))


@cache
def _markdown() -> MarkdownIt:
    """An image would tell another host of each reader."""
    return _Markdown("js-default", {"html": False, "breaks": True, "maxNesting": 20}).disable(
        "image"
    )
