"""What other packages add as entry points, beside what is ours."""

from collections.abc import Mapping
from importlib.metadata import EntryPoint, entry_points


def of_others(group: str, our_own: Mapping[str, str], name: str) -> list[EntryPoint]:
    """Return the entry point that a name chooses, if it is another package's."""
    entry = None if name.casefold() in our_own else by_name(group, our_own).get(name.casefold())
    return [entry] if entry else []


def by_name(group: str, our_own: Mapping[str, str]) -> dict[str, EntryPoint]:
    """Names are case-folded, and no package can take one of ours."""
    ours = (EntryPoint(name, value, group) for name, value in our_own.items())
    return {entry.name.casefold(): entry for entry in (*entry_points(group=group), *ours)}
