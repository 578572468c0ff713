"""What a sandbox sees of the machine, as bubblewrap's command line."""

import os
import platform
import shutil
import site
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Any

from habitat.errors import Failure
from habitat.sandbox import syscalls

WORKSPACE = "/workspace"
HOME = "/home/agent"
_SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"
PATH = f"/run/bin:{_SYSTEM_PATH}"

_NOBODY = 65534
_SHARED_MEMORY_BYTES = 4_000_000
# Not all of /usr: applications and their settings live in its src, etc and var.
_SYSTEM = (
    *(
        f"{prefix}/{folder}"
        for prefix in ("", "/usr", "/usr/local")
        for folder in ("bin", "sbin", "lib", "lib64", "libexec", "share", "include")
    ),
    "/etc/alternatives",
    "/etc/ld.so.cache",
)
_SYSTEM_SECRETS = ("/usr/lib/credstore", "/usr/lib/credstore.encrypted")


class NoSandbox(Failure):
    """No sandbox can be made. The message says why, and what to do."""


@dataclass(frozen=True, slots=True)
class View:
    hidden: tuple[Path, ...] = ()
    """Unseen even if they lie in a folder that is shown. Our own code is always hidden."""
    shared: tuple[Path, ...] = ()
    """Shown read-only, besides the system's programs."""


def inside_file(name: str) -> bytes:
    return (resources.files("habitat.sandbox.inside") / name).read_bytes()


def command_line(view: View, disk: int, *, control_fd: int, filter_fd: int) -> list[str]:
    bwrap, python = _programs()
    return [
        bwrap,
        *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
        *("--die-with-parent", "--new-session", "--as-pid-1", "--seccomp", str(filter_fd)),
        *("--uid", "1000", "--gid", "1000", "--hostname", "sandbox"),
        *("--size", str(disk), "--tmpfs", "/"),
        *("--dir", WORKSPACE, "--dir", HOME, "--dir", "/tmp", "--chdir", WORKSPACE),
        *("--proc", "/proc", "--dev", "/dev"),
        *("--size", str(_SHARED_MEMORY_BYTES), "--tmpfs", "/dev/shm", "--remount-ro", "/dev"),
        *_mounts(view),
        *(python, "-I", "-S", "-c", inside_file("first.py").decode(), str(control_fd)),
    ]


def identity() -> dict[str, Any]:
    """Who starts bubblewrap. Root steps down: no limit on processes binds it, and it owns /usr."""
    if os.geteuid() == 0:
        for line in Path("/proc/self/uid_map").read_text().splitlines():
            first, _, count = map(int, line.split())
            if first <= _NOBODY < first + count:
                return {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
    return {}


def require_programs() -> None:
    _programs()


def _programs() -> tuple[str, str]:
    if sys.platform != "linux" or platform.machine() not in syscalls.MACHINES:
        raise NoSandbox("The sandbox needs Linux on x86-64 or AArch64.")
    if (bwrap := shutil.which("bwrap")) is None:
        raise NoSandbox(
            "bubblewrap is not installed. Install it: `sudo apt install bubblewrap`, "
            "or `sudo dnf install bubblewrap`."
        )
    if (python := shutil.which("python3", path=_SYSTEM_PATH)) is None:
        raise NoSandbox(
            "The sandbox runs the system's own Python, and /usr/bin has none. Install python3."
        )
    return bwrap, python


def _mounts(view: View) -> Iterator[str]:
    shown: list[Path] = []
    for path in map(Path, _SYSTEM):
        if path.is_symlink():
            yield from ("--symlink", str(path.readlink()), str(path))
        elif path.exists():
            shown.append(path)
    shown += view.shared
    for path in shown:
        yield from ("--ro-bind", str(path), str(path))
    for mask in _masks(shown, [*view.hidden, *_always_hidden()]):
        if mask.is_dir():
            yield from ("--tmpfs", str(mask), "--remount-ro", str(mask))
        else:
            yield from ("--ro-bind", "/dev/null", str(mask))


def _always_hidden() -> Iterator[Path]:
    yield Path(__file__).parents[2]
    yield from map(Path, _SYSTEM_SECRETS)
    yield Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises if there is none.)
    if sys.prefix != sys.base_prefix:
        yield Path(sys.prefix)
    else:
        yield from map(Path, site.getsitepackages())
    if credentials := os.environ.get("CREDENTIALS_DIRECTORY"):
        yield Path(credentials)


def _masks(shown: Iterable[Path], hidden: Iterable[Path]) -> list[Path]:
    """Each place where a hidden path would appear, but not those inside another."""
    # os.path.exists, unlike Path.exists, is false for what we may not look at.
    secrets = {path.resolve() for path in hidden if os.path.exists(path)}  # noqa: PTH110
    places = {
        folder / secret.relative_to(source)
        for folder, source in ((folder, folder.resolve()) for folder in shown)
        for secret in secrets
        if secret.is_relative_to(source)
    }
    return sorted(place for place in places if places.isdisjoint(place.parents))
