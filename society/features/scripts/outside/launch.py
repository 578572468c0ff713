"""From an `outside` table to the plan of a sandbox."""

from collections.abc import Mapping
from pathlib import Path

import habitat
from actors.real_clock import RealClock
from habitat.sandbox.walls import PATH
from society.features.scripts.sandboxes import view_from
from society.features.scripts.settings import PLACEHOLDER, OutsideMind

PROXY_PORT = 8081
_TOO_WIDE = ("/", "/etc", "/home", "/tmp", "/var")


def takes_instructions(mind: OutsideMind) -> bool:
    """Whether they have a place of their own. If not, they go before the first prompt."""
    return any("{instructions}" in text for text in (*mind.command, *mind.environment.values()))


def filled(template: str, instructions: str, prompt: str) -> str:
    """In one pass, and within one word: what is filled in is never read again, by us or a shell."""
    values = {
        "instructions": instructions,
        "prompt": prompt,
        "proxy": f"http://127.0.0.1:{PROXY_PORT}",
    }
    return PLACEHOLDER.sub(lambda found: values[found[1]], template)


def environment(mind: OutsideMind) -> dict[str, str]:
    folders = [str(folder) for shared in mind.shared for folder in (shared / "bin", shared)]
    return {"PATH": ":".join([*folders, PATH]), **mind.environment}


async def obstacle(
    mind: OutsideMind, home: Path, secrets: Mapping[str, str], wall: RealClock
) -> str | None:
    """Why it cannot start, and the fix."""
    from habitat.sandbox import probe

    if mind.api_key_env:
        key = secrets.get(mind.api_key_env)
        if key is None:
            return f"{mind.api_key_env} is not set. Set it to the provider's key, and start again."
        if not (key.isascii() and key.isprintable()):
            return f"{mind.api_key_env} holds a character that no key has. Paste it again."
    for shared in mind.shared:
        if why := _unfit_to_share(shared, home):
            return f"outside.share names {shared}, which {why}."
    view, path = view_from(home, mind), environment(mind)["PATH"]
    return await probe.obstacle(view, wall, mind.command[0], path)


def _unfit_to_share(shared: Path, home: Path) -> str | None:
    try:
        place = shared.resolve(strict=True)
    except (OSError, RuntimeError):
        return "does not exist. Name the folder that the program is installed in"
    if place.is_relative_to(home.resolve()) or place.is_relative_to(
        Path(habitat.__file__).parents[1]
    ):
        return "is part of this home or of Society. Install the program elsewhere"
    # Sockets can be reached through a read-only folder, and these hold them.
    if place.parts[1:2] in (("run",), ("proc",), ("sys",), ("dev",)) or str(place) in _TOO_WIDE:
        return "would show far more than a program. Name the folder that it is installed in"
    return None
