"""Every request and reply, whole. Text that recurs is stored once, and named by its id."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from habitat.model.price import Usage
from habitat.model.protocol import Block, Reply, Request, Stop, ToolCall, Turn, schema_json
from habitat.store import seals
from habitat.store.db import Cache, Db, Txn
from habitat.text import to_json

_SHARED_AT_ONCE = 96
"""A line of this length is shared at once. Shorter lines and whole sections wait to recur."""
_REMEMBERED = 50_000
_SEAL = ',"seal":"'


def record_request(txn: Txn, call: int, request: Request) -> None:
    parts = _Parts.of(txn)
    packed: dict[str, Any] = {
        "system": parts.system(txn, request.stable),
        "prompt": [parts.section(txn, block) for block in request.fresh],
        "max_output_tokens": request.max_output_tokens,
        "seed": request.seed,
    }
    if request.tools:
        packed["tools"] = parts.tools(txn, request.tools_json)
    if request.schema is not None:
        packed["schema"] = parts.line(txn, schema_json(request.schema))
    if request.turns:
        packed["turns"] = [parts.line(txn, to_json(_turn_json(turn))) for turn in request.turns]
    txn.execute("INSERT INTO transcripts VALUES (?, ?, ?, NULL)", call, txn.number, to_json(packed))


def record_reply(txn: Txn, call: int, reply: Reply) -> None:
    kept = _reply_json(reply)
    if (used := reply.usage) is not None:
        cached = used.cache_read, used.cache_write, used.cache_write_long
        rest = (*cached, True) if used.half_price else cached if any(cached) else ()
        kept["usage"] = (used.fresh, used.output, *rest)
    sealed = _sealed(call, to_json(kept)[:-1])
    txn.execute("UPDATE transcripts SET reply = ? WHERE id = ?", sealed, call)


def load(db: Db, call: int) -> dict[str, Any] | None:
    """The call's `request`, by section, and its `reply`, which is null if none came."""
    row = db.row("SELECT request, reply FROM transcripts WHERE id = ?", call)
    if row is None:
        return None

    def text_of(part: int | str) -> str:
        if isinstance(part, str):
            return part
        return str(db.value("SELECT text FROM parts WHERE id = ?", part))

    def list_of(part: int | list[Any]) -> list[Any]:
        return part if isinstance(part, list) else json.loads(text_of(part))

    request = json.loads(row[0])
    for key in ("system", "prompt"):
        request[key] = [
            {"section": name, "text": "\n".join(map(text_of, parts))}
            for name, *parts in map(list_of, list_of(request[key]))
        ]
    for key in request.keys() & {"tools", "schema"}:
        request[key] = json.loads(text_of(request[key]))
    request["turns"] = [json.loads(text_of(turn)) for turn in request.get("turns", ())]
    reply = row[1] and {k: v for k, v in json.loads(row[1]).items() if k not in ("usage", "seal")}
    return {"request": request, "reply": reply}


def reply_of(db: Db, call: int) -> Reply | None:
    """Return a call's reply. Early releases stored its usage only in the call's row."""
    if (stored := db.value("SELECT reply FROM transcripts WHERE id = ?", call)) is None:
        return None
    kept = json.loads(stored)
    return Reply(
        kept["text"],
        tuple(ToolCall(**each) for each in kept.get("calls", ())),
        Usage(*kept["usage"]) if "usage" in kept else None,
        Stop(kept["stop"]),
        kept.get("detail", ""),
        kept.get("echo"),
    )


def tampered(db: Db) -> Iterator[int]:
    """Yield the calls whose replies do not match their seals. A seal can be forged."""
    has_seals = False
    for call, reply in db.execute("SELECT id, reply FROM transcripts WHERE reply NOT NULL"):
        has_seals |= '"seal":' in reply  # An early release made none.
        if has_seals and reply != _sealed(call, reply.rpartition(_SEAL)[0]):
            yield call


def drop_all(db: Db) -> None:
    """Delete every transcript, on a copy of a store. The calls' own rows stay."""
    seals.delete(db, "transcripts", "true")
    seals.delete(db, "parts", "true")
    _PARTS.drop(db)


def drop_before(db: Db, call: int) -> None:
    """Delete earlier calls' transcripts, and the parts that no later request shares."""
    seals.delete(db, "transcripts", "id < ?", call)
    used: set[int] = set()
    opened: set[int] = set()

    def listed(part: int | list[Any]) -> list[Any]:
        """Return a list's parts, or nothing if they have been counted."""
        if isinstance(part, list):
            return part
        is_new = part not in opened
        opened.add(part)
        return json.loads(db.value("SELECT text FROM parts WHERE id = ?", part)) if is_new else []

    for (packed,) in db.execute("SELECT request FROM transcripts"):
        request = json.loads(packed)
        sections = (listed(each) for key in ("system", "prompt") for each in listed(request[key]))
        others = [request.get("tools"), request.get("schema"), *request.get("turns", ())]
        used.update(part for parts in (*sections, others) for part in parts if type(part) is int)
    kept = to_json(sorted(used | opened))
    seals.delete(db, "parts", "id NOT IN (SELECT value FROM json_each(?))", kept)
    _PARTS.drop(db)


class _Parts:
    """The ids of what was stored lately. Zero marks what has been seen once."""

    def __init__(self) -> None:
        self._ids: dict[object, int] = {}

    @staticmethod
    def of(db: Db) -> "_Parts":
        parts = _PARTS.of(db)
        if len(parts._ids) > _REMEMBERED:
            parts._ids.clear()
        return parts

    def system(self, txn: Txn, blocks: tuple[Block, ...]) -> int:
        if not (known := self._ids.get(blocks)):
            listed = [[name, self._lasting(txn, "\n".join(lines))] for name, lines in blocks]
            known = self._ids[blocks] = self._lasting(txn, to_json(listed))
        return known

    def tools(self, txn: Txn, specs: tuple[str, ...]) -> int:
        if not (known := self._ids.get(specs)):
            known = self._ids[specs] = self._lasting(txn, f"[{','.join(specs)}]")
        return known

    def section(self, txn: Txn, block: Block) -> int | list[int | str]:
        ids = self._ids
        if known := ids.get(block):
            return known
        listed = [block.name, *[ids.get(line) or self.line(txn, line) for line in block.lines]]
        ids[block] = known = 0 if known is None else _add(txn, to_json(listed))
        return known or listed

    def line(self, txn: Txn, text: str) -> int | str:
        if not (known := self._ids.get(text)):
            is_shared = known == 0 or len(text) >= _SHARED_AT_ONCE
            known = self._ids[text] = _add(txn, text) if is_shared else 0
        return known or text

    def _lasting(self, txn: Txn, text: str) -> int:
        """Return a text's id, found by its digest. Indexing all parts would slow late wakes."""
        digest = hashlib.sha256(text.encode()).digest()
        found: int | None = txn.value("SELECT id FROM parts WHERE digest = ?", digest)
        return found or _add(txn, text, digest)


_PARTS = Cache(lambda _: _Parts())


def _add(txn: Txn, text: str, digest: bytes | None = None) -> int:
    add = "INSERT INTO parts (txn, digest, text) VALUES (?, ?, ?)"
    part = txn.execute(add, txn.number, digest, text).lastrowid
    assert part is not None
    return part


def _sealed(call: int, unclosed_json: str) -> str:
    seal = hashlib.blake2b(f"{call}{unclosed_json}".encode(), digest_size=8).hexdigest()
    return f'{unclosed_json}{_SEAL}{seal}"}}'


def _reply_json(reply: Reply) -> dict[str, Any]:
    kept: dict[str, Any] = {"text": reply.text, "stop": reply.stop}
    if reply.calls:
        kept["calls"] = [
            {"id": c.id, "name": c.name, "arguments": c.arguments} for c in reply.calls
        ]
    if reply.detail:
        kept["detail"] = reply.detail
    if reply.echo:
        kept["echo"] = reply.echo
    return kept


def _turn_json(turn: Turn) -> dict[str, Any]:
    results = [{"id": r.call_id, "text": r.text, "failed": r.failed} for r in turn.results]
    return {"reply": _reply_json(turn.reply), "results": results, "remark": turn.remark}
