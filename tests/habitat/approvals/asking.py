"""Scripted agents that ask for things, and an operator who answers."""

import json

from habitat.approvals import inbox as view
from habitat.approvals import petitions
from habitat.home import homes
from habitat.model.price import Usage
from habitat.model.protocol import Reply
from tests.homes import calling, sleep, who

GIFT = ("give", {"to": "Bo", "usd": 1.5})


def doing(*calls, agent="Ada", **answers):
    """The agent makes these calls in its first wake, and everyone else only ever sleeps.

    Each of `answers` is the replies to one purpose, of which the last is repeated.
    """
    left = list(calls)

    def script(request):
        if replies := answers.get(request.purpose):
            reply = replies.pop(0) if len(replies) > 1 else replies[0]
            return Reply(text=json.dumps(reply), usage=Usage(100, 20))
        if request.purpose != "wake":
            return None
        now = [left.pop(0) for _ in list(left)] if who(request) == agent else []
        return calling(*now, sleep())

    return script


def inbox(home):
    with homes.snapshot(home) as db:
        return [view.as_json(db, petition) for petition in petitions.everything(db)]


def outcomes(home):
    return [item["outcome"] for item in inbox(home)]


def answer(home, outcome, *numbers, note=""):
    kind = "revoke" if outcome == "revoke" else "answer"
    return homes.submit(home, kind, {"numbers": numbers, "outcome": outcome, "note": note})
