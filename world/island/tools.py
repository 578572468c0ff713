"""The island's tools for a model. They name the actions, and say nothing of what comes of them."""

from collections.abc import Callable, Mapping
from typing import Any

from actors.time import SECOND
from world.errors import Refused
from world.island.account import in_view
from world.island.arguments import TAKES, unexpected
from world.island.geometry import Box, add, scale
from world.island.scene import Scene
from world.island.state import State
from world.parameters import object_of, one_of
from world.protocol import Act, Plan, WorldTool
from world.ticks import span

MAX_STEPS = 40
MAX_SECONDS = 60
_PATIENCE = 10 * SECOND
_VECTOR = {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3}
_ACTION = {
    "action": one_of(TAKES),
    "position": {**_VECTOR, "description": "For MoveTo, Pickup and Place."},
    "rotation": {
        "type": "object",
        "properties": {angle: {"type": "number"} for angle in ("yaw", "pitch", "roll")},
        "description": "For Place, optional. In degrees.",
    },
    "direction": {**_VECTOR, "description": "For Throw."},
    "speed": {"type": "number", "description": "For Throw."},
}


def _act(player: str, step: Mapping[str, Any], delay: int = 0, own: str = "action") -> Act:
    """`own` is a key of the tool's, and not of the action's."""
    if not isinstance(step, dict) or not isinstance(action := step.get("action"), str):
        raise Refused("An action is missing its `action`, such as MoveTo.")
    data = {k: v for k, v in step.items() if k not in ("action", own) and v is not None}
    if (key := unexpected(action, data)) is not None:
        takes = " and ".join(f"`{name}`" for name in TAKES[action]) or "nothing"
        raise Refused(f"{action} takes {takes}, so {key[:40]!r} has no use. Nothing was done.")
    return Act(player, action, data, delay)


def _plan_one(player: str, arguments: Mapping[str, Any]) -> Plan:
    return Plan([_act(player, arguments)], span(2), _PATIENCE)


def _plan_sequence(player: str, arguments: Mapping[str, Any]) -> Plan:
    steps, acts, elapsed = arguments.get("steps"), [], 0.0
    if not isinstance(steps, list) or not 1 <= len(steps) <= MAX_STEPS:
        raise Refused(f"`steps` must list 1 to {MAX_STEPS} actions.")
    for step in steps:
        acts.append(_act(player, step, round(elapsed * SECOND), own="wait"))
        wait = step.get("wait") or 0
        if not isinstance(wait, int | float) or not 0 <= wait <= MAX_SECONDS - elapsed:
            raise Refused(f"Each `wait` is in seconds, and they may add up to {MAX_SECONDS}.")
        elapsed += wait
    return Plan(acts, max(round(elapsed * SECOND), acts[-1].delay + span(2)))


_STEP = object_of(
    {**_ACTION, "wait": {"type": "number", "description": "Seconds to let pass after this step."}},
    "action",
)
TOOLS = (
    WorldTool(
        "act",
        "Do one thing with your body. Answers once it is over, with what you then see.",
        object_of(_ACTION, "action"),
        _plan_one,
    ),
    WorldTool(
        "sequence",
        "Do several things with exact timing, whether or not the one before is over. "
        "Answers after the last wait, with each result and what you then see.",
        object_of({"steps": {"type": "array", "items": _STEP, "maxItems": MAX_STEPS}}, "steps"),
        _plan_sequence,
    ),
)


def by_name(scene: Scene, state: Callable[[], State], player: str) -> list[WorldTool]:
    """For a small model, which cannot work with coordinates: plain verbs, and things by name."""
    me = state().players[player]
    things, others, land = ([one.name for one in seen] for seen in in_view(scene, state(), me))

    def tool(name: str, description: str, action: str, targets: list[str]) -> WorldTool:
        def plan(player: str, arguments: Mapping[str, Any]) -> Plan:
            data = (
                _aimed(scene, state(), player, action, arguments.get("target")) if targets else {}
            )
            return _plan_one(player, {"action": action, **data})

        choice = {"target": one_of(targets)} if targets else {}
        return WorldTool(name, description, object_of(choice, *choice), plan)

    everything = [*things, *others, *land]
    verbs = [("walk_to", "Walk to something you see.", "MoveTo", everything)]
    if me.holding is None:
        verbs.append(("pick_up", "Pick up something you see.", "Pickup", things))
    else:
        verbs.append(("put_on", "Put what you hold on something.", "Place", [*things, *land]))
        verbs.append(("throw_at", "Throw what you hold.", "Throw", everything))
    return [*(tool(*verb) for verb in verbs if verb[-1]), tool("jump", "Jump.", "Jump", [])]


def _aimed(scene: Scene, state: State, player: str, action: str, target: object) -> dict[str, Any]:
    boxes = {
        **{one.name: Box(one.position, one.position) for one in state.players.values()},
        **{slab.name: slab.box for _, slab in scene.slabs},
        **{thing.name: thing.box(scene) for thing in state.things.values()},
    }
    if not isinstance(target, str) or target not in boxes:
        raise Refused("There is nothing here by that name.")
    me, (low, high) = state.players[player], boxes[target]
    centre = scale(add(low, high), 0.5)
    if action == "Throw":
        return {"direction": add(centre, me.position, -1)}
    if action == "Place" and me.holding is not None:
        held = boxes[me.holding]
        return {"position": (centre[0], high[1] + (held.high[1] - held.low[1]) / 2, centre[2])}
    return {"position": centre}
