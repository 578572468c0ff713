"""Every request and reply, whole. Text that recurs is stored once, and named by its id."""

import hashlib
import json
from typing import Any

from habitat.model import Reply, Request, Turn
from habitat.store import Db, Txn
from habitat.text import to_json

_SHORTEST_SHARED = 60
_PARTS_REMEMBERED = 50_000


def record_request(txn: Txn, call: int, request: Request) -> None:
    packed: dict[str, Any] = {
        "system": [[b.name, _part(txn, "\n".join(b.lines), stable=True)] for b in request.stable],
        "prompt": [[b.name, *(_part(txn, line) for line in b.lines)] for b in request.fresh],
        "max_output_tokens": request.max_output_tokens,
        "seed": request.seed,
    }
    if request.tools:
        tools = ",".join(tool.json for tool in request.tools)
        packed["tools"] = _part(txn, f"[{tools}]", stable=True)
    if request.schema is not None:
        packed["schema"] = _part(txn, to_json(request.schema))
    if request.turns:
        packed["turns"] = [_part(txn, to_json(_turn_json(turn))) for turn in request.turns]
    txn.execute("INSERT INTO transcripts VALUES (?, ?, ?, NULL)", call, txn.number, to_json(packed))


def record_reply(txn: Txn, call: int, reply: Reply) -> None:
    txn.execute("UPDATE transcripts SET reply = ? WHERE id = ?", to_json(_reply_json(reply)), call)


def load(db: Db, call: int) -> dict[str, Any] | None:
    """The call's `request`, by section, and its `reply`, which is null if none came."""
    row = db.row("SELECT request, reply FROM transcripts WHERE id = ?", call)
    if row is None:
        return None

    def text_of(part: int | str) -> str:
        if isinstance(part, str):
            return part
        return str(db.value("SELECT text FROM parts WHERE id = ?", part))

    request = json.loads(row[0])
    for key in ("system", "prompt"):
        request[key] = [
            {"section": name, "text": "\n".join(map(text_of, parts))}
            for name, *parts in request[key]
        ]
    for key in request.keys() & {"tools", "schema"}:
        request[key] = json.loads(text_of(request[key]))
    request["turns"] = [json.loads(text_of(turn)) for turn in request.get("turns", ())]
    return {"request": request, "reply": row[1] and json.loads(row[1])}


def _part(txn: Txn, text: str, *, stable: bool = False) -> int | str:
    if len(text) < _SHORTEST_SHARED:
        return text
    known: dict[str, int] = txn.cache.setdefault("parts", {})
    if text not in known:
        if len(known) >= _PARTS_REMEMBERED:
            known.clear()
        # Indexing every part by digest would make late wakes dearer than early ones.
        digest = hashlib.sha256(text.encode()).digest() if stable else None
        found = digest and txn.value("SELECT id FROM parts WHERE digest = ?", digest)
        add = "INSERT INTO parts (txn, digest, text) VALUES (?, ?, ?)"
        known[text] = int(found or txn.execute(add, txn.number, digest, text).lastrowid or 0)
    return known[text]


def _reply_json(reply: Reply) -> dict[str, Any]:
    calls = [{"id": c.id, "name": c.name, "arguments": c.arguments} for c in reply.calls]
    optional = {"calls": calls, "detail": reply.detail, "echo": reply.echo}
    return {"text": reply.text, "stop": reply.stop, **{k: v for k, v in optional.items() if v}}


def _turn_json(turn: Turn) -> dict[str, Any]:
    results = [{"id": r.call_id, "text": r.text, "failed": r.failed} for r in turn.results]
    return {"reply": _reply_json(turn.reply), "results": results, "remark": turn.remark}
