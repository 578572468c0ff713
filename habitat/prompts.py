"""Prompts are text files beside the code that uses them. A home or one agent may override any."""

from dataclasses import dataclass
from functools import cache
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
        paths = [f"{FOLDER}/{self.name}{end}" for end in (".small.md", ".md")[not small :]]
        overrides = (
            documents.read(db, owner, path) for owner in (agent, EVERYONE) for path in paths
        )
        text = next(filter(None, overrides), None)
        template = Template(text or _shipped(self.package, self.name, small))
        return template.safe_substitute(values, name=values.get("name", agent)).strip()


@cache
def _shipped(package: str, name: str, small: bool) -> str:
    folder = files(package) / FOLDER
    short = folder / f"{name}.small.md"
    return (short if small and short.is_file() else folder / f"{name}.md").read_text("utf-8")
