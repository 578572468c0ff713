"""Quests: each keeper takes the scene's in order, and most of them take days."""

from typing import NamedTuple

from world.errors import Refused
from world.valley.orders import Deed, Order, Visit, listed, usd
from world.valley.scene import Quest, Scene
from world.valley.state import ValleyPlayer


class Progress(NamedTuple):
    done: int
    of: int
    rooms: dict[str, int]
    """Those that still count, with what has been collected in each."""

    @property
    def ready(self) -> bool:
        return self.done == self.of


def upcoming(scene: Scene, keeper: ValleyPlayer) -> Quest | None:
    """The one that it is on, or may accept."""
    return scene.quests[keeper.quests_done] if keeper.quests_done < len(scene.quests) else None


def progress(scene: Scene, keeper: ValleyPlayer, quest: Quest) -> Progress:
    fields = [room.name for room in scene.rooms if room.terrain == quest.terrain and room.capacity]
    tally, needed = keeper.quest or {}, quest.rooms if fields else 0
    short = {room: units for room in fields if (units := tally.get(room, 0)) < quest.units}
    rooms = min(len(fields) - len(short), needed)
    items = sum(min(keeper.items.get(item, 0), count) for item, count in quest.bring.items())
    return Progress(
        rooms + items, needed + sum(quest.bring.values()), short if rooms < needed else {}
    )


def task(scene: Scene, quest: Quest) -> str:
    where = f"each of {quest.rooms} {quest.terrain} rooms" if quest.rooms > 1 else None
    steps = [
        quest.terrain and f"Collect {quest.units} in {where or f'one {quest.terrain} room'}.",
        f"Bring {listed(quest.bring)}." if quest.bring else None,
        quest.hand_in and f"Complete it in {quest.hand_in}.",
        f"It pays {usd(scene.money(quest.reward))}.",
    ]
    return " ".join(filter(None, steps))


def status(scene: Scene, keeper: ValleyPlayer) -> str:
    if (quest := upcoming(scene, keeper)) is None:
        return "No quest is left."
    if keeper.quest is None:
        return f"You may accept {quest.title}. {task(scene, quest)}"
    made = progress(scene, keeper, quest)
    rooms = "".join(f" {room}: {units}/{quest.units}." for room, units in made.rooms.items())
    return f"{quest.title}. {task(scene, quest)} Done: {made.done} of {made.of}.{rooms}"


def accept(visit: Visit, order: Order) -> Deed:
    scene, keeper = visit.land.scene, visit.keeper
    if (quest := upcoming(scene, keeper)) is None:
        raise Refused("No quest is left.")
    if keeper.quest is not None:
        raise Refused(f"You are on {quest.title} already.")

    def begin() -> str:
        keeper.quest = {}
        return f"You accepted {quest.title}. {task(scene, quest)}"

    return begin


def complete(visit: Visit, order: Order) -> Deed:
    land, scene, keeper = visit.land, visit.land.scene, visit.keeper
    if (quest := upcoming(scene, keeper)) is None or keeper.quest is None:
        raise Refused("You are on no quest.")
    if not (made := progress(scene, keeper, quest)).ready:
        raise Refused(f"{quest.title} is not done: {made.done} of {made.of}.")
    if quest.hand_in not in (None, keeper.room):
        raise Refused(f"{quest.title} is completed in {quest.hand_in}.")

    def finish() -> str:
        for item, count in quest.bring.items():
            keeper.gain(item, -count)
        keeper.quest, keeper.quests_done = None, keeper.quests_done + 1
        visit.earn(reward := scene.money(quest.reward), f"quest {quest.title}")
        what = f"completed {quest.title}, for {usd(reward)}."
        land.tell("quest", f"{keeper.name} {what}", keeper.name, noticed=True)
        return f"You {what}"

    return finish
