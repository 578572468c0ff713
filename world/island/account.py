"""What an avatar notices, in a few lines. It tells what is so, and never why."""

import math
from collections.abc import Iterator, Sequence

from world.island.geometry import Vector
from world.island.scene import GROUND, Scene, Slab
from world.island.state import Player, State, Thing
from world.protocol import Detail

_LISTED = {"near": (8, 6, 3), "all": (8, 1_000, 1_000)}
"""How many changes, objects or others, and landmarks."""


def account(scene: Scene, state: State, name: str, since: int | None, detail: Detail) -> str:
    me = state.players[name]
    has_fallen = since is not None and me.fell is not None and me.fell > since
    lines = ["You fell a long way, and are back at the start."] if has_fallen else []
    if detail == "brief":
        return "\n".join([*lines, _in_plain_words(scene, state, me)])
    changes, things, slabs = _LISTED[detail]
    lines.append(_myself(me))
    if since is not None and since < state.began:
        lines.append("The island has been put back as it first was.")
    elif since is not None:
        lines.append(_line("Changed", list(_changes(state, me, since)), changes))
    near = [_thing(scene, thing, me, detail) for thing in _nearest_things(state, me)]
    lines.append(_line("Objects", near, things))
    others = [_other(other, me) for other in _nearest_players(state, me)]
    lines.append(_line("Others", others, things))
    marks = [_slab(slab) for slab in _landmarks(scene, me, ground=detail == "all")]
    lines.append(_line("Land", marks, slabs))
    return "\n".join(filter(None, lines))


def in_view(scene: Scene, state: State, me: Player) -> tuple[list[Thing], list[Player], list[Slab]]:
    """The few that a small model is told of: the nearest object of each kind, and so on."""
    things: dict[str, Thing] = {}
    for thing in _nearest_things(state, me):
        things.setdefault(thing.kind, thing)
    return list(things.values())[:3], _nearest_players(state, me)[:2], _landmarks(scene, me)[:1]


def _in_plain_words(scene: Scene, state: State, me: Player) -> str:
    def away(position: Vector) -> str:
        steps = round(math.dist(position[::2], me.position[::2]))
        return f"{steps} steps away" if steps > 1 else "beside you"

    things, others, land = in_view(scene, state, me)
    lines = [f"You hold {me.holding or 'nothing'}."]
    lines += [f"You see a {thing.kind}, {thing.name}, {away(thing.position)}." for thing in things]
    for other in others:
        holding = f", holding {other.holding}" if other.holding else ""
        lines.append(f"You see {other.name} {away(other.position)}{holding}.")
    return "\n".join([*lines, *(f"You see {slab.name}, {away(slab.position)}." for slab in land)])


def _nearest_things(state: State, me: Player) -> list[Thing]:
    free = (thing for thing in state.things.values() if thing.phase != "held")
    return sorted(free, key=lambda thing: math.dist(thing.position, me.position))


def _nearest_players(state: State, me: Player) -> list[Player]:
    others = (other for other in state.players.values() if other is not me)
    return sorted(others, key=lambda other: math.dist(other.position, me.position))


def _landmarks(scene: Scene, me: Player, *, ground: bool = False) -> list[Slab]:
    seen = (
        slab
        for terrain, slab in scene.slabs
        if terrain.visible and (ground or (terrain.solid and terrain.role != GROUND))
    )
    return sorted(seen, key=lambda slab: slab.box.distance_to(me.position))


def _myself(me: Player) -> str:
    stance = "in the air" if me.footing is None else f"on {me.footing}"
    going = "" if me.target is None else f", heading for {_point(me.target)}"
    hands = "Your hands are empty." if me.holding is None else f"You hold {me.holding}."
    return f"You are at {_point(me.position)}, {stance}{going}. {hands}"


def _changes(state: State, me: Player, since: int) -> Iterator[str]:
    yield from (f"{name} is gone" for tick, name in state.lost if tick > since)
    for thing in _nearest_things(state, me):
        if thing.moved > since:
            verb = "is new, at" if thing.made > since else "is now at"
            yield f"{thing.name} {verb} {_point(thing.position)}{_motion(thing)}"


def _thing(scene: Scene, thing: Thing, me: Player, detail: Detail) -> str:
    size = f", size {_point(scene.kinds[thing.kind].size)}" if detail == "all" else ""
    return f"{thing.name} {_place(thing.position, me)}{size}{_motion(thing)}"


def _other(other: Player, me: Player) -> str:
    holding = "" if other.holding is None else f", holding {other.holding}"
    return f"{other.name} {_place(other.position, me)}{holding}"


def _slab(slab: Slab) -> str:
    return f"{slab.name} from {_point(slab.box.low)} to {_point(slab.box.high)}"


def _motion(thing: Thing) -> str:
    return "" if thing.still else ", moving"


def _place(position: Vector, me: Player) -> str:
    return f"at {_point(position)}, {math.dist(position, me.position):.1f} away"


def _point(vector: Vector) -> str:
    return f"({', '.join(f'{round(number, 2) + 0.0:g}' for number in vector)})"


def _line(label: str, items: Sequence[str], limit: int) -> str:
    more = f"; and {len(items) - limit} more" if len(items) > limit else ""
    return f"{label}: {'; '.join(items[:limit])}{more}." if items else ""
