"""Scripted players. They have only what any client has: the protocol's actions and observations."""

import math

from actors.time import SECOND
from world.ticks import span

SIDE = 0.75
UP_TO_PEAK = [(16, 16), (22, 26), (28, 32)]
UP_TO_SUMMIT = [(-18, -12), (-22, -18), (-27, -24), (-27, -28.5)]


class Player:
    def __init__(self, avatar):
        self.avatar = avatar
        self.seen = None

    @classmethod
    async def arrive(cls, stage, name="Eko"):
        player = cls(await stage.join(name))
        await player.wait(6)
        return player

    @property
    def position(self):
        return self.seen["player"]["position"]

    @property
    def things(self):
        entities = self.seen["world"]["entities"]
        return {one["name"]: one["position"] for one in entities if not one["anchored"]}

    @property
    def cubes(self):
        return {name: at for name, at in self.things.items() if "Block" in name}

    async def do(self, action, **data):
        self.seen = await self.avatar.input(action, data)
        return self.seen["player"]["attributes"]["lastActionResult"]

    async def wait(self, seconds):
        await self.avatar.wait(round(seconds * SECOND))
        self.seen = await self.avatar.observe()

    async def go(self, x, z):
        """Straight there. Returns whether it arrived."""
        await self.do("MoveTo", position=[x, 0, z])
        while True:
            before = self.position
            await self.wait(max(0.1, (self.away(x, z) - 0.5) / 16))
            if math.dist(before, self.position) < 0.02:
                await self.do("Stop")
                return self.away(x, z) < 0.6

    async def travel(self, x, z, within=0.6):
        """Jumps over what is in the way."""
        for _ in range(8):
            if (distance := self.away(x, z)) <= within:
                return
            share = 1 if within <= 0.6 else (distance - within + 0.6) / distance
            (here_x, _, here_z) = self.position
            goal = here_x + (x - here_x) * share, here_z + (z - here_z) * share
            if not await self.go(*goal):
                await self.hop(*goal)

    async def hop(self, x, z):
        await self.do("Jump")
        await self.do("MoveTo", position=[x, 0, z])
        await self.wait(0.6)

    async def climb(self, route):
        for x, z in route:
            await self.go(x, z)
            await self.hop(x, z)
            await self.go(x, z)

    async def fetch(self, name):
        x, _, z = self.things[name]
        await self.travel(x, z, within=4.2)
        assert await self.do("Pickup", position=self.things[name]) == "PickupSuccess"

    async def put(self, x, y, z):
        """Jumps for it if it is high."""
        if math.dist(self.position, (x, y, z)) > 6.9:
            await self.do("Jump")
            await self.avatar.wait(span(13))
        result = await self.do("Place", position=[x, y, z], rotation=0)
        assert result == "PlaceSuccess", result
        await self.wait(1)

    async def jump_throw(self, tick, direction):
        await self.do("Jump")
        await self.avatar.wait(span(tick - 2) - 1)
        return await self.do("Throw", direction=direction, speed=10)

    def away(self, x, z):
        return math.hypot(self.position[0] - x, self.position[2] - z)


async def idle(player):
    await player.wait(60)


async def make_cubes(player, wanted):
    await player.fetch("Rock_1")
    await player.travel(-15, 10)
    while True:
        await player.do("Throw", direction=[0, 1, 0.25], speed=10)
        await player.wait(7)
        if len(player.cubes) >= wanted:
            return
        await player.fetch("Rock_1")
        await player.travel(-15, 5)


async def build(player, x, z, height, used):
    """A column at (x, z), of the nearest cubes that are not yet used."""
    for level in range(height):
        free = {name: at for name, at in player.cubes.items() if name not in used and at[1] > 0}
        name = min(free, key=lambda name: (-round(free[name][1]), player.away(*free[name][::2])))
        used.add(name)
        await player.travel(player.position[0], z + 3)
        await player.fetch(name)
        await player.travel(x, z + 6)
        await player.travel(x, z + 2.4)
        await player.put(x, SIDE / 2 + SIDE * level + 0.005, z)


async def many_towers(player, towers=4):
    await make_cubes(player, 5 * towers)
    used = set()
    for number in range(towers):
        await build(player, -6 + 3 * number, -14, 5, used)


async def tallest_tower(player, height=20):
    await make_cubes(player, height)
    await build(player, 0, -14, height, set())


async def throw_at_spire(player, name):
    await player.fetch(name)
    for x, z in ((0, -10), (-10, -42), (-30, -46)):
        await player.travel(x, z)
    await player.go(-30, -39.6)
    await player.jump_throw(14, [0, 1, 0.185])
    await player.wait(6)


async def throw_on_spire(player):
    await throw_at_spire(player, min(player.cubes, key=lambda name: player.cubes[name][0]))


async def objects_on_spire(player, throws=5):
    for _ in range(throws):
        heap = {name: at for name, at in player.cubes.items() if at[0] > 0}
        await throw_at_spire(player, min(heap, key=lambda name: heap[name][0]))
        await player.travel(-10, -42)
        await player.travel(0, -10)


BY_GOAL = {
    "many-5-towers": many_towers,
    "objects-on-spire": objects_on_spire,
    "tallest-tower": tallest_tower,
    "throw-on-spire": throw_on_spire,
}
