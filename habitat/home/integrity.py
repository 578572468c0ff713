"""`society check`: everything that must be true of a home, even straight after a crash."""

from collections.abc import Iterator
from pathlib import Path

from habitat import sources
from habitat.files import editable
from habitat.files.logs import LOGS
from habitat.home import homes
from habitat.model import transcripts
from habitat.money import calls, ledger, watermark
from habitat.records import journal
from habitat.store import damage, seals
from habitat.store.db import Db
from society.features.earning import bounties, payments
from society.features.publishing import sites


def problems(home: Path) -> list[str]:
    homes.load_config(home)
    running, mark = homes.is_running(home), watermark.read(home)
    with homes.snapshot(home) as db:
        return damage.find(db) or [
            *filter(None, [watermark.loss(db, mark)]),
            *in_history(db),
            *editable.verify(db, home),
            *sites.verify(db, home),
            *(problem for log in LOGS for problem in log.verify(db, home, growing=running)),
        ]


def in_history(db: Db) -> list[str]:
    return [
        *ledger.verify(db),
        *calls.verify(db),
        *_doubled_payments(db),
        *payments.verify(db),
        *bounties.verify(db),
        *journal.verify(db),
        *_missing_entries(db),
        *_unfounded_dream_lines(db),
        *(f"the reply to call {call} is not as it came" for call in transcripts.tampered(db)),
        *seals.verify(db),
    ]


def _doubled_payments(db: Db) -> Iterator[str]:
    for account, kind, memo in db.execute(
        "SELECT account, kind, memo FROM ledger WHERE kind IN ('seed', 'income') AND micro_usd > 0"
        " GROUP BY account, kind, iif(kind = 'income', memo, '') HAVING count(*) > 1"
    ):
        yield f"the ledger paid {account} its {kind} more than once ({memo})"


def _missing_entries(db: Db) -> Iterator[str]:
    """A chain cannot show that its end was cut off. But whoever went to sleep wrote an entry."""
    for name, wakes in db.execute(
        "SELECT agent, count(*) FROM actions WHERE tool = 'sleep' AND outcome = 'ok' GROUP BY agent"
    ):
        if (entries := journal.length(db, name)) < wakes:
            yield f"the journal of {name} has {entries} entries for {wakes} wakes"


def _unfounded_dream_lines(db: Db) -> Iterator[str]:
    for dream, cited in db.execute("SELECT dream, sources FROM dream_lines"):
        for source in sources.unpack(cited):
            entry = sources.parse_entry_id(source)
            if entry is None or journal.find(db, *entry) is None:
                yield f"dream {dream} cites {source}, which is not in the journal"
