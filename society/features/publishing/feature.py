"""A site of its own for each agent."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Literal

from pydantic import Field

from actors.time import iso
from habitat.agent.context import Agent
from habitat.agent.draft import Draft
from habitat.agent.section import Content, Line, Place, Section
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.errors import BadInput
from habitat.feature import Feature, Folder
from habitat.model import shapes
from habitat.records import events
from habitat.settings.table import AnyCase
from habitat.store.db import Txn
from habitat.text import quote
from society.features.publishing import records, sites, tables
from society.features.publishing.settings import WORKS


class Publishing(Arguments):
    title: str = Field(min_length=1, max_length=120)
    text: str = Field(max_length=40_000, description="Markdown.")
    kind: Annotated[Literal["essay", "page"], AnyCase] = Field(
        "essay", description="An essay is dated, and goes into your feed."
    )


class Reading(Arguments):
    title: str = Field(max_length=120, description='Or "." to list them all.')


class _Slugs(set[str]):
    """The names of the agent's works, as this wake has left them so far."""


def _publish(draft: Draft, wish: Publishing) -> str:
    agent, title, source = draft.agent, " ".join(wish.title.split()), draft.call_source
    slug = records.slug_of(title)
    standing = draft.state(_Slugs, lambda: _Slugs(records.slugs(agent.store, agent.name)))
    is_new = slug not in standing
    if is_new and not wish.text:
        raise BadInput(f"You have published nothing called {quote(title)}.")
    if is_new and len(standing) >= (most := agent.settings[WORKS].most):
        raise BadInput(f"Your site holds {most:,} works, which is its limit. Withdraw one first.")
    did = "published" if is_new else "revised" if wish.text else "withdrew"

    def publish(txn: Txn) -> None:
        records.put(txn, agent.name, title, wish.kind, wish.text, source)
        told = f"{agent.name} {did} {quote(title)}."
        events.record(txn, "work", told, agent.name, agent.name, [source])
        sites.mark_changed(txn, agent.name)

    (standing.add if wish.text else standing.remove)(slug)
    draft.effects.append(publish)
    return f"It will be at {slug}.html." if wish.text else "It will be withdrawn."


def _read(draft: Draft, wish: Reading) -> str:
    store, name, exposure = draft.agent.store, draft.agent.name, draft.exposure
    if wish.title in ("", "."):
        listing = (
            f"{iso(work.published)[:10]} {work.kind} {quote(work.title)}: {work.slug}.html"
            for work in records.standing(store, name)
            if exposure.admits(work.title, "", [f"work:{work.id}"])
        )
        return "\n".join(listing) or "There is nothing to list."
    if (work := records.find(store, name, wish.title)) is None:
        raise BadInput(f"You have published nothing called {quote(wish.title)}.")
    exposure.read(work.text, "", [f"work:{work.id}"])
    return work.text


@cache
def _made(small: bool) -> Sequence[Tool]:
    about = "Publish an essay on your site."
    if small:
        title = shapes.text(50, shortest=5)
        text = shapes.text(400, shortest=80)
        tool = Tool.of("publish", about, Effect.STAGED, Publishing, _publish)
        return (tool.narrowed(title=title, text=text).choosing("kind", [records.ESSAY]),)
    about = "Publish on your public site. The same title replaces a work; empty text withdraws it."
    read = "Read something that you published."
    return (
        Tool.of("publish", about, Effect.STAGED, Publishing, _publish),
        Tool.of("read_work", read, Effect.READING, Reading, _read, usable=_count),
    )


def _count(draft: Draft) -> int:
    return records.count(draft.agent.store, draft.agent.name)


def _tools(agent: Agent) -> Sequence[Tool]:
    return _made(agent.engine().small)


def _site(draft: Draft) -> Content | None:
    agent, settings = draft.agent, draft.agent.settings[WORKS]
    if draft.engine.small:
        return None
    count = _count(draft)
    place = f", at {settings.base_url.rstrip('/')}/{agent.name}/" if settings.base_url else ""
    return Content("Your site", [Line(f"Works on your site{place}: {count}.")], count)


FEATURE = Feature(
    name="publishing",
    settings=(WORKS,),
    tables=tables.TABLES,
    folders=(Folder(sites.FOLDER, sites.write, sites.verify),),
    serves=lambda agent: agent.settings[WORKS].enabled,
    sections=(Section("site", Place.FRESH, 3, _site),),
    tools=_tools,
    inputs={sites.WITHDRAWAL: sites.on_withdrawal},
)
