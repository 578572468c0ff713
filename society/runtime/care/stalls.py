"""Noticing an actor that neither crashes nor ends its turn, which no supervisor would."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from actors.time import HOUR, MINUTE, Duration, spell
from habitat.agent.context import Society
from habitat.feature import features_of
from habitat.home import input_dispatcher
from habitat.records import events
from habitat.settings.load import Config

ROUND = MINUTE
PATIENCE = 2 * HOUR


class LongTurns(NamedTuple):
    """How long another feature may keep an actor busy, with nothing wrong."""

    longest: Callable[[Config], Duration]


class Stalls:
    def __init__(self, society: Society) -> None:
        self._society = society
        self.stuck: str | None = None
        """An actor, for as long as it is."""

    async def keep_watch(self) -> None:
        """Rounds are counted, not the time between them, as the machine may have slept."""
        society, tree = self._society, self._society.run.tree
        assert tree is not None
        longer = features_of(society).provided(LongTurns)
        patience = PATIENCE + max((each.longest(society.config) for each in longer), default=0)
        waited: Counter[tuple[str, int]] = Counter()
        while True:
            await society.wall.sleep(ROUND)
            passed = 0 if self._may_all_be_waiting() else ROUND
            turns = ((name, cell.turns) for name, cell in tree.cells.items() if cell.acting)
            waited = Counter({turn: waited[turn] + passed for turn in turns})
            self.stuck = next((name for (name, _), time in waited.items() if time > patience), None)
            if self.stuck:
                self._give_up_on(self.stuck, patience)

    def _may_all_be_waiting(self) -> bool:
        """In line for a model, whose calls have their own deadline, or for the operator."""
        society = self._society
        return society.meter.is_calling or (
            society.virtual and input_dispatcher.everyone_is_paused(society)
        )

    def _give_up_on(self, name: str, patience: Duration) -> None:
        """Only the real clock cancels open work. A virtual one would wait for it for ever."""
        society = self._society
        cure = "Start the daemon again." if society.virtual else "Every actor is started anew."
        told = f"{name} is stuck: one turn has taken over {spell(patience)}. {cure}"
        society.store.transact(events.alert_once, f"stuck/{name}/{society.run.opened}", told)
        if not society.virtual:
            society.run.restart(f"{name} is stuck")
