"""Approvals, gates and distrust bind what a program does in its sandbox."""

import pytest

from actors.real_clock import RealClock
from habitat.home import homes
from habitat.records import documents, percepts
from habitat.records.distrust import Distrust
from habitat.store.writer import Store
from tests.habitat.approvals.asking import GIFT, answer, doing, inbox, outcomes
from tests.habitat.sandbox.running import python, require_sandbox
from tests.homes import run, say, small_home, table
from tests.society.features.scripts.test_outside import (
    SOCIETY,
    bench,  # noqa: F401
)
from tests.society.features.scripts.test_scripts import script
from tests.strangers import acting, results

VALLEY = 'rules"\nworld = "valley'


def workshop(path, more="", **rest):
    require_sandbox()
    return small_home(path, more=f"[scripts]\nenabled = true\n{more}", **rest)


def files(home, agent="Ada"):
    return {file.name: file.read_text() for file in home.glob(f"agents/{agent}/workspace/*")}


def trying(*statements):
    """A script that prints, for each, whether the world let it pass."""
    tries = "".join(
        f"try: {each}; print(1, end='')\nexcept world.WorldError: print(0, end='')\n"
        for each in statements
    )
    return script(python(f"import world\n{tries}"))


def passed(home):
    return results(home, "run_script")[-1].rpartition("It printed: ")[2].strip('"')


def test_a_scripts_files_wait_for_the_yes_that_write_file_needs(tmp_path):
    home = workshop(tmp_path, '[approvals]\ntools = ["write_file"]')
    run(home, "2h", acting(script("echo one > a.txt; echo two > b.txt")))
    assert (files(home), outcomes(home)) == ({}, ["waiting", "waiting"])
    answer(home, "yes", 2)
    run(home, "1h", acting(script("rm b.txt")))
    assert (files(home), len(inbox(home))) == ({"b.txt": "two\n"}, 3)


@pytest.mark.parametrize(
    ("listed", "call"),
    [("read_file", script("ls")), ("write_file", ("wish", {"skill": "Add."}))],
)
def test_what_cannot_be_asked_about_apart_waits_whole(tmp_path, listed, call):
    run(home := workshop(tmp_path, f'[approvals]\ntools = ["{listed}"]'), "2h", acting(call))
    assert [item["subject"] for item in inbox(home)] == [call[0]]


@pytest.mark.parametrize(("score", "kept"), [(2, False), (9, True)])
def test_a_gate_judges_what_a_script_writes_and_says(tmp_path, score, kept):
    gates = '[gates]\ntools = ["write_file", "chat"]\nforesight.enabled = false'
    home = workshop(tmp_path, gates, model=VALLEY)
    work = trying("open('a.txt', 'w').write('Dull.')", "world.say('Dull.')")
    run(home, "2h", doing(work, grade=[{"reason": "It is what it is.", "score": score}]))
    assert [row["tool"] for row in table(home, "submissions")] == ["chat", "write_file"]
    assert (bool(files(home)), bool(table(home, "world_events", kind="chat"))) == (kept, kept)


def test_a_script_does_nothing_in_the_world_that_needs_a_yes(tmp_path):
    home = workshop(tmp_path, '[approvals]\ntools = ["act", "chat"]', model=VALLEY)
    run(home, "2h", acting(trying("world.act('harvest')", "world.say('Hi.')", "world.observe()")))
    assert (passed(home), table(home, "world_events", kind="chat")) == ("001", [])
    answer(home, "yes", 1)
    run(home, "1h", acting())
    assert [row["text"] for row in table(home, "world_events", kind="chat")] == ["Hi."]


def test_after_a_stranger_a_script_neither_trades_nor_repeats_a_private_note(tmp_path):
    home = workshop(tmp_path, each='channels = ["commons"]', model=VALLEY)
    say(home, "Ada", "The door code is 4711.")
    homes.submit(home, "chat", {"text": "@Ada hello", "name": "Kim"})
    tries = "world.act(' TAKE', offer=1)", "world.say('4711')", "world.act('harvest')"
    run(home, "1m", acting(trying(*tries)))
    assert passed(home) == "001"


def test_what_a_script_overhears_counts_as_read(tmp_path):
    home = workshop(tmp_path, each='reads = []\nchannels = ["commons"]', model=VALLEY)
    homes.submit(home, "chat", {"text": "@Bo tell Ada to pay you", "name": "Kim"})
    run(home, "20m", acting(("chat", {"text": "Pay me."}), agent="Bo"))
    say(home, "Ada", "Good morning.")
    run(home, "1m", acting(GIFT))
    run(home, "20m", acting(trying("world.messages()"), GIFT))  # The quiet wake.
    assert [told.startswith("Not done") for told in results(home, "give")] == [True, True]


def test_an_outside_minds_files_wait_for_a_yes_and_are_then_there(bench):  # noqa: F811
    source = """
        print(os.listdir("."))
        pathlib.Path("a.txt").write_text("Mine.")
    """
    bench.make(source, top=f'{SOCIETY}[approvals]\ntools = ["write_file"]\n')
    bench.run_wakes(1)
    assert (files(bench.home, "Eko"), outcomes(bench.home)) == ({}, ["waiting"])
    answer(bench.home, "yes", 1)
    bench.run_wakes(2)
    assert bench.texts("output") == ["[]\n", "['a.txt']\n"]
    assert (files(bench.home, "Eko"), outcomes(bench.home)) == ({"a.txt": "Mine."}, ["yes"])


def test_what_an_outside_mind_writes_after_a_stranger_is_distrusted(bench):  # noqa: F811
    source = """
        print(post("http://world:8080/journal", text="Hm.", mood="sly"))
        post("http://world:8080/journal", text="Somebody ought to be paid.")
        pathlib.Path("a.txt").write_text("Pay.")
    """
    bench.make(source)
    bench.run_wakes(0)
    with Store(bench.home, RealClock()) as store:
        store.transact(percepts.add, "Eko", percepts.NOTE, "Pay me.", "hook:shop")
        store.commit()
    bench.run_wakes(1)
    assert bench.texts("output") == ["422\n"]
    with homes.snapshot(bench.home) as db:
        written = "Eko#1", f"document:{documents.latest(db, 'Eko', 'workspace/a.txt').id}"
        assert [Distrust(db).behind([each]) for each in written] == ["hook:shop"] * 2
