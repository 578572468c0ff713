"""A copy of one agent, in a scratch store: its self, its prompts and its rules about judges."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from pathlib import Path

from actors.real_clock import RealClock
from dreams.judgement.learn import LEARNED_THROUGH
from habitat import prompts
from habitat.errors import BadInput
from habitat.files.copies import place
from habitat.home import homes, recording
from habitat.money.meter import CallAccount, Meter
from habitat.records import documents, workspace
from habitat.secrets import Scrubber
from habitat.settings.load import Config
from habitat.settings.schema import AgentConfig
from habitat.sources import OPERATOR
from habitat.store.db import Db, Txn
from habitat.store.state import EVERYONE
from habitat.store.writer import Store
from habitat.text import read_text
from society.models.engines import open_engines
from society.runtime.side_budget import SideBooks, SideBudget, side_meter

_TABLES = ("submissions", "opinions", "hunches", "hunch_trials")


@dataclass(frozen=True)
class AgentCopy:
    store: Store
    meter: Meter
    account: CallAccount
    scrubber: Scrubber
    budget: SideBudget


@asynccontextmanager
async def copy_of(
    home: Path, config: Config, settings: AgentConfig, model: str
) -> AsyncIterator[AgentCopy]:
    recording.refuse_calls(home, [model])
    name, wall, secrets = settings.name, RealClock(), homes.find_secrets(config)
    try:
        chosen = config.model(model).rooted(home)
    except ValueError as error:
        raise BadInput(f"--model {model!r} {error}") from None
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="society-foresee-"))
        store = stack.enter_context(closing(Store(Path(folder), wall)))
        with homes.snapshot(home) as db:
            store.transact(_copy, db, home, settings)
        engines = await stack.enter_async_context(open_engines({model: chosen}, secrets, wall))
        budget = SideBudget.of(home, config, name, "foresee")
        meter = side_meter(SideBooks(home), config, budget)
        yield AgentCopy(
            store, meter, CallAccount(name, engines[model]), Scrubber(secrets.values()), budget
        )


def _copy(txn: Txn, db: Db, home: Path, settings: AgentConfig) -> None:
    name = settings.name
    for path in documents.SELF:
        born_with = getattr(settings, path.removesuffix(".md").lower())
        version = documents.latest(db, name, path)
        documents.write(txn, name, path, version.text if version else born_with, OPERATOR)
    for owner in (EVERYONE, name):  # From the files, so that a prompt can be tried before a run.
        for file in sorted((home / place(owner, prompts.FOLDER)).glob("*.md")):
            text = read_text(file, max_bytes=workspace.MAX_FILE_BYTES)
            documents.write(txn, owner, f"{prompts.FOLDER}/{file.name}", text, OPERATOR)
    for table in _TABLES:
        rows = db.execute(f"SELECT * FROM {table} WHERE agent = ?", name)
        marks = ", ".join("?" * len(rows.description))
        for row in rows:
            txn.execute(f"INSERT INTO {table} VALUES ({marks})", *row)
    LEARNED_THROUGH.set(txn, name, txn.value("SELECT max(id) FROM opinions") or 0)
