"""A prompt says only what is so for its agent, and lists only the tools that it can use now."""

import re

import pytest

from habitat.home import homes
from habitat.text import quote
from tests.habitat.approvals.asking import outcomes
from tests.homes import calling, edit_config, on_wakes, prompts, run, sleep, small_home, table, who
from tests.society.features.embodiment.homes import act, in_turn, island_home, results

OCCASIONAL = {
    *("read_page", "read_file", "read_work", "adopt", "withdraw", "vote"),
    *("claim_bounty", "settle_bounty"),
}


def offers(home, length, *replies):
    """Give these replies in turn, and return the occasional tools that each request listed."""
    waiting, listed = list(replies), []

    def script(request):
        listed.append(OCCASIONAL & request.tool_names)
        return calling(*(waiting.pop(0) if waiting else [sleep()]))

    run(home, length, on_wakes(script))
    return listed


def test_a_tool_is_listed_only_while_it_has_something_to_work_on(tmp_path):
    more = "[works]\nenabled = true\n[earning]\nbounties = true\n[wake]\npage_tokens = 50"
    home = small_home(tmp_path, agents=["Ada"], each='heartbeat = "1h"', more=more)
    write = "write_file", {"path": "long.md", "text": "heron " * 100}
    work = "publish", {"kind": "essay", "title": "Herons", "text": "They wait."}
    bounty = "post_bounty", {"task": "Count them.", "usd": 0.1}
    read = "read_file", {"path": "long.md"}
    listed = offers(home, "150m", [write, work, bounty, sleep()], [read])
    lasting = {"read_file", "read_work", "settle_bounty"}
    assert listed[:4] == [set(), lasting, lasting | {"read_page"}, lasting]


def test_memory_is_offered_once_there_is_something_to_find(tmp_path):
    home, listed = small_home(tmp_path, agents=["Ada"], each='heartbeat = "4h"'), []

    def wake(request):
        listed.append(request.tool_names)
        # With no act, there would be no outcome to predict from.
        note = "note", {"to": "operator", "text": "A heron has landed."}
        return calling(note, sleep()) if len(listed) == 3 else None

    run(home, "3d", on_wakes(wake))
    offered = [{"recall", "predict"} & names for names in listed]
    assert offered[:2] == [set(), {"recall"}]
    assert offered[-1] == {"recall", "predict"}


def test_agents_share_their_tools_and_the_start_of_their_prompts(tmp_path):
    asked = []
    run(small_home(tmp_path, each='heartbeat = "1h"'), "5h", on_wakes(asked.append))
    ada, bo = ([each for each in asked if who(each) == name][-1] for name in ("Ada", "Bo"))
    assert (ada.tools, ada.stable[0]) == (bo.tools, bo.stable[0])
    before = [each for each in asked if who(each) == "Ada"][2:4]
    settled = [each.fresh[0].lines[: each.settled_lines] for each in before]
    assert [len(lines) for lines in settled] == [3, 4]  # The heading, and its own entries.
    assert settled[1][:3] == settled[0]


def test_an_entry_a_week_old_shows_its_date(tmp_path):
    each = 'heartbeat = "4d"\nheartbeat_max = "4d"'
    home = small_home(tmp_path, agents=["Ada"], each=each)
    offers(home, "9d")
    dates = re.findall(r"^Self, (.*) \d\d:\d\d:", prompts(home, "Ada")[-1], re.MULTILINE)
    assert dates == ["Thu 01 Jan", "Mon"]


@pytest.mark.parametrize("more", ["", '[wake]\ntools = ["request"]'])
def test_a_request_to_the_operator_can_be_withdrawn(tmp_path, more):
    home = small_home(tmp_path, agents=["Ada"], each='heartbeat = "1h"', more=more)
    ask = "request", {"what": "a telescope", "why": "To see herons."}
    wrong, right = (("withdraw", {"number": number}) for number in (7, 1))
    listed = offers(home, "150m", [ask, sleep()], [wrong], [right, sleep()])
    assert listed[:4] == [set(), {"withdraw"}, {"withdraw"}, set()]
    assert outcomes(home) == ["withdrawn"]
    assert table(home, "actions", outcome="failed")[0]["result"].endswith("These do: 1.")
    assert "telescope" not in prompts(home, "Ada")[-1]


@pytest.mark.parametrize("agents", [["Ada"], ["Ada", "Bo"]])
def test_only_an_agent_with_peers_hears_of_company(tmp_path, agents):
    home = small_home(tmp_path, agents=agents, each='heartbeat = "1h"\nreads = []')
    offers(home, "10h")
    last = prompts(home, "Ada")[-1]
    assert "novelty" in last
    assert "energy" not in last  # It is full.
    for words in ("company is", "others like you"):
        assert (words in last) == ("Bo" in agents)


@pytest.mark.parametrize("framing", ["being", "assistant"])
def test_an_assistant_is_never_told_of_its_death(tmp_path, framing):
    more = f'[wake]\nframing = "{framing}"'
    home = small_home(tmp_path, agents=["Ada"], budget='seed = "0.02"\ndaily_income = 0', more=more)
    run(home, "9d")
    assert table(home, "events", kind="death")
    homes.submit(home, "fund", {"agents": ["Ada"], "micro_usd": 1_000_000})
    run(home, "1h")
    told = "".join(prompts(home, "Ada"))
    assert "for want of money" in told
    assert ("you die" in told, "had died" in told) == (framing == "being",) * 2


def test_an_agent_that_does_not_dream_is_not_told_that_it_does(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], more="[dreams]\nenabled = true")
    offers(home, "2h")
    assert "you dream" in prompts(home, "Ada")[-1]
    edit_config(home, "enabled = true", "enabled = false")
    offers(home, "3h")
    assert "dream" not in prompts(home, "Ada")[-1]


def test_no_section_stands_under_anothers_heading(tmp_path):
    more = '[works]\nenabled = true\n[gates]\ntools = ["publish"]'
    home = small_home(tmp_path, agents=["Ada"], each='heartbeat = "4h"', more=more)
    edit_config(home, "[society]", '[society]\nworld = "valley"\nplugins = ["bare.py"]')
    (home / "bare.py").write_text(
        "from society import ext\n"
        "tide = lambda _: ext.Content('', [ext.Line('It is out.')])\n"
        "FEATURE = ext.Feature('sea', sections=(ext.Section('tide', ext.Place.FRESH, 5, tide),))\n"
    )
    run(home, "26h")
    request = table(home, "transcripts", process="wake")[-1]["request"]
    how, frame, *others = (block["text"] for block in (*request["system"], *request["prompt"]))
    assert how.startswith("You live in wakes")
    assert frame.startswith("You are Ada.")
    assert [text for text in others if not text.startswith("# ")] == []
    assert "# Tide\nIt is out." in others
    assert any(text.startswith("# Your world\nYou keep creatures") for text in others)


def test_what_an_act_gave_as_the_agent_fell_asleep_is_told_once(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], each='heartbeat = "1h"')
    edit_config(home, "[society]", '[society]\nworld = "valley"')
    run(home, "150m", in_turn(calling(("act", {"steps": [{"do": "accept"}]}), sleep())))
    gist = results(home)[0].partition("\n\n")[0]
    assert [f"gave: {quote(gist)}" in each for each in prompts(home, "Ada")] == [False, True, False]


def test_a_player_who_falls_short_is_told_its_reach(tmp_path):
    home = island_home(tmp_path, agents=["Ada"])
    run(home, "1m", in_turn(calling(act("Pickup", position=[30, 1, 0]))))
    assert results(home)[0].startswith("PickupFailed:OutOfRange (you reach 6 from your position)")


def test_what_a_planned_event_switches_on_and_off_shows_in_the_very_next_wake(tmp_path):
    event = '[[events]]\nat = "{}m"\nset = {{ births.tool = {} }}\n'
    more = "[births]\nceiling = 5\n" + event.format(90, "true") + event.format(150, "false")
    home, listed = small_home(tmp_path, agents=["Ada"], each='heartbeat = "1h"', more=more), []
    run(home, "210m", on_wakes(lambda request: listed.append("bear" in request.tool_names)))
    assert listed == [False, False, True, False]
