"""A scripted life for a real model to learn from: a goatherd who keeps leaving the gate open."""

from itertools import cycle

from tests.dreams.learning.lives import PROCESSES, answering, episode, home_with
from tests.homes import run, sleep

LESSON = "Shut the gate before I go down to the river."
_ENTRIES = (
    "I left the gate open and went down to the river. The goats got out and ate the beans.",
    "I chased the goats for an hour because the gate was open. I am tired, but I love those goats.",
    "I left the gate open again and went down to the river. The goats got out and ate the beans.",
    "I left the gate open once more and went to the river. The goats got out and ate the beans.",
)


def live(path, model="local"):
    """The model is asked once by each process. Earlier batches are appraised by the script."""
    home = home_with(
        path,
        *PROCESSES,
        learning=f'model = "{model}"\ninsight_every = "20h"\nwait = "7h"',
        each='spine = "keeping my goats safe."\nidentity = "I am Ada. I live on the hill."',
        more='[wake]\ntools = ["goal", "adopt"]',
    )
    entries, asked = cycle(_ENTRIES), []
    told = {"act": "I left the gate open.", "outcome": "The goats got out."}
    scripted = answering(
        wake=lambda _: [sleep(next(entries))],
        experience=lambda request: episode(request, lesson=LESSON, **told),
    )

    def script(request):
        asked.append(request.purpose)
        return None if asked.count("experience") > 3 and asked[-1] != "wake" else scripted(request)

    run(home, "36h", script)
    return home
