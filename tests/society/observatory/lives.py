"""A small society that has done one of everything, with markup in every text that it wrote."""

import json

from habitat.home import homes
from habitat.model.price import Usage
from habitat.model.protocol import Reply
from tests.homes import calling, run, sleep, small_home, who

START, NOON = "2026-01-01T08:00:00Z", "2026-01-01T12:00:00Z"


def hostile(field):
    """If any of it became markup, there would be an element of the class `pwned`."""
    return (
        f"{field} </p></textarea><img class=pwned src=x onerror=alert(1)>"
        "<script class=pwned>alert(1)</script> [a](javascript:alert(1)) ${1+1} \"'><b class=pwned>"
    )


FIRST_WAKE = (
    ("note", {"to": "Bo", "text": hostile("NOTE")}),
    ("note", {"to": "operator", "text": hostile("REPORT")}),
    ("post", {"text": hostile("POST")}),
    ("rewrite_self", {"file": "SOUL", "text": hostile("SOUL")}),
    ("goal", {"title": "<b class=pwned>TITLE", "progress": hostile("PROGRESS"), "status": "open"}),
    ("write_file", {"path": "<b class=pwned>.md", "text": hostile("FILE")}),
    ("give", {"to": "Bo", "usd": 1.5}),
    ("request", {"what": "<b class=pwned>WISH", "why": hostile("WHY")}),
    sleep(hostile("JOURNAL"), carry_forward=hostile("CARRY")),
)


def lived(path):
    """A day and a night. Ada's gift of $1.50 to Bo waits for a yes, as no. 1."""
    home = small_home(
        path,
        each=f'heartbeat = "4h"\nchannels = ["commons"]\nspine = {json.dumps(hostile("SPINE"))}',
        budget='seed = "10.00"\ndaily_cap = "5.00"',
        more='[approvals]\ntools = ["give"]\nrequests = true',
    )
    (home / "DOCTRINE.md").write_text(f"- {hostile('RULE')}\n")
    run(home, "24h", _script())
    guest = {"text": hostile("GUEST"), "name": "Mallory"}
    homes.submit(home, "chat", guest)
    return home


def _script():
    wakes = {"Ada": 0, "Bo": 0}

    def script(request):
        name = who(request)
        if request.purpose == "dream":
            line = [{"text": hostile("DREAM"), "entries": [1]}]
            dream = {"happened": line, "recurs": [], "attend": []}
            return Reply(text=json.dumps(dream), usage=Usage(100, 20))
        if request.purpose != "wake":
            return None
        wakes[name] += 1
        if (name, wakes[name]) == ("Ada", 1):
            return calling(*FIRST_WAKE)
        return calling(sleep(f"Entry {wakes[name]} of {name}: Über den Fluß, 100% sure."))

    return script
