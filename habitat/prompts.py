"""Prompts are text files beside the code that uses them. A home or one agent may override any."""

from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from string import Template

from habitat.records import documents
from habitat.store.db import Db
from habitat.store.state import EVERYONE

FOLDER = "prompts"


@dataclass(frozen=True, slots=True)
class Prompt:
    """`prompts/NAME.md` in a package, with `$values`. `NAME.small.md` is for small models."""

    package: str
    name: str

    def render(self, db: Db, agent: str, *, small: bool = False, **values: object) -> str:
        template = self._override(db, agent, small) or _shipped(self.package, self.name, small)
        return _filled(template, agent, tuple(values), *map(str, values.values()))

    def _override(self, db: Db, agent: str, small: bool) -> str | None:
        for owner in (agent, EVERYONE):
            if not documents.has_any(db, owner, FOLDER):
                continue
            for ending in (".small.md", ".md") if small else (".md",):
                if text := documents.read(db, owner, f"{FOLDER}/{self.name}{ending}"):
                    return text
        return None


def are_overridden(db: Db, agent: str) -> bool:
    """Return whether the agent or its home has any prompt of its own."""
    return documents.has_any(db, agent, FOLDER) or documents.has_any(db, EVERYONE, FOLDER)


@lru_cache(maxsize=4_096)
def _filled(template: str, agent: str, names: tuple[str, ...], *values: str) -> str:
    given = dict(zip(names, values, strict=True))
    return Template(template).safe_substitute({"name": agent, **given}).strip()


@cache
def _shipped(package: str, name: str, small: bool) -> str:
    folder = files(package) / FOLDER
    short = folder / f"{name}.small.md"
    return (short if small and short.is_file() else folder / f"{name}.md").read_text("utf-8")


def without(prompt: str, *starts: str) -> str:
    """Return a prompt without the lines that begin so, which explain what is not being asked."""
    return "\n".join(line for line in prompt.split("\n") if not line.startswith(starts))
