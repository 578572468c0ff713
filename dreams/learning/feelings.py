"""What the watchers have to say in a wake's prompt: their remarks, and the drives."""

from dreams.learning import drives, remarks
from dreams.learning.repetition import WINDOW
from dreams.learning.settings import LEARNING
from habitat.agent.draft import Draft
from habitat.agent.news import as_item, percept_section
from habitat.agent.section import Content, Line, Place, Section
from habitat.prompts import Prompt
from habitat.records.life import RHYTHM

DRIVES = Prompt("dreams.learning", "drives")

_REMARKS = percept_section(
    "remarks", Place.FRESH, 12, remarks.PERCEPT, "Noticed about you (no orders)", as_item
)


def _drives(draft: Draft) -> Content | None:
    """Return the section that tells the agent those of its drives that are not sated, or only just.

    A small model gets only the strongest pull, and once, as it recites what it is told.
    """
    agent, small = draft.agent, draft.engine.small
    reading = drives.LAST_READING.get(agent.store, agent.name)
    if reading is None or not reading.levels or not agent.settings[LEARNING].homeostat:
        return None
    levels, pull = reading.levels, reading.pull
    age = RHYTHM.get(agent.store, agent.name).wakes - reading.wakes
    if age > WINDOW or (small and (age or not pull)):
        return None
    text = DRIVES.render(agent.store, agent.name, small=small, levels=levels, pull=pull)
    cited = [f"drives:{reading.id}"] if age == 0 else ()
    return Content("How you feel", [Line(text, sources=cited)], reading.drives)


SECTIONS = (_REMARKS, Section("drives", Place.FRESH, 6, _drives))
