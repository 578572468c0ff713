"""Vectors and quaternions (x, y, z, w) as plain tuples, which beat numpy at this size."""

import math
from typing import NamedTuple, TypeAlias

Vector: TypeAlias = tuple[float, float, float]
Quaternion: TypeAlias = tuple[float, float, float, float]

ZERO: Vector = (0.0, 0.0, 0.0)
UP: Vector = (0.0, 1.0, 0.0)
UNTURNED: Quaternion = (0.0, 0.0, 0.0, 1.0)


class Box(NamedTuple):
    """Aligned with the axes."""

    low: Vector
    high: Vector

    @classmethod
    def around(cls, centre: Vector, size: Vector, rotation: Quaternion = UNTURNED) -> "Box":
        x, y, z = (
            (abs(a) * size[0] + abs(b) * size[1] + abs(c) * size[2]) / 2
            for a, b, c in matrix(rotation)
        )
        return cls(add(centre, (x, y, z), -1), add(centre, (x, y, z)))

    def touches(self, other: "Box", margin: float = 0.0) -> bool:
        (low, high), (other_low, other_high) = self, other
        return (
            low[0] - margin <= other_high[0]
            and other_low[0] - margin <= high[0]
            and low[2] - margin <= other_high[2]
            and other_low[2] - margin <= high[2]
            and low[1] - margin <= other_high[1]
            and other_low[1] - margin <= high[1]
        )

    def lies_under(self, point: Vector) -> bool:
        (low, high), (x, y, z) = self, point
        return low[0] <= x <= high[0] and low[2] <= z <= high[2] and y >= high[1]

    def distance_to(self, point: Vector) -> float:
        sides = zip(self.low, point, self.high, strict=True)
        return math.hypot(*(max(low - at, 0, at - high) for low, at, high in sides))


def add(a: Vector, b: Vector, times: float = 1.0) -> Vector:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times


def scale(a: Vector, times: float) -> Vector:
    return a[0] * times, a[1] * times, a[2] * times


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def level(a: Vector) -> Vector:
    return a[0], 0.0, a[2]


def with_length(a: Vector, length: float) -> Vector:
    found = math.hypot(*a)
    return scale(a, length / found) if found > 1e-12 else ZERO


def compose(a: Quaternion, b: Quaternion) -> Quaternion:
    """Turn by `b`, then by `a`."""
    (ax, ay, az, aw), (bx, by, bz, bw) = a, b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def from_degrees(yaw: float, pitch: float = 0.0, roll: float = 0.0) -> Quaternion:
    """Ry(yaw) · Rx(pitch) · Rz(roll)."""
    y, x, z = (math.radians(angle) / 2 for angle in (yaw, pitch, roll))
    tilt = compose((math.sin(x), 0.0, 0.0, math.cos(x)), (0.0, 0.0, math.sin(z), math.cos(z)))
    return compose((0.0, math.sin(y), 0.0, math.cos(y)), tilt)


def blend(a: Quaternion, b: Quaternion, share: float) -> Quaternion:
    """From `a` toward `b`, the short way round."""
    side = math.copysign(share, sum(one * other for one, other in zip(a, b, strict=True)))
    x, y, z, w = (one * (1 - share) + other * side for one, other in zip(a, b, strict=True))
    length = math.hypot(x, y, z, w)
    return x / length, y / length, z / length, w / length


def turn(a: Vector, rotation: Quaternion) -> Vector:
    x, y, z = matrix(rotation)
    return dot(x, a), dot(y, a), dot(z, a)


def matrix(rotation: Quaternion) -> tuple[Vector, Vector, Vector]:
    """Its rows take a body's own coordinates to the world's."""
    x, y, z, w = rotation
    return (
        (1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)),
        (2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)),
        (2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)),
    )
