"""The operator's room: alerts, the inbox and digests go there, and answers come back."""

import re
from collections.abc import Iterable, Sequence

from habitat.approvals import inbox, petitions
from habitat.approvals.petitions import Petition
from habitat.errors import BadInput
from habitat.records import events
from habitat.store.db import Db
from habitat.store.state import EVERYONE
from society.features.channels import outbox
from society.features.channels.host import ChannelActor
from world.channels.protocol import OPERATORS, Incoming, Outgoing
from world.channels.splitting import FENCE

HELP = (
    "Answer with `!yes 3`, `!always 3` or `!no 3`, and a note after it if you like. "
    "`!revoke 3` takes back a yes, and `!inbox` lists what waits."
)
_ANSWER = re.compile(
    r"!(yes|always|no|revoke)\s+#?([0-9]{1,18})(?![\w.,]*\w)[\s:,.]*(.*)", re.I | re.S
)
_LABELS = {events.ALERT: "Alert", events.RECOVERY: "Mended"}
_MOST_LISTED = 20
_LONGEST_PETITION = 6_000
_LONGEST_DIGEST = 8_000


def obey(host: ChannelActor, message: Incoming) -> None:
    """The reply's key is also what keeps a command from being obeyed twice."""
    key = f"reply:{message.key}"
    is_operator = message.is_by_one_of(host.table.operators)
    is_command = is_operator and message.text.startswith("!")
    if is_command and not outbox.has(host.society.store, host.name, key):
        reply = _reply(host, message.text)
        post = Outgoing(key, OPERATORS, reply, thread=message.thread, reply_to=message.key)
        outbox.stage(host.society, host.name, post)


def _reply(host: ChannelActor, command: str) -> str:
    store = host.society.store
    if command.strip().casefold() == "!inbox":
        return _listing(store, petitions.waiting(store)) or "Nothing waits for you."
    if (answer := _ANSWER.fullmatch(command)) is None:
        return HELP
    outcome, note = answer[1].lower(), answer[3].strip()
    if re.fullmatch(r"[\d\s,#]+", note):
        return "Answer one number at a time."
    payload = {"numbers": [int(answer[2])], "outcome": outcome, "note": note}
    try:
        return _block([host.apply("revoke" if outcome == "revoke" else "answer", payload)])
    except BadInput as refusal:
        return _block([str(refusal)])


def pass_on_news(host: ChannelActor) -> None:
    """What has happened since the last look. The first look begins with this run."""
    if host.table.operator_room is None:
        return
    society, store = host.society, host.society.store
    seen = _cursor(host, "event", society.run.last_event_when_opened)
    if news := events.after(store, seen):
        alerts = [f"{_LABELS[e.kind]}: {e.text}" for e in news if e.kind in _LABELS]
        _tell(host, f"alerts:{seen}", _block(_some(alerts, "`society status`")) if alerts else "")
        host.set_mark("event", str(news[-1].id))
        asked = _cursor(host, "petition", 0)
        if fresh := [petition for petition in petitions.waiting(store) if petition.id > asked]:
            _tell(host, f"inbox:{asked}", _listing(store, fresh))
            host.set_mark("petition", str(fresh[-1].id))
    if host.table.digests:
        _pass_on_digests(host)


def _pass_on_digests(host: ChannelActor) -> None:
    """Only the newest: whoever was away for a week has the others in digests/."""
    newest = host.society.store.row(
        "SELECT id, path, text FROM documents WHERE agent = ? AND path > 'digests/'"
        " AND path < 'digests0' ORDER BY path DESC, version DESC LIMIT 1",
        EVERYONE,
    )
    number, path, text = newest or (0, "", "")
    if number > _cursor(host, "digest", number) and text:
        if len(text) > _LONGEST_DIGEST:
            start, _, _ = text[:_LONGEST_DIGEST].rpartition("\n")
            text = f"{start}\n\nThe rest is in {path}."
        _tell(host, f"digest:{number}", text)
        host.set_mark("digest", str(number))


def _cursor(host: ChannelActor, name: str, otherwise: int) -> int:
    if (mark := host.mark(name)) is None:
        host.set_mark(name, mark := str(otherwise))
    return int(mark)


def _tell(host: ChannelActor, key: str, text: str) -> None:
    if text:
        post = Outgoing(f"{key}@{host.society.started}", OPERATORS, text)
        outbox.stage(host.society, host.name, post)


def _listing(db: Db, waiting: Sequence[Petition]) -> str:
    """A yes is to a petition's whole text, so one that is too long is not shown in part."""
    blocks = []
    for petition in waiting[:_MOST_LISTED]:
        lines = list(inbox.lines(db, petition))
        if sum(map(len, lines)) > _LONGEST_PETITION:
            lines[1:] = [f"    It is too long to show. Read it: society inbox HOME {petition.id}"]
        blocks.append(_block(lines))
    if len(waiting) > _MOST_LISTED:
        blocks.append(f"{len(waiting) - _MOST_LISTED:,} more wait, which `society inbox` lists.")
    return "\n".join([*blocks, HELP]) if blocks else ""


def _some(lines: Sequence[str], where: str) -> list[str]:
    rest = len(lines) - _MOST_LISTED
    return [*lines[:_MOST_LISTED], *([f"…and {rest:,} more. See {where}."] if rest > 0 else [])]


def _block(lines: Iterable[str]) -> str:
    """Shown as written: nothing in it can close the block, or pass for our words."""
    text = "\n".join(lines).replace("``", "`\u200b`\u200b")
    return f"{FENCE}\n{text}\n{FENCE}"
