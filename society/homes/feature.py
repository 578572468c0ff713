"""What a daemon needs in order to live in a home that has been copied or restored."""

from pathlib import Path

from habitat.feature import Feature
from habitat.home.homes import BeforeUpgrade
from society.homes.backups import lost_acts, since


def _back_up(home: Path) -> None:
    from society.homes.backups import backup

    backup.before_upgrade(home)


FEATURE = Feature(
    name="homes",
    after=("approvals",),
    guard=lost_acts.guard,
    inputs={since.RESTORED: since.on_restored, since.CARRIED_OVER: since.on_carried_over},
    provides=(BeforeUpgrade(_back_up),),
)
