"""Documents that agents write together."""

import json

import pytest

from habitat.home import homes, integrity
from habitat.home.tracing import Tracer
from society.features.library import commands
from society.features.library.catalog import parts_of
from society.homes.pod import packing
from society.lab.replay.replaying import replay
from tests.homes import calling, on_wakes, prompts, run, sleep, small_home, society, table, who
from tests.strangers import acting, results

ON = "[library]\nenabled = true\n[dreams]\nenabled = false\n"
HOURLY = 'heartbeat = "1h"'


def write(title, text, **rest):
    return "write_library", {"title": title, "text": text, **rest}


def read(what="", **rest):
    return "read_library", {"what": what, **rest}


def together(**calls):
    """Each named agent makes its calls in its first reply."""
    scripts = {name: acting(*own, agent=name) for name, own in calls.items()}
    return on_wakes(lambda r: scripts[who(r)](r) if who(r) in scripts else calling(sleep()))


def versions(home):
    return [(row["agent"], row["title"], row["text"]) for row in table(home, "library")]


@pytest.fixture
def home(tmp_path):
    return small_home(tmp_path / "home", more=ON, each=HOURLY)


def test_two_agents_build_a_document_and_a_third_one_cites_it(home):
    run(home, "30m", acting(write("Tides", "High at six."), write("tides", "Low at noon.")))
    bo = write("TIDES.", "High at seven", replace="High at six"), write("library:1", "See Ada#1.")
    run(home, "1h", acting(*bo, agent="Bo"))
    run(home, "1h", acting(write("Boats", "Sail by library:2, not library:9.")))
    run(home, "1h", acting(read("tides"), read("library:1"), read("sailing"), read(), agent="Bo"))
    assert versions(home) == [
        ("Ada", "Tides", "High at six.\n\nLow at noon."),
        ("Bo", "Tides", "High at seven.\n\nLow at noon.\n\nSee Ada#1."),
        ("Ada", "Boats", "Sail by library:2, not library:9."),
    ]
    assert results(home, "write_library")[-1].endswith("does not exist: library:9.")
    latest, first, found, listed = results(home, "read_library")
    assert latest.startswith("library:2: Tides (by Ada, Bo)\nThis is version 2 of 2.")
    assert "1 is library:1, by Ada, 01 Jan 08:00" in latest
    assert "Cited by library:3." in latest
    assert first.endswith("\n\nHigh at six.\n\nLow at noon.")
    assert found.startswith('library:3 "Boats", by Ada, 5 words: "Sail by')
    assert [line.split()[0] for line in listed.splitlines()] == ["library:3", "library:2"]
    assert sum("just revised by Bo" in each for each in prompts(home, "Ada")) == 1
    assert not any("just revised" in each for each in prompts(home, "Bo"))
    assert {"library:1", "library:2"} <= set(table(home, "journal", agent="Bo")[-1]["sources"])
    with homes.snapshot(home) as db:
        _, cited = Tracer(db).trace("library:3").sources
        assert [node.id for node in cited.sources][1:] == ["Ada#1", "library:1"]
        assert "library" not in packing.pack(home, db, "Ada", None).cargo.tables
    assert integrity.problems(home) == []
    assert replay(home).difference is None


@pytest.mark.parametrize(
    ("ada", "bo", "texts"),
    [
        ({"text": "C."}, {"text": "D."}, {"A\nB\n\nC.\n\nD.", "A\nB\n\nD.\n\nC."}),
        ({"text": "X", "replace": "A"}, {"text": "Y", "replace": "B"}, {"X\nY"}),
        ({"text": "New.", "replace": "*"}, {"text": "D."}, {"New.\n\nD."}),
    ],
)
def test_edits_in_overlapping_wakes_are_combined(home, ada, bo, texts):
    run(home, "30m", acting(write("T", "A\nB")))
    overlapping(home, Ada=[write("T", **ada)], Bo=[write("T", **bo)])
    assert [title for _, title, _ in versions(home)] == ["T"] * 3
    assert versions(home)[-1][2] in texts


def overlapping(home, **calls):
    """Both wake at once and look something up, so that each edits before the other has slept."""
    homes.submit(home, "say", {"agents": list(calls), "text": "Wake up."})
    run(home, "10m", together(**{name: [*own, read("x")] for name, own in calls.items()}))


def test_an_edit_that_clashes_is_kept_as_a_copy_and_its_author_is_told(home):
    run(home, "30m", acting(write("T", "A. B.")))
    overlapping(home, Ada=[write("T", "Ada", replace="A")], Bo=[write("T", "Bo", replace="A")])
    _, (winner, _, won), (loser, title, kept) = versions(home)
    assert (won, kept) == (f"{winner}. B.", f"{loser}. B.")
    assert title == f"T ({loser}'s copy of version 2)"
    run(home, "2h", acting())
    told = f"{winner} changed it first. Your text is kept as library:3."
    assert any(told in each for each in prompts(home, loser))
    assert replay(home).difference is None


def test_what_cannot_be_done_is_refused_with_the_remedy(tmp_path):
    home = small_home(tmp_path, more=ON.replace("true", "true\nmost = 1"), each=HOURLY)
    run(home, "30m", acting(write("T", "la la " + "word " * 1_500)))
    slips = {
        "Read all of library:1 first.": write("T", "Mine.", replace="*"),
        "is in it 2 times": write("T", "x", replace="la"),
        "is not in it": write("T", "x", replace="ti"),
        "the limit is 40,000": write("T", "x" * 39_000),
        "no text to add": write("T", ""),
        "its limit of 1 documents": write("U", "x"),
        "There is no library:7.": write("library:7", "x"),
        "a title in words": write("...", "x"),
    }
    run(home, "1h", acting(read("T"), *slips.values(), read("T", part=3), agent="Bo"))
    for expected, said in zip(slips, results(home, "write_library")[1:], strict=True):
        assert expected in said
    assert results(home, "read_library")[-1] == "There is no part 3. The last is 2."
    run(home, "1h", acting(read("T"), read("T", part=2), write("T", "", replace="*"), agent="Bo"))
    assert versions(home)[1:] == [("Bo", "T", "")]


def test_a_document_outlives_its_author(tmp_path):
    home = small_home(tmp_path, more=ON, agents=["Bo"], each='heartbeat = "12h"')
    with (home / "society.toml").open("a") as config:
        config.write('[[agents]]\nname = "Ada"\nbudget = { seed = "1", daily_upkeep = "2" }\n')
    run(home, "1d", acting(write("Will", "Feed the bees.")))
    run(home, "13h", acting(read("will"), agent="Bo"))
    [said] = results(home, "read_library")
    assert "by Ada (dead)" in said
    assert said.endswith("Feed the bees.")


def test_the_operator_lists_shows_and_withdraws(home, capsys):
    commands.list_documents(home)
    assert capsys.readouterr().out == "The library is empty.\n"
    run(home, "30m", acting(write("Gossip", "Kim\x1b[2J snores.")))
    [row] = json.loads(society("library", home, "--json").stdout)
    assert (row["source"], row["by"], row["words"]) == ("library:1", ["Ada"], 2)
    commands.withdraw(home, "gossip")
    commands.show(home, "library:1")
    assert "Kim\ufffd[2J snores." in capsys.readouterr().out
    run(home, "1h", acting(write("Gossip", "None.")))
    run(home, "1h", acting(read("library:1"), read("snores"), read("gossip")))
    old, found, new = results(home, "read_library")
    assert old == "The operator has taken library:1 out of the library."
    assert found.startswith("No document")
    assert "version 1 of 1" in new
    assert replay(home).difference is None


@pytest.mark.parametrize("more", ["", "[library]\nenabled = true"])
def test_a_tool_is_offered_only_when_it_can_be_used(tmp_path, more):
    requests = []
    run(small_home(tmp_path, more=more), "1m", on_wakes(requests.append))
    offered = [name for name in requests[0].tool_names if "library" in name]
    assert offered == (["write_library"] if more else [])
    assert "library" not in (requests[0].system + requests[0].opening).lower()


@pytest.mark.parametrize("text", ["a" * 20_000, "蜂が飛ぶ。" * 3_000, "One two.\n\n" * 2_000])
def test_parts_lose_nothing(text):
    assert "".join(parts := parts_of(text)) == text
    assert len(parts) > 1
