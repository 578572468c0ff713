"""Prompts are text files beside the code that uses them. A home or one agent may override any."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from string import Template

from habitat import documents
from habitat.state import EVERYONE
from habitat.store import Db

FOLDER = "prompts"


@dataclass(frozen=True, slots=True)
class Prompt:
    """`prompts/NAME.md` in a package, with `$values`. `NAME.small.md` is for small models."""

    package: str
    name: str

    def render(self, db: Db, agent: str, *, small: bool = False, **values: object) -> str:
        path = f"{FOLDER}/{self.name}"
        paths = (f"{path}.small.md", f"{path}.md") if small else (f"{path}.md",)
        overrides = (
            documents.read(db, owner, path) for owner in (agent, EVERYONE) for path in paths
        )
        text = next(filter(None, overrides), None)
        filling = (("name", agent), *((key, str(value)) for key, value in values.items()))
        return _filled(text or _shipped(self.package, self.name, small), filling)


@lru_cache(maxsize=1_024)
def _filled(template: str, values: tuple[tuple[str, str], ...]) -> str:
    return Template(template).safe_substitute(dict(values)).strip()


@cache
def _shipped(package: str, name: str, small: bool) -> str:
    folder = files(package) / FOLDER
    short = folder / f"{name}.small.md"
    return (short if small and short.is_file() else folder / f"{name}.md").read_text("utf-8")
