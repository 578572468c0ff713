"""What a daemon needs to live in a home that was copied or restored, or to move an agent."""

from pathlib import Path

from habitat.feature import Feature
from habitat.files.layout import Forked, HomePath, local
from habitat.home import recording
from habitat.home.homes import BeforeUpgrade
from society.homes.backups import lost_acts, since
from society.homes.pod import keys, passage
from society.runtime import backup_folder


def _back_up(home: Path) -> None:
    from society.homes.backups import backup

    backup.before_upgrade(home)


FEATURE = Feature(
    name="homes",
    after=("approvals",),
    guard=lost_acts.guard,
    inputs={
        since.RESTORED: since.on_restored,
        since.CARRIED_OVER: since.on_carried_over,
        **passage.HANDLERS,
    },
    provides=(BeforeUpgrade(_back_up),),
    paths=(
        HomePath(keys.FOLDER, Forked.WITH_KEYS),
        local(backup_folder.FOLDER),
        HomePath(recording.FILE_NAME, Forked.ALWAYS),
    ),
)
