"""What is kept at hand for speed must never change what happens."""

import json

import anyio
import pytest

from actors.time import HOUR
from habitat.store.writer import Store
from society.runtime import daemon
from tests.homes import calling, prompts, run, say, sleep, small_home
from tests.society.lab.histories import everything

EVENTS = """
[dreams]
at = "06:30"
[[events]]
at = "5h"
agents = ["Ada"]
set = { wake.framing = "assistant", reads = [], wake.journal_tail = 2 }
[[events]]
at = "9h"
set = { wake.labels = "assistant-user", spine = "Count every pebble." }
[[events]]
at = "12h"
say = "Have you seen the harbour?"
"""


def lived(folder, world):
    home = small_home(folder, agents=("Ada", "Bo", "Cy"), each='heartbeat = "40m"', more=EVENTS)
    config = home / "society.toml"
    start = f'[society]\nstart = 2026-03-02T08:00:00Z\nworld = "{world}"'
    config.write_text(config.read_text().replace("[society]", start))
    run(home, "3h")
    say(home, "Bo", "The lantern cannot be lit.")
    (home / "DOCTRINE.md").write_text("Share the well.\n")
    run(home, "24h")
    return everything(home)


@pytest.mark.parametrize("world", ["none", "valley"])
def test_a_society_that_keeps_nothing_at_hand_lives_the_same_life(tmp_path, monkeypatch, world):
    usual, transact = lived(tmp_path / "usual", world), Store.transact

    def forgetful(store, *arguments, **options):
        result = transact(store, *arguments, **options)
        store.clear_caches()
        return result

    monkeypatch.setattr(Store, "transact", forgetful)
    assert len(json.loads(usual["journal"])) > 100
    assert lived(tmp_path / "forgetful", world) == usual


def test_a_change_of_settings_that_is_undone_leaves_the_old_ones(tmp_path):
    def change(txn, agent):
        agent.override(txn, {"heartbeat": "3h", "reads": []})
        assert (agent.settings.heartbeat, agent.peers_read) == (3 * HOUR, ())
        raise KeyError

    async def attempt():
        async with daemon.started(small_home(tmp_path, each='heartbeat = "1h"')) as society:
            agent = society.agent("Ada")
            assert agent.peers_read is None
            with pytest.raises(KeyError):
                society.store.transact(change, agent)
            return agent.settings.heartbeat, agent.peers_read

    assert anyio.run(attempt) == (HOUR, None)


@pytest.mark.parametrize(
    "path",
    ["DOCTRINE.md", "prompts/how.md", "agents/Ada/prompts/being.md", "agents/Ada/IDENTITY.md"],
)
def test_a_file_that_is_edited_in_a_run_reaches_the_very_next_prompt(tmp_path, path):
    home = small_home(tmp_path, agents=("Ada",), each='heartbeat = "1h"')
    wakes = []

    def edit_once(request):
        wakes.append(request)
        if len(wakes) == 2:
            (home / path).parent.mkdir(parents=True, exist_ok=True)
            (home / path).write_text("Mind the quince.\n")
        return calling(sleep())

    run(home, "210m", edit_once)
    assert ["quince" in prompt for prompt in prompts(home, "Ada")] == [False, False, True, True]
