"""`society memory`, and the declaration of `recall` and `predict`."""

import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from habitat.command import AsJson, Command, Group, Home, Topic
from habitat.errors import BadInput, Failure, suggest
from habitat.memory.recall_commands import AgentName, predict, recall
from habitat.terminal import one_line, print_table, printable, typed_text, warn
from habitat.text import clip, to_json

LONGEST_CORRECTION = 2_000
_INDEXED_AT_ONCE = 2_000
MemoryId = Annotated[str, typer.Argument(metavar="ID", help="Such as 12, or memory:12.")]


def list_memories(
    home: Home,
    agent: AgentName,
    kind: Annotated[str | None, typer.Option(help="entry, semantic, principle, …")] = None,
    status: Annotated[str | None, typer.Option(help="hypothesis, verified, mistaken, …")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also those out of recall.")] = False,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, max=10**9, help="0 for all.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List an agent's newest memories."""
    from habitat.home import homes, standing
    from habitat.memory import graph
    from habitat.memory.exports import row

    kind = _one_of("kind", kind, graph.MemoryKind)
    status = _one_of("status", status, graph.BeliefStatus)
    with homes.snapshot(home) as db:
        found = graph.select(
            db,
            "m.agent = ? AND kind = coalesce(?, kind) AND (?3 IS NULL OR status = ?3)"
            " AND (?4 OR shelved IS NULL) ORDER BY m.id DESC LIMIT ?5",
            standing.find_name(db, homes.config_of(db, home), agent),
            kind,
            status,
            everything or status is not None,
            limit or -1,
        )[::-1]
        if as_json:
            sys.stdout.writelines(to_json(row(db, memory)) + "\n" for memory in found)
            return
    rows = [
        [
            str(m.id),
            m.kind,
            "earlier" if m.is_earlier else m.status or m.shelved or "-",
            m.evidence or "-",
            clip(m.text, 40),
        ]
        for m in found
    ]
    print_table(["Id", "Kind", "Status", "Evidence", "Text"], rows, left=5)


def show(home: Home, memory: MemoryId, as_json: AsJson = False) -> None:
    """Show one memory, with its links."""
    from habitat.home import homes
    from habitat.memory import graph
    from habitat.memory.edits import existing
    from habitat.memory.exports import row

    with homes.snapshot(home) as db:
        found = existing(db, _number(memory))
        fields, links = row(db, found), graph.around(db, found.id)
        others = graph.several(db, (link.other(found.id) for link in links))
    if as_json:
        shown = ("tail", "head", "kind", "weight", "sources")
        print(to_json(fields | {"links": [{k: getattr(link, k) for k in shown} for link in links]}))
        return
    for name, value in (fields | {"sources": ", ".join(found.sources)}).items():
        if value:
            print(f"{name:<11}{one_line(str(value))}")
    for link in links:
        arrow, other = "→" if link.tail == found.id else "←", others[link.other(found.id)]
        print(
            f"{arrow} {link.kind} {link.weight:.2f}  {other.name}  {one_line(clip(other.text, 40))}"
        )


def correct(
    home: Home,
    memory: MemoryId,
    words: Annotated[list[str], typer.Argument(metavar="TEXT", help="What is true instead.")],
) -> None:
    """Mark a memory as mistaken, and put your text in its place."""
    from habitat.home import homes
    from habitat.memory.edits import CORRECT

    if not 0 < len(text := typed_text(words)) <= LONGEST_CORRECTION:
        raise BadInput(f"A correction takes from 1 to {LONGEST_CORRECTION:,} characters.")
    print(printable(homes.submit(home, CORRECT, {"memory": _number(memory), "text": text})))


def forget(home: Home, memory: MemoryId) -> None:
    """Take a memory out of recall, with what was drawn from it. Nothing is erased."""
    from habitat.home import homes
    from habitat.memory.edits import FORGET

    print(printable(homes.submit(home, FORGET, {"memory": _number(memory)})))


def export(
    home: Home,
    agent: AgentName,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Default: print it.")] = None,
) -> None:
    """Write an agent's graph as GraphML."""
    from habitat.home import homes, standing
    from habitat.memory.exports import graphml

    with homes.snapshot(home) as db:
        text = "\n".join(graphml(db, standing.find_name(db, homes.config_of(db, home), agent)))
    if out is None:
        print(text)
    elif out.exists() and out.suffix.lower() not in (".graphml", ".xml"):
        raise BadInput(f"{out} exists, and is not named like GraphML. Choose another name.")
    else:
        out.write_text(text + "\n", "utf-8")


def index(home: Home, agent: AgentName) -> None:
    """Embed all of an agent's memories now. It can be interrupted, and may run beside a daemon."""
    import anyio

    from habitat.memory.reading import reader

    async def embed() -> None:
        async with reader(home, agent, warn) as memory:
            if (meaning := memory.meaning) is None:
                raise Failure(f"{memory.agent} has no embedder that a command may use.")
            while not (done := await meaning.catch_up(memory.db, memory.agent, _INDEXED_AT_ONCE)):
                warn(f"{await meaning.backlog(memory.db, memory.agent):,} to go.")
            print(f"{done.size:,} memories of {memory.agent}'s are embedded.")

    anyio.run(embed)


def _number(typed: str) -> int:
    if not (match := re.fullmatch(r"(?:memory:)?(\d{1,18})", typed.strip().lower())):
        raise BadInput(f"{typed[:40]!r} is not a memory's id. `society memory list` shows them.")
    return int(match[1])


def _one_of(name: str, typed: str | None, choices: type[StrEnum]) -> str | None:
    if typed is not None and typed.strip().lower() not in list(choices):
        raise BadInput(f"There is no {name} {typed!r}. {suggest(typed, map(str, choices))}")
    return typed and typed.strip().lower()


COMMANDS = [
    Command(recall, Topic.MEMORY),
    Command(predict, Topic.MEMORY),
    Group(
        "memory",
        "List, show, correct, forget or export memories.",
        Topic.MEMORY,
        {
            "list": list_memories,
            "show": show,
            "correct": correct,
            "forget": forget,
            "export": export,
            "index": index,
        },
    ),
]
