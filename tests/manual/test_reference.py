"""The reference says what the code does."""

import re
import tomllib

import pytest

from habitat.config_file import parse
from tools import reference


@pytest.mark.parametrize("page", reference.PAGES, ids=lambda page: page.stem)
def test_the_reference_is_current(page):
    is_current = page.read_text("utf-8") == reference.regenerated(page)
    assert is_current, f"docs/{page.name} is out of date. Run: make docs"


def test_each_default_as_printed_can_be_typed_and_changes_nothing():
    typed = ""
    for section in reference.regenerated(reference.DOCS / "config.md").split("\n#"):
        if heading := re.match(r"#+ `(\[(?!agents)[a-z.]+\])`", section):
            defaults = re.findall(r"(?m)^\| `(\w+)` \|[^|]+\| `([^|]+)` \|", section)
            typed += "\n".join([heading[1], *map(" = ".join, defaults), ""])
    assert tomllib.loads(typed)["dreams"] == {"enabled": True, "story_nights": 7, "at": "06:30"}
    agent = '[[agents]]\nname = "Ada"\n'
    assert parse(typed + agent).file.model_dump() == parse(agent).file.model_dump()
