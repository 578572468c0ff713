"""What one agent can see of the library now."""

import math
from collections.abc import Iterator

from habitat import sources
from habitat.agent import contacts
from habitat.settings.trust import Level
from habitat.text import quote
from society import ext
from society.features.library.catalog import Catalog, Document, Shelf
from society.features.library.settings import LIBRARY, READING

FOLDER_ORIGIN = sources.outside("reading", "folder")
"""The operator chose the files, but seldom wrote them, so they are a stranger's by default."""


def shelves_of(agent: ext.Agent) -> list[Shelf]:
    """Return those that it is granted, but for a folder that it has blocked."""
    shelves = granted_shelves(agent)
    if Shelf.READING in shelves and contacts.level_of(agent, FOLDER_ORIGIN) is Level.BLOCKED:
        shelves.remove(Shelf.READING)
    return shelves


def granted_shelves(agent: ext.Agent) -> list[Shelf]:
    """A small model has none: it picks tools almost at random, and its prompt has no room."""
    config = agent.society.config
    reading = config.file[READING]
    shelves = [Shelf.SHARED] if agent.settings[LIBRARY].enabled else []
    if (reading.folder or reading.samples) and (
        "*" in reading.agents or agent.name in config.members(reading.agents)
    ):
        if reading.folder:
            shelves.append(Shelf.READING)
        if reading.samples:
            shelves.append(Shelf.SAMPLES)
    return [] if shelves and agent.engine().small else shelves


class View:
    def __init__(self, draft: ext.Draft) -> None:
        self.catalog = Catalog.of(draft.agent.store)
        self._exposure, self._now = draft.exposure, draft.agent.clock.now()
        self.counts = {
            shelf: self.catalog.arrived_by(shelf, (self._now, math.inf))
            for shelf in shelves_of(draft.agent)
        }
        """How many documents have arrived on each of the agent's shelves."""

    def documents(self) -> Iterator[Document]:
        """Yield each shelf's, the newest first, but for those that a quiet wake leaves out."""
        for shelf, count in self.counts.items():
            for document in reversed(self.catalog.standing[shelf][:count]):
                if not self._exposure.hides(document.latest.origin, [document.source]):
                    yield document

    def with_version(self, row_id: int) -> Document | None:
        document = self.catalog.with_version(row_id)
        if document and document.shelf in self.counts and document.arrival <= self._now:
            return document
        return None

    def label(self, document: Document) -> str:
        """Return a document's line in a list. The wake has then read its title."""
        origin = document.latest.origin
        self._exposure.read(f"{document.title} {document.file}", origin, [document.source])
        length = f"{document.length:,} words"
        return f"{document.source} {quote(document.title)}, {provenance(document)}, {length}"


def provenance(document: Document) -> str:
    if document.shelf is Shelf.SHARED:
        first, more = document.authors[:5], len(document.authors) - 5
        return f"by {', '.join(first)}{f' and {more} more' if more > 0 else ''}"
    if document.shelf is Shelf.READING:
        return f"from outside, the operator's file {quote(document.file)}"
    return "from outside"
