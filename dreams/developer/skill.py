"""A skill as the developer writes it: one Python program, and the cases that it must pass."""

import re
import shlex
from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from habitat.errors import BadInput
from habitat.model.replies import Shape
from habitat.records import skills, workspace
from habitat.text import quote

SCRIPT = "scripts/run.py"
_LONGEST_NAME = 40


def _splits(arguments: str) -> str:
    shlex.split(arguments)
    return arguments


def _beside_the_skill(name: str) -> str:
    try:
        name = workspace.name_of(workspace.path_of(name))
    except BadInput as problem:
        raise ValueError(str(problem)) from None
    if name.casefold().partition("/")[0] == skills.FOLDER:
        raise ValueError(f"a test's file may not be in {skills.FOLDER}/")
    return name


def _slug(name: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", name.lower()))[:_LONGEST_NAME].strip("-") or "skill"


class GivenFile(Shape):
    name: Annotated[str, AfterValidator(_beside_the_skill)]
    text: str = Field(max_length=10_000)


class SkillTest(Shape):
    arguments: Annotated[str, Field(max_length=1_000), AfterValidator(_splits)] = ""
    files: list[GivenFile] = Field(default_factory=list, max_length=5)
    prints: str = Field(max_length=4_000)

    def is_met_by(self, output: str) -> bool:
        return output.split() == self.prints.split()


class WrittenSkill(Shape):
    name: Annotated[str, AfterValidator(_slug)] = "skill"
    description: str = Field("", max_length=skills.MAX_DESCRIPTION)
    usage: str = Field("", max_length=2_000)
    script: str = Field("", max_length=40_000)
    tests: list[SkillTest] = Field(default_factory=list, max_length=6)

    @property
    def folder(self) -> str:
        return f"{skills.FOLDER}/{self.name}"

    def command(self, case: SkillTest) -> str:
        """Return a case's shell command, quoted afresh so that only the program can print."""
        return shlex.join(["python3", f"{self.folder}/{SCRIPT}", *shlex.split(case.arguments)])

    def files(self) -> Mapping[str, str]:
        """Return the skill's files, by their names in the workspace."""
        head = f"---\nname: {self.name}\ndescription: {quote(self.description)}\n---"
        how = f"Run `python3 {self.folder}/{SCRIPT} ARGUMENTS`. {self.usage}".strip()
        passed = "\n".join(map(self._example, self.tests))
        return {
            f"{self.folder}/{skills.FILE_NAME}": f"{head}\n\n{how}\n\nTests passed:\n\n{passed}\n",
            f"{self.folder}/{SCRIPT}": self.script.rstrip("\n") + "\n",
        }

    def _example(self, case: SkillTest) -> str:
        given = "".join(f", with {file.name} holding {quote(file.text)}," for file in case.files)
        return f"- `{self.command(case)}`{given} prints {quote(case.prints)}"
