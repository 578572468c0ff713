"""The valley as JSON: the whole of it for a map, and one keeper's share for a program."""

from typing import Any, TypeAlias

from actors.time import SECOND
from world.valley import quests
from world.valley.land import Land
from world.valley.scene import Room
from world.valley.state import UNIT, Creature, ValleyPlayer

Json: TypeAlias = dict[str, Any]


def chart(land: Land) -> Json:
    scene = land.scene
    return {
        "name": scene.name,
        "time": land.time * SECOND,
        "rooms": [_room(land, room) for room in scene.rooms],
        "paths": [
            {"from": here, "to": there, "stamina": stamina}
            for here, paths in scene.neighbours.items()
            for there, stamina in paths.items()
            if here < there
        ],
        "keepers": [_keeper(land, keeper) for keeper in land.state.keepers.values()],
        "offers": _offers(land),
    }


def observe(land: Land, me: ValleyPlayer) -> Json:
    scene, rules, routes = land.scene, land.scene.rules, land.scene.routes[me.room]
    return {
        "time": land.time * SECOND,
        "you": _keeper(land, me) | {"may_accept": _may_accept(land, me)},
        "rivals": [
            {"keeper": keeper.name, **_creature(land, keeper, creature)}
            for keeper, creature in land.harvesters(me.room)
            if keeper is not me
        ],
        "rooms": [
            _room(land, room) | {"stamina": routes[room.name].stamina} for room in scene.rooms
        ],
        "offers": _offers(land),
        "refusal": me.refusal,
        "foods": dict(scene.foods),
        "fee_micro_usd": scene.money(rules.fee),
        "raid_below_health": rules.raid_below_health if rules.raids else 0,
        "trade": rules.trade,
    }


def _may_accept(land: Land, keeper: ValleyPlayer) -> bool:
    return keeper.quest is None and quests.upcoming(land.scene, keeper) is not None


def _room(land: Land, room: Room) -> Json:
    money, stock = land.scene.money, land.state.stocks[room.name]
    return {
        "name": room.name,
        "x": room.x,
        "y": room.y,
        "terrain": room.terrain,
        "stock": stock.units(land.time),
        "capacity": stock.most // UNIT,
        "regrowth_per_hour": land.regrowth(room) / 1000,
        "price_micro_usd": money(room.price),
        "find": room.find,
        "shop": {item: money(price) for item, price in room.shop.items()},
    }


def _keeper(land: Land, keeper: ValleyPlayer) -> Json:
    return {
        "name": keeper.name,
        "present": keeper.present,
        "room": keeper.room,
        "stamina": keeper.stamina.units(land.time),
        "max_stamina": land.scene.rules.max_stamina,
        "items": dict(keeper.items),
        "quests_done": keeper.quests_done,
        "quest": _quest(land, keeper),
        "creatures": [_creature(land, keeper, creature) for creature in keeper.creatures],
    }


def _creature(land: Land, keeper: ValleyPlayer, creature: Creature) -> Json:
    return {
        "name": creature.name,
        "room": creature.room or keeper.room,
        "doing": creature.doing,
        "health": creature.points(land.time),
        "max_health": land.scene.rules.max_health,
        "load": creature.load.units(land.time),
        "cooldown_seconds": max(creature.ready_at - land.time, 0),
    }


def _quest(land: Land, keeper: ValleyPlayer) -> Json | None:
    if keeper.quest is None or (quest := quests.upcoming(land.scene, keeper)) is None:
        return None
    made = quests.progress(land.scene, keeper, quest)
    return {
        "title": quest.title,
        "task": quests.task(land.scene, quest),
        "done": made.done,
        "of": made.of,
        "ready": made.ready,
        "hand_in": quest.hand_in,
        "reward_micro_usd": land.scene.money(quest.reward),
        "rooms": list(made.rooms),
        "bring": dict(quest.bring),
    }


def _offers(land: Land) -> list[Json]:
    return [
        {
            "number": offer.number,
            "seller": offer.seller,
            "item": offer.item,
            "count": offer.quantity,
            "price_micro_usd": offer.micro_usd,
            "expires": offer.expires * SECOND,
        }
        for offer in land.state.market.offers
    ]
