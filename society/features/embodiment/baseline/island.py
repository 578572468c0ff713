"""What the baseline does on the island: it wanders, fetches what is near, and stacks or throws it.

It knows no goal and has learned nothing, which is what makes it a control.
"""

import math
from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

from habitat.model.baseline import LABEL, Call, WakeStep
from habitat.model.protocol import Reply, Request, ToolCall
from habitat.text import to_json
from society.features.embodiment.sight import Perceived

_ACTS_IN_A_WAKE = 3
_NEAR = 5
_ROAMS = 12


def wander(step: WakeStep) -> Iterable[Call]:
    seen = _island(step.request)
    if seen is not None and len(step.request.turns) < _ACTS_IN_A_WAKE:
        yield _move(seen, step.random)


def play(request: Request, random: Random) -> Reply:
    seen, luck = _island(request), random.random()
    call: Call | None = None
    if seen is not None and luck < 0.02:
        x, _, z = seen["player"]["position"]
        call = "remember", {"summary": f"{LABEL} I played near ({x:.0f}, {z:.0f})."}
    elif seen is not None and luck < 0.95:
        call = _move(seen, random)
    if call is None or call[0] not in request.tool_names:
        return Reply(f"{LABEL} I pause.")
    return Reply(calls=(ToolCall(f"step-{request.seed}", call[0], to_json(call[1])),))


def _island(request: Request) -> Mapping[str, Any] | None:
    sight = request.state(Perceived).sight
    return sight.observation if sight is not None and sight.world == "island" else None


def _move(seen: Mapping[str, Any], random: Random) -> Call:
    here, luck = seen["player"]["position"], random.random()
    things = [one for one in seen["world"]["entities"] if not one["anchored"]]
    things.sort(key=lambda thing: math.dist(thing["position"], here))
    held = next((thing for thing in things if _is_overhead(thing["position"], here)), None)
    nearest = next((thing for thing in things if thing is not held), None)
    if seen["other_players"] and luck < 0.05:
        return "chat", {"text": f"{LABEL} Hello, {random.choice(seen['other_players'])['name']}."}
    if nearest is None or luck < 0.2:
        spot = [round(random.uniform(-_ROAMS, _ROAMS)), 0, round(random.uniform(-_ROAMS, _ROAMS))]
        return "sequence", {"steps": [{"action": "Jump"}, _act("MoveTo", spot) | {"wait": 2}]}
    if math.dist(nearest["position"], here) > _NEAR:
        return "act", _act("MoveTo", nearest["position"])
    if held is None:
        return "act", _act("Pickup", nearest["position"])
    if luck < 0.7:
        x, _, z = nearest["position"]
        return "act", _act("Place", [x, nearest["aabb"]["max"][1] + held["size"][1] / 2 + 0.01, z])
    direction = [round(random.uniform(-1, 1), 1), 1, round(random.uniform(-1, 1), 1)]
    return "act", {"action": "Throw", "direction": direction, "speed": random.randint(1, 6)}


def _act(action: str, position: list[Any]) -> dict[str, object]:
    return {"action": action, "position": position}


def _is_overhead(thing: list[float], here: list[float]) -> bool:
    return thing[::2] == here[::2] and thing[1] > here[1]
