import re
from collections import Counter

from tests.homes import edit_config, make_home, prompts, run, small_home, table

MAP = """
[society]
clock = "virtual"
model = "rules"
[memory]
embedder = "none"
[wake]
peer_entries = 4
[[agents]]
name = "Ada"
heartbeat = "6h"
reads = ["chatty", "Quiet"]
[[agents]]
name = "Chatty"
heartbeat = "30m"
[[agents]]
name = "Quiet"
heartbeat = "12h"
[[agents]]
name = "Unread"
"""


def delivered(home, agent):
    entries = table(home, "journal", agent=agent)
    return [source for entry in entries for source in entry["sources"] if "#" in source]


def test_each_entry_is_delivered_once_across_restarts(tmp_path):
    home = small_home(tmp_path, agents=("Ada", "Bo", "Cy"))
    for _ in range(3):
        run(home, "7h")
    last_wake = table(home, "journal", agent="Ada")[-1]["time"]
    written = [
        e["id"] for e in table(home, "journal") if e["agent"] != "Ada" and e["time"] < last_wake
    ]
    assert sorted(delivered(home, "Ada")) == sorted(written)


def test_the_map_is_followed_fairly_and_what_is_left_out_is_said(tmp_path):
    home = make_home(tmp_path, MAP)
    run(home, "20h")
    seen = Counter(source.partition("#")[0] for source in delivered(home, "Ada"))
    left_out = re.findall(r"left out: (\d+) by Chatty\.", "".join(prompts(home, "Ada")))
    last_wake = table(home, "wakes", agent="Ada")[-1]["time"]
    chatty = [
        entry for entry in table(home, "journal", agent="Chatty") if entry["time"] <= last_wake
    ]
    assert seen.keys() == {"Chatty", "Quiet"}
    assert seen["Quiet"] == 2
    assert seen["Chatty"] + sum(map(int, left_out)) == len(chatty)
    assert delivered(home, "Chatty") == []


def test_a_newcomer_starts_from_the_present(tmp_path):
    home = small_home(tmp_path)
    run(home, "11h")
    edit_config(home, 'name = "Bo"', 'name = "Bo"\n[[agents]]\nname = "New"\nreads = "*"')
    run(home, "3h")
    assert sorted(delivered(home, "New")) == ["Ada#7", "Bo#7"]


def test_every_actor_writes_its_pulse_on_its_own_clock(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], each='heartbeat = "3d"')
    run(home, "1d")
    pulses = Counter(pulse["actor"] for pulse in table(home, "pulses"))
    assert (pulses["mind"], pulses["dreamer"], pulses["tonight"]) == (1, 1, 1)
    assert min(pulses["reader"], pulses["perception"], pulses["metabolism"]) >= 5
    assert len((home / "agents/Ada/heartbeat.jsonl").read_text().splitlines()) == pulses.total()
