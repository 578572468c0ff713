"""`society why`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from habitat.command import AsJson, Command, Home, Topic
from habitat.errors import BadInput
from habitat.terminal import one_line, typed_text
from habitat.text import to_json

if TYPE_CHECKING:
    from habitat.home.tracing import Node
    from habitat.store.db import Db


def why(
    home: Home,
    subject: Annotated[
        list[str],
        typer.Argument(
            metavar="ID | AGENT [WORDS]",
            help="A memory (12), a dream line (dream:3.2), a rule (policy:7) or an entry (Zara#4). "
            "Or an agent, and words from one; with no words, its last dream.",
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """Trace a belief or a dream line to the entries and model calls behind it."""
    from dataclasses import asdict

    from habitat.home import homes
    from habitat.home.tracing import Tracer

    with homes.snapshot(home) as db:
        traced = [Tracer(db).trace(reference) for reference in _references(home, db, subject)]
    if as_json:
        print(to_json({"traces": [asdict(node) for node in traced]}))
    else:
        print("\n\n".join("\n".join(_tree(node)) for node in traced))


def _references(home: Path, db: "Db", words: list[str]) -> list[str]:
    from dreams.night import records
    from habitat.home import homes, standing, tracing
    from habitat.records import documents
    from habitat.sources import SOCIETY, entry_id, parse_entry_id
    from habitat.store.state import EVERYONE

    config = homes.config_of(db, home)
    first, text = typed_text(words[:1]), typed_text(words[1:])
    if not text and tracing.REFERENCE.fullmatch(first.lower()):
        return [first.lower()]
    if not text and (entry := parse_entry_id(first)):
        return [entry_id(standing.find_name(db, config, entry[0]), entry[1])]
    if text and first.lower() == SOCIETY:
        if (version := documents.first_saying(db, EVERYONE, documents.DOCTRINE, text)) is None:
            raise BadInput("No version of DOCTRINE.md has those words, in that order.")
        return [f"document:{version.id}"]
    name = standing.find_name(db, config, first)
    if not text:
        if (dream := records.latest(db, name)) is None:
            raise BadInput(f"{name} has not dreamt yet. Add some words from a belief.")
        return [f"dream:{dream.id}"]
    if tracing.REFERENCE.fullmatch(text.lower()) and ":" in text:
        return [text.lower()]
    found = tracing.saying(db, name, text)
    if not found:
        raise BadInput(f"No memory or dream of {name}'s has those words. Try `society recall`.")
    return found


def _tree(node: "Node", indent: str = "", role: str = "") -> Iterator[str]:
    yield indent + one_line(f"{role}{node.id} ({', '.join(filter(None, (node.about, node.time)))})")
    if node.text is not None:
        yield f"{indent}  {one_line(to_json(node.text))}"
    yield from (f"{indent}  · {one_line(change)}" for change in node.history)
    branches = {"from ": node.sources, "replaces ": node.replaces, "replaced by ": node.replaced_by}
    for role, nodes in branches.items():
        for each in nodes:
            yield from _tree(each, f"{indent}  ", role)


COMMANDS = [Command(why, Topic.MEMORY)]
