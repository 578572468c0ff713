"""Rereading, searching and citing journals, and what is shown when too much is new."""

from itertools import count

import pytest

from society.homes.fork import fork
from tests.homes import (
    calling,
    edit_config,
    make_home,
    on_wakes,
    prompts,
    run,
    say,
    sleep,
    table,
    who,
)

HOME = """
[society]
clock = "virtual"
model = "rules"
[memory]
enabled = false
[dreams]
enabled = false
[journals]
fee = "0.01"
[[agents]]
name = "Ada"
spine = "Keep bees."
heartbeat = "12h"
reads = ["Bo Lind"]
[[agents]]
name = "Bo Lind"
heartbeat = "1h"
[[agents]]
name = "Cy"
heartbeat = "12h"
"""
ESSAY = "The tide came in. " * 60 + "The kiln cracked at dawn. " + "The tide went out. " * 60
WRITTEN = {3: "A swarm of bees hangs in the pear tree.", 4: "I must thank Ada.", 15: ESSAY}


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    home, numbers = make_home(tmp_path_factory.mktemp("home"), HOME), count(1)

    @on_wakes
    def writing(request):
        if who(request) != "Bo Lind":
            return calling(sleep("The kiln is my secret." if who(request) == "Cy" else "Idle."))
        return calling(sleep(WRITTEN.get(number := next(numbers), f"Grey weather, hour {number}.")))

    run(home, "26h", writing)
    return home


@pytest.fixture
def home(lived, tmp_path):
    fork(lived, tmp_path / "fork")
    return tmp_path / "fork"


def ask(home, text, *calls, entry="Idle."):
    """Wake Ada with a note, and have her make these calls."""
    say(home, "Ada", text)
    script = on_wakes(
        lambda r: calling(*(calls if who(r) == "Ada" and not r.turns else ()), sleep(entry))
    )
    run(home, "1m", script)


def test_of_too_many_entries_it_gets_those_that_bear_on_it_and_the_latest(lived):
    prompt = prompts(lived, "Ada")[1]
    assert all(WRITTEN[number] in prompt for number in (3, 4))
    assert prompt.count("Bo Lind's journal #") == 6
    assert "Bo Lind's journal #12," in prompt


def test_the_choice_can_be_left_to_recency(tmp_path):
    config = HOME.replace('fee = "0.01"', 'choose = "latest"\nreread = false')
    home, numbers, offered = make_home(tmp_path, config), count(1), set()

    @on_wakes
    def writing(request):
        offered.update(request.tool_names)
        return calling(sleep(WRITTEN.get(who(request) == "Bo Lind" and next(numbers), "Idle.")))

    run(home, "14h", writing)
    assert "swarm" not in prompts(home, "Ada")[1]
    assert "read_journal" not in offered


def test_it_reads_by_words_id_and_date_only_where_it_may_and_pays(home):
    wishes = [
        {"query": "cracking kilns"},
        {"query": "bo lind#15"},
        {"query": "3", "whose": "Bo Lind"},
        {"query": "2 January"},
        {"query": "zebra"},
        {"query": "Cy#1"},
        {"whose": "Cy"},
        {"query": "Bo Lind#99"},
    ]
    ask(home, "Look.", *(("read_journal", wish) for wish in wishes))
    found, whole, third, dated, *rest = (
        row["result"] for row in table(home, "actions", tool="read_journal")
    )
    assert found.startswith("Other, entry Bo Lind#15, Thu 22:")
    assert '"…The kiln cracked at dawn.' in found
    assert "secret" not in found
    assert ESSAY.strip() in whole
    assert WRITTEN[3] in third
    assert dated.count(", Fri ") == dated.count("Other, ") == 6
    assert rest == [
        "No entry has those words.",
        "You may not read Cy's journal.",
        "You may not read Cy's journal.",
        "There is no Bo Lind#99. That journal ends at #26.",
    ]
    assert [row["micro_usd"] for row in table(home, "ledger", kind="fee")] == [-10_000] * 5


def test_a_cited_entry_comes_with_the_note_and_is_a_source_of_the_entry(home):
    entry = "As Bo Lind's journal #3 says, and unlike Cy#1, Bo Lind#99 or Jumbo Lind#4."
    ask(home, "What of Bo Lind#3 and Cy#1?", entry=entry)
    prompt = prompts(home, "Ada")[-1]
    assert "Other, entry Bo Lind#3, " in prompt
    assert "secret" not in prompt
    sources = table(home, "journal", agent="Ada")[-1]["sources"]
    assert {"Bo Lind#3", "Bo Lind#4", "Cy#1", "Bo Lind#99"} & set(sources) == {"Bo Lind#3"}


def test_the_baseline_searches_and_the_right_to_read_follows_the_config(home):
    edit_config(home, 'reads = ["Bo Lind"]', 'reads = ["Cy"]')
    say(home, "Ada", "Whose journal tells of a kiln?")
    run(home, "1m")
    [action] = table(home, "actions", tool="read_journal")
    assert "Cy#1" in action["result"]
    assert "Bo Lind" not in action["result"]
