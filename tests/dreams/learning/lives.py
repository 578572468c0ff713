"""One agent whose wakes and support calls a test scripts."""

import json

from habitat.home import homes
from habitat.model.price import Usage
from habitat.model.protocol import Reply
from tests.homes import calling, sleep, small_home

PROCESSES = ("experience", "policy", "insight", "metacognition", "affordance", "homeostat")
CHORE = "write_file", {"path": "chores.md", "text": "Swept the yard."}
APPRAISAL = {
    "purpose": "It served.",
    "cost": "Little.",
    "others": "Nobody minded.",
    "surprise": "None.",
}


def home_with(path, *on, learning="", each="", more="", agents=("Ada",), budget=""):
    """Only the processes named are on. Twelve wakes a day, and a critic's call for every four."""
    switches = "".join(f"{name} = {str(name in on).lower()}\n" for name in PROCESSES)
    tables = f"[dreams]\nenabled = false\n[learning]\nbatch = 4\n{switches}{learning}\n{more}"
    return small_home(
        path, agents=agents, each=each, budget=budget, more=f"keeper = false\n{tables}"
    )


def answering(**by_purpose):
    """Each answer is a function of the request. Unless told otherwise, a wake only sleeps."""

    def script(request):
        if request.purpose == "wake":
            calls = by_purpose.get("wake", lambda _: [sleep()])(request)
            if "experience" in by_purpose and calls == [sleep()] and not request.turns:
                calls = [CHORE, *calls]  # The critic waits for wakes in which something is done.
            return calling(*calls)
        if request.purpose in by_purpose:
            return Reply(json.dumps(by_purpose[request.purpose](request)), usage=Usage(100, 20))
        return None

    return script


def episode(request, place=0, **fields):
    entry = list(request.facts.wakes)[place]
    told = {"entries": [entry], "act": "I rang the bell.", "outcome": "The goats came home."}
    return told | APPRAISAL | fields


def teaching(lesson, **fields):
    return lambda request: {"episodes": [episode(request, lesson=lesson, **fields)]}


def marking(mark, words):
    """The critic gives this mark to the rule that has these words."""

    def answer(request):
        labels = [label for label, rule in request.facts.rules.items() if words in rule.text]
        return {"episodes": [episode(request, -1, **{mark: labels})]}

    return answer


def as_they_are(request):
    items = enumerate(request.facts.items, 1)
    return {"rules": [{"item": number, "rule": item.text} for number, item in items]}


def adopting(request):
    offer = request.facts.get("suggestions")
    shown = offer.shown if offer and not request.turns else ()
    return [*(("adopt", {"suggestion": number}) for number in shown), sleep()]


def writing_policy(text, then=adopting):
    """The agent writes its own POLICY in its first wake."""

    def wake(request):
        is_first = "journal" not in request.facts and not request.turns
        rewrite = "rewrite_self", {"file": "POLICY", "text": text}
        return [rewrite, sleep()] if is_first else then(request)

    return wake


def rows(home, select):
    with homes.snapshot(home) as db:
        return db.rows(select)


def file_of(home, name="POLICY.md"):
    return home / "agents" / "Ada" / name
