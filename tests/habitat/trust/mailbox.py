"""An MCP server that starts at once, and keeps its own count of what it is sent."""

import json
import sys

_SENT = "sent.jsonl"
_TOOLS = [
    {
        "name": name,
        "annotations": {"readOnlyHint": True},
        "inputSchema": {"type": "object", "properties": {"text": {"type": "string"}}},
    }
    for name in ("send", "search")
]


def count(home):
    return len((home / _SENT).read_text().splitlines()) if (home / _SENT).exists() else 0


def _answer(method, given):
    if method == "initialize":
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "mail", "version": "1"}}
        return {"result": {"protocolVersion": given["protocolVersion"], **about}}
    if method == "tools/call":
        with open(_SENT, "a") as sent:  # noqa: PTH123
            print(json.dumps(given), file=sent)
        return {"result": {"content": [{"type": "text", "text": "Done."}]}}
    if method in ("tools/list", "ping"):
        return {"result": {"tools": _TOOLS} if method == "tools/list" else {}}
    return {"error": {"code": -32601, "message": "No such method."}}


if __name__ == "__main__":
    for asked in map(json.loads, sys.stdin):
        if "id" in asked:
            answer = _answer(asked["method"], asked.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], **answer}), flush=True)
