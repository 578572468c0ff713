"""Putting a home's units in place, and taking them away. Each step says what it did."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from habitat.errors import BadInput, Failure
from habitat.files import copies
from habitat.home import homes, recording
from habitat.home.reach import require_a_cap
from society.ops.service import credentials, rendering
from society.runtime import units
from society.runtime.service_manager import Manager
from society.runtime.units import TARGET, Units


def write(home: Path, manager: Manager, folder: Path, port: int | None) -> Iterator[str]:
    """Only the unit files, and in a folder of the operator's choice."""
    config = homes.load_config(home)
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"--dir {folder} is a file. Name a folder.")
    ours = units.named(home, manager, folder)
    names = credentials.wanted(config, ours.credentials_folder)
    yield from _write(folder, rendering.render(ours, config, names, port))
    for name in names:
        yield f"They read {name} from {ours.credentials_folder / name}."


def install(
    home: Path, manager: Manager, port: int | None, offered: Sequence[str]
) -> Iterator[str]:
    """Everything is checked before anything is changed."""
    config = homes.load_config(home)
    recording.refuse_calls(home, config.models_in_use())
    require_a_cap(config)
    manager.require_rights()
    if (known := units.installed(home)) and known.manager != manager:
        raise BadInput(
            f"{home} already has units in {known.manager.unit_folder}. "
            f"Remove them first: {_command('service uninstall', home)}"
        )
    ours = units.named(home, manager, manager.unit_folder)
    names = credentials.wanted(config, ours.credentials_folder, offered)
    texts = rendering.render(ours, config, names, port)
    state = manager.properties(ours.daemon, "ActiveState")["ActiveState"]
    if state in ("inactive", "failed") and homes.is_running(home):
        raise Failure(f"A daemon is already running in {home}. Stop it: {_command('halt', home)}")
    given = credentials.gather(ours.credentials_folder, names, offered)

    credentials.keep(ours.credentials_folder, given)
    for name in given:
        yield f"Kept {name} in {ours.credentials_folder / name}."
    yield from _write(manager.unit_folder, texts)
    manager.systemctl("daemon-reload")
    manager.systemctl("enable", TARGET, *ours.enabled)
    if state == "failed":
        manager.systemctl("reset-failed", ours.daemon)
    # Starting the target would also start the societies that were halted.
    manager.systemctl("restart", "--no-block", *ours.enabled)
    yield f"It is starting. To see how it goes: {_command('service status', home)}"
    if not manager.is_system:
        yield "To keep it running after you log out: loginctl enable-linger"
    elif rendering.owner_of(home).is_root:
        yield "It runs as root, who owns the home. A user of its own is safer."


def uninstall(ours: Units) -> Iterator[str]:
    manager, folder = ours.manager, ours.manager.unit_folder
    manager.require_rights()
    present = [name for name in ours.all if (folder / name).exists()]
    if units.daemons_in(folder) == [folder / ours.daemon] and (folder / TARGET).exists():
        present.append(TARGET)
    manager.systemctl("stop", *present)
    manager.systemctl("disable", *(name for name in present if name in (*ours.enabled, TARGET)))
    for name in present:
        (folder / name).unlink()
        yield f"Removed {folder / name}."
    (manager.runtime_folder / ours.link_file).unlink(missing_ok=True)
    manager.systemctl("daemon-reload")
    manager.systemctl("reset-failed", *(f"{name}*" for name in ours.all))
    yield "The home and its backups are as they were."
    if ours.credentials_folder.is_dir():
        yield f"Its keys are still in {ours.credentials_folder}."


def _write(folder: Path, texts: Mapping[str, str]) -> Iterator[str]:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        copies.write_whole(folder / name, text.encode(), mode=0o644)
        yield f"Wrote {folder / name}."
    copies.sync(folder, texts)


def _command(verb: str, home: Path) -> str:
    return f"society {verb} {shlex.quote(str(home))}"
