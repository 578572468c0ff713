"""Code from an installed package is treated as a plugin's file is."""

import sys

import pytest

from habitat import plugins
from habitat.errors import BadInput
from habitat.home import homes
from tests.homes import edit_config, run, small_home, table
from tests.manual.pages import ROOT, examples_in
from tests.plugins.homes import home_with
from tests.strangers import alerts

ENTRY_POINTS = """
[society.plugins]
waders = acme.wildlife.birds
first = acme.wildlife.two:FIRST
[society.worlds]
pond = acme.wildlife.pond:Ponds
[society.channels]
pigeon = acme.wildlife.pigeon:Pigeon
"""
CHOICES = {
    "pond": 'world = "pond"\n',
    "pigeon": 'live = false\n[channels.pigeon]\nrooms = ["roof"]\n',
}


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The manual's examples, in a package under a namespace."""
    (about := tmp_path / "site/wildlife-1.0.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text("Name: wildlife\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text(ENTRY_POINTS)
    (folder := tmp_path / "site/acme/wildlife").mkdir(parents=True)
    (folder / "__init__.py").touch()
    for example in examples_in(ROOT / "docs/extending.md"):
        if (example.file or "").endswith(".py"):
            (folder / example.file.rpartition("/")[2]).write_text(example.text)
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield folder
    for name in [name for name in sys.modules if name.partition(".")[0] == "acme"]:
        del sys.modules[name]


def choosing(path, name):
    path.mkdir()
    (path / "society.toml").write_text(
        'memory.embedder = "none"\n[society]\nclock = "virtual"\nmodel = "rules"\n'
        f'{CHOICES[name]}[[agents]]\nname = "Ada"\n'
    )
    return path


def test_a_plugin_is_found_by_its_entry_point(tmp_path, package):
    run(home := home_with(tmp_path / "home", None, "waders"), "12h")
    assert table(home, "actions", tool="spot") != []
    edit_config(home, "waders", "wagers")
    with pytest.raises(BadInput, match="'wagers' is not installed"):
        run(home, "1h")


def test_an_entry_point_may_name_one_feature_of_a_module(tmp_path, package):
    source = "from society.ext import Feature\nFIRST, FEATURE = Feature('a'), Feature('b')"
    (package / "two.py").write_text(source)
    config = homes.load_config(home_with(tmp_path / "home", None, "first"), runs_plugins=True)
    assert [feature.name for feature in config.plugins.features] == ["a"]


def test_a_model_function_may_be_in_a_module(tmp_path, package):
    more = '[models.mine]\nprovider = "python"\nmodel = "acme.wildlife.angler:decide"'
    run(home := small_home(tmp_path / "home", agents=["Ada"], model="mine", more=more), "1h")
    assert [entry["text"] for entry in table(home, "journal")] == ["There is nowhere to fish."]


@pytest.mark.parametrize(("name", "group"), [("pond", "worlds"), ("pigeon", "channels")])
def test_a_change_to_a_world_or_channel_is_flagged(tmp_path, package, name, group):
    run(home := choosing(tmp_path / "home", name), "1m")
    (package / "__init__.py").write_text("# changed")
    run(home, "1m")
    assert len(table(home, "events", kind="plugin")) == 2
    [alert] = alerts(home)
    assert alert.startswith(f"The plugin {name} (society.{group}) has changed.")


@pytest.mark.parametrize("name", CHOICES)
@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("\n1 / 0", "{}.py, line 2: ZeroDivisionError"),
        ("Ponds = Pigeon = lambda: 0", "{}:.* take 1"),
    ],
)
def test_a_wrong_world_or_channel_is_named(tmp_path, package, name, source, said):
    (package / f"{name}.py").write_text(source)
    with pytest.raises(BadInput, match=said.format(name)):
        run(choosing(tmp_path / "home", name), "1m")


def test_a_world_that_lacks_a_method_is_blamed(tmp_path, package):
    (package / "pond.py").write_text("class Ponds:\n    def __init__(self, setting): ...")
    with pytest.raises(AttributeError) as raised:
        run(choosing(tmp_path / "home", "pond"), "1m")
    assert plugins.blamed_for(raised.value) == "pond.py, Ponds.capacity"
