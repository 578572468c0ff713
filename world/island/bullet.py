"""All that knows pybullet. Only the physics process imports it."""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import pybullet

from world.island.geometry import (
    UNTURNED,
    Quaternion,
    Vector,
    add,
    compose,
    from_degrees,
    scale,
    turn,
)
from world.island.scene import Scene
from world.island.state import Thing
from world.ticks import RATE

GRAVITY = 10.0
SUBSTEPS = 4
_RING_SEGMENTS = 12
_SPARE_CLIENTS = 4
_STANDING: Quaternion = (math.sqrt(0.5), 0.0, 0.0, math.sqrt(0.5))  # A capsule lies along z.


class Solid(NamedTuple):
    name: str
    shape: str
    """A block, a ring or a capsule."""
    size: Vector
    position: Vector
    rotation: Quaternion = UNTURNED


def _ring_segments(size: Vector) -> Iterator[tuple[Vector, Vector, Quaternion]]:
    """The half extents, centre and rotation of each box of a ring."""
    thick = size[1]
    radius = (size[0] - thick) / 2
    length = 1.1 * math.tau * radius / _RING_SEGMENTS
    for index in range(_RING_SEGMENTS):
        angle = math.tau * index / _RING_SEGMENTS
        centre = radius * math.sin(angle), 0.0, radius * math.cos(angle)
        yield (length / 2, thick / 2, thick / 2), centre, from_degrees(math.degrees(angle))


def _convex_parts(solid: Solid) -> Iterator[Solid]:
    if solid.shape != "ring":
        yield solid
        return
    for half, centre, rotation in _ring_segments(solid.size):
        position = add(solid.position, turn(centre, solid.rotation))
        yield Solid(
            solid.name, "block", scale(half, 2), position, compose(solid.rotation, rotation)
        )


class Client:
    """One pybullet world. It shares its shapes, since pybullet never frees one."""

    def __init__(self) -> None:
        self.id: int = pybullet.connect(pybullet.DIRECT)
        self._shapes: dict[tuple[str, Vector], int] = {}

    def call(self, function: str, *args: Any, **options: Any) -> Any:
        return getattr(pybullet, function)(*args, **options, physicsClientId=self.id)

    def clear(self) -> None:
        self.call("resetSimulation")
        self._shapes.clear()

    def shape(self, shape: str, size: Vector) -> int:
        if (shape, size) not in self._shapes:
            self._shapes[shape, size] = self._make_shape(shape, size)
        return self._shapes[shape, size]

    def gaps(self, one: Solid, other: Solid, within: float) -> list[tuple[float, Vector]]:
        """Each distance, negative in an overlap, with the direction from `other` to `one`."""
        if one.shape == "ring" or other.shape == "ring":
            # pybullet can measure a compound shape, but reverses the directions.
            pairs = itertools.product(_convex_parts(one), _convex_parts(other))
            return [gap for pair in pairs for gap in self.gaps(*pair, within)]
        points = pybullet.getClosestPoints(
            -1,
            -1,
            within,
            collisionShapeA=self.shape(one.shape, one.size),
            collisionShapeB=self.shape(other.shape, other.size),
            collisionShapePositionA=one.position,
            collisionShapePositionB=other.position,
            collisionShapeOrientationA=orientation(one),
            collisionShapeOrientationB=orientation(other),
            physicsClientId=self.id,
        )
        return [(point[8], point[7]) for point in points]

    def _make_shape(self, shape: str, size: Vector) -> Any:
        if shape == "capsule":
            radius, height = size[0] / 2, size[1] - size[0]
            return self.call(
                "createCollisionShape", pybullet.GEOM_CAPSULE, radius=radius, height=height
            )
        if shape == "ring":
            # It crashes on tuples of them.
            halves, centres, rotations = map(list, zip(*_ring_segments(size), strict=True))
            return self.call(
                "createCollisionShapeArray",
                [pybullet.GEOM_BOX] * len(halves),
                halfExtents=halves,
                collisionFramePositions=centres,
                collisionFrameOrientations=rotations,
            )
        half = [extent / 2 for extent in size]
        return self.call("createCollisionShape", pybullet.GEOM_BOX, halfExtents=half)


def orientation(solid: Solid) -> Quaternion:
    return _STANDING if solid.shape == "capsule" else solid.rotation


class BulletClients:
    """Lends clients, which are slow to make, and keeps one that only measures gaps."""

    def __init__(self) -> None:
        self.ruler = Client()
        self._spare: list[Client] = []

    def borrow(self) -> Client:
        client = self._spare.pop() if self._spare else Client()
        client.clear()
        return client

    def give_back(self, client: Client) -> None:
        if len(self._spare) < _SPARE_CLIENTS:
            self._spare.append(client)
        else:
            client.call("disconnect")


class Dynamics:
    """The terrain and the loose objects as rigid bodies, from one rest to the next."""

    def __init__(self, client: Client, scene: Scene) -> None:
        self.client = client
        self._scene = scene
        self._names: dict[int, str] = {}
        self._bodies: dict[str, int] = {}
        self._poses: dict[str, tuple[Vector, Quaternion]] = {}
        client.call("setGravity", 0, -GRAVITY, 0)
        client.call(
            "setPhysicsEngineParameter",
            fixedTimeStep=1 / RATE,
            numSubSteps=SUBSTEPS,
            numSolverIterations=50,
            warmStartingFactor=0.85,  # At pybullet's default, a tall tower sways until it falls.
            deterministicOverlappingPairs=1,
        )
        for terrain, slab in scene.solids:
            body = self._create(Solid(slab.name, "block", slab.size, slab.position), mass=0)
            client.call("changeDynamics", body, -1, lateralFriction=terrain.friction)

    def add(self, thing: Thing) -> None:
        kind, call = self._scene.kinds[thing.kind], self.client.call
        solid = Solid(thing.name, kind.shape, kind.size, thing.position, thing.rotation)
        body = self._bodies[thing.name] = self._create(solid, kind.mass)
        call(
            "changeDynamics",
            body,
            -1,
            lateralFriction=kind.friction,
            restitution=kind.restitution,
            linearDamping=0,
            angularDamping=0,
            activationState=pybullet.ACTIVATION_STATE_ENABLE_SLEEPING,
        )
        if thing.still:
            call("changeDynamics", body, -1, activationState=pybullet.ACTIVATION_STATE_SLEEP)
        else:
            call("resetBaseVelocity", body, thing.velocity, thing.spin)
        self._poses[thing.name] = call("getBasePositionAndOrientation", body)

    def remove(self, thing: Thing) -> None:
        self.client.call("removeBody", self._bodies.pop(thing.name))
        del self._poses[thing.name]

    def wake(self, thing: Thing) -> None:
        # Waking leaves pybullet's timer of stillness run out, and the body would sleep in mid-air.
        thing.velocity, thing.spin = self.motion(thing)
        self.remove(thing)
        self.add(thing)

    def step(self) -> Iterator[tuple[str, Vector, Quaternion]]:
        """One tick. Gives the new pose of each body that has one."""
        client, read = self.client.id, pybullet.getBasePositionAndOrientation
        pybullet.stepSimulation(client)
        for name, body in self._bodies.items():
            if (pose := read(body, client)) != self._poses[name]:
                self._poses[name] = pose
                yield name, pose[0], pose[1]

    def motion(self, thing: Thing) -> tuple[Vector, Vector]:
        velocity, spin = pybullet.getBaseVelocity(self._bodies[thing.name], self.client.id)
        return velocity, spin

    def touching(self, thing: Thing) -> tuple[str, ...]:
        points = self.client.call("getContactPoints", self._bodies[thing.name])
        return tuple(sorted({self._names[p[2]] for p in points if p[9] > 0 or p[8] < 0.001}))

    def _create(self, solid: Solid, mass: float) -> int:
        body: int = self.client.call(
            "createMultiBody",
            mass,
            self.client.shape(solid.shape, solid.size),
            basePosition=solid.position,
            baseOrientation=solid.rotation,
            useMaximalCoordinates=True,
        )
        self._names[body] = solid.name
        return body
