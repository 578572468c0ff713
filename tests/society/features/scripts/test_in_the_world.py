"""Scripts and outside minds on the island, with real physics."""

import pytest

from tests.habitat.sandbox.running import python
from tests.homes import make_home, table
from tests.society.features.scripts.test_scripts import CONFIG, live, script, told, write

pytestmark = pytest.mark.island

ISLAND = CONFIG.replace("[memory]", 'world = "island"\n[memory]').replace('cpu = "0.5s"', "")
JUMP_THROW = """
import time, world

def cubes():
    return [e for e in world.observe()["world"]["entities"] if e["name"].startswith("Block")]

time.sleep(5)
cube = min(cubes(), key=lambda e: e["position"][0])
x, y, z = cube["position"]
world.act("MoveTo", position=[x - 3, 0, z])
time.sleep(2)
world.act("Pickup", position=cube["position"])
time.sleep(1)
world.act("Jump")
time.sleep(0.1)
world.act("Throw", direction=[0, 1, 0], speed=10)
time.sleep(2.3)
print(max(max(e["position"][1] for e in cubes()) for _ in range(25)))
"""


def test_a_script_times_a_jump_throw_to_the_tick_and_repeats(tmp_path):
    homes = [make_home(tmp_path / name, ISLAND) for name in "ab"]
    for home in homes:
        requests = live(home, write("throw.py", JUMP_THROW), script("python3 throw.py"))
    result = told(requests["Ada"][1])[1]
    assert result.startswith("Finished."), result
    assert float(result.split('"')[1].removesuffix("\\n")) == pytest.approx(43.95, abs=0.15)
    assert table(homes[0], "actions") == table(homes[1], "actions")


def test_a_script_can_only_be_its_own_agent(tmp_path):
    source = """
import json, urllib.request as web, world
me = world.observe()["player"]["id"]
joined = json.load(web.urlopen("http://world:8080/join?name=Bo", b""))
print(joined["agent_id"] == me, end=" ")
world.say("hello")
print([said["agent_name"] for said in world.messages(limit=5)], "MoveTo" in world.api(), end="")
"""
    requests = live(make_home(tmp_path, ISLAND), write("a.py", source), script("python3 a.py"))
    assert "\"True ['Ada'] True\"" in told(requests["Ada"][1])[1]


def test_a_script_cannot_reset_the_island(tmp_path):
    command = python("import world; world.request('POST', '/reset')")
    requests = live(make_home(tmp_path, ISLAND), script(command))
    assert "WorldError: Not Found" in told(requests["Ada"][1])[0]


def test_an_action_takes_its_data_as_a_dict_too(tmp_path):
    source = """
import world
far, odd = {"position": [50, 0, 0]}, {"position": 1}
for result in world.act("Pickup", far), world.act("Pickup", data=odd):
    print(result["player"]["attributes"]["lastActionResult"], end=" ")
"""
    requests = live(make_home(tmp_path, ISLAND), write("a.py", source), script("python3 a.py"))
    assert "PickupFailed:OutOfRange PickupFailed:InvalidPosition" in told(requests["Ada"][1])[1]
