"""A proposal for the doctrine, as the operator's inbox shows it."""

from collections.abc import Iterator
from typing import Any

from dreams.doctrine import ratifying
from habitat import sources
from habitat.approvals.petitions import Petition
from habitat.records import journal
from habitat.store.db import Db
from habitat.text import clip, quote


def lines(db: Db, petition: Petition) -> Iterator[str]:
    yield from (f"- {rule}" for rule in ratifying.operation_of(petition).replaces)
    if petition.text:
        yield f"+ {petition.text}"
    for cited in filter(None, map(sources.parse_entry_id, petition.sources)):
        if entry := journal.find(db, *cited):
            yield f"{entry.id}: {quote(clip(entry.text, 60))}"
    for vote in ratifying.votes_on(db, petition):
        why = f": {quote(vote.why)}" if vote.why else "."
        yield f"{vote.voter} voted {'yes' if vote.yes else 'no'}{why}"
    if petition.outcome is None and ratifying.touches_the_operators_rules(db, petition):
        yield "It touches a rule that you wrote, so only you can ratify it."


def fields(db: Db, petition: Petition) -> dict[str, Any]:
    votes = ratifying.votes_on(db, petition)
    return {
        "replaces": ratifying.operation_of(petition).replaces,
        "votes": [{"agent": vote.voter, "yes": vote.yes, "why": vote.why} for vote in votes],
    }
