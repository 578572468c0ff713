"""How commands are found, and what finding them imports."""

import os
import subprocess
import sys

import pytest

from society.cli import app
from tests.homes import small_home
from tools.reference import DOCS, commands, config

MINE = '''
from habitat.command import Command, Home

def {name}(home: Home) -> None:
    """Count the geese."""
    print("No geese in", home.name)

COMMANDS = [Command({name})]
'''

REFERENCE_WITHOUT_TWO = """
from society import builtin
builtin.FOLDERS = [f for f in builtin.FOLDERS if not f.endswith(("publishing", "importing"))]
from tools.reference import PAGES, regenerated
print(*map(regenerated, PAGES))
"""


def imported_by(*words):
    script = (
        "import atexit, sys; from society.cli import main;"
        "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    )
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.split())


def with_a_package(folder, source, *words):
    (folder / "geese.py").write_text(source)
    (about := folder / "geese-1.dist-info").mkdir(exist_ok=True)
    (about / "METADATA").write_text("Name: geese\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[society.commands]\ngeese = geese\n")
    path = os.pathsep.join([os.environ.get("PYTHONPATH", ""), str(folder)])
    return subprocess.run(
        [sys.executable, "-m", "society", *words],
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
    )


def test_help_imports_no_feature_no_store_and_nothing_heavy():
    modules = imported_by("--help")
    assert "habitat.memory.commands" in modules
    assert not [m for m in modules if m.endswith(".feature") or m.startswith("habitat.store")]
    assert not modules & {"pydantic", "anyio", "numpy", "openai", "structlog"}


@pytest.mark.parametrize("words", [["status"], ["export", "journal"]])
def test_reading_a_home_imports_no_heavy_library(tmp_path, words):
    modules = imported_by(words[0], small_home(tmp_path), *words[1:])
    assert not modules & {"numpy", "structlog", "httpx2", "openai", "aiosqlite", "matplotlib"}


def test_no_two_built_in_commands_share_a_name():
    names = [each.name for each in app._built_in()]
    assert sorted(names) == sorted(set(names))


def test_an_installed_package_adds_a_command(tmp_path):
    source = MINE.format(name="count_geese")
    listed = with_a_package(tmp_path, source, "--help").stdout
    assert listed.endswith("Other commands:\n  count-geese  Count the geese.\n")
    assert with_a_package(tmp_path, source, "count-geese", "pond").stdout == "No geese in pond\n"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (MINE.format(name="status"), "adds `society status`, which exists already"),
        ("import no_such_goose", "ModuleNotFoundError: No module named 'no_such_goose'"),
        ("", "has no attribute 'COMMANDS'"),
        ("COMMANDS = [print]", "is no Command or Group"),
    ],
)
def test_a_faulty_package_is_named_and_does_not_stop_a_built_in_command(tmp_path, source, said):
    done = with_a_package(tmp_path, source, "--help")
    assert done.returncode == 2
    assert "The entry point 'geese'" in done.stderr
    assert said in done.stderr
    assert with_a_package(tmp_path, source, "init", tmp_path / "home").returncode == 0


def test_a_feature_that_is_not_listed_leaves_the_reference():
    theirs = ("## `[works]`", "### `import`")
    whole = "\n".join([*commands.paragraphs(), *config.paragraphs()])
    assert all(heading in whole for heading in theirs)
    without = subprocess.check_output(
        [sys.executable, "-c", REFERENCE_WITHOUT_TWO], text=True, cwd=DOCS.parent
    )
    assert "### `status`" in without
    assert not any(heading in without for heading in theirs)
