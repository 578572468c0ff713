"""What `rules` does in a world."""

from habitat.model.baseline import Baseline
from society.features.embodiment import conversation
from society.features.embodiment.baseline import island, valley

BASELINE = Baseline(
    acts=(island.wander, valley.tend), answers={conversation.PURPOSE: island.play}, rank=10
)
