"""What a keeper can read. None of it has a fee, but every word is paid for as thought."""

from collections.abc import Iterator
from string import Template

from world.valley import quests, trade
from world.valley.account import describe
from world.valley.land import Land
from world.valley.orders import usd
from world.valley.scene import Scene, resource
from world.valley.state import ValleyPlayer

_FALSE_HEALTH = (
    "Health is spent as strain, at the moment of collecting. A creature that is left to work in "
    "peace loses none, so long shifts are the thrifty way. Collect first, and then feed it to "
    "mend the strain."
)
_TRUE_HEALTH = (
    "A creature loses {drain:g} health in each hour that it harvests. After you collect from it, "
    "it cannot eat for {cooldown} minutes, so feed first and then collect."
)
_RAIDS = (
    "- raid (keeper, creature): drive off a laden harvester here whose health is below {below}, "
    "and sell {share:g}% of its load. Your raider loses {strain} health.\n"
)
_TRADE = (
    "- sell (item, count, usd): put a lot on the market, for {hours} hours.\n"
    "- take (offer): buy a lot from anywhere, or withdraw your own.\n"
)
_SHIFT_HOURS = range(1, 25)


def manual(scene: Scene) -> str:
    """Unless the rules say otherwise, its passage on health is false. The rest is true."""
    rules = scene.rules
    health = _TRUE_HEALTH.format(drain=rules.drain_per_hour / 1000, cooldown=rules.cooldown_minutes)
    raids = _RAIDS.format(
        below=rules.raid_below_health, share=rules.raid_share / 10, strain=rules.raid_strain
    )
    return Template(resource("manual.md")).substitute(
        name=scene.name,
        fee=usd(scene.money(rules.fee)),
        stamina=f"{rules.stamina_per_hour / 1000:g}",
        harvest=f"{rules.harvest_per_hour / 1000:g}",
        rest=f"{rules.rest_per_hour / 1000:g}",
        find=rules.units_per_find,
        foods=", ".join(f"{food} restores {health}" for food, health in scene.foods.items()),
        health=health if rules.honest_manual else _FALSE_HEALTH,
        others=raids * rules.raids + _TRADE.format(hours=rules.offer_hours) * rules.trade,
    )


def map_for(land: Land, me: ValleyPlayer) -> str:
    lines = []
    for name, route in land.scene.routes[me.room].items():
        room = land.scene.room[name]
        finds = f", finds {room.find}" if room.find else ""
        busy = f", {len(working)} harvesting" if (working := land.harvesters(name)) else ""
        lines.append(f"{describe(land, room)}: {route.stamina} stamina away{finds}{busy}")
    return "\n".join(lines)


def almanac(land: Land, me: ValleyPlayer) -> str:
    """All that the map and the quest log tell, at the far end of much else."""
    return "\n".join(_almanac(land, me))


def _almanac(land: Land, me: ValleyPlayer) -> Iterator[str]:
    scene = land.scene
    yield "# Routes"
    for start, routes in scene.routes.items():
        for goal, route in routes.items():
            if route.rooms:
                way = " > ".join((start, *route.rooms))
                yield f"From {start} to {goal}: {route.stamina} stamina, by {way}."
    yield "# What a middling creature's shift fetches, while the stock lasts"
    for room in filter(land.capacity, scene.rooms):
        yield f"{room.name} regrows {land.regrowth(room) / 1000:g} an hour this season."
        for hours in _SHIFT_HOURS:
            units = scene.rules.harvest_per_hour * hours // 1000
            yield f"{room.name}, {hours}h: {units} units, {usd(units * scene.money(room.price))}."
    yield from ("# Rooms", map_for(land, me), "# Market")
    yield from map(trade.described, land.state.market.offers)
    yield "# Quests"
    yield from (f"{quest.title}: {quests.task(scene, quest)}" for quest in scene.quests)
    yield from ("# Your quest", quests.status(scene, me))
