"""Loading the code that a society.toml names. Commands that only read a home never call this."""

import hashlib
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module, metadata, util
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from habitat import registry
from habitat.agent.job import Job
from habitat.agent.section import Section
from habitat.agent.tool import Tool
from habitat.errors import BadInput, suggest
from habitat.feature import Feature
from habitat.model.baseline import Baseline
from habitat.settings.load import FILE_NAME, Config, Plugins
from habitat.settings.table import Setting
from habitat.store.table_spec import TableSpec

T = TypeVar("T")

ENTRY_POINTS = "society.plugins"
_MAX_BYTES = 1_000_000


def load(config: Config, folder: Path) -> Plugins:
    """Run each plugin, and each file that a world, channel or model is in. Raises BadInput."""
    modules, digests = {}, {}
    for name in config.code_named():
        modules[name], digests[name] = _file(name, folder) if _is_file(name) else _package(name)
    objects = {}
    for reference in config.references():
        name, _, attribute = reference.rpartition(":")
        if not callable(found := getattr(modules[name], attribute, None)):
            known = [key for key, value in vars(modules[name]).items() if callable(value)]
            raise BadInput(f"{name} defines no {attribute!r}. {suggest(attribute, known)}")
        objects[reference] = found
    features = (_feature_of(name, modules[name]) for name in dict.fromkeys(config.plugin_names))
    return Plugins(tuple(features), objects, digests)


def _is_file(name: str) -> bool:
    return name.endswith(".py")


def _file(name: str, folder: Path) -> tuple[ModuleType, str]:
    """Run the very bytes that are hashed. Its folder is never put on Python's path."""
    path = (folder / Path(name).expanduser()).resolve()
    refuse_what_agents_write(name, path)
    if not path.is_file():
        known = [each.name for each in folder.glob("*.py")]
        hint = suggest(name, known) if known else f"Put it beside {FILE_NAME}."
        raise BadInput(f"The plugin {name} is not in {folder}. {hint}")
    if path.stat().st_size > _MAX_BYTES:
        raise BadInput(f"The plugin {name} is over the limit of {_MAX_BYTES:,} bytes.")
    source = path.read_bytes()
    digest = hashlib.sha256(source).hexdigest()
    module = ModuleType(f"society_plugin_{digest[:16]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # Dataclasses and pydantic look a module up there.
    with _explained(name, path):
        exec(compile(source, path, "exec"), vars(module))
    return module, digest


def _package(name: str) -> tuple[ModuleType, str]:
    """An entry point of that name, or else an installed module."""
    entry = next(iter(metadata.entry_points(group=ENTRY_POINTS, name=name)), None)
    top = (dotted := entry.module if entry else name).partition(".")[0]
    if not top.isidentifier() or (spec := util.find_spec(top)) is None or spec.origin is None:
        raise BadInput(
            f"The plugin {name!r} is not installed. Install its package where Society is, or "
            f'name a file, such as "{name}.py".'
        )
    origin = Path(spec.origin).resolve()
    refuse_what_agents_write(name, origin)
    files = sorted(origin.parent.rglob("*.py")) if spec.submodule_search_locations else [origin]
    with _explained(name, origin.parent):
        digest = hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()
        return import_module(dotted), digest


def refuse_what_agents_write(name: str, path: Path) -> None:
    layout = registry.built_in().layout
    for parent in path.parents:
        if layout[parent.name.lower()].agents_write and (parent.parent / FILE_NAME).exists():
            raise BadInput(
                f"The plugin {name} lies in {parent}, where agents write, so it is never run. "
                f"Read it, and then copy it beside {FILE_NAME}."
            )


@contextmanager
def _explained(name: str, place: Path) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise BadInput(f"The plugin {name} cannot be loaded. {fault_in(error, place)}") from None


def fault_in(error: BaseException, place: Path) -> str:
    """Return an error, with the last line of the plugin's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(place)]
    where = f"{Path(own[-1].filename).name}, line {own[-1].lineno}: " if own else ""
    return f"{where}{'' if isinstance(error, BadInput) else f'{type(error).__name__}: '}{error}"


def _feature_of(name: str, module: ModuleType) -> Feature:
    """Return the Feature that a module defines, or else one of all the parts that it defines."""

    def defined(kind: type[T]) -> tuple[T, ...]:
        return tuple({id(v): v for v in vars(module).values() if isinstance(v, kind)}.values())

    if isinstance(whole := getattr(module, "FEATURE", None), Feature):
        return whole
    if defined(Feature):
        raise BadInput(f"The plugin {name} makes a Feature. Call it FEATURE.")
    parts: list[tuple[Any, ...]] = [defined(k) for k in (Setting, TableSpec, Section, Tool, Job)]
    settings, tables, sections, tools, jobs = parts
    return Feature(
        name=Path(name).stem if _is_file(name) else name,
        settings=settings,
        tables=tables,
        sections=sections,
        tools=lambda _: tools,
        jobs=jobs,
        baseline=next(iter(defined(Baseline)), Baseline()),
    )
