"""The physics process. It ends when its input does, which the kernel sees to if its parent dies."""

import gc
import os
import pickle
import sys
import traceback
from collections.abc import Iterator
from typing import BinaryIO

from world.island.physics import LENGTH, Fault, Photograph, Run, pack


def main() -> None:
    # pybullet prints its warnings on standard output.
    with os.fdopen(os.dup(1), "wb") as pipe:
        os.dup2(2, 1)
        try:
            for answer in _answers(sys.stdin.buffer):
                pipe.write(pack(answer))
                pipe.flush()
        except Exception:
            pipe.write(pack(Fault(traceback.format_exc(limit=-1))))


def _answers(requests: BinaryIO) -> Iterator[object]:
    from world.island.bullet import BulletClients
    from world.island.camera import photograph
    from world.island.simulation import Simulation

    engine = BulletClients()
    gc.freeze()  # Or every collection would walk through numpy.
    moving: dict[int, Simulation] = {}
    while header := requests.read(LENGTH.size):
        request: Run | Photograph = pickle.loads(requests.read(*LENGTH.unpack(header)))
        if isinstance(request, Photograph):
            client = engine.borrow()
            yield photograph(client, *request)
            engine.give_back(client)
            continue
        island, scene, state, until, inputs = request
        simulation = moving.pop(island, None)
        if simulation is None:
            simulation = Simulation(engine, pickle.loads(scene), pickle.loads(state))
        events, reels = simulation.run(until, inputs)
        if not simulation.state.at_rest:
            moving[island] = simulation
        yield pickle.dumps(simulation.state), events, reels


if __name__ == "__main__":
    main()
