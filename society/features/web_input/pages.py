"""The tool that reads a page as text."""

import re
from collections.abc import Iterator
from functools import lru_cache

import anyio.to_thread
from pydantic import Field

from habitat import sources
from habitat.agent import contacts
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.tool import Arguments, Effect, Result, Tool
from habitat.errors import BadInput
from habitat.settings.trust import Level
from habitat.text import clip
from society.features.web_input import items
from society.features.web_input.settings import WEB

NAME = "read_web"
_ITEM = re.compile(r"item:? ?(\d{1,15})", re.IGNORECASE)
_TEXTUAL = re.compile(r"\s*(text/|application/([\w.-]+\+)?(xml|json)|$)")
_ITEMS_OFFERED = 3


class Visit(Arguments):
    url: str = Field(min_length=1, max_length=2_000, description='Or a feed\'s "item 12".')


def tools(agent: Agent) -> Iterator[Tool]:
    if not (hosts := agent.settings[WEB].hosts):
        return
    if not agent.engine().small:
        yield _tool(hosts)
        return
    linked = items.latest(agent.store, items.feeds_of(agent), _ITEMS_OFFERED)
    choices = [f"item {item.id}" for item in linked if item.link]
    if choices := [*choices, *(host for host in hosts if "*" not in host)]:
        yield _tool(()).choosing("url", choices)


@lru_cache(maxsize=64)
def _tool(hosts: tuple[str, ...]) -> Tool:
    limit = f" Hosts: {clip(', '.join(hosts), 200)}." if hosts and "*" not in hosts else ""
    return Tool.of(NAME, f"Read a web page as text.{limit}", Effect.IMMEDIATE, Visit, _read)


async def _read(draft: Draft, visit: Visit) -> Result:
    from society.features.web_input import fetch, markup

    agent = draft.agent
    url = _address(agent, visit.url)
    if not agent.society.is_live:
        raise BadInput("The web cannot be reached now.")
    page = await fetch.get(url, agent.settings[WEB], agent.society.wall)
    origin = sources.outside("web", page.host)
    if contacts.level_of(agent, origin) is Level.BLOCKED:
        raise BadInput("The page is at a host that is blocked.")
    kind = page.headers.get("content-type", "").lower()
    if not _TEXTUAL.match(kind):
        raise BadInput("It is not text, nor a page of text.")
    text = markup.decoded(page.body, kind)
    if "html" in kind or (not kind and text.lstrip().startswith("<")):
        [text] = await anyio.to_thread.run_sync(markup.as_texts, [text], page.url)
    return Result(text or "(The page has no text.)", origin)


def _address(agent: Agent, asked: str) -> str:
    if found := _ITEM.fullmatch(asked):
        row = agent.store.row("SELECT origin, link FROM items WHERE id = ?", found[1])
        if row is None or row[0] not in items.feeds_of(agent) or not row[1]:
            raise BadInput(f"Your feeds have no item {found[1]} with a link.")
        return str(row[1])
    if "://" in asked:
        return asked
    has_a_port = re.match(r"[^/]+:(?!443\b)\d+(/|$)", asked)
    return f"{'http' if has_a_port else 'https'}://{asked}"
