"""`society library`."""

from typing import TYPE_CHECKING, Annotated

import typer

from habitat.command import AsJson, Group, Home, Topic
from habitat.terminal import print_table, printable
from habitat.text import to_json

if TYPE_CHECKING:
    from habitat.store.db import Db
    from society.features.library.catalog import Catalog

Which = Annotated[
    str, typer.Argument(metavar="DOCUMENT", help="A title, a file, or a version as library:3.")
]


def list_documents(home: Home, as_json: AsJson = False) -> None:
    """The documents and the reading, with what has yet to arrive."""
    from actors.time import iso
    from habitat.home import homes

    with homes.snapshot(home) as db:
        standing = _catalog(db).standing
    rows = [
        {
            "source": each.source,
            "title": each.title,
            "shelf": shelf.value,
            "by": [each.file] if each.file else each.authors,
            "since": iso(each.arrival),
            "versions": len(each.history),
            "words": each.length,
        }
        for shelf, documents in standing.items()
        for each in documents
    ]
    if as_json:
        print(to_json(rows))
    elif rows:
        cells = [
            [", ".join(v) if isinstance(v, list) else str(v) for v in r.values()] for r in rows
        ]
        print_table(["Cite as", "Title", "Shelf", "From", "Since", "Versions", "Words"], cells, 5)
    else:
        print("The library is empty.")


def show(home: Home, which: Which) -> None:
    """Print a document, and who wrote each of its versions."""
    from actors.time import iso
    from habitat.home import homes
    from society.features.library.catalog import VERSIONS, cite

    with homes.snapshot(home) as db:
        document, shown = _catalog(db).find(which)
        row = VERSIONS.find(db, shown)
    assert row is not None
    lines = [row["title"]]
    for each in document.history:
        mark = "  (shown)" if each.id == shown else ""
        lines.append(f"  {cite(each.id)}  {iso(each.time)}  {each.origin}{mark}")
    print(printable("\n".join([*lines, "", row["text"] or "(This version withdrew it.)"])))


def withdraw(home: Home, which: Which) -> None:
    """Take a document, with all its versions, out of the agents' reach."""
    from habitat.home import homes
    from society.features.library.feature import WITHDRAWAL

    print(printable(homes.submit(home, WITHDRAWAL, {"text": which})))


def _catalog(db: "Db") -> "Catalog":
    """A home gets the table when it is first opened for writing."""
    from habitat.store import declared
    from society.features.library.catalog import VERSIONS, Catalog

    return Catalog.of(db) if VERSIONS.name in declared.tables_of(db) else Catalog()


COMMANDS = [
    Group(
        "library",
        "List, show and withdraw the library's documents.",
        Topic.LOOK,
        {"list": list_documents, "show": show, "withdraw": withdraw},
        default="list",
    )
]
