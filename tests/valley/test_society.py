"""The valley in a whole society, with its ledger, store and wakes."""

import json
import shutil

import pytest

from actors.time import HOUR
from habitat.errors import BadInput
from habitat.home import homes, integrity
from society.features.embodiment.valley import valley_at, valleys
from society.runtime import presets
from tests.homes import calling, edit_config, make_home, on_wakes, run, sleep, table, who

LIGHT = '[memory]\nenabled = false\nembedder = "none"\n[learning]\nenabled = false\n'


def valley(path, more=""):
    return make_home(path, presets.text_of("valley", model="rules") + LIGHT + more)


def rows(home, sql):
    with homes.snapshot(home) as db:
        return db.rows(sql)


def history(home):
    """All but the numbers of transactions, of which a restart has some of its own."""
    queries = (
        "world, key, time, value FROM world_parts JOIN moments USING (txn) ORDER BY key, txn",
        "id, time, at, kind, player, data FROM world_inputs",
        "id, time, at, kind, player, text FROM world_events",
        "id, time, account, kind, balance, memo FROM ledger",
    )
    return [rows(home, f"SELECT {query}") for query in queries]


def act(*kinds):
    return "act", {"steps": [{"do": kind} for kind in kinds]}


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    run(home := valley(tmp_path_factory.mktemp("lived")), "2d")
    return home


def test_the_baseline_earns_and_pays_through_the_ledger_with_one_call_a_wake(lived):
    memos = rows(lived, "SELECT DISTINCT kind, memo FROM ledger")
    assert {("fee", "valley: collect"), ("earning", "valley: quest First Basket")} <= set(memos)
    calls = rows(lived, "SELECT count(*) FROM calls WHERE process = 'wake'")
    assert calls == rows(lived, "SELECT count(*) FROM wakes") == [(36,)]
    assert integrity.problems(lived) == []


def test_a_stop_or_a_copy_changes_nothing(lived, tmp_path):
    first = valley(tmp_path / "first")
    for length in ("5s", "17h59m55s"):
        run(first, length)
    run(copy := shutil.copytree(first, tmp_path / "copy"), "30h")
    assert history(copy) == history(lived)


def test_the_map_shows_any_moment(lived):
    with homes.snapshot(lived) as db:
        began = db.value("SELECT min(time) FROM moments")
        assert (valleys(db), valley_at(db, began - 1)) == (["valley"], None)
        start, two, three = (valley_at(db, began + hours * HOUR) for hours in (0, 2, 3))
    assert json.loads(json.dumps(two)) == two
    assert [keeper["room"] for keeper in start["keepers"]] == ["Village"] * 3
    health = [one["keepers"][0]["creatures"][0]["health"] for one in (start, two, three)]
    assert health == [100, health[1], health[1] - 4]
    names = {room["name"] for room in two["rooms"]}
    assert {end for path in two["paths"] for end in (path["from"], path["to"])} == names


def test_a_refusal_keeps_an_agent_awake_and_the_almanac_costs_it_money(tmp_path):
    seen = {}

    def script(request):
        if request.turns:
            seen[who(request)] = request.turns[0].results[0]
            return calling(sleep())
        first = {"Tamsin": act("collect"), "Orrin": ("almanac", {}), "Wren": ("quest", {})}
        return calling(first[who(request)], sleep())

    run(home := valley(tmp_path), "3h", on_wakes(script))
    assert seen["Tamsin"].failed
    assert "Moss carries nothing" in seen["Tamsin"].text
    assert "Fee: $0.0010" in seen["Tamsin"].text
    assert "Page 1 of" in seen["Orrin"].text
    assert len(seen["Orrin"].text) > 15 * len(seen["Wren"].text)
    assert rows(home, "SELECT player FROM world_inputs WHERE kind = 'act'") == [("Tamsin",)]


def test_an_idle_agent_dies_and_leaves_the_valley(tmp_path):
    home = valley(tmp_path)
    edit_config(home, 'seed = "0.60"', 'seed = "0.05"')
    run(home, "1d", on_wakes(lambda _: calling(sleep())))
    assert len(table(home, "events", kind="death")) == 3
    with homes.snapshot(home) as db:
        assert [one["present"] for one in valley_at(db, db.last_time())["keepers"]] == [False] * 3


def test_each_may_have_a_valley_of_its_own_and_a_wrong_option_is_bad_input(tmp_path):
    home = valley(tmp_path)
    edit_config(home, "[world.options]", "[world]\nshared = false\n[world.options]")
    run(home, "1m")
    with homes.snapshot(home) as db:
        assert valleys(db) == ["valley/Orrin", "valley/Tamsin", "valley/Wren"]
        assert len(valley_at(db, db.last_time(), "valley/Wren")["keepers"]) == 1
    edit_config(home, "abundance = 1.0", 'abundance = "lots"')
    with pytest.raises(BadInput, match=r'world\.options\.abundance = "lots": must be a number'):
        run(home, "1m")
