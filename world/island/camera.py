"""What an avatar sees, drawn by pybullet's software renderer."""

import struct
import zlib

import numpy as np
import pybullet

from world.island import walking
from world.island.bullet import Client, Solid, orientation
from world.island.geometry import UP, add
from world.island.observation import EYE_HEIGHT
from world.island.scene import Scene
from world.island.state import State

_WIDTH, _HEIGHT = 320, 240
_SKY = (170, 210, 240)
_AVATAR = (225, 90, 80)


def photograph(client: Client, scene: Scene, state: State, name: str) -> bytes:
    for terrain, slab in scene.slabs:
        if terrain.visible:
            _draw(client, Solid(slab.name, "block", slab.size, slab.position), terrain.color)
    for thing in state.things.values():
        kind = scene.kinds[thing.kind]
        solid = Solid(thing.name, kind.shape, kind.size, thing.position, thing.rotation)
        _draw(client, solid, kind.color)
    for other in state.players.values():
        if other.name != name:
            _draw(client, walking.capsule(other), _AVATAR)
    player = state.players[name]
    eye = add(player.position, UP, EYE_HEIGHT)
    _, _, colors, _, bodies = client.call(
        "getCameraImage",
        _WIDTH,
        _HEIGHT,
        pybullet.computeViewMatrix(eye, add(add(eye, player.forward), UP, -0.15), UP),
        pybullet.computeProjectionMatrixFOV(70, _WIDTH / _HEIGHT, 0.2, 1000),
        lightDirection=(0.4, 1.0, 0.25),
        renderer=pybullet.ER_TINY_RENDERER,
    )
    pixels = np.array(colors, np.uint8).reshape(_HEIGHT, _WIDTH, 4)[:, :, :3]
    pixels[np.reshape(bodies, (_HEIGHT, _WIDTH)) < 0] = _SKY
    return _png(b"".join(b"\0" + row.tobytes() for row in pixels))


def _draw(client: Client, solid: Solid, color: tuple[int, int, int]) -> None:
    body = client.call(
        "createMultiBody",
        0,
        client.shape(solid.shape, solid.size),
        basePosition=solid.position,
        baseOrientation=orientation(solid),
    )
    client.call("changeVisualShape", body, -1, rgbaColor=[*(part / 255 for part in color), 1])


def _png(scanlines: bytes) -> bytes:
    def chunk(content: bytes) -> bytes:
        size, checksum = len(content) - 4, zlib.crc32(content)
        return struct.pack(">I", size) + content + struct.pack(">I", checksum)

    header = struct.pack(">IIBBBBB", _WIDTH, _HEIGHT, 8, 2, 0, 0, 0)  # 8-bit RGB.
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(scanlines), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))
