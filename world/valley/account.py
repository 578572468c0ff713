"""What a keeper sees where it stands, in a few lines."""

from collections.abc import Iterator

from actors.time import SECOND, spell
from world.protocol import Detail
from world.valley import quests, trade
from world.valley.land import Land
from world.valley.orders import listed, usd
from world.valley.scene import Room
from world.valley.state import Creature, ValleyPlayer

_NEAREST = 4
"""How many rivals, and how many offers, are shown unless all is asked for."""


def account(land: Land, me: ValleyPlayer, detail: Detail) -> str:
    return "\n".join(_brief(land, me) if detail == "brief" else _full(land, me, detail))


def describe(land: Land, room: Room) -> str:
    money, facts = land.scene.money, [room.terrain]
    if land.capacity(room):
        stock = land.state.stocks[room.name].units(land.time)
        facts.append(f"stock {stock} at {usd(money(room.price))} each")
    facts += [f"shop: {item} {usd(money(price))}" for item, price in room.shop.items()]
    return f"{room.name} ({'; '.join(facts)})"


def _full(land: Land, me: ValleyPlayer, detail: Detail) -> Iterator[str]:
    scene, time, shown = land.scene, land.time, None if detail == "all" else _NEAREST
    yield (
        f"You are in {describe(land, scene.room[me.room])}, with stamina "
        f"{me.stamina.units(time)}/{scene.rules.max_stamina}. You carry {listed(me.items)}."
    )
    yield from (_creature(land, one) for one in me.creatures)
    paths = ", ".join(f"{room} {stamina}" for room, stamina in scene.neighbours[me.room].items())
    yield f"Paths, with their stamina: {paths or 'none'}."
    if quest := quests.upcoming(scene, me):
        yield f"You {'may accept' if me.quest is None else 'are on'} the quest {quest.title}."
    others = [one for one in land.state.keepers.values() if one.present and one is not me]
    if here := [one.name for one in others if one.room == me.room]:
        yield f"Also here: {', '.join(here[:shown])}{_more(len(here), shown)}."
    rivals = [
        f"{keeper.name}'s {one.name} (health {one.points(time)}, load {one.load.units(time)})"
        for keeper, one in sorted(land.harvesters(me.room), key=lambda pair: pair[1].points(time))
        if keeper is not me
    ]
    if rivals:
        yield f"Harvesting here: {', '.join(rivals[:shown])}{_more(len(rivals), shown)}."
    yield from map(trade.described, land.state.market.offers[::-1][:shown])


def _more(count: int, shown: int | None) -> str:
    return f", and {count - shown} more" if shown is not None and count > shown else ""


def _creature(land: Land, creature: Creature) -> str:
    time, health = land.time, f"health {creature.points(land.time)}/{land.scene.rules.max_health}"
    wait = creature.ready_at - time
    cooldown = f", cooldown {spell(wait * SECOND)}" if wait > 0 else ""
    if creature.room is None:
        doing = "has fainted" if creature.fainted else "rests beside you"
        return f"{creature.name} {doing}: {health}{cooldown}."
    load = creature.load.units(time)
    return f"{creature.name} harvests in {creature.room}: {health}, load {load}{cooldown}."


def _brief(land: Land, me: ValleyPlayer) -> Iterator[str]:
    """In words, since a small model copies numbers and does not weigh them."""
    time, room = land.time, land.scene.room[me.room]
    grows = land.state.stocks[me.room].units(time) > 0
    yield f"You are in {me.room}, where there is {'plenty' if grows else 'nothing'} to harvest."
    for one in me.creatures:
        if one.room not in (None, me.room):
            yield f"{one.name} is far away, in {one.room}."
            continue
        is_hungry = 2 * one.points(time) < land.scene.rules.max_health
        state = "has a harvest to collect" if one.load.units(time) else f"is {one.doing}"
        state = "has fainted" if one.fainted else "is idle" if one.room is None else state
        yield f"Your creature {one.name} {state}{', and is hungry' * is_hungry}."
    if not me.items.keys() & land.scene.foods:
        yield f"You have no food{', and there is a shop here' * bool(room.shop)}."
