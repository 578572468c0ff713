"""A home that was copied or restored beside its original, and would spend the same caps again."""

import json
from pathlib import Path

from habitat import config_file
from habitat.errors import BadInput
from habitat.home import reach
from habitat.money.caps import real_spend
from habitat.money.ledger import dollars
from habitat.settings.load import Config
from habitat.store import marks
from habitat.store.db import FILE_NAME, Db
from habitat.store.writer import Store

LAST_RUN = marks.DAEMON, "last run"
"""A mark: the folder and the total_cap of the last run."""


def claim(store: Store, config: Config) -> None:
    """Note where the home runs. Raises BadInput in a copy that has no money of its own."""
    if why := refusal(store, store.home, config):
        raise BadInput(why)
    marks.put(store, *LAST_RUN, json.dumps([str(store.home.resolve()), config.caps.total]))


def refusal(db: Db, home: Path, config: Config) -> str | None:
    """Return why the home may not spend, if it is a copy with no money of its own."""
    total = config.caps.total
    if mark := marks.get(db, *LAST_RUN):
        original, total_then = json.loads(mark)
        is_a_copy = reach.is_billed(config) and _is_another(Path(original), home)
        if is_a_copy and (total == total_then or _has_total(Path(original), total)):
            return (
                f"{home} is a copy of {original}, and the two would spend the caps twice.\n"
                "To give it money of its own, set another total_cap in its society.toml, above "
                f"the {dollars(real_spend(db))} that its history has cost. If it takes the "
                "original's place, move the original away."
            )
    return None


def _has_total(home: Path, total: int | None) -> bool:
    try:
        return config_file.load(home).caps.total == total
    except (BadInput, OSError):
        return False


def _is_another(original: Path, home: Path) -> bool:
    try:
        return not (original / FILE_NAME).samefile(home / FILE_NAME)
    except (FileNotFoundError, NotADirectoryError):
        return False
    except PermissionError:  # It is another user's.
        return True
