"""A query, read for its keywords, the speakers that it names and the days that it names."""

import re
from dataclasses import dataclass
from datetime import UTC, tzinfo
from functools import cached_property

from actors.time import Instant
from habitat.memory import dates, traits, words
from habitat.memory.catalog import Catalog

LONGEST = 10_000
"""Characters of a query that are read."""
_WORD = re.compile(r"(\w+)(?:['’]s\b)?")


@dataclass
class Query:
    """A wake's routine recall goes by `terms` alone, so the rest is worked out when asked for."""

    text: str
    terms: list[str]
    names: list[str]
    """The terms of the speakers' names."""
    speakers: list[int]
    """In the order named."""
    left_out: list[str]
    """The words of those names, unless there is nothing else."""
    now: Instant
    zone: tzinfo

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
    terms = list(words.terms(text))
    if not catalog.speakers or catalog.speakers_by_term.keys().isdisjoint(words.meaningful(text)):
        return Query(text, terms, [], [], [], now, zone)
    speakers, named = _speakers(catalog, text)
    names = list(words.terms(" ".join(named)))
    if others := [term for term in terms if term not in names]:
        return Query(text, others, names, speakers, named, now, zone)
    return Query(text, terms, [], speakers, [], now, zone)


def _speakers(catalog: Catalog, text: str) -> tuple[list[int], list[str]]:
    """A word that several speakers share counts for those of whose names the most was said."""
    known = catalog.speakers_by_term
    named = [word for word in words.meaningful(text) if word in known]
    said = [speaker for word in named for speaker in known[word][:50]]
    speakers: list[int] = []
    for word in named:
        most = max(map(said.count, known[word][:50]))
        speakers += [speaker for speaker in known[word][:50] if said.count(speaker) == most]
    return list(dict.fromkeys(speakers)), named
