"""The baseline's answers to the memory's requests."""

from collections.abc import Callable, Mapping
from random import Random

from habitat.model import Reply, Request

ANSWERS: Mapping[str, Callable[[Request, Random], Reply]] = {}
