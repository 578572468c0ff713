"""Making a usual home of a recording, with no model and no download."""

import tempfile
from importlib.resources import files
from pathlib import Path

from actors.real_clock import RealClock
from habitat.errors import BadInput
from habitat.home import homes
from habitat.store.writer import Store
from society.homes.backups import archive


def shipped() -> Path:
    """Return where the recording that comes with Society lies."""
    return Path(str(files("configs") / "recorded.tar.xz"))


def unpack(file: Path, home: Path) -> None:
    """The folder appears whole, or not at all. Raises BadInput."""
    if home.exists() and (not home.is_dir() or any(home.iterdir())):
        raise BadInput(f"{home} already exists. Name a new folder.")
    place = home.resolve()
    place.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".recorded-", dir=place.parent) as scratch:
        folder = Path(scratch)
        archive.unpack(file, folder)
        Store(folder, RealClock()).close()  # Migrated here, it needs no backup before its upgrade.
        with homes.at_rest(folder):  # This writes the journals' files from the store.
            pass
        folder.rename(place)
