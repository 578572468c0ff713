"""What the baseline does in the valley: it tends its creatures, and moves on when a room is bare.

It reads only the typed observation, and does all of a wake's acts in one call. It never reads the
manual or the almanac, and it is born knowing to feed before it collects, so it learns nothing.
"""

from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import Any, TypeAlias

from habitat.model.baseline import Call, WakeStep
from society.features.embodiment.sight import Perceived

Json: TypeAlias = Mapping[str, Any]

_MEALS_TO_CARRY = 14
_FEWEST_MEALS = 2
_SHIFT_HOURS = 12
"""How far ahead it reckons what a room will give."""
_FULL_SHIFT = 240
"""The most that it expects its creatures to gather in that time."""
_WORTH_A_MOVE = 1.5
_QUEST_PULL = 1.8
_FIT_TO_RAID = 60


def tend(step: WakeStep) -> Iterable[Call]:
    sight = step.request.state(Perceived).sight
    if sight is None or sight.world != "valley" or not step.is_first:
        return ()
    plan = steps(sight.observation, step.facts["now"].balance, step.random)
    return [("act", {"steps": plan})] if plan else ()


def steps(seen: Json, balance: int, random: Random) -> list[Json]:
    return list(_Round(seen, balance, random).steps())


class _Round:
    """One wake's chores. It keeps count of what the steps so far will have changed."""

    def __init__(self, seen: Json, balance: int, random: Random) -> None:
        self._seen, self._me, self._random = seen, seen["you"], random
        self._rooms: dict[str, Json] = {room["name"]: room for room in seen["rooms"]}
        self._here = self._rooms[self._me["room"]]
        self._food, self._heals = next(iter(seen["foods"].items()))
        self._meals = self._me["items"].get(self._food, 0)
        self._spare = balance // 3
        self._mine = [dict(c) for c in self._me["creatures"] if c["room"] == self._me["room"]]

    def steps(self) -> Iterator[Json]:
        yield from self._shop(self._here)
        yield from self._raid()
        yield from self._feed()
        goal = self._goal()
        working = [one for one in self._mine if one["doing"] == "harvesting"]
        if goal is self._here:
            load = sum(one["load"] for one in working if not one["cooldown_seconds"])
            if load * goal["price_micro_usd"] > 3 * self._seen["fee_micro_usd"]:
                yield {"do": "collect"}
        else:
            if working:
                yield {"do": "stop"}
            yield {"do": "travel", "room": goal["name"]}
            if goal["stamina"] > self._me["stamina"]:
                return
            yield from self._shop(goal)
        idle = ("resting",) if goal is self._here else ("resting", "harvesting")
        if goal["capacity"] and any(one["doing"] in idle for one in self._mine):
            yield {"do": "harvest"}
        yield from self._quest(goal)
        yield from self._trade()

    def _shop(self, room: Json) -> Iterator[Json]:
        if (price := room["shop"].get(self._food)) is not None:
            count = min(_MEALS_TO_CARRY - self._meals, self._spare // max(price, 1))
            if count > 0 and self._meals <= _MEALS_TO_CARRY // 2:
                self._meals += count
                self._spare -= count * price
                yield {"do": "buy", "item": self._food, "count": count}

    def _raid(self) -> Iterator[Json]:
        weak = [r for r in self._seen["rivals"] if r["health"] < self._seen["raid_below_health"]]
        loot = max((rival["load"] for rival in weak), default=0) * self._here["price_micro_usd"]
        fit = [c for c in self._mine if c["health"] >= _FIT_TO_RAID and not c["cooldown_seconds"]]
        if fit and loot > 8 * self._seen["fee_micro_usd"] and self._random.random() < 0.5:
            fit[0]["cooldown_seconds"] = 1
            yield {"do": "raid", "creature": fit[0]["name"]}

    def _feed(self) -> Iterator[Json]:
        for one in self._mine:
            is_hungry = one["max_health"] - one["health"] >= self._heals or not one["health"]
            if self._meals and is_hungry and not one["cooldown_seconds"]:
                self._meals -= 1
                one["doing"] = "resting" if one["doing"] == "fainted" else one["doing"]
                yield {"do": "feed", "creature": one["name"], "item": self._food}

    def _goal(self) -> Json:
        """The room in which to end this wake."""
        me, rooms, quest = self._me, self._rooms.values(), self._me["quest"]
        shops = [room for room in rooms if room["shop"].get(self._food, self._spare) < self._spare]
        near = [room for room in rooms if room["stamina"] <= me["stamina"]]
        errand = None
        if self._meals < _FEWEST_MEALS and shops:
            errand = min(shops, key=lambda room: room["stamina"])
        elif quest and quest["ready"] and quest["hand_in"]:
            errand = self._rooms[quest["hand_in"]]
        if errand is None:
            return max(near, key=self._appeal)
        is_as_rested_as_can_be = me["stamina"] == me["max_stamina"]
        return errand if errand in near or is_as_rested_as_can_be else self._here

    def _appeal(self, room: Json) -> float:
        units = min(room["stock"] + room["regrowth_per_hour"] * _SHIFT_HOURS, _FULL_SHIFT)
        worth = float(units * room["price_micro_usd"])
        if self._me["quest"] and room["name"] in self._me["quest"]["rooms"]:
            worth *= _QUEST_PULL
        if room is self._here:
            return worth * _WORTH_A_MOVE
        return worth * self._random.uniform(0.8, 1.2) * (1 - int(room["stamina"]) / 200)

    def _quest(self, room: Json) -> Iterator[Json]:
        quest = self._me["quest"]
        if self._me["may_accept"]:
            yield {"do": "accept"}
        elif quest and quest["ready"] and quest["hand_in"] in (None, room["name"]):
            yield {"do": "complete"}

    def _trade(self) -> Iterator[Json]:
        """It buys what its quest lacks, and now and then offers what it has too many of."""
        me, fee = self._me, self._seen["fee_micro_usd"]
        wanted = me["quest"]["bring"] if me["quest"] else {}
        for offer in self._seen["offers"]:
            lacks = me["items"].get(offer["item"], 0) < wanted.get(offer["item"], 0)
            if lacks and offer["price_micro_usd"] < min(self._spare, 20 * fee):
                yield {"do": "take", "offer": offer["number"]}
                return
        spare = [i for i, count in me["items"].items() if count > 2 and i not in wanted]
        spare = [item for item in spare if item not in self._seen["foods"]]
        is_selling = any(offer["seller"] == me["name"] for offer in self._seen["offers"])
        if self._seen["trade"] and spare and not is_selling and self._random.random() < 0.1:
            yield {"do": "sell", "item": self._random.choice(spare), "usd": 10 * fee / 1e6}
