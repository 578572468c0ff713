"""A query, read for its keywords, the speakers that it names and the days that it names."""

import re
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import cached_property
from itertools import chain

from actors.time import Instant
from habitat.memory import dates, traits, words
from habitat.memory.catalog import Catalog

LONGEST = 10_000
"""Characters of a query that are read."""
_MOST_NAMESAKES = 50
_WORD = re.compile(r"(\w+)(?:['’]s\b)?")


@dataclass
class Query:
    """A wake's routine recall goes by `terms` alone, so the rest is worked out when asked for."""

    text: str
    terms: list[str]
    names: list[str]
    """The terms of the speakers' names."""
    named: list[list[int]]
    """For each word of a name, in order, the speakers who have it."""
    left_out: list[str]
    """The words of those names, unless there is nothing else."""
    now: Instant
    zone: tzinfo

    @cached_property
    def speakers(self) -> list[int]:
        """The speakers that the query names.

        A word that several share counts for those of whose names the most was said.
        """
        said = Counter(chain(*self.named))
        speakers: list[int] = []
        for sharing in self.named:
            most = max(map(said.__getitem__, sharing))
            speakers += [speaker for speaker in sharing if said[speaker] == most]
        return list(dict.fromkeys(speakers))

    @cached_property
    def topic(self) -> str:
        """The text without the speakers' names, which say who and not what."""
        return _WORD.sub(lambda at: "" if words.fold(at[1]) in self.left_out else at[0], self.text)

    @cached_property
    def periods(self) -> list[dates.Period]:
        return dates.periods(self.text, self.now, self.zone)

    @property
    def asks_time(self) -> bool:
        return traits.asks_time(self.text)


def read(catalog: Catalog, text: str, now: Instant, zone: tzinfo = UTC) -> Query:
    text = text[:LONGEST]
    terms, known = list(words.terms(text)), catalog.speakers_by_term
    if not known or not (said := list(filter(known.__contains__, words.meaningful(text)))):
        return Query(text, terms, [], [], [], now, zone)
    named = [known[word][:_MOST_NAMESAKES] for word in said]
    names = list(words.terms(" ".join(said)))
    if others := [term for term in terms if term not in names]:
        return Query(text, others, names, named, said, now, zone)
    return Query(text, terms, [], named, [], now, zone)
