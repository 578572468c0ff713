"""The island's tools for a model. They name the actions, and say nothing of what comes of them."""

from collections.abc import Callable, Mapping
from typing import Any

from actors.time import SECOND
from world.errors import Refused
from world.island import account
from world.island.geometry import UP, Box, add
from world.island.scene import Scene
from world.island.state import State
from world.protocol import Act, Plan, WorldTool
from world.ticks import span

MAX_STEPS = 40
MAX_SECONDS = 60
_PATIENCE = 10 * SECOND
_VECTOR = {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3}
_ACTION = {
    "action": {"type": "string", "enum": ["MoveTo", "Jump", "Stop", "Pickup", "Place", "Throw"]},
    "position": {**_VECTOR, "description": "For MoveTo, Pickup and Place."},
    "rotation": {
        "type": "object",
        "properties": {angle: {"type": "number"} for angle in ("yaw", "pitch", "roll")},
        "description": "For Place, optional. In degrees.",
    },
    "direction": {**_VECTOR, "description": "For Throw."},
    "speed": {"type": "number", "description": "For Throw."},
}


def _object(properties: Mapping[str, Any], *required: str) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(required)}


def _act(player: str, step: Mapping[str, Any], delay: int = 0) -> Act:
    if not isinstance(step, dict) or not isinstance(step.get("action"), str):
        raise Refused("An action is missing its `action`, such as MoveTo.")
    data = {key: step[key] for key in _ACTION if key != "action" and step.get(key) is not None}
    return Act(player, step["action"], data, delay)


def _plan_one(player: str, arguments: Mapping[str, Any]) -> Plan:
    return Plan([_act(player, arguments)], span(2), _PATIENCE)


def _plan_sequence(player: str, arguments: Mapping[str, Any]) -> Plan:
    steps, acts, elapsed = arguments.get("steps"), [], 0.0
    if not isinstance(steps, list) or not 1 <= len(steps) <= MAX_STEPS:
        raise Refused(f"`steps` must list 1 to {MAX_STEPS} actions.")
    for step in steps:
        acts.append(_act(player, step, round(elapsed * SECOND)))
        wait = step.get("wait") or 0
        if not isinstance(wait, int | float) or not 0 <= wait <= MAX_SECONDS - elapsed:
            raise Refused(f"Each `wait` is in seconds, and they may add up to {MAX_SECONDS}.")
        elapsed += wait
    return Plan(acts, max(round(elapsed * SECOND), acts[-1].delay + span(2)))


_STEP = _object(
    {**_ACTION, "wait": {"type": "number", "description": "Seconds to let pass after this step."}},
    "action",
)
TOOLS = (
    WorldTool(
        "act",
        "Do one thing with your body. Answers once it is over, with what you then see.",
        _object(_ACTION, "action"),
        _plan_one,
    ),
    WorldTool(
        "sequence",
        "Do several things with exact timing, whether or not the one before is over. "
        "Answers after the last wait, with each result and what you then see.",
        _object({"steps": {"type": "array", "items": _STEP, "maxItems": MAX_STEPS}}, "steps"),
        _plan_sequence,
    ),
)


def by_name(scene: Scene, state: Callable[[], State], player: str) -> WorldTool:
    """For a small model, which cannot work with coordinates: it names what it acts on."""
    me = state().players[player]
    things = account.nearest_things(state(), me)
    one_of_each = {thing.kind: thing for thing in reversed(things)}.values()
    others, land = account.nearest_players(state(), me), account.landmarks(scene, me)
    names = [one.name for group in (things[:2], one_of_each, others[:3], land[:2]) for one in group]
    actions = ["MoveTo", "Jump", *(["Pickup"] if me.holding is None else ["Place", "Throw"])]
    choices = {
        "action": {"type": "string", "enum": actions},
        "target": {"type": "string", "enum": list(dict.fromkeys(names)) or [player]},
    }

    def plan(player: str, arguments: Mapping[str, Any]) -> Plan:
        now, action = state(), arguments.get("action")
        me, box = now.players[player], _box_of(scene, now, arguments.get("target"))
        centre = add(box.low, add(box.high, box.low, -1), 0.5)
        step: dict[str, Any] = {"action": action}
        if action == "Throw":
            step["direction"] = list(add(centre, me.position, -1))
        elif action == "Place" and me.holding is not None:
            held = now.things[me.holding].box(scene)
            lift = box.high[1] - centre[1] + (held.high[1] - held.low[1]) / 2
            step["position"] = list(add(centre, UP, lift))
        elif action != "Jump":
            step["position"] = list(centre)
        return _plan_one(player, step)

    return WorldTool("act", "Do one thing with your body.", _object(choices, *choices), plan)


def _box_of(scene: Scene, state: State, name: object) -> Box:
    boxes = {
        **{one.name: Box(one.position, one.position) for one in state.players.values()},
        **{slab.name: slab.box for _, slab in scene.slabs},
        **{thing.name: thing.box(scene) for thing in state.things.values()},
    }
    if not isinstance(name, str) or name not in boxes:
        raise Refused("There is nothing here by that name.")
    return boxes[name]
