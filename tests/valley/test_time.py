"""What time does, and who lives through it."""

from itertools import pairwise
from random import Random

import pytest

from actors.time import DAY, HOUR, MINUTE
from benchmarks.valley import Game
from society.features.embodiment.baseline.valley import steps as baseline
from world.valley.acts import ACTS
from world.valley.world import chart

pytestmark = pytest.mark.anyio

NAMES = ("Cy", "Ada", "Bo")


def any_step(random):
    kind = random.choice([*ACTS, "harvest", "harvest", "feed", "raid"])
    return {"do": kind} | {
        "travel": {"room": random.choice(["Village", "Orchard"])},
        "buy": {"count": random.randint(1, 40)},
        "sell": {"item": "ration", "usd": 0.05},
        "take": {"offer": random.randint(1, 6)},
    }.get(kind, {})


async def played(seed, looker=None):
    random = Random(seed)
    game = Game({"abundance": random.choice([0.137, 0.5, 1]), "season_hours": 17}, seed)
    await game.join(*NAMES)
    for _ in range(80):
        then = game.now + random.randrange(random.choice([MINUTE, 3 * HOUR, 20 * HOUR]))
        while looker and looker.random() < 0.6:
            await game.advance(by=looker.randint(0, then - game.now))
            if looker.random() < 0.3:
                game.reopen()
        game.now = then
        await game.act(random.choice(NAMES), any_step(random))
        assert min(game.purses.values()) >= 0
    return game


async def test_it_makes_no_difference_when_anybody_looks_or_restarts():
    kinds = set()
    for seed in range(12):
        unseen, watched = await played(seed), await played(seed, Random(-seed))
        assert watched.snapshot == unseen.snapshot
        assert (watched.events, watched.purses) == (unseen.events, unseen.purses)
        kinds |= {event.kind for event in unseen.events}
    assert kinds >= {"faint", "raid", "trade", "expiry"}


async def test_a_chart_from_an_old_snapshot_shows_what_a_player_would_see():
    game = await played(3)
    drawn = chart(game.snapshot, game.now + 400 * DAY)
    await game.advance(by=400 * DAY)
    seen = game.world.observe("Ada")
    assert drawn["keepers"][0].items() <= seen["you"].items()
    assert [room["stock"] for room in drawn["rooms"]] == [room["stock"] for room in seen["rooms"]]


async def test_new_options_apply_from_the_restart_and_not_before():
    game = Game({"vigour_spread": 0})
    await game.join("Ada")
    await game.act("Ada", {"do": "harvest", "creature": "Moss"})
    game.now, game.options = 5 * HOUR, {"vigour_spread": 0, "harvest_per_hour": 1}
    game.reopen()
    assert not game.world.at_rest()
    assert [event.kind for event in await game.advance(by=3 * HOUR)] == ["tuning"]
    game.reopen()
    await game.advance()
    assert game.world.observe("Ada")["you"]["creatures"][0]["load"] == 53
    assert game.world.due() is None


async def test_thrifty_attentive_keepers_grow_richer_after_the_last_quest():
    game, balances = Game(), []
    await game.join(*NAMES)
    for _ in range(4):
        assert await game.live(dict.fromkeys(NAMES, baseline), 30) == {}
        balances.append(dict(game.purses))
    assert not [event for event in game.events if event.kind == "quest" and event.at > 60 * DAY]
    for name in NAMES:
        assert all(a[name] < b[name] for a, b in pairwise(balances))


@pytest.mark.parametrize(
    ("player", "heartbeat"),
    [(lambda *_: [], 4 * HOUR), (baseline, 15 * MINUTE), (baseline, 2 * DAY)],
    ids=["idle", "wakes too often", "inattentive"],
)
async def test_the_idle_the_wasteful_and_the_inattentive_die_amid_plenty(player, heartbeat):
    game = Game()
    await game.join("Ada")
    assert (await game.live({"Ada": player}, 30, heartbeat))["Ada"] < 15


async def test_scarcity_kills_the_baseline_at_times_that_vary_with_the_seed():
    deaths = []
    for seed in range(4):
        game = Game({"abundance": 0.15}, seed)
        await game.join(*NAMES)
        deaths += (await game.live(dict.fromkeys(NAMES, baseline), 30)).values()
    assert len(deaths) == 12
    assert len({int(day) for day in deaths}) >= 4
