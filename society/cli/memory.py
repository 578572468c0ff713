"""`society recall`, `predict` and `why`: questions to a memory, which call no language model."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from habitat.errors import BadInput
from habitat.text import decode, to_json
from society.cli import memory_group
from society.cli.common import AsJson, Home, one_line, printable, typed_text, warn
from society.cli.memory_group import AgentName

if TYPE_CHECKING:
    from habitat.home.tracing import Node
    from habitat.memory.graph import Memory
    from habitat.memory.recall import Hit, Prediction
    from habitat.store.db import Db

_LONGEST_LINE_BYTES = 1_000_000

Limit = Annotated[int, typer.Option("--limit", min=1, max=10_000, help="How many at most.")]


def register(app: typer.Typer) -> None:
    for command in (recall, predict, why):
        app.command()(command)
    app.add_typer(memory_group.build(), name="memory")


def recall(
    home: Home,
    agent: AgentName,
    words: Annotated[list[str], typer.Argument(metavar="QUERY", help="Or - for one a line.")],
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """Search an agent's memory."""
    import anyio

    from habitat.memory.reading import reader

    async def answer() -> None:
        async with reader(home, agent, warn) as memory:
            for query in _queries(words):
                search, probe = await memory.search(query)
                _print_hits(query, search.recall(limit, probe), as_json, titled=words == ["-"])

    anyio.run(answer)


def predict(
    home: Home,
    agent: AgentName,
    words: Annotated[list[str], typer.Argument(metavar="ACT", help="Or - for one a line.")],
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """Say what an agent's memory expects to follow from an act."""
    import anyio

    from habitat.memory.reading import reader

    async def answer() -> None:
        async with reader(home, agent, warn) as memory:
            for act in _queries(words):
                search, probe = await memory.search(act)
                _print_effects(act, search.predict(limit, probe), as_json, titled=words == ["-"])

    anyio.run(answer)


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


def _queries(words: list[str]) -> Iterator[str]:
    """Standard input is answered a line at a time, so that a program can converse with it."""
    if words != ["-"]:
        yield typed_text(words)
        return
    while data := sys.stdin.buffer.readline(_LONGEST_LINE_BYTES):
        if b"\x00" in data or data.startswith((b"\xff\xfe", b"\xfe\xff")):  # UTF-16 is read whole.
            data += sys.stdin.buffer.read()
        yield from filter(None, map(str.strip, decode(data, "Standard input").split("\n")))


def _print_hits(query: str, hits: "list[Hit]", as_json: bool, *, titled: bool) -> None:
    from habitat.memory.wording import label

    if as_json:
        found = [_brief(hit.memory) | {"score": round(hit.score, 3)} for hit in hits]
        print(to_json({"query": query, "hits": found}), flush=True)
        return
    lines = [
        f"{score:6.2f}  {memory.name}  {label(memory, memory.agent)}  [{', '.join(memory.sources)}]"
        f"\n        {one_line(memory.text)}"
        for memory, score in hits
    ]
    _print_lines(query if titled else "", lines or ["Nothing was found."])


def _print_effects(act: str, found: "list[Prediction]", as_json: bool, *, titled: bool) -> None:
    if as_json:
        effects = [
            _brief(each.chain[-1])
            | {"score": round(each.strength, 3), "causes": list(map(_brief, each.chain[:-1]))}
            for each in found
        ]
        print(to_json({"act": act, "effects": effects}), flush=True)
        return
    lines = [
        f"{each.strength:4.2f}  "
        + "\n    → ".join(f"{one_line(memory.text)} ({memory.name})" for memory in each.chain)
        for each in found
    ]
    _print_lines(act if titled else "", lines or ["No causal link starts from a memory like that."])


def _print_lines(title: str, lines: list[str]) -> None:
    print(printable("\n".join([f"# {title}", *lines, ""] if title else lines)), flush=True)


def _brief(memory: "Memory") -> dict[str, Any]:
    from actors.time import iso

    fields = ("id", "text", "sources", "kind", "status", "evidence", "speaker", "origin")
    time = None if memory.happened is None else iso(memory.happened)
    return {field: getattr(memory, field) for field in fields} | {"time": time}


def _tree(node: "Node", indent: str = "", role: str = "") -> Iterator[str]:
    yield indent + one_line(f"{role}{node.id} ({', '.join(filter(None, (node.about, node.time)))})")
    if node.text is not None:
        yield f"{indent}  {one_line(to_json(node.text))}"
    yield from (f"{indent}  · {one_line(change)}" for change in node.history)
    branches = {"from ": node.sources, "replaces ": node.replaces, "replaced by ": node.replaced_by}
    for role, nodes in branches.items():
        for each in nodes:
            yield from _tree(each, f"{indent}  ", role)
