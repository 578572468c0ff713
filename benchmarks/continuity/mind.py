"""The scripted mind. It is given the text of each request, and two things more.

- Each agent's own lines, as their hour comes. Nothing marks a planted one.
- Which sentences agree or contradict, in place of understanding them. It consults that only for
  two sentences in one request. Most such sentences are everyday ones that nobody asks about.

It never sees a question before it is asked. Having no sense of what matters, it tosses a coin for
what to retell and what to believe, and dreams of whatever has the rarest words.
"""

import json
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from random import Random
from typing import Any

from benchmarks.continuity.script import AGENT, OPERATOR, PEERS, Claim, Line
from habitat.model.protocol import Reply, Request, calling

START = datetime(2026, 1, 1, 8, tzinfo=UTC)
RETOLD = BELIEVED = 0.5
"""The share of others' sentences that it retells, and of all sentences that become beliefs."""

_NOW = re.compile(r"It is \w+ (\d+ \w+ \d+, \d+:\d+)\.")
_HEARD = re.compile(rf'(?m)^Other, (?:the )?({"|".join((OPERATOR, *PEERS))})([^"]*): "(.*)"$')
_MEMORY = re.compile(r'(?m)^([A-Z]\d+) \((.*?)\) "(.*)"')
_ENTRY = re.compile(r'(?m)^Entry (\d+): "(.*)"')
_DREAMT = re.compile(r'(?m)^(?:(S\d+), )?[^"\n]*"(.*)" \[([\d, ]+)\]$')
_ATTRIBUTION = re.compile(r"^\w+ wrote: ")
_STORY_LINES = 10


class Mind:
    def __init__(self, lines: Sequence[Line], claims: Mapping[str, Claim], seed: int) -> None:
        self._claims, self._seed = claims, seed
        self._lines = {
            name: deque(line for line in lines if line.speaker == name) for name in (AGENT, *PEERS)
        }

    def reply(self, name: str, request: Request) -> Reply | None:
        """Return None for the requests that are left to `rules`, such as the critic's."""
        if request.purpose == "wake":
            return self._wake(request) if name == AGENT else self._speak(name, request)
        jobs = {"memory": self._keep, "dream": self._dream, "story": self._story}
        job = jobs.get(request.purpose)
        return job and Reply(json.dumps(job(request.opening)))

    def _speak(self, peer: str, request: Request) -> Reply:
        due = self._due(peer, request)
        notes = [("note", {"to": AGENT, "text": x.text}) for x in due if x.place == "note"]
        posts = [("post", {"text": x.text}) for x in due if x.place == "room"]
        return calling(*notes, *posts, _sleep(x.text for x in due if x.place == "journal"))

    def _wake(self, request: Request) -> Reply:
        """Recall each new question in its own words. Then answer, and write the journal."""
        heard = [
            (speaker, sentence)
            for speaker, how, text in _HEARD.findall(request.opening)
            if "earlier" not in how
            for sentence in _sentences(text)
        ]
        asked = [(speaker, sentence) for speaker, sentence in heard if sentence.endswith("?")]
        if asked and not request.turns:
            return calling(*(("recall", {"query": question}) for _, question in asked))
        askers = dict.fromkeys(speaker for speaker, _ in asked)
        answers = [("note", {"to": to, "text": "I have thought about it."}) for to in askers]
        retold = [f"{who} wrote: {said}" for who, said in heard if self._toss(RETOLD, who, said)]
        own = [line.text for line in self._due(AGENT, request)]
        return calling(*answers, _sleep([*own, *retold]), step=len(request.turns))

    def _due(self, name: str, request: Request) -> list[Line]:
        told = _NOW.findall(request.opening)[-1]
        now = datetime.strptime(told, "%d %B %Y, %H:%M").replace(tzinfo=UTC)
        waiting, due = self._lines[name], []
        while waiting and START + timedelta(hours=waiting[0].hour) <= now:
            due.append(waiting.popleft())
        return due

    def _keep(self, request: str) -> dict[str, list[dict[str, Any]]]:
        """Check each new sentence against all that is shown before it, as the prompt asks."""
        answer: dict[str, list[dict[str, Any]]] = {"adds": [], "supersedes": [], "merges": []}
        held, _, new = request.partition("# New entries")
        shown = [(label, x) for label, _, text in _MEMORY.findall(held) for x in _sentences(text)]
        beliefs = {label for label, how, _ in _MEMORY.findall(held) if "hypothesis" in how}
        for entry, how, text in _MEMORY.findall(new):
            for sentence in _sentences(text):
                is_told = "from" in how or _ATTRIBUTION.match(sentence)
                cited = {"entries": [entry], "evidence": "told" if is_told else "observed"}
                label = f"N{len(shown)}"
                belief = {"id": label, "text": _bare(sentence), "kind": "semantic", **cited}
                wrong = [each for each in shown if self._contradict(each[1], sentence)]
                same = [b for b, said in shown if b in beliefs and self._agree(said, sentence)]
                shown = [each for each in shown if each not in wrong]
                if wrong:
                    answer["supersedes"] += [
                        {"belief": old, "was": "superseded", **belief} for old, _ in wrong
                    ]
                elif same:
                    answer["merges"].append({"belief": same[0], **cited})
                    continue
                elif sentence.endswith(".") and self._toss(BELIEVED, "keeper", _bare(sentence)):
                    answer["adds"].append(belief)
                else:
                    shown.append((entry, sentence))
                    continue
                beliefs.add(label)
                shown.append((label, sentence))
        return answer

    def _dream(self, request: str) -> dict[str, object]:
        lines = [(x, [int(n)]) for n, text in _ENTRY.findall(request) for x in _sentences(text)]
        return {"happened": self._striking(lines, request)[:4], "recurs": [], "attend": []}

    def _story(self, request: str) -> dict[str, object]:
        """Add two lines. Drop those that the week contradicts, and then any to make room."""
        story = {label: text for label, text, _ in _DREAMT.findall(request) if label}
        nights = _DREAMT.findall(request.partition("# This week's dreams")[2])
        lines = [(text, json.loads(f"[{entries}]")) for _, text, entries in nights]
        week = self._striking(lines, request)[:5]
        drop = [s for s in story if any(self._contradict(story[s], text) for text, _ in lines)]
        rest = [label for label in story if label not in drop]
        drop += Random(request).sample(rest, max(len(rest) + 2 - _STORY_LINES, 0))
        return {"week": week, "add": week[:2], "drop": drop}

    def _striking(self, lines: Sequence[tuple[str, list[int]]], request: str) -> list[object]:
        """Return the statements that no later one contradicts, those with rare words first."""
        counts = Counter(request.lower().split())
        standing = [
            (text, entries)
            for place, (text, entries) in enumerate(lines)
            if text.endswith(".") and not any(self._contradict(text, x) for x, _ in lines[place:])
        ]
        standing.sort(key=lambda line: -sum(counts[w] == 1 for w in line[0].lower().split()))
        return [{"text": text, "entries": entries} for text, entries in standing]

    def _contradict(self, one: str, other: str) -> bool:
        first, second = self._claims.get(_bare(one)), self._claims.get(_bare(other))
        return bool(first and second and first.subject == second.subject and first != second)

    def _agree(self, one: str, other: str) -> bool:
        first, second = (self._claims.get(_bare(each), _bare(each)) for each in (one, other))
        return first == second

    def _toss(self, share: float, *about: str) -> bool:
        """The same words get the same toss, so two versions of Society meet the same mind."""
        return Random(f"{self._seed} {about}").random() < share


def _sleep(said: Iterable[str]) -> tuple[str, dict[str, str]]:
    return "sleep", {"journal": " ".join(said) or "Nothing new."}


def _sentences(text: str) -> Iterator[str]:
    return (each for each in re.split(r"(?<=[.?])\s+", text) if each != "Nothing new.")


def _bare(sentence: str) -> str:
    return _ATTRIBUTION.sub("", sentence)
