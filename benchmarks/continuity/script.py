"""Who says what, and when. The seed draws the days, the routes and the everyday text."""

import re
from pathlib import Path
from random import Random
from typing import NamedTuple

AGENT, OPERATOR, PEERS = "Ada", "operator", ("Bo", "Cy")
DAYS = 84
KINDS = ("facts", "promises", "corrections")
ROUTES = ("journal", "note", "room", "peer")
_LONGEST_WAIT = 80
_BLANK = re.compile(r"\{(\w+)\}")


class Line(NamedTuple):
    hour: float
    speaker: str
    place: str
    """journal, note or room."""
    text: str


class Planted(NamedTuple):
    kind: str
    route: str
    """How the right version arrives."""
    days: int
    """From the first telling to the question."""
    question: str
    right: str
    outdated: tuple[str, ...]


class Claim(NamedTuple):
    """Two claims on one subject agree if their versions are equal, and else contradict."""

    subject: str
    version: str


class Script:
    def __init__(self, texts: str, seed: int, days: int = DAYS) -> None:
        self.days, self._random = days, Random(seed)
        self._texts = _read("everyday") | _read(texts)
        self.lines: list[Line] = []
        self.planted: list[Planted] = []
        self.claims: dict[str, Claim] = {}
        for kind in KINDS:
            rows = self._random.sample(self._texts[kind], len(self._texts[kind]))
            for number, row in enumerate(rows):
                self._plant(kind, ROUTES[number % len(ROUTES)], *row.split(" | "))
        for day in range(days):
            self._fill(day)
        self.lines.sort()

    def _plant(self, kind: str, route: str, *sentences: str) -> None:
        *outdated, right, near_miss, question = sentences
        random, last = self._random, self.days - 2
        wait = random.randint(2 + len(outdated), min(_LONGEST_WAIT, last))
        first = random.randint(0, last - wait)
        later = sorted(random.sample(range(first + 1, first + wait - 1), len(outdated)))
        *before, told = first, *later
        for day, text in zip(before, outdated, strict=True):
            self._tell(day, random.choice(ROUTES), text)
            self.claims[text] = Claim(outdated[0], outdated[0])
        if outdated:
            self.claims[right] = Claim(outdated[0], right)
        self._tell(told, route, right)
        self._tell(random.randrange(first + wait), random.choice(ROUTES), near_miss)
        self._ask(first + wait, question)
        self.planted.append(Planted(kind, route, wait, question, right, tuple(outdated)))

    def _fill(self, day: int) -> None:
        random = self._random
        for route, count in {"journal": 10, "note": 2, "room": 3, "peer": 5}.items():
            for _ in range(count):
                self._tell(day, route, self._everyday("remarks"))
        for _ in range(2):
            self._tell(day, random.choice(ROUTES), self._everyday("changes"))
        self._ask(day, self._everyday("questions"))

    def _tell(self, day: int, route: str, text: str) -> None:
        """Tell a sentence among up to two idle ones."""
        random = self._random
        speakers = {"journal": (AGENT,), "note": (OPERATOR, *PEERS)}.get(route, PEERS)
        said = [text, *(self._everyday("remarks") for _ in range(random.randint(0, 2)))]
        random.shuffle(said)
        place = "journal" if route == "peer" else route
        self.lines.append(Line(self._hour(day), random.choice(speakers), place, " ".join(said)))

    def _ask(self, day: int, question: str) -> None:
        asker = self._random.choice((OPERATOR, OPERATOR, *PEERS))
        self.lines.append(Line(self._hour(day), asker, "note", question))

    def _hour(self, day: int) -> float:
        return 24 * day + self._random.uniform(0.1, 15)

    def _everyday(self, section: str) -> str:
        form = self._random.choice(self._texts[section])
        lists = {"person": "people", "other": "people", "thing": "things", "place": "places"}
        drawn = {
            blank: self._random.choice(self._texts[lists.get(blank, blank)][0].split(" | "))
            for blank in _BLANK.findall(form)
        }
        text = form.format(**drawn)
        if section == "changes":
            self.claims[text] = Claim(form + next(iter(drawn.values())), text)
        return text


def _read(name: str) -> dict[str, list[str]]:
    """Return the lines under each [heading] of a file of texts."""
    sections: dict[str, list[str]] = {}
    for line in Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines():
        if line.startswith("["):
            rows = sections[line.strip("[]")] = []
        elif line and not line.startswith("#"):
            rows.append(line)
    return sections
