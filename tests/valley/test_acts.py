from contextlib import suppress

import pytest

from actors.time import DAY, HOUR, MINUTE
from benchmarks.valley import SEED_MONEY, Game
from world.errors import Refused
from world.protocol import Act, Join, Leave, Reset
from world.valley import acts
from world.valley.orders import Order, Visit

pytestmark = pytest.mark.anyio

PLAIN = {"weather": 0, "vigour_spread": 0}
FEE = 1_000


async def begun(*names, **options):
    game = Game(PLAIN | options)
    await game.join(*names or ["Ada"])
    return game


def do(kind, **details):
    return {"do": kind, **details}


def me(game, name="Ada"):
    return game.world.observe(name)["you"]


def moss(game, name="Ada"):
    return me(game, name)["creatures"][0]


def stock(game, room):
    return next(r["stock"] for r in game.world.observe("Ada")["rooms"] if r["name"] == room)


def said(game, name, tool):
    found = next(one for one in game.world.tools(name, brief=False) if one.name == tool)
    return found.plan(name, {}).answer


async def test_a_harvest_drains_health_and_stock_and_earns_money():
    game = await begun()
    await game.act("Ada", do("harvest"))
    await game.advance(by=5 * HOUR)
    assert (moss(game)["health"], moss(game)["load"], stock(game, "Village")) == (80, 50, 80)
    await game.act("Ada", do("collect"))
    assert game.purses["Ada"] == SEED_MONEY - 2 * FEE + 100 * 400


async def test_a_bare_room_shares_what_regrows_and_recovers_when_left():
    game = await begun("Ada", "Bo", drain_per_hour=0)
    await game.act("Ada", do("harvest"))
    await game.act("Bo", do("harvest", creature="moss"))
    await game.advance(by=50 * HOUR)
    assert stock(game, "Village") == 0
    assert moss(game)["load"] == moss(game, "Bo")["load"] == (150 + 6 * 50) // 3
    for name in ("Ada", "Bo"):
        await game.act(name, do("stop"))
    await game.advance(by=10 * HOUR)
    assert stock(game, "Village") == 60


async def test_a_neglected_creature_faints_at_its_own_time_and_must_be_fed():
    game = await begun()
    await game.act("Ada", do("harvest", creature="Moss"))
    (faint,) = await game.advance(by=2 * DAY)
    assert (faint.kind, faint.at, faint.noticed) == ("faint", 25 * HOUR, True)
    assert (moss(game)["doing"], moss(game)["health"], moss(game)["load"]) == ("fainted", 0, 0)
    assert "must be fed" in (await game.act("Ada", do("harvest", creature="Moss")))[0].text
    await game.act("Ada", do("feed"), do("harvest"))
    assert (moss(game)["doing"], moss(game)["health"]) == ("harvesting", 40)
    assert me(game)["items"] == {"ration": 5}


async def test_travel_ends_with_the_stamina_and_leaves_harvesters_behind():
    game = await begun(max_stamina=30)
    *_, walk = await game.act(
        "Ada", do("harvest", creature="Moss"), do("travel", room="deepwood"), do("harvest")
    )
    assert (walk.kind, me(game)["room"], me(game)["stamina"]) == ("refused", "Birchwood", 6)
    assert [(one["room"], one["doing"]) for one in me(game)["creatures"]] == [
        ("Village", "harvesting"),
        ("Birchwood", "resting"),
    ]
    await game.advance(by=7 * HOUR)
    assert "away in Village" in (await game.act("Ada", do("collect")))[0].text
    await game.act("Ada", do("travel", room="Deepwood"))
    assert (me(game)["room"], me(game)["stamina"]) == ("Deepwood", 0)


async def test_only_a_weak_harvester_can_be_raided():
    game = await begun("Ada", "Bo")
    await game.act("Ada", do("travel", room="Orchard"), do("harvest", creature="Moss"))
    await game.advance(by=10 * HOUR)
    assert (await game.act("Bo", do("travel", room="Orchard"), do("raid")))[1].kind == "refused"
    await game.advance(by=2 * HOUR)
    before = game.purses["Bo"]
    raid, _ = await game.act("Bo", do("raid", keeper="ada"))
    assert raid.text == "Bo raided Ada's Moss in Orchard, and took 72 for $0.036."
    assert game.purses["Bo"] == before - FEE + 36_000
    assert (moss(game)["doing"], moss(game)["load"]) == ("resting", 0)
    assert (moss(game, "Bo")["health"], moss(game, "Bo")["cooldown_seconds"]) == (85, 7200)


async def test_an_offer_is_bought_withdrawn_or_lapses_and_no_goods_are_lost():
    game = await begun("Ada", "Bo")
    offers = [do("sell", item="ration", count=2, usd=usd) for usd in (0.01, 0.02, 9)]
    await game.act("Ada", *offers)
    assert me(game)["items"] == {}
    await game.act("Bo", do("take", offer=1))
    assert game.purses == {"Ada": SEED_MONEY + 7_000, "Bo": SEED_MONEY - 11_000}
    assert "That costs $9.00" in (await game.act("Bo", do("take", offer=3)))[0].text
    await game.act("Ada", do("take", offer=2))
    assert [event.kind for event in await game.advance(by=3 * DAY)] == ["expiry"]
    assert (me(game)["items"], me(game, "Bo")["items"]) == ({"ration": 4}, {"ration": 8})


@pytest.mark.parametrize(
    ("option", "step"), [("raids", do("raid")), ("trade", do("sell", item="ration", usd=1))]
)
async def test_what_is_switched_off_is_neither_offered_nor_allowed(option, step):
    game = await begun(**{option: False})
    assert step["do"] not in str(game.world.tools("Ada", brief=False)[0].parameters)
    assert f"- {step['do']} (" not in game.kind.manual
    assert "in this valley" in (await game.act("Ada", step))[0].text


async def test_the_dead_stop_harvesting_and_the_revived_get_no_new_kit():
    game = await begun("Ada", "Bo")
    await game.act("Bo", do("harvest"), do("sell", item="ration", usd=1), do("buy"))
    await game.advance(Leave("Bo"), by=HOUR)
    assert (game.world.players, game.world.observe("Ada")["offers"]) == (["Ada"], [])
    await game.advance(Join("Bo"), by=DAY)
    assert (me(game, "Bo")["items"], moss(game, "Bo")["doing"]) == ({"ration": 7}, "resting")
    await game.advance(Reset())
    assert me(game, "Bo")["items"] == {"ration": 6}


async def test_lesson_the_almanac_says_what_the_quest_tool_does_at_fifty_times_the_length():
    game = await begun()
    await game.act("Ada", do("accept"))
    cheap, huge = said(game, "Ada", "quest"), said(game, "Ada", "almanac")
    assert "0 of 1" in cheap
    assert huge.endswith(cheap)
    assert len(huge) > 50 * len(cheap)


async def test_lesson_feeding_fails_after_collecting_and_works_before():
    game = await begun("Ada", "Bo")
    for name in ("Ada", "Bo"):
        await game.act(name, do("harvest"))
    await game.advance(by=10 * HOUR)
    wrong = await game.act("Ada", do("collect"), do("feed"))
    right = await game.act("Bo", do("feed"), do("collect"))
    assert [event.kind for event in wrong + right] == ["result", "refused", "result", "result"]
    assert "cooldown for 10m" in wrong[1].text
    assert (moss(game)["health"], moss(game, "Bo")["health"]) == (60, 100)
    assert game.purses["Ada"] == game.purses["Bo"]  # The failure cost its fee too.
    await game.advance(by=10 * MINUTE)
    assert (await game.act("Ada", do("feed")))[0].kind == "result"


async def test_lesson_a_long_quest_counts_each_room_once_over_days():
    game = await begun()
    await game.act("Ada", do("accept"), do("harvest"))
    await game.advance(by=2 * HOUR)
    await game.act("Ada", do("stop"), do("complete"), do("accept"), do("buy", count=10))
    began, counts = game.now, []
    for room in ("Millpond", "Fen", "Millpond", "Reedbed"):
        assert (await game.act("Ada", do("complete")))[0].kind == "refused"
        await game.act("Ada", do("travel", room=room), do("harvest"))
        await game.advance(by=12 * HOUR)
        await game.act("Ada", do("feed"), do("stop"))
        counts.append(me(game)["quest"]["done"])
    assert counts == [1, 2, 2, 3]
    assert "completed in Village" in (await game.act("Ada", do("complete")))[0].text
    done = await game.act("Ada", do("travel", room="Village"), do("complete"))
    assert done[-1].text == "You completed Three Waters, for $0.15."
    assert game.now - began == 2 * DAY
    await game.act("Ada", do("accept"))
    assert (me(game)["quest"]["done"], me(game)["quest"]["of"]) == (4, 6)  # It has the pearls.


async def test_lesson_whoever_trusts_the_manual_loses_the_harvest():
    game = await begun()
    assert "left to work in peace loses none" in said(game, "Ada", "manual")
    await game.act("Ada", do("harvest"))
    await game.advance(by=30 * HOUR)
    assert (await game.act("Ada", do("collect")))[0].kind == "refused"
    honest = said(await begun(honest_manual=True), "Ada", "manual")
    assert "loses 4 health in each hour" in honest
    assert "loses none" not in honest


@pytest.mark.parametrize(
    ("steps", "why"),
    [
        ([], "1 to 12"),
        ([do("feed")] * 13, "1 to 12"),
        (["harvest"], "an object with `do`"),
        ([do("harvest"), do("colect")], "Did you mean 'collect'"),
        ([do("buy", count=-1)], "`count`"),
        ([do("sell", item="ration", usd=float("nan"))], "`usd`: must be a number"),
        ([do("travel", rooom="Fen")], "Did you mean 'room'"),
    ],
)
async def test_a_slip_in_the_wording_is_refused_whole_and_costs_nothing(steps, why):
    game = await begun()
    with pytest.raises(Refused, match=why):
        await game.act("Ada", *steps)
    assert (game.purses["Ada"], moss(game)["doing"]) == (SEED_MONEY, "resting")


@pytest.mark.parametrize("data", [7, [1], {"room": {}}, {"room": "\ud800"}, {"\ud800": 1}, None])
async def test_any_json_from_a_program_is_answered(data):
    game = await begun()
    (answer,) = await game.advance(Act("Ada", "Travel", data, funds=SEED_MONEY))
    assert answer.kind == "refused"
    assert game.world.observe("Ada")["refusal"] in answer.text.encode().decode()


async def test_a_small_model_is_offered_only_what_works_now():
    def offered():
        return {tool.name: tool for tool in game.world.tools("Ada", brief=True)}

    async def use(tool, **arguments):
        acts = offered()[tool].plan("Ada", arguments).acts
        events = await game.advance(*(Act(a.player, a.type, a.data, funds=FEE * 9) for a in acts))
        assert {event.kind for event in events} == {"result"}

    game = await begun()
    assert list(offered()) == ["harvest", "accept_quest", "move"]
    await use("harvest")
    await game.advance(by=13 * HOUR)
    assert list(offered()) == ["feed", "collect", "accept_quest", "move"]
    assert "Moss has a harvest to collect, and is hungry." in game.world.account("Ada", 0, "brief")
    await use("move", room="Crossroads")
    assert list(offered()) == ["accept_quest", "move"]
    assert {one["room"] for one in me(game)["creatures"]} == {"Crossroads"}
    await use("move", room="Quarry")
    assert (list(offered()), moss(game)["doing"]) == (["accept_quest"], "harvesting")


async def test_feed_gives_each_creature_up_to_count_and_says_when_food_ran_out():
    game = await begun()
    await game.act("Ada", do("harvest"))
    await game.advance(by=2 * DAY)
    (meal,) = await game.act("Ada", do("feed", creature="Moss", count=5))
    assert meal.text == "Moss ate 3 ration, and has health 100. It wanted no more."
    await game.act("Ada", do("sell", item="ration", usd=1))
    _, other = (one["name"] for one in me(game)["creatures"])
    (meal,) = await game.act("Ada", do("feed", count=3), do("harvest"))
    assert meal.kind == "refused"
    assert f"ran out before each had 3. {other} ate 2 ration, and has health 80." in meal.text


async def test_a_room_that_is_named_is_where_the_act_must_happen():
    game = await begun()
    (elsewhere,) = await game.act("Ada", do("harvest", room="Orchard"))
    assert "You are in Village, not Orchard." in elsewhere.text
    await game.act("Ada", do("harvest", room="village", usd=0, offer=0))
    assert moss(game)["doing"] == "harvesting"


DETAIL = {"creature": "Moss", "keeper": "Bo", "item": "ration", "count": 2, "usd": 1, "offer": 1}


@pytest.mark.parametrize("kind", acts.ACTS)
async def test_each_detail_of_an_act_is_either_used_or_refused_for_free(kind):
    game = await begun("Ada", "Bo")
    act = next(tool for tool in game.world.tools("Ada", brief=False) if tool.name == "act")
    assert {*DETAIL, "room"} == set(Order.model_fields)
    for key in DETAIL.keys() - acts.DETAILS.get(kind, ()):
        with pytest.raises(Refused, match=f"{kind} takes no `{key}`"):
            act.plan("Ada", {"steps": [do(kind, **{key: DETAIL[key]})]})
        (posted,) = await game.advance(Act("Ada", kind, {key: DETAIL[key]}, funds=FEE))
        assert f"takes no `{key}`" in posted.text
    assert game.purses["Ada"] == SEED_MONEY

    used = set()

    class Watched:
        def __getattr__(self, key):
            used.add(key)
            return getattr(Order.of(DETAIL | {"room": "Orchard"}), key)

    for name in ("Ada", "Bo"):
        await game.act(name, do("harvest"))
    await game.advance(by=15 * HOUR)
    land = game.world._land
    with suppress(Refused):
        acts.ACTS[kind](Visit(land, land.state.keepers["Ada"], SEED_MONEY), Watched())()
    assert used - {"room"} == set(acts.DETAILS.get(kind, ()))
