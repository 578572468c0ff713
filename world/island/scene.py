"""A scene: the terrain and the objects with which an island begins. `mesa.toml` is the paper's."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from world.errors import Refused
from world.island.geometry import Box, Vector

MESA = "Mesa"
GROUND = "Ground"
_MAX_TERRAIN = 500
_MAX_OBJECTS = 500
_MAX_PLAYERS = 49
_FARTHEST = 10_000


class _Table:
    # Plain dataclasses, so that the physics process need not import pydantic.
    __pydantic_config__: ClassVar[Any] = {"extra": "forbid", "allow_inf_nan": False}


def _within(name: str, value: float | tuple[float, ...], low: float, high: float) -> None:
    if not all(low <= one <= high for one in (value if isinstance(value, tuple) else (value,))):
        raise ValueError(f"{name} must be from {low:,} to {high:,}")


def _check_name(name: str) -> None:
    if not 0 < len(name) <= 64 or not name.isprintable() or "/" in name:
        raise ValueError("a name has 1 to 64 printable characters, and no slash")


@dataclass(frozen=True)
class Slab(_Table):
    name: str
    position: Vector
    size: Vector

    def __post_init__(self) -> None:
        _check_name(self.name)
        _within("position", self.position, -_FARTHEST, _FARTHEST)
        _within("size", self.size, 0.05, _FARTHEST)

    @cached_property
    def box(self) -> Box:
        return Box.around(self.position, self.size)


@dataclass(frozen=True)
class Terrain(_Table):
    role: str
    parts: tuple[Slab, ...]
    color: tuple[int, int, int] = (163, 162, 165)
    friction: float = 1.4
    solid: bool = True
    visible: bool = True

    def __post_init__(self) -> None:
        _within("color", self.color, 0, 255)
        _within("friction", self.friction, 0, 10)


@dataclass(frozen=True)
class Start(_Table):
    name: str
    position: Vector
    yaw: float = 0.0

    def __post_init__(self) -> None:
        _check_name(self.name)
        _within("position", self.position, -_FARTHEST, _FARTHEST)


@dataclass(frozen=True)
class Shatter(_Table):
    into: str
    name: str
    mass: float

    def __post_init__(self) -> None:
        _check_name(self.name)
        _within("mass", self.mass, 0.01, 10_000)


@dataclass(frozen=True)
class ObjectKind(_Table):
    kind: str
    size: Vector
    mass: float
    parts: tuple[Start, ...] = ()
    shape: Literal["block", "ring"] = "block"
    friction: float = 0.9
    restitution: float = 0.0
    role: str = "PickupObject"
    color: tuple[int, int, int] = (148, 136, 124)
    color_name: str = "Slate"
    shatters: Shatter | None = None

    def __post_init__(self) -> None:
        _check_name(self.kind)
        _within("size", self.size, 0.1, 50)
        _within("mass", self.mass, 0.01, 10_000)
        _within("friction", self.friction, 0, 10)
        _within("restitution", self.restitution, 0, 1)
        _within("color", self.color, 0, 255)
        across, thick, deep = self.size
        if self.shape == "ring" and (across != deep or across <= 2 * thick):
            raise ValueError("a ring is as wide as it is deep, and over twice as wide as high")
        if self.kind == "player":
            raise ValueError("the kind 'player' is taken by the avatars")


@dataclass(frozen=True)
class Scene(_Table):
    terrain: tuple[Terrain, ...]
    objects: tuple[ObjectKind, ...] = ()
    name: str = "Island"
    spawn: Vector = (0.0, 5.0, 0.0)
    max_players: int = 32
    max_objects: int = 200

    def __post_init__(self) -> None:
        _within("the number of terrain parts", len(self.slabs), 1, _MAX_TERRAIN)
        _within("max_players", self.max_players, 1, _MAX_PLAYERS)
        _within("max_objects", self.max_objects, len(self.names) - len(self.slabs), _MAX_OBJECTS)
        _within("spawn", self.spawn, -_FARTHEST, _FARTHEST)
        for names in (self.names, [kind.kind for kind in self.objects]):
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise ValueError(f"the name {repeated[0]!r} is used twice")
        for kind in self.objects:
            if kind.shatters and kind.shatters.into not in self.kinds:
                raise ValueError(f"there is no kind {kind.shatters.into!r} to shatter into")
        if not any(slab.box.lies_under(self.spawn) for _, slab in self.solids):
            raise ValueError("there is no solid terrain under the spawn point")

    @cached_property
    def slabs(self) -> list[tuple[Terrain, Slab]]:
        return [(terrain, slab) for terrain in self.terrain for slab in terrain.parts]

    @cached_property
    def solids(self) -> list[tuple[Terrain, Slab]]:
        return [(terrain, slab) for terrain, slab in self.slabs if terrain.solid]

    @cached_property
    def names(self) -> list[str]:
        starts = (start for kind in self.objects for start in kind.parts)
        return [*(slab.name for _, slab in self.slabs), *(start.name for start in starts)]

    @cached_property
    def kinds(self) -> dict[str, ObjectKind]:
        return {kind.kind: kind for kind in self.objects}

    def having(self, role: str) -> list[Slab]:
        return [slab for terrain, slab in self.solids if terrain.role == role]


def parse(text: str, name: str) -> Scene:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(Scene).validate_python(tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        if not isinstance(error, ValidationError):
            raise Refused(f"{name} is not valid TOML: {error}.") from None
        first = error.errors()[0]
        where = "".join(f"[{p + 1}]" if isinstance(p, int) else f".{p}" for p in first["loc"])
        unknown = first["type"] == "unexpected_keyword_argument"
        problem = "there is no such key" if unknown else first["msg"].removeprefix("Value error, ")
        place = f"{name}, {where[1:]}" if where else name
        raise Refused(f"{place}: {problem}.") from None
