"""The baseline's answers to the requests of judgement."""

from collections.abc import Callable, Iterable, Mapping
from random import Random

from habitat.model import Reply, Request

ANSWERS: Mapping[str, Callable[[Request, Random], Reply]] = {}


def acts(request: Request, random: Random) -> Iterable[tuple[str, Mapping[str, object]]]:
    """Tool calls for this step of a wake."""
    return ()
