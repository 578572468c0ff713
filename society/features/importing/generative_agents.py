"""A persona from Stanford's generative_agents: its scratch.json and its stream of nodes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from actors.time import Instant
from habitat.errors import BadInput
from habitat.memory.graph import BeliefStatus, Evidence, MemoryKind, Relation
from habitat.memory.records import ImportedRecord, RecordLink
from habitat.records import documents
from habitat.settings import values
from society.features.importing import folder, json_rows
from society.features.importing.folder import File
from society.features.importing.items import (
    Document,
    Item,
    Options,
    ReadWarning,
    Skip,
    excerpt,
    tidy,
)

SCRATCH = "scratch.json"
NODES = "associative_memory/nodes.json"
_FAILED_REFLECTION = "this is blank"
_TYPES = ("event", "thought", "chat")


class _Node(NamedTuple):
    id: str
    type: str
    text: str
    time: Instant | None
    filling: tuple[Any, ...]

    @property
    def evidence(self) -> list[str]:
        return [] if self.type == "chat" else [id for id in self.filling if isinstance(id, str)]


def read(root: Path, options: Options) -> Iterator[Item]:
    """Read a persona's bootstrap_memory folder."""
    files = {}
    for file in folder.walk(root, options, _why_not):
        if isinstance(file, Skip):
            yield file
        else:
            files[file.key] = file
    own_name = root.resolve().parent.name
    if SCRATCH in files:
        try:
            scratch = _object(files[SCRATCH])
        except BadInput as problem:
            yield Skip(files[SCRATCH].name, str(problem))
        else:
            own_name = _text(scratch.get("name")) or own_name
            yield from _persona(files[SCRATCH], scratch, options)
    if NODES in files:
        yield from folder.or_skip(files[NODES], _stream(files[NODES], own_name, options))


def _why_not(key: str) -> str | None:
    needed = key in (SCRATCH, NODES, "associative_memory/")
    return None if needed else "the simulation's own map or index"


def _object(file: File) -> dict[str, Any]:
    if not isinstance(value := json_rows.whole(file), dict):
        raise BadInput(f"{file.name} must hold one JSON object.")
    return value


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return tidy(str(value)) if isinstance(value, str | int) else ""


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _time(written: object, options: Options) -> Instant | None:
    try:
        return values.instant(written, options.zone)
    except ValueError:
        return None


def _persona(file: File, scratch: Mapping[str, Any], options: Options) -> Iterator[Item]:
    said = {key: _text(value) for key, value in scratch.items()}
    said["name"] = said.get("name") or " ".join(
        filter(None, map(said.get, ("first_name", "last_name")))
    )
    said["currently"] = said.get("currently", "").removeprefix("Status:").strip()
    said["living_area"] = ", ".join(reversed(said.get("living_area", "").split(":")))
    for path, labels in (
        (documents.SOUL, {"innate": "Traits", "learned": "Background", "lifestyle": "Way of life"}),
        (
            documents.IDENTITY,
            {"name": "Name", "age": "Age", "living_area": "Home", "currently": "Lately"},
        ),
    ):
        if lines := [
            f"- **{label}:** {said[key]}\n" for key, label in labels.items() if said.get(key)
        ]:
            yield Document(path, "".join(lines), file.name)
    pairs = (pair for pair in _list(scratch.get("f_daily_schedule")) if len(_list(pair)) == 2)
    plans = {
        "daily_plan_req": ("What my day requires", said.get("daily_plan_req")),
        "daily_req": (
            "My goals for the day",
            "; ".join(map(_text, _list(scratch.get("daily_req")))),
        ),
        "f_daily_schedule": (
            "My schedule for the day",
            "; ".join(f"{_text(activity)} ({_text(minutes)} min)" for activity, minutes in pairs),
        ),
    }
    time = _time(scratch.get("curr_time"), options)
    for key, (label, plan) in plans.items():
        if plan:
            yield ImportedRecord(
                key, f"{label}: {plan}", file.name, options.agent, time, kind=MemoryKind.PROCEDURAL
            )


def _stream(file: File, own_name: str, options: Options) -> Iterator[Item]:
    nodes: dict[str, _Node] = {}
    for key, fields in sorted(_object(file).items(), key=_position):
        for found in _node(tidy(key), fields, options):
            if isinstance(found, _Node):
                nodes[found.id] = found
            else:
                yield found
    cited = {id for node in nodes.values() for id in node.evidence}
    kept_as: dict[str, str | None] = {}
    firsts: dict[object, str] = {}
    links: dict[str, list[str]] = {}
    for node in nodes.values():
        for id in node.evidence:
            if id not in kept_as:
                why = "comes later" if id in nodes else "is missing"
                yield Skip(f"the link from {node.id} to {excerpt(id)}", f"the cited node {why}")
        evidence = list(filter(None, map(kept_as.get, node.evidence)))
        if reason := _noise(node, cited):
            kept_as[node.id] = None
            yield Skip(node.id, reason)
            continue
        sameness = node.id if node.type == "chat" else (node.type, node.text)
        first = kept_as[node.id] = firsts.setdefault(sameness, node.id)
        links.setdefault(first, []).extend(id for id in evidence if id != first)
        if first != node.id:
            yield Skip(node.id, "repeats an earlier node, which takes over its links")
    for id, evidence in links.items():
        yield from _records(nodes[id], evidence, file, own_name, options)


def _position(entry: tuple[str, Any]) -> float:
    """Return a node's place in the stream. Keys sort wrongly as text, and times tie."""
    key, fields = entry
    count = fields.get("node_count") if isinstance(fields, dict) else None
    if isinstance(count, int):
        return count
    return int(found[0]) if (found := re.search(r"\d{1,18}", key)) else float("inf")


def _node(id: str, fields: object, options: Options) -> Iterator[_Node | Skip | ReadWarning]:
    if not isinstance(fields, dict) or not (text := _text(fields.get("description"))):
        yield Skip(id, "no description")
    elif (type := _text(fields.get("type")).lower() or "event") not in _TYPES:
        yield Skip(id, "not an event, a thought or a chat")
    else:
        time = _time(fields.get("created"), options)
        if time is None and fields.get("created"):
            yield ReadWarning(
                f"{id} is kept with no time: {excerpt(fields['created'])} is not a clear one."
            )
        yield _Node(id, type, text, time, tuple(_list(fields.get("filling"))))


def _noise(node: _Node, cited: set[str]) -> str | None:
    if node.text.casefold() == _FAILED_REFLECTION:
        return "a reflection that failed"
    if node.type == "event" and node.text.endswith(" is idle") and node.id not in cited:
        return "says only that something is idle"
    return None


def _records(
    node: _Node, evidence: list[str], file: File, own_name: str, options: Options
) -> Iterator[Item]:
    relation = Relation.SUPPORTS if node.type == "thought" else Relation.GROUNDING
    links = tuple(RecordLink(id, relation) for id in dict.fromkeys(evidence))
    record = ImportedRecord(node.id, node.text, file.name, options.agent, node.time, links=links)
    if node.type == "thought":
        # A reflection is a model's inference, and nobody tested it. A plan is no belief.
        yield replace(
            record, kind=MemoryKind.SEMANTIC, status=BeliefStatus.HYPOTHESIS if links else None
        )
        return
    thread = node.id if node.type == "chat" else None
    yield replace(record, kind=MemoryKind.EPISODIC, evidence=Evidence.OBSERVED, thread=thread)
    for number, pair in enumerate(node.filling if thread else (), 1):
        id = f"{node.id}.{number}"
        if len(_list(pair)) != 2 or not _text(pair[1]):
            yield Skip(id, "not a speaker and an utterance")
            continue
        speaker, text = map(_text, pair)
        origin = options.agent if speaker == own_name else options.origin_of(speaker, file.name)
        yield ImportedRecord(id, text, file.name, origin, node.time, speaker, thread=thread)
