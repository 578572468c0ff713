"""Which tools a request to a model may declare: only those known to reach nothing by themselves.

A provider runs some tools on its own side, with the internet or the account's files in reach, and
adds new ones often. So a type that is not listed here is refused.
"""

import re
from collections.abc import Iterator
from typing import Any

_HARMLESS = re.compile(
    r"function|custom|namespace|local_shell|apply_patch|computer|computer_use_preview|clock"
    r"|tool_search|programmatic_tool_calling|tool_search_tool_(bm25|regex)(_\d{8})?"
    r"|(advisor|bash|browser_toolset|computer|computer_toolset|memory|text_editor|wait)_\d{8}"
)
_ONLINE_FIELDS = ("mcp_servers", "web_search_options", "plugins")
_ONLINE_MODEL = re.compile(r"search|sonar|compound|:online", re.IGNORECASE)
_CONVERSATION = ("input", "messages", "prefill")
_WITHIN_A_TURN = ("content", "tool_changes", "tool")


def refused(request: dict[str, Any]) -> str | None:
    """The first field, model or tool type that may not pass.

    Raises AttributeError, KeyError or TypeError if a declaration is malformed.
    """
    if field := next((name for name in _ONLINE_FIELDS if name in request), None):
        return field
    if _ONLINE_MODEL.search(model := str(request.get("model"))):
        return model
    return next((str(t["type"]) for t in _tools(request, _CONVERSATION) if not _passes(t)), None)


def _tools(part: object, inner_keys: tuple[str, ...] = _WITHIN_A_TURN) -> Iterator[dict[str, Any]]:
    """Tools can also be added in the middle of a conversation, and be grouped in a namespace."""
    if isinstance(part, list):
        for item in part:
            yield from _tools(item)
    elif isinstance(part, dict):
        inline = [part["definition"]] if part.get("type") == "tool_definition" else []
        for tool in [*(part.get("tools") or ()), *inline]:
            yield tool
            yield from _tools(tool)
        for key in inner_keys:
            yield from _tools(part.get(key))


def _passes(tool: dict[str, Any]) -> bool:
    kind = tool.get("type")
    if kind == "shell":  # It may also be asked for in a container of the provider's.
        return bool((tool.get("environment") or {"type": "local"})["type"] == "local")
    return kind is None or bool(_HARMLESS.fullmatch(kind))
