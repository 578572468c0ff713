"""What each of the six actions takes, for the tools and for the physics process alike."""

from collections.abc import Mapping, Sequence
from typing import Any

TAKES: Mapping[str, Sequence[str]] = {
    "MoveTo": ("position",),
    "Jump": (),
    "Stop": (),
    "Pickup": ("position",),
    "Place": ("position", "rotation"),
    "Throw": ("direction", "speed"),
}


def unexpected(action: str, data: Mapping[str, Any]) -> str | None:
    """The first argument that the action has no use for. An empty one says nothing."""
    given = (key for key, value in data.items() if value not in (None, [], {}))
    return next((key for key in given if key not in TAKES.get(action, data)), None)
