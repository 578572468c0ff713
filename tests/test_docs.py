"""The manual names only tests, pages and commands that exist."""

import re
from pathlib import Path

import pytest
import typer

from society import exports, presets
from society.cli import build

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(scope="module")
def test_names():
    source = "".join(path.read_text() for path in (ROOT / "tests").rglob("test_*.py"))
    return set(re.findall(r"^(?:(?:async )?def )?([tT]est\w+)", source, re.MULTILINE))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_names_only_tests_and_files_that_exist(page, test_names):
    text = page.read_text()
    assert set(re.findall(r"`(test_\w+|Test\w+)`", text)) <= test_names
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", text)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_command_table_preset_and_page_is_listed():
    listed = (ROOT / "docs/commands.md").read_text()
    names = [*typer.main.get_command(build()).commands, *exports.TABLES, *presets.names()]
    assert [name for name in names if not re.search(rf"`{name}\b", listed)] == []
    assert [page.name for page in PAGES[1:] if page.name not in PAGES[0].read_text()] == []
