"""The `[scripts]` table, which an agent may override, and an agent's `outside` table."""

import os
import re
import shlex
from pathlib import Path
from typing import Annotated, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field

from actors.time import HOUR
from habitat.sandbox.limits import MEGABYTE, Limits
from habitat.settings.models import Address, Variable, Word
from habitat.settings.table import Count, Scope, Setting, Span, Table

PLACEHOLDER = re.compile(r"(?<!\$)\{([a-z_]+)\}")
_PLACEHOLDERS = ("prompt", "instructions", "proxy")
_SIZE = re.compile(r"(\d{1,9}(?:\.\d+)?)\s*(?:([kmg])(i?)b?|b|bytes)")
_USUAL = Limits()


def _bytes(value: object) -> int:
    found = _SIZE.fullmatch(str(value).strip().lower())
    if found is None:
        raise ValueError('is not a size. Give it a unit: "64 kB", "512 MB", "2 GB".')
    unit: int = (1024 if found[3] else 1000) ** " kmg".index(found[2] or " ")
    return round(float(found[1]) * unit)


def _between(least: str, most: str) -> AfterValidator:
    def check(size: int) -> int:
        if not _bytes(least) <= size <= _bytes(most):
            raise ValueError(f"is out of range. Keep it from {least} to {most}.")
        return size

    return AfterValidator(check)


def _words(value: object) -> object:
    try:
        return shlex.split(value) if isinstance(value, str) else value
    except ValueError:
        raise ValueError("has a quotation that is never closed.") from None


def _template(text: str) -> str:
    for name in PLACEHOLDER.findall(text):
        if name not in _PLACEHOLDERS:
            raise ValueError(f"has {{{name}}}. Use {{prompt}}, {{instructions}} or {{proxy}}.")
    if "\0" in text:
        raise ValueError("has a NUL, which no program can be given.")
    return text


def _takes_a_prompt(command: tuple[str, ...]) -> tuple[str, ...]:
    if not any("{prompt}" in word for word in command[1:]):
        raise ValueError('is given no prompt. Write it like "claude -p {prompt}".')
    return command


def _whole_path(typed: str) -> str:
    if not typed.startswith(("/", "~")) or not typed.isprintable():
        raise ValueError('is not a whole path. Write it like "/opt/node" or "~/.local".')
    return typed


Memory = Annotated[int, BeforeValidator(_bytes), _between("32 MB", "1000 GB")]
Disk = Annotated[int, BeforeValidator(_bytes), _between("8 MB", "100 GB")]
Output = Annotated[int, BeforeValidator(_bytes), _between("1 kB", "1 GB")]
Processes = Annotated[int, Field(ge=4, le=10_000)]
Template = Annotated[str, AfterValidator(_template)]
Command = Annotated[tuple[Template, ...], BeforeValidator(_words), AfterValidator(_takes_a_prompt)]
Paths = Annotated[
    tuple[Annotated[Word, AfterValidator(_whole_path)], ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]


class _Limited(Table):
    time: Span = _USUAL.time
    """The longest run, on the society's clock. On the virtual clock, also the real time spent
    between requests."""
    cpu: Span = _USUAL.cpu
    """The processor time of all its processes."""
    memory: Memory = _USUAL.memory
    """Each process's data, and the memory that all of them hold."""
    processes: Processes = _USUAL.processes
    """How many processes and threads it may have."""
    disk: Disk = _USUAL.disk
    """All its files, which are held in memory."""
    output: Output = _USUAL.output
    """Standard output and error together."""

    @property
    def limits(self) -> Limits:
        return Limits(self.time, self.cpu, self.memory, self.processes, self.disk, self.output)


class ScriptsConfig(_Limited):
    enabled: bool = False
    """Whether the agent has the tool `run_script`."""


class OutsideMind(_Limited):
    names_models: ClassVar[bool] = False

    command: Command
    """Starts a conversation. A list of words, or one string that is split as a shell would."""
    resume: Command | None = None
    """Goes on with that conversation, during play. Without it every run begins anew."""
    environment: dict[Variable, Template] = Field(default_factory=dict)
    """The program's variables. It gets none of the daemon's."""
    share: Paths = ()
    """Folders shown read-only, and added to PATH with their `bin`. Under root, `nobody` must be
    able to read them."""
    base_url: Address
    """The provider, with or without `/v1`."""
    api_key_env: Variable = ""
    """The variable or systemd credential that holds the key."""
    daily_requests: Count | None = None
    """Requests to the provider in a local day. After the last, the agent rests until midnight."""

    time: Span = HOUR
    """The longest run."""
    cpu: Span = HOUR
    """The processor time of one run."""
    memory: Memory = 2_000 * MEGABYTE
    """Limited only by the measured sum over its processes."""
    processes: Processes = 256
    """How many processes and threads it may have."""
    disk: Disk = 256 * MEGABYTE
    """All its files, which are held in memory."""
    output: Output = 32 * MEGABYTE
    """Standard output and error together."""

    @property
    def shared(self) -> tuple[Path, ...]:
        return tuple(Path(os.path.expanduser(path)) for path in self.share)  # noqa: PTH111


SCRIPTS = Setting[ScriptsConfig]("scripts", ScriptsConfig, meaning="The sandbox.", page="scripts")
OUTSIDE = Setting[OutsideMind | None](
    "outside",
    OutsideMind | None,
    Scope.AGENT,
    None,
    meaning="Another program as its mind.",
    page="outside-minds",
)
