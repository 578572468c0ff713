"""The operator's controls. Each submits the same input as the command of its name."""

import shlex
from functools import partial
from typing import Any, Literal

from pydantic import Field

from actors.time import iso
from habitat.approvals import inbox, petitions
from habitat.errors import BadInput
from habitat.home import homes, roster
from habitat.life import verbs
from habitat.life.operator_input import MAX_ANSWER_CHARACTERS, gift_of, note_in
from habitat.text import storable
from society.features.channels import grants
from society.homes import fork as forks
from society.observatory.api import Form, acting, reading
from society.observatory.context import ViewContext
from society.observatory.site import Site
from society.runtime import health

_MOST_WAITING = 50
_LAST_ENDED = 10


class AgentForm(Form):
    agent: str = Field("all", max_length=200)


class NoteForm(AgentForm):
    text: str


class PostForm(Form):
    room: str | None = Field(None, max_length=200)
    text: str


class GiftForm(AgentForm):
    dollars: str = Field(max_length=100)


class AnswerForm(Form):
    number: int = Field(ge=1, lt=2**63)
    outcome: Literal["yes", "always", "no", "revoke"]
    note: str = Field("", max_length=MAX_ANSWER_CHARACTERS)


class ForkForm(Form):
    name: str = Field(max_length=100)
    at: str | None = Field(None, max_length=100)


def waiting(context: ViewContext) -> dict[str, Any]:
    db, unanswered = context.db, petitions.waiting(context.db)
    ended = "SELECT id FROM petitions WHERE ended IS NOT NULL ORDER BY ended DESC, id DESC LIMIT ?"
    answered = [petitions.find(db, number) for (number,) in db.rows(ended, _LAST_ENDED)]

    def shown(petition: petitions.Petition) -> dict[str, Any]:
        """Describe a request as the command does, spelling out invisible characters."""
        headline, *details = inbox.lines(db, petition)
        told = {"headline": headline, "details": [line.removeprefix("    ") for line in details]}
        return inbox.as_json(db, petition) | told

    return {
        "waiting": [shown(petition) for petition in unanswered[:_MOST_WAITING]],
        "more": max(0, len(unanswered) - _MOST_WAITING),
        "ended": [shown(petition) for petition in answered if petition],
        "in_force": inbox.yeses_in_force(db),
    }


def rooms(context: ViewContext) -> list[str]:
    """Return the rooms in which the operator can speak."""
    return [str(place) for place in grants.commons_places(context.config)]


def actors(context: ViewContext) -> health.Health | None:
    """Return the health of the running daemon, whatever moment is shown."""
    return health.read(context.site.home) if context.running else None


def say(site: Site, note: NoteForm) -> str:
    return _to_agents("say", site, note, text=_tidy(note.text))


def chat(site: Site, post: PostForm) -> str:
    return homes.submit(site.home, "chat", {"room": post.room, "text": _tidy(post.text)})


def _tidy(written: str) -> str:
    return note_in(storable(written).encode())


def fund(site: Site, gift: GiftForm) -> str:
    return _to_agents("fund", site, gift, micro_usd=gift_of(gift.dollars))


def _to_agents(kind: str, site: Site, whom: AgentForm, **payload: object) -> str:
    with homes.snapshot(site.home) as db:
        if roster.config_in_force(db) is None:  # A slip must not be what gives birth to everyone.
            verbs.named(homes.load_config(site.home), [whom.agent])
    return homes.submit(site.home, kind, {"agents": [whom.agent], **payload})


def halt(site: Site, _: Form) -> str:
    if not homes.is_running(site.home):
        return "No daemon is running."
    return homes.submit(site.home, "halt", {})


def answer(site: Site, given: AnswerForm) -> str:
    note = storable(given.note).strip()
    payload = {"numbers": [given.number], "outcome": given.outcome, "note": note}
    return homes.submit(site.home, "revoke" if given.outcome == "revoke" else "answer", payload)


def fork(site: Site, wanted: ForkForm) -> str:
    """Fork into a folder beside this home. A page may not choose where files go."""
    name = wanted.name.strip()
    if not name or name.startswith((".", "-")) or not name.isprintable() or {*name} & {*"/\\"}:
        raise BadInput("Give the new folder a plain name, with no slash, such as what-if.")
    new, at = site.home.parent / name, forks.moment(site.home, wanted.at) if wanted.at else None
    made = forks.fork(site.home, new, at=at)
    when = "" if made.time is None else f" at {iso(made.time)}"
    go_on = f"To let it live on: society run {shlex.quote(str(new))}"
    return "\n".join([f"Forked{when}.", *made.notes, go_on])


ROUTES = [
    reading("inbox", waiting),
    reading("rooms", rooms),
    reading("actors", actors, rewind=False),
    acting("say", NoteForm, say),
    acting("chat", PostForm, chat),
    acting("fund", GiftForm, fund),
    acting("pause", AgentForm, partial(_to_agents, "pause")),
    acting("resume", AgentForm, partial(_to_agents, "resume")),
    acting("halt", Form, halt),
    acting("answer", AnswerForm, answer),
    acting("fork", ForkForm, fork),
]
