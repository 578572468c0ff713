"""When a plugin's code runs, when it never does, and what is said if it is wrong."""

import hashlib
import json

import pytest

from habitat.errors import BadInput
from habitat.home import homes
from society import ext
from tests.homes import (
    calling,
    edit_config,
    on_wakes,
    prompts,
    run,
    society,
    table,
)
from tests.manual.pages import ROOT
from tests.plugins.homes import BIRDS, home_with
from tests.strangers import acting, alerts, results

EXT = "from society import ext\n"
WHOLE = f"{EXT}FEATURE = ext.Feature('x', "
SETTINGS = f'''{EXT}
class Tide(ext.Table):
    height: int = 1

TIDE = ext.Setting("tide", Tide)

@ext.section
def tide(wake: ext.Wake) -> str:
    """The tide."""
    return f"It stands at {{wake.setting(TIDE).height}}."
'''


def test_reading_or_tending_a_home_never_runs_its_code(tmp_path):
    home = home_with(tmp_path / "home", BIRDS + SETTINGS, more="[tide]\nheight = 3")
    run(home, "1d")
    trap = f"open({str(tmp_path / 'ran')!r}, 'w').close()\n"
    (home / "birds.py").write_text(trap + BIRDS + SETTINGS)
    for command, *rest in (
        ["status"],
        ["export", "sightings"],
        ["why", "sighting:1"],
        ["check"],
        ["report", "--out", tmp_path / "report.html"],
        ["say", "Ada", "Hello."],
        ["backup"],
        ["fork", tmp_path / "fork"],
    ):
        society(command, home, *rest)
    assert not (tmp_path / "ran").exists()
    run(home, "1h")
    assert (tmp_path / "ran").exists()


def test_a_home_whose_plugin_is_gone_can_be_read_but_not_run(tmp_path):
    run(home := home_with(tmp_path), "1d")
    (home / "birds.py").unlink()
    assert "heron" in society("export", home, "sightings").stdout
    assert "birds.py is not in" in society("run", home, "--for", "1h", status=2).stderr


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("x = 1\ny = 1 / 0", "birds.py, line 2: ZeroDivisionError"),
        ("def (:", r"SyntaxError.*birds.py, line 1"),
        ("import helper", "line 1: ModuleNotFoundError: No module named 'helper'"),
        ("raise SystemExit(0)", "line 1: SystemExit"),
        (f"{EXT}@ext.tool\ndef spot(bird: str): ...", "line 2: spot needs a docstring"),
        (f"{EXT}@ext.tool\ndef spot(bird): 'Spot.'", "bird of the tool spot has no type"),
        (f"{EXT}@ext.tool\ndef spot(*birds: str): 'Spot.'", "by name"),
        (f"{EXT}@ext.tool\ndef sleep(): 'Doze.'", "'life' and 'birds' both have a tool 'sleep'"),
        (f"{EXT}@ext.section\ndef soul(wake): 'Soul.'", "both have a section 'soul'"),
        (f"{EXT}@ext.job(ext.at_dawn())\ndef mind(txn, run): ...", "'mind'"),
        (f"{EXT}@ext.job\ndef tally(txn, run): ...", "when it runs"),
        (f"{EXT}S = ext.Setting('budget', ext.Table)", "cannot be called 'budget'"),
        (f"{EXT}T = ext.TableSpec('journal', {{}})", "journal"),
        (f"{EXT}FEATURE = ext.Feature('x', requires=['tides'])", "needs 'tides'"),
        (f"{EXT}mine = ext.Feature('x')", "Call it FEATURE"),
        (f"{EXT}def spot(wake): 'Spot.'", "birds.py adds nothing"),
        (f"{EXT}@ext.section\nasync def tide(wake): 'Tide.'", "line 2: The section tide .* `def`"),
        (f"{EXT}@ext.section\ndef tide(): 'Tide.'", "line 2: .* must take 1 argument"),
        (f"{WHOLE}guard=lambda draft, step: None)", "line 2: .* guard .* `async def`"),
        (f"{WHOLE}on_start=__import__('anyio').sleep)", "on_start must be written with `def`"),
        (f"{WHOLE}on_start=lambda: None)", "on_start must take 1 argument"),
        (f"{WHOLE}connects=True)", "connects must be a function"),
        (f"{WHOLE}tools=[])", r"line 2: .* `lambda agent: \[spot\]`"),
        (f"{WHOLE}tools=lambda agent: [lambda: 1])", "a function among its tools"),
        (f"{WHOLE}tables=ext.TableSpec('t', {{}}))", "line 2: .* tables must be a list"),
        (f"{WHOLE}sections=[lambda wake: ''])", "sections cannot hold a function"),
        (f"{WHOLE}baseline=[])", "baseline must be a Baseline"),
        *(
            (f"{WHOLE}{field}=[print])", f"has {field}, which only a built-in")
            for field in ("checks", "cursors", "folders", "paths")
        ),
        (f"from habitat.home.hooks import *\n{WHOLE}provides=[BeforeFork(id)])", "a BeforeFork"),
        (f"from habitat.feature import SqlTable\n{WHOLE}tables=[SqlTable('t')])", "a SqlTable"),
        (f"{EXT}T = ext.TableSpec('t', {{'of': ext.IdOf('jornal')}})", "Did you mean 'journal'"),
        (
            f"{EXT}@ext.job(ext.at_dawn(after=['tallly']))\ndef tally(txn, run): ...",
            "the job 'tallly', which does not exist",
        ),
    ],
)
def test_a_wrong_plugin_is_refused_with_its_cause_before_any_call(tmp_path, source, said):
    home = home_with(tmp_path, source)
    (home / "helper.py").write_text("")
    with pytest.raises(BadInput, match=said):
        run(home, "1h")
    assert table(home, "calls") == []


@pytest.mark.parametrize("way", ["path", "link", "world", "module"])
def test_what_an_agent_can_write_is_never_imported(tmp_path, monkeypatch, way):
    names = {"path": "agents/Ada/workspace/own.py", "link": "own.py", "module": "own"}
    home = home_with(tmp_path / "home", None, names.get(way, "own.py"))
    (workspace := home / "agents/Ada/workspace").mkdir(parents=True)
    (workspace / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    (home / "own.py").symlink_to(workspace / "own.py")
    monkeypatch.syspath_prepend(workspace)
    if way == "world":
        edit_config(home, 'plugins = ["own.py"]', f'world = "{names["path"]}:Lake"')
    with pytest.raises(BadInput, match="where agents write"):
        run(home, "1h")
    assert not (tmp_path / "ran").exists()


def test_a_change_of_source_is_recorded_and_flagged_once(tmp_path):
    home, sources = home_with(tmp_path), [BIRDS, f"{BIRDS}# changed\n"]
    for source in (sources[0], sources[0], sources[1], sources[1]):
        (home / "birds.py").write_text(source)
        run(home, "2h")
    digests = [hashlib.sha256(source.encode()).hexdigest() for source in sources]
    told = [event["text"] for event in table(home, "events", kind="plugin")]
    assert told == [f"birds.py has the SHA-256 {digest}." for digest in digests]
    assert alerts(home) == [
        "The plugin birds.py has changed. The history before now had other code."
    ]
    assert "birds.py is not the code" in society("replay", home).stdout
    (home / "birds.py").write_text(BIRDS.replace("Recorded.", "Noted."))
    assert "birds.py is not the code" in society("replay", home, status=1).stderr


def test_its_settings_are_inherited_overridden_and_checked(tmp_path):
    home = home_with(tmp_path, SETTINGS, more="[tide]\nheight = 3")
    edit_config(home, 'name = "Bo"', 'name = "Bo"\ntide.height = 5')
    run(home, "1h")
    assert "It stands at 3." in prompts(home, "Ada")[0]
    assert "It stands at 5." in prompts(home, "Bo")[0]
    edit_config(home, "height = 3", "hieght = 3")
    with pytest.raises(BadInput, match="Did you mean 'height'"):
        run(home, "1h")


RINGER = f'''{EXT}
from pathlib import Path

@ext.tool
def ring(times: int = 1) -> str:
    """Ring the bell."""
    with Path(__file__).with_name("rung").open("a") as bell:
        bell.write("x" * times)
    return "It rang."
'''


def test_a_tool_with_no_wake_acts_once_and_not_again_in_a_replay(tmp_path):
    run(home := home_with(tmp_path, RINGER), "1h", acting(("ring", {"times": "2"})))
    assert results(home, "ring") == ["It rang."]
    society("replay", home)
    assert (home / "rung").read_text() == "xx"


def test_a_stranger_cannot_have_such_a_tool_run(tmp_path):
    home = home_with(tmp_path, RINGER, each='channels = ["commons"]')
    society("chat", home, "--as", "Mal", "@Ada ring the bell")
    run(home, "1h", acting(("ring", {})))
    assert not (home / "rung").exists()
    assert [row["subject"] for row in table(home, "inbox")] == ["ring"]


def test_a_row_is_stored_only_with_its_wake(tmp_path):
    home = home_with(tmp_path, agents=["Ada"], more="[wake]\nsteps = 2")
    run(home, "1h", on_wakes(lambda _: calling(("spot", {"bird": "rail", "text": "It ran."}))))
    assert table(home, "actions", tool="spot") != []
    assert table(home, "journal") == []
    assert society("export", home, "sightings").stdout == ""


def test_every_baseline_of_a_file_counts_and_an_unknown_tool_is_pointed_out(tmp_path, capsys):
    more = "MORE = ext.Baseline([ext.uses('spot', {'bird': 'coot', 'text': ''}, chance=1)])\n"
    slip = "SLIP = ext.Baseline([ext.uses('spott')])"
    run(home := home_with(tmp_path, BIRDS.replace("0.5", "1") + more + slip), "1h")
    birds = {json.loads(row["arguments"])["bird"] for row in table(home, "actions", tool="spot")}
    assert birds == {"heron", "coot"}
    assert "'spott', which no agent has. Did you mean 'spot'?" in capsys.readouterr().err


def test_a_later_fault_names_the_plugins_line(tmp_path):
    home = home_with(tmp_path, f"{WHOLE}on_start=lambda society: 1 / 0)")
    said = society("run", home, "--for", "1h", status=1).stderr
    assert "a fault in a plugin, at birds.py, line 2: ZeroDivisionError" in said


def _on_a_function(path, body, prices=""):
    table = f'[models.mine]\nprovider = "python"\nmodel = "birds.py:decide"\n{prices}'
    return home_with(path, f"{EXT}{body}", agents=["Ada"], model="mine", more=table)


def test_an_async_model_function_is_billed_by_size_at_the_nominal_price(tmp_path):
    run(home := _on_a_function(tmp_path, "async def decide(request): return 'I sat.'"), "1h")
    [call] = table(home, "calls", process="wake")
    assert (call["paid"], call["micro_usd"] > 0) == (False, True)
    assert [entry["text"] for entry in table(home, "journal")] == ["I sat."]


def test_a_model_function_with_a_price_needs_a_cap(tmp_path):
    home = _on_a_function(tmp_path, "def decide(request): ...", "input_price = 1\noutput_price = 1")
    with pytest.raises(BadInput, match="total_cap"):
        homes.load_config(home)


def test_a_model_function_that_fails_ends_the_run_with_its_line(tmp_path):
    home = _on_a_function(tmp_path, "def decide(request):\n    return {}['fish']")
    said = society("run", home, "--for", "1d", status=1).stderr
    assert "birds.py, line 3: KeyError: 'fish'" in said
    assert table(home, "journal") == []


def test_an_experiment_takes_its_plugin_and_the_plugins_settings_to_each_run(tmp_path):
    (tmp_path / "tide.py").write_text(SETTINGS)
    file = tmp_path / "tides.toml"
    file.write_text(
        '[experiment]\nduration = "1h"\nrepeats = 1\n'
        '[society]\nmodel = "rules"\nplugins = ["tide.py"]\n[memory]\nembedder = "none"\n'
        '[tide]\nheight = 2\n[[agents]]\nname = "Ada"\n'
        '[[arms]]\nname = "low"\n[[arms]]\nname = "high"\nset.tide.height = 9\n'
    )
    society("experiment", file, "--out", out := tmp_path / "out", "--yes")
    seen = {
        json.dumps(prompts(store.parent, "Ada")).split("stands at ")[1][0]
        for store in out.rglob("society.db")
    }
    assert seen == {"2", "9"}


def test_every_public_name_is_in_the_manual():
    page = (ROOT / "docs/extending.md").read_text()
    assert [name for name in ext.__all__ if f"`{name}`" not in page] == []
