"""The acts of keeping creatures. Each raises Refused, having changed nothing, or gives its deed."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from actors.time import SECOND, spell
from world.errors import Refused
from world.valley.orders import Deed, Order, Visit, named, usd
from world.valley.state import UNIT, Creature


def travel(visit: Visit, order: Order) -> Deed:
    land, keeper = visit.land, visit.keeper
    goal = named("room", order.room, land.scene.room)
    if goal == keeper.room:
        raise Refused(f"You are in {goal} already.")
    routes, stamina = land.scene.routes[keeper.room], keeper.stamina.units(land.time)
    reached = [room for room in routes[goal].rooms if routes[room].stamina <= stamina]
    if not reached:
        first = routes[goal].rooms[0]
        raise Refused(
            f"The path to {first} takes {routes[first].stamina} stamina: you have {stamina}."
        )

    def go() -> str:
        keeper.room, spent = reached[-1], routes[reached[-1]].stamina
        keeper.stamina = keeper.stamina.plus(land.time, -spent * UNIT)
        if keeper.room != goal:  # The walk stands, but steps meant for the goal must not follow.
            raise Refused(f"Your stamina took you only as far as {keeper.room}, short of {goal}.")
        return f"You walked to {goal}, for {spent} stamina."

    return go


def harvest(visit: Visit, order: Order) -> Deed:
    land, room = visit.land, visit.keeper.room
    if not land.capacity(land.scene.room[room]):
        raise Refused(f"Nothing grows in {room}.")

    def obstacle(creature: Creature) -> str | None:
        return "is harvesting already" if creature.room else _unfit(creature)

    def start(creature: Creature) -> str:
        land.put_to(creature, room)
        return f"{creature.name} is harvesting in {room}."

    return _for_each(visit, order, obstacle, start)


def feed(visit: Visit, order: Order) -> Deed:
    land, keeper, foods = visit.land, visit.keeper, visit.land.scene.foods
    at_hand = next((food for food in foods if food in keeper.items), next(iter(foods)))
    food = named("food", order.item or at_hand, foods)
    visit.must_have(food, 1)

    def is_hungry(creature: Creature) -> bool:
        missing = land.scene.rules.max_health - creature.points(land.time)
        return creature.fainted or 2 * missing >= foods[food]

    def obstacle(creature: Creature) -> str | None:
        return _cooling(visit, creature) or (None if is_hungry(creature) else "is not hungry")

    eaters = _able(visit, order, obstacle)

    def serve() -> str:
        """In rounds, so that what there is goes to them all."""
        eaten = Counter[str]()
        for creature in eaters * order.count:
            if food in keeper.items and is_hungry(creature):
                _eat(visit, creature, food)
                eaten[creature.name] += 1
        told, fell_short = [], False
        for creature in eaters:
            name, count = creature.name, eaten[creature.name]
            ate = f"{name} ate {count} {food}, and has health {creature.points(land.time)}."
            told.append(ate if count else f"No {food} was left for {name}.")
            if count < order.count and is_hungry(creature):
                fell_short = True
            elif count < order.count:
                told.append("It wanted no more.")
        if fell_short and order.count > 1:  # The meal stands, but the keeper must hear of it.
            raise Refused(f"Your {food} ran out before each had {order.count}. {' '.join(told)}")
        return " ".join(told)

    return serve


def collect(visit: Visit, order: Order) -> Deed:
    def obstacle(creature: Creature) -> str | None:
        is_empty = not creature.load.units(visit.land.time)
        return _cooling(visit, creature) or ("carries nothing" if is_empty else None)

    return _for_each(visit, order, obstacle, partial(_unload, visit))


def stop(visit: Visit, order: Order) -> Deed:
    def rest(creature: Creature) -> str:
        sold = f"{_unload(visit, creature)} " if creature.load.units(visit.land.time) else ""
        visit.land.put_to(creature, None)
        return f"{sold}{creature.name} rests, and follows you."

    return _for_each(visit, order, lambda one: None if one.room else "is not harvesting", rest)


def raid(visit: Visit, order: Order) -> Deed:
    land, keeper, time = visit.land, visit.keeper, visit.land.time
    rules, room = land.scene.rules, land.scene.room[keeper.room]
    if not rules.raids:
        raise Refused("There are no raids in this valley.")
    whose = order.keeper and named("keeper", order.keeper, land.state.keepers)
    weak = [
        (owner, one)
        for owner, one in land.harvesters(room.name)
        if owner is not keeper and whose in (None, owner.name)
        if one.points(time) < rules.raid_below_health and one.load.units(time)
    ]
    if not weak:
        raise Refused("Nobody's creature here is laden, and weak enough to be raided.")
    owner, prey = max(weak, key=lambda pair: pair[1].load.grains(time))

    def obstacle(creature: Creature) -> str | None:
        is_weak = creature.points(time) <= rules.raid_strain
        return _unfit(creature) or _cooling(visit, creature) or ("is too weak" if is_weak else None)

    raider = max(_able(visit, order, obstacle), key=lambda one: one.health.grains(time))

    def strike() -> str:
        taken = prey.load.units(time) * rules.raid_share // 1000
        prey.load = prey.load.plus(time, -taken * UNIT)
        land.put_to(prey, None)
        raider.health = raider.health.plus(time, -rules.raid_strain * UNIT)
        raider.ready_at = time + 60 * rules.raid_cooldown_minutes
        visit.earn(pay := taken * land.scene.money(room.price), f"raid on {owner.name}")
        what = f"raided {owner.name}'s {prey.name} in {room.name}, and took {taken} for {usd(pay)}."
        land.tell("raid", f"{keeper.name} {what}", keeper.name, noticed=True)
        return f"{raider.name} {what}"

    return strike


def _eat(visit: Visit, creature: Creature, food: str) -> None:
    land = visit.land
    visit.keeper.gain(food, -1)
    creature.health = creature.health.plus(land.time, land.scene.foods[food] * UNIT)
    if creature.fainted:
        creature.fainted = False
        land.put_to(creature, None)


def _unload(visit: Visit, creature: Creature) -> str:
    land, keeper, rules = visit.land, visit.keeper, visit.land.scene.rules
    room, units = land.scene.room[keeper.room], creature.load.units(land.time)
    creature.load = creature.load.plus(land.time, -units * UNIT)
    creature.ready_at = max(creature.ready_at, land.time + 60 * rules.cooldown_minutes)
    visit.earn(pay := units * land.scene.money(room.price), f"harvest in {room.name}")
    if keeper.quest is not None:
        keeper.quest[room.name] = keeper.quest.get(room.name, 0) + units
    before = keeper.collected.get(room.name, 0)
    keeper.collected[room.name] = before + units
    told = f"{creature.name} brought {units}, which sold for {usd(pay)}."
    finds = (before + units) // rules.units_per_find - before // rules.units_per_find
    if finds and room.find:
        keeper.gain(room.find, finds)
        told += f" It found {finds} {room.find}."
    return told


def _unfit(creature: Creature) -> str | None:
    return "has fainted, and must be fed" if creature.fainted else None


def _cooling(visit: Visit, creature: Creature) -> str | None:
    left = creature.ready_at - visit.land.time
    return f"is on cooldown for {spell(left * SECOND)}" if left > 0 else None


def _able(visit: Visit, order: Order, obstacle: Callable[[Creature], str | None]) -> list[Creature]:
    """The creature that is named, or else each one that can."""
    keeper, able, reasons = visit.keeper, [], []
    name = order.creature and named("creature", order.creature, visit.land.scene.creatures)
    for creature in keeper.creatures:
        if name in (None, creature.name):
            is_here = creature.room in (None, keeper.room)
            if reason := obstacle(creature) if is_here else f"is away in {creature.room}":
                reasons.append(f"{creature.name} {reason}.")
            else:
                able.append(creature)
    if not able:
        raise Refused(" ".join(reasons))
    return able


def _for_each(
    visit: Visit,
    order: Order,
    obstacle: Callable[[Creature], str | None],
    do: Callable[[Creature], str],
) -> Deed:
    able = _able(visit, order, obstacle)
    return lambda: " ".join(map(do, able))
