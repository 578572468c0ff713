"""The `[library]` and `[reading]` tables."""

from typing import Annotated

from habitat.settings.models import Word
from habitat.settings.table import Count, OneOrMany, Scope, Setting, Table


class LibraryConfig(Table):
    enabled: bool = False
    """Whether an agent reads and writes the shared documents."""
    most: Count = 500
    """An agent cannot begin a document while the library holds this many."""


class ReadingConfig(Table):
    folder: Word | None = None
    """The name of a folder beside `society.toml`, whose text files agents can read."""
    samples: bool = False
    """Whether fifteen short pieces that come with Society arrive over eleven weeks."""
    agents: Annotated[tuple[Word, ...], OneOrMany] = ("*",)
    """Who can read them."""


LIBRARY = Setting[LibraryConfig](
    "library", LibraryConfig, meaning="Documents that agents write together.", page="library"
)
READING = Setting[ReadingConfig](
    "reading", ReadingConfig, Scope.SOCIETY, meaning="Your files, for agents.", page="library"
)
