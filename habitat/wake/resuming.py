"""A wake that a stop, pause, cap or outage cut off goes on in the next, from its stored replies.

Staged and reading calls are made again, past the same guards. Immediate ones are not.
"""

from typing import NamedTuple

from habitat.agent.draft import Draft, Performed
from habitat.model import transcripts
from habitat.model.protocol import Turn
from habitat.model.replies import InvalidReply
from habitat.store.db import Txn
from habitat.store.state import Slot
from habitat.wake import dispatch, planning


class WakeProgress(NamedTuple):
    calls: tuple[int, ...]
    performed: dict[str, Performed]
    stranger: str


_PROGRESS = Slot[WakeProgress | None]("wake cut off", WakeProgress | None, None)


def save(draft: Draft, txn: Txn, _finished: bool) -> None:
    progress = WakeProgress(tuple(draft.answered), draft.performed, draft.exposure.stranger)
    _PROGRESS.set(txn, draft.agent.name, progress)


async def resume(draft: Draft) -> list[Turn]:
    """Stage the saved work in this draft, with no model call, and return its turns."""
    store, name = draft.agent.store, draft.agent.name
    if (progress := _PROGRESS.get(store, name)) is None:
        return []
    store.transact(_PROGRESS.set, name, None)  # Or work that crashes would do so at every wake.
    if not draft.exposure.admits("", progress.stranger):
        return []
    draft.performed.update(progress.performed)
    draft.answered += progress.calls
    turns = []
    for call in progress.calls:
        if (reply := transcripts.reply_of(store, call)) is None:  # Its text has been dropped.
            break
        try:
            plan = planning.plan(draft, dispatch.offered(draft), reply)
        except InvalidReply:  # Its tools are no longer on offer.
            continue
        draft.call = call
        turns.append(await dispatch.run(draft, plan))
        if draft.ending:
            return turns
    draft.call = 0  # This wake has yet to cost anything.
    return turns
