"""A keeper's tools: one to act and four to read, or for a small model the plain verbs at hand."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from world.errors import Refused
from world.parameters import object_of, one_of
from world.protocol import Act, Plan, WorldTool
from world.valley import books, quests
from world.valley.acts import ACTS, is_possible, read
from world.valley.land import Land
from world.valley.orders import Order, Visit, named
from world.valley.scene import Scene
from world.valley.state import ValleyPlayer

MAX_STEPS = 12
_MEALS_BOUGHT = 4
_ANY_FUNDS = 2**62


def full(scene: Scene, land: Callable[[], Land]) -> list[WorldTool]:
    """They never change, so that a provider's cache of them holds."""

    def book(name: str, description: str, text: Callable[[Land, ValleyPlayer], str]) -> WorldTool:
        def plan(player: str, _: Mapping[str, Any]) -> Plan:
            return Plan((), answer=text(land(), land().state.keepers[player]))

        return WorldTool(name, description, object_of({}), plan)

    return [
        _act(scene),
        book("manual", "Read the rules of the valley.", lambda land, _: books.manual(land.scene)),
        book("almanac", "Look up the valley's quests, rooms, routes and prices.", books.almanac),
        book("map", "See each room's stock and distance.", books.map_for),
        book("quest", "Check your quest.", lambda land, me: quests.status(land.scene, me)),
    ]


def _act(scene: Scene) -> WorldTool:
    closed = ["raid"] * (not scene.rules.raids) + ["sell", "take"] * (not scene.rules.trade)
    step = {
        "do": one_of(kind for kind in ACTS if kind not in closed),
        "creature": one_of(scene.creatures) | {"description": "Omit for all that are here."},
        "room": one_of(scene.room),
        "item": one_of(scene.items),
        "count": {"type": "integer", "description": "Of the item. For feed, per creature."},
    }
    if scene.rules.raids:
        step["keeper"] = {"type": "string", "description": "Whom to raid."}
    if scene.rules.trade:
        step["usd"] = {"type": "number", "description": "The price of a lot that you sell."}
        step["offer"] = {"type": "integer", "description": "The lot that you take."}
    steps = {"type": "array", "items": object_of(step, "do"), "maxItems": MAX_STEPS}
    description = (
        "Do things in the valley, in order, for a fee each. `accept` and `complete` are for "
        "quests. You may sleep in the same reply: you are kept awake only if a step fails."
    )
    parameters = object_of({"steps": steps}, "steps")
    return WorldTool("act", description, parameters, _plan, routine=True, trades=("sell", "take"))


def _plan(player: str, arguments: Mapping[str, Any]) -> Plan:
    """A slip in the wording is caught here, before any step is paid for."""
    steps = arguments.get("steps")
    if not isinstance(steps, list) or not 1 <= len(steps) <= MAX_STEPS:
        raise Refused(f'`steps` is a list of 1 to {MAX_STEPS} objects, like {{"do": "harvest"}}.')
    acts = []
    for step in steps:
        if not isinstance(step, dict) or not isinstance(step.get("do"), str):
            raise Refused(f"Each step is an object with `do`, one of: {', '.join(ACTS)}.")
        details = {key: value for key, value in step.items() if key != "do"}
        kind, _ = read(step["do"], details)
        acts.append(Act(player, kind, details))
    return Plan(acts)


def brief(land: Land, me: ValleyPlayer) -> Iterator[WorldTool]:
    """Only what is possible now, and each with one choice at most."""
    visit = Visit(land, me, _ANY_FUNDS)
    is_short_of_food = sum(me.items.get(food, 0) for food in land.scene.foods) < _MEALS_BOUGHT
    sold = [item for item in land.scene.room[me.room].shop if item in land.scene.foods]
    verbs: list[tuple[str, str, str, dict[str, Any]]] = [
        ("harvest", "Send your creatures to harvest.", "harvest", {}),
        ("feed", "Feed your hungry creatures.", "feed", {}),
        ("collect", "Collect the harvest, and earn money.", "collect", {}),
        ("raid", "Rob a weak creature of its harvest.", "raid", {}),
        ("accept_quest", "Take on a quest.", "accept", {}),
        ("complete_quest", "Be paid for your quest.", "complete", {}),
    ]
    if sold and is_short_of_food:
        verbs.append(("buy_food", "Buy food.", "buy", {"item": sold[0], "count": _MEALS_BOUGHT}))
    for name, description, kind, details in verbs:
        if is_possible(visit, kind, **details):
            yield _verb(name, description, Plan([Act(me.name, kind, details)]))
    paths, stamina = land.scene.neighbours[me.room], me.stamina.units(land.time)
    rooms = [room for room, cost in paths.items() if cost <= stamina]
    is_bare = not land.state.stocks[me.room].units(land.time)
    must_shop = not sold and not me.items.keys() & land.scene.foods
    # Free to walk at any time, a small model does nothing else.
    if rooms and (is_bare or must_shop or stamina == land.scene.rules.max_stamina):
        choice, move = object_of({"room": one_of(rooms)}, "room"), partial(_move, visit)
        yield WorldTool("move", "Take your creatures to harvest in another place.", choice, move)


def _move(visit: Visit, player: str, arguments: Mapping[str, Any]) -> Plan:
    land, me = visit.land, visit.keeper
    room = named("room", Order.of(arguments).room, land.scene.room)
    acts = [Act(player, "stop")] if is_possible(visit, "stop") else []
    acts.append(Act(player, "travel", {"room": room}))
    can_work = any(one.room in (None, me.room) and not one.fainted for one in me.creatures)
    if can_work and land.capacity(land.scene.room[room]):
        acts.append(Act(player, "harvest"))
    return Plan(acts)


def _verb(name: str, description: str, plan: Plan) -> WorldTool:
    return WorldTool(name, description, object_of({}), lambda *_: plan)
