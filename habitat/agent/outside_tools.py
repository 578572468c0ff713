"""The names under which the tools of an MCP server are offered."""

import hashlib
import re

from habitat.text import storable

_LONGEST_NAME = 64


def offered_name(server: str, tool: str) -> str:
    """Distinct from every other tool's, and within what all vendors allow."""
    name = f"{server}__{tool}"
    plain = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    if plain == name and len(name) <= _LONGEST_NAME:
        return name
    mark = hashlib.sha256(storable(name).encode()).hexdigest()[:6]
    return f"{plain[: _LONGEST_NAME - 7]}_{mark}"


def is_outside_tool(name: str) -> bool:
    """By the name under which it is offered. None of Society's own has this form."""
    return "__" in name
