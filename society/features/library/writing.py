"""The tool that writes. Its edits are made again at the commit, so none undoes a peer's."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from pydantic import Field

from habitat import sources as source_ids
from habitat.records import events, journal, percepts
from habitat.text import quote
from society import ext
from society.features.library.access import View
from society.features.library.catalog import (
    CITATION,
    Catalog,
    Document,
    Shelf,
    add_version,
    cite,
    key_of,
)
from society.features.library.settings import LIBRARY

NAME = "write_library"
LONGEST = 40_000
_WHOLE = "*"
_ENTRY = re.compile(r"(?<![\w-])([\w-]+)#(\d{1,15})\b")


class Writing(ext.Arguments):
    title: str = Field(min_length=1, max_length=120)
    text: str = Field(max_length=LONGEST)
    replace: str = Field("", description=f'The exact passage to replace, or "{_WHOLE}" for all.')


class Edit(NamedTuple):
    old: str
    """Empty for an addition at the end."""
    new: str

    def applied(self, text: str) -> str:
        if not self.old:
            text = f"{text}\n\n{self.new}"
        elif (count := text.count(self.old)) == 1:
            text = text.replace(self.old, self.new)
        elif count:
            raise ext.BadInput(f"That passage is in it {count} times. Give more of it.")
        else:
            raise ext.BadInput("That passage is not in it. Read it, and give the exact words.")
        if len(text := text.strip()) > LONGEST:
            raise ext.BadInput(
                f"It would have {len(text):,} characters, and the limit is {LONGEST:,}. "
                "Go on under a new title."
            )
        return text

    def widened(self, text: str) -> "Edit":
        """Return the same edit over whole lines, so that it cannot match in a peer's new words."""
        if not self.old or text.count(self.old) != 1:
            return self
        before, _, after = text.partition(self.old)
        before, after = before.rpartition("\n")[2], after.partition("\n")[0]
        return Edit(before + self.old + after, before + self.new + after)


@dataclass
class Revision:
    """All that one wake has done to one document. It becomes one version."""

    title: str
    base: Document | None
    text: str
    edits: list[Edit] = field(default_factory=list)
    sources: list[str] = field(default_factory=list)

    @property
    def is_new(self) -> bool:
        return self.base is None or not self.base.text


@dataclass
class Desk:
    """What one wake has open."""

    revisions: dict[str, Revision] = field(default_factory=dict)
    """By the key of the title."""
    read: set[tuple[int, int]] = field(default_factory=set)
    """The id of a version, and a part of it."""


def write(draft: ext.Draft, wish: Writing) -> str:
    view, desk = View(draft), draft.state(Desk)
    title = _title(view, wish.title)
    revision = desk.revisions.get(key_of(title)) or _begin(view, title)
    if not revision.text:
        _check_room(draft, view, desk)
    edit = _edit(draft, revision, wish)
    revision.text = edit.applied(revision.text)
    if not revision.edits:
        desk.revisions[key_of(title)] = revision
        draft.effects.append(partial(_commit, draft.agent.name, revision))
    cited = dict(_citations(draft, view, wish.text))
    revision.edits.append(edit)
    revision.sources += [draft.call_source, *filter(cited.get, cited)]
    if not revision.text:
        return "It will be withdrawn. Its versions can still be read by their citations."
    if revision.is_new:
        said = "It will be a new document."
    else:
        said = "It will be revised." if edit.old else "It will be added at the end."
    if unknown := [source for source, exists in cited.items() if not exists]:
        said += f" It cites what does not exist: {', '.join(unknown[:5])}."
    return said


def _title(view: View, typed: str) -> str:
    if not (found := CITATION.fullmatch(typed)):
        if not key_of(typed):
            raise ext.BadInput("Give it a title in words.")
        return " ".join(typed.split())
    if (document := view.with_version(int(found[1]))) is None:
        raise ext.BadInput(f"There is no {typed}. To begin a document, give it a title in words.")
    if document.shelf is not Shelf.SHARED:
        raise ext.BadInput(
            f"{typed} is from outside. Write under a title of your own, and cite it."
        )
    return document.title


def _begin(view: View, title: str) -> Revision:
    base = view.catalog.named(Shelf.SHARED, key_of(title))
    return (
        Revision(base.title, base, base.text) if base and base.text else Revision(title, base, "")
    )


def _check_room(draft: ext.Draft, view: View, desk: Desk) -> None:
    begun = sum(each.is_new for each in desk.revisions.values())
    if view.counts.get(Shelf.SHARED, 0) + begun >= (most := draft.settings[LIBRARY].most):
        raise ext.BadInput(
            f"The library is at its limit of {most:,} documents. Add to one, or withdraw one."
        )


def _edit(draft: ext.Draft, revision: Revision, wish: Writing) -> Edit:
    if not revision.text and not wish.text:
        raise ext.BadInput(f"There is no document {quote(wish.title)}, and no text to begin it.")
    if wish.replace != _WHOLE:
        if not (wish.text or wish.replace):
            raise ext.BadInput(f'There is no text to add. To withdraw it, replace "{_WHOLE}".')
        if wish.replace and not revision.text:
            raise ext.BadInput(f"There is no document {quote(wish.title)}.")
        return Edit(wish.replace, wish.text).widened(revision.text)
    if (base := revision.base) and base.text and base.authors != [draft.agent.name]:
        parts = {(base.latest.id, part) for part in range(1, len(base.parts) + 1)}
        if not parts <= draft.state(Desk).read:
            raise ext.BadInput(f"Others wrote in it. Read all of {base.source} first.")
    return Edit(revision.text, wish.text)


def _citations(draft: ext.Draft, view: View, text: str) -> Iterator[tuple[str, bool]]:
    """Yield each version and journal entry that the text cites, and whether it exists."""
    for number in map(int, CITATION.findall(text)):
        yield cite(number), view.with_version(number) is not None
    for name, number in _ENTRY.findall(text):
        if name in draft.agent.society.agents:
            entry = journal.find(draft.agent.store, name, int(number))
            yield source_ids.entry_id(name, int(number)), entry is not None


def _commit(author: str, revision: Revision, txn: ext.Txn) -> None:
    latest = Catalog.of(txn).named(Shelf.SHARED, key_of(revision.title))
    text = before = latest.text if latest else ""
    try:
        for edit in revision.edits:
            text = edit.applied(text)
    except ext.BadInput:
        assert latest is not None  # The edits fitted until someone else made a version.
        _set_aside(txn, author, revision, latest)
        return
    if text != before:
        did = "withdrew" if not text else "revised" if before else "began"
        title = latest.title if latest and before else revision.title
        _add(txn, author, did, title, text, revision.sources)


def _set_aside(txn: ext.Txn, author: str, revision: Revision, latest: Document) -> None:
    """Keep the text of edits that clash with another's, under a title of its own."""
    told = f"Your change to {latest.source} was not made: {latest.latest.origin} changed it first."
    if revision.text and latest.latest.origin != source_ids.OPERATOR:
        title = f"{revision.title} ({author}'s copy of version {len(latest.history)})"
        copy = _add(txn, author, "began", title, revision.text, [*revision.sources, latest.source])
        told += f" Your text is kept as {copy.source}."
    percepts.notify(txn, author, told, revision.sources[:1])


def _add(txn: ext.Txn, author: str, did: str, title: str, text: str, cited: list[str]) -> ext.Row:
    row = add_version(txn, Shelf.SHARED, title, text, origin=author, agent=author, sources=cited)
    told = f"{author} {did} {quote(title)} in the library."
    events.record(txn, "library", told, author, author, [row.source])
    return row
