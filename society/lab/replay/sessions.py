"""Living through one session again: the same config, inputs and stop, at the same points."""

import json
from collections.abc import Callable
from contextlib import AsyncExitStack
from functools import partial

from actors.real_clock import RealClock
from habitat import config_file, registry
from habitat.agent.context import Society, StandIns
from habitat.errors import Failure
from habitat.feature import Features, features_of
from habitat.files.editable import EditableFiles
from habitat.home import homes, input_dispatcher, roster
from habitat.memory import embedding
from habitat.records.life import LIFE
from habitat.secrets import Scrubber
from habitat.store.replay_log import (
    BEGAN,
    ENDED,
    LAST_INPUT,
    OPENED,
    REFEREED,
    STOPPING,
    WITH_PLUGINS,
)
from society.features.embodiment.worlds import stage_of
from society.lab.replay import standins
from society.lab.replay.record import Session
from society.lab.replay.replay_store import Halt, ReplayStore
from society.lab.replay.standins import Recollection, RecordedModels
from society.models.engines import describe
from society.runtime import daemon
from society.runtime.care import logs

EDIT = "edit"
_REFEREE = "society/referee"
_AS_RECORDED = "the record stops here"
_FIRST, _LAST = "", "~"
"""Names whose turns come before and after those of all actors at an instant."""


class _Files(EditableFiles):
    """No file is read or written."""

    def __init__(self, store: ReplayStore, take_edits: Callable[[], None]) -> None:
        super().__init__(store, Scrubber(()))
        self._take_edits = take_edits

    def take_edits(self, *agents: str) -> None:
        self._take_edits()

    def take_edits_for_a_wake(self, agent: str) -> None:
        self._take_edits()

    def drop_removed_prompts(self, agent: str) -> None:
        pass

    def write(self) -> None:
        pass

    def edit(self, agent: str, path: str, text: str | None) -> None:
        self._store.transact(self._store_edit, agent, path, text)


class _Outside:
    """Puts in the record's inputs and stops: in the dispatcher's turn, or else at once."""

    def __init__(
        self, society: Society, store: ReplayStore, session: Session, files: _Files
    ) -> None:
        self._society, self._store = society, store
        self._kinds = {EDIT, *(kind for each in features_of(society) for kind in each.inputs)}
        self._stops = [mark for mark in session.marks if mark.subject == STOPPING]
        self._next: tuple[int, str, str, str] | None = None
        self._is_taking = self._is_running = False
        self._files = files

    def begin_run(self) -> None:
        self._is_running = True
        self.look_ahead()

    def look_ahead(self) -> None:
        store, clock = self._store, self._society.clock
        first = "SELECT id, kind, payload, outcome, refused FROM inputs WHERE txn = ? ORDER BY id"
        row = store.record.db.row(first, store.step)
        self._next = row[:4] if row and (row[1] in self._kinds or row[4]) else None
        if not self._is_running:
            return
        if self._next is not None and (time := store.step_time) is not None:
            name = _FIRST if self._is_early else input_dispatcher.INPUT_DISPATCHER
            clock.at(time, name, partial(self._turn, name))
        while self._stops and (store.step is None or self._stops[0].after < store.step):
            stop = self._stops.pop(0)
            clock.at(stop.time, _LAST, partial(self._stop, json.loads(stop.value)))

    def take_early(self) -> None:
        while self._is_early and self._take():
            pass

    def take_all(self, through: int | None = None) -> None:
        while (through is None or (self._store.step or 0) <= through) and self._take():
            pass

    @property
    def _is_early(self) -> bool:
        """The dispatcher says what came of each input that it applies."""
        return self._next is not None and not self._next[3]

    async def _turn(self, name: str) -> None:
        if name == _FIRST:
            self.take_early()
        else:
            self.take_all()

    async def _stop(self, has_failed: bool) -> None:
        self._society.run.stop(_AS_RECORDED, failed=has_failed)

    def _take(self) -> bool:
        store, step = self._store, self._store.step
        if self._next is None or self._is_taking or store.step_time != store.clock.now():
            return False
        row, kind, payload, outcome = self._next
        self._is_taking = True
        try:
            if kind == EDIT:
                self._files.edit(**json.loads(payload))
            else:
                store.leave_input(row)
                input_dispatcher.apply_waiting(self._society)
                if not outcome:
                    store.write_unversioned(
                        "UPDATE inputs SET outcome = '' WHERE id = ? AND NOT refused", row
                    )
        finally:
            self._is_taking = False
        return store.step != step


async def replay_session(
    store: ReplayStore, session: Session, models: RecordedModels
) -> str | None:
    """Afterwards, the store tells whether it kept in step. Return a fault that stopped it."""
    store.sit(session.start.time)
    text = store.record.config_taken_in(session)
    config = (
        roster.config_in_force(store) if text is None else config_file.parse(text, "An old config")
    )
    if config is None:  # It was opened, and failed before its first config was taken in.
        return None
    if session.mark(WITH_PLUGINS) is not None:
        config = config_file.with_plugins(config, store.home)
    unconnected = registry.of(config, may_connect=False)
    features = Features(standins.offline(each, models) for each in unconnected)
    files = _Files(store, lambda: outside.take_early())
    recorded = StandIns(
        external_facts=Recollection(store, session.marks), provider=lambda *_: models, files=files
    )
    society = Society.of(config, store, RealClock(), {}, recorded)
    society.services[Features] = features
    logs.send_to(lambda _: None, society, as_json=False)  # A crash shows as a difference.
    society.run.opened = session.value(OPENED)
    society.run.last_input_when_opened = session.value(LAST_INPUT) or 0
    outside: _Outside = _Outside(society, store, session, files)
    store.before_each, store.after_each = outside.take_early, outside.look_ahead
    embedding.uncache(store.home, config, store.record.db, session.start.txn, session.through)
    ended = session.mark(ENDED)
    store.follow(session.through if ended is None else ended.after)
    try:
        await _live(society, store, session, outside, models)
    except* Halt:
        pass
    if store.surplus and (session.value(ENDED) or session.mark(BEGAN) is None):
        store.is_out_of_step = True
    if ended is not None and store.step is None and not store.is_out_of_step:
        store.follow(session.through)
        try:
            daemon.close_open_work(society)
        except Halt:
            store.is_out_of_step = True
    why = society.run.stop_reason
    return why if society.run.failed and why != _AS_RECORDED else None


async def _live(
    society: Society,
    store: ReplayStore,
    session: Session,
    outside: _Outside,
    models: RecordedModels,
) -> None:
    for feature in features_of(society):
        if feature.name not in {each.name for each in registry.built_in()}:
            feature.on_open(society)  # What a built-in one does there is in the record's inputs.
    homes.bring_up(society)
    began = session.mark(BEGAN)
    outside.take_all(None if began is None else began.after)
    if began is None and store.step is None:
        return
    settings = [agent.settings for agent in society.agents.values()]
    try:
        tables = society.config.models_in_use(also=settings)
    except ValueError as error:
        raise Failure(f"A model that an earlier event chose {error}") from None
    society.engines.update(
        {name: society.wrapped(describe(name, table, models)) for name, table in tables.items()}
    )
    async with AsyncExitStack() as stack:
        await daemon.open_services(society, stack)
        if began is None:  # It failed to start.
            return
        until = session.value(BEGAN)
        actors = daemon.prepare(society, until)
        outside.take_all()
        outside.begin_run()
        for look in (mark for mark in session.marks if mark.subject == REFEREED):
            if look.time >= society.clock.now():
                society.clock.at(look.time, _REFEREE, partial(_look, society, look.value))
        actors.start()
        last = max(store.record.time_of(session.through), session.start.time)
        await society.clock.run(last if until is None else min(until, last))


async def _look(society: Society, noted: str) -> None:
    """All that a trial's referee does to the history."""
    name, is_over = json.loads(noted)
    if (stage := stage_of(society.agents[name])) is not None:
        await stage.advance()
    if is_over:
        society.store.transact(LIFE.set, name, LIFE.get(society.store, name)._replace(paused=True))
