"""The curator's round: read the journals that it may read, and propose changes to the doctrine.

It reads entries and nothing else, so a dream stays with its dreamer.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, NamedTuple, get_args

from pydantic import AfterValidator, Field

from dreams.doctrine import rules
from dreams.doctrine.rules import RuleOperation, Verb
from dreams.night.consolidate import sample
from habitat.agent.process import Process
from habitat.errors import BadInput
from habitat.model import replies
from habitat.model.protocol import Block, Engine, Reply, Request, Schema
from habitat.model.replies import InvalidReply, Shape
from habitat.model.shapes import list_of, one_of, record, text
from habitat.prompts import Prompt
from habitat.records import documents, journal
from habitat.records.journal import Entry
from habitat.store.db import Db, Txn
from habitat.store.state import EVERYONE, Slot
from habitat.text import clip, quote

PURPOSE = "doctrine"
PROMPT = Prompt("dreams.doctrine", "doctrine")
ASK = Prompt("dreams.doctrine", "doctrine-question")
MOST_AT_ONCE = 3

_READ_THROUGH = Slot[int]("doctrine read through", int, 0)

_ENTRIES_CONSIDERED = 1_000
_TOKENS_PER_AUTHOR = 70


class _Proposed(Shape):
    op: Verb = "add"
    rule: Annotated[str, Field(max_length=400), AfterValidator(lambda t: " ".join(t.split()))] = ""
    replaces: list[int] = Field(default_factory=list, max_length=20)
    entries: list[str] = Field(default_factory=list, max_length=30)
    why: str = Field("", max_length=1_000)


class _Answer(Shape):
    operations: list[_Proposed] = Field(max_length=20)


class RuleProposal(NamedTuple):
    operation: RuleOperation
    reason: str
    evidence: tuple[str, ...]


class JournalSample(NamedTuple):
    entries: Sequence[Entry]
    through: int
    doctrine: str
    rules: Sequence[str]
    max_rules: int


@dataclass(frozen=True)
class Curate(Process[JournalSample, list[RuleProposal]]):
    """Without a usable answer, the entries wait for the next round."""

    skip_event = "doctrine refused"

    curator: str
    peers: Sequence[str] | None
    """Whose journals it may read, beside its own. None for everyone's."""
    max_rules: int
    known: Sequence[tuple[RuleOperation, str]]
    """What waits or was turned down, each with a word on which. None is proposed again."""
    propose: Callable[[Txn, RuleProposal, int], None]

    def find(self, db: Db, engine: Engine) -> JournalSample | None:
        authors = None if self.peers is None else (self.curator, *self.peers)
        after = _READ_THROUGH.get(db, self.curator)
        unread, _ = journal.unread(db, EVERYONE, authors, after, _ENTRIES_CONSIDERED)
        if len({author for _, author in unread}) < 2:
            return None
        entries = journal.at_positions(db, sorted(position for position, _ in unread))
        doctrine = documents.read(db, EVERYONE, documents.DOCTRINE) or ""
        shown = _fair_sample(entries, engine.prompt_tokens // 2)
        listed = rules.rules_of(doctrine)[: 2 * self.max_rules]
        return JournalSample(shown, entries[-1].position, doctrine, listed, self.max_rules)

    def request(self, db: Db, reading: JournalSample, engine: Engine) -> Request:
        def render(prompt: Prompt) -> tuple[str]:
            said = prompt.render(db, self.curator, small=engine.small, max_rules=self.max_rules)
            return (clip(said, engine.prompt_tokens // 4),)

        entries = (f"{entry.id}: {quote(entry.text)}" for entry in reading.entries)
        blocks = (*self._context(reading, engine), Block("journals", ("# Journals", *entries)))
        return Request(
            PURPOSE,
            stable=(Block("curator", render(PROMPT)),),
            fresh=(*blocks, Block("question", render(ASK))),
            max_output_tokens=engine.max_output_tokens,
            schema=_schema(reading, engine.small),
            facts=reading,
        )

    def _context(self, reading: JournalSample, engine: Engine) -> Iterator[Block]:
        room = engine.prompt_tokens // 5
        if reading.rules:
            each = max(room // len(reading.rules), 12)
            listed = (f"{n}. {quote(clip(rule, each))}" for n, rule in enumerate(reading.rules, 1))
            yield Block("rules", ("# The rules now", *listed))
        if engine.small:
            return
        if prose := rules.prose_of(reading.doctrine):
            yield Block("prose", ("# The rest of DOCTRINE.md", quote(clip(prose, room // 3))))
        if self.known:
            each = room // 2 // len(self.known)
            known = (f"- {clip(f'{fate}: {describe(op)}', each)}" for op, fate in self.known)
            yield Block("known", ("# Proposed before. Do not repeat these", *known))

    def check(self, reading: JournalSample, reply: Reply) -> list[RuleProposal]:
        """Return the proposals of a reply.

        A malformed answer is refused. An operation that lacks support is only left out.
        """
        authors = {entry.id: entry.agent for entry in reading.entries}
        doctrine, seen = reading.doctrine, {_gist(operation) for operation, _ in self.known}
        proposals = []
        for proposed in replies.parse(_Answer, reply).operations:
            operation = _operation(proposed, reading.rules)
            if invented := [cited for cited in proposed.entries if cited not in authors]:
                raise InvalidReply(f"It cites {clip(invented[0], 20)}, which is not on this page.")
            recurs = len({authors[cited] for cited in proposed.entries}) > 1
            if _gist(operation) in seen or (operation.verb == "add" and not recurs):
                continue
            try:
                doctrine = rules.apply(doctrine, operation, self.max_rules)
            except BadInput:
                continue
            evidence = tuple(dict.fromkeys(proposed.entries))
            proposals.append(RuleProposal(operation, " ".join(proposed.why.split()), evidence))
        return proposals[:MOST_AT_ONCE]

    def commit(
        self, txn: Txn, reading: JournalSample, proposals: list[RuleProposal], call: int
    ) -> None:
        for proposal in proposals:
            self.propose(txn, proposal, call)
        _READ_THROUGH.set(txn, self.curator, reading.through)


def describe(operation: RuleOperation) -> str:
    old = " and ".join(map(quote, operation.replaces))
    match operation.verb:
        case "add":
            return f"add {quote(operation.text)}"
        case "merge":
            return f"merge {old} into {quote(operation.text)}"
    return f"retire {old}"


def _gist(operation: RuleOperation) -> tuple[str, frozenset[str]]:
    """Return a key that is equal for proposals that count as the same.

    Two merges of the same rules are one proposal, however each is worded.
    """
    about = operation.replaces or (operation.text,)
    return operation.verb, frozenset(map(rules.gist, about))


def _operation(proposed: _Proposed, listed: Sequence[str]) -> RuleOperation:
    numbers = [] if proposed.op == "add" else sorted(set(proposed.replaces))
    rule = "" if proposed.op == "retire" else proposed.rule
    if unknown := [number for number in numbers if not 1 <= number <= len(listed)]:
        raise InvalidReply(f"There is no rule {unknown[0]}.")
    if proposed.op != "add" and not numbers:
        raise InvalidReply(f'To {proposed.op} rules, give their numbers in "replaces".')
    if proposed.op != "retire" and not rules.gist(rule):
        raise InvalidReply(f'To {proposed.op}, give the new rule in "rule".')
    return RuleOperation(proposed.op, rule, tuple(listed[number - 1] for number in numbers))


def _fair_sample(entries: Sequence[Entry], tokens: int) -> list[Entry]:
    """Return an equal share of entries by each author, so that the most wakeful does not rule."""
    by_author = defaultdict(list)
    for entry in entries:
        by_author[entry.agent].append(entry)
    newest_first = sorted(by_author.values(), key=lambda theirs: -theirs[-1].position)
    heard = newest_first[: max(tokens // _TOKENS_PER_AUTHOR, 2)]
    return sorted(entry for theirs in heard for entry in sample(theirs, tokens // len(heard)))


def _schema(reading: JournalSample, small: bool) -> Schema:
    cited = one_of(entry.id for entry in reading.entries)
    number = {"type": "integer", "enum": list(range(1, len(reading.rules) + 1)) or [0]}
    if not small:
        operation = record(
            op=one_of(get_args(Verb)),
            why=text(300),
            entries=list_of(cited, 6),
            replaces=list_of(number, 4),
            rule=text(240, 0),
        )
        return record(operations=list_of(operation, MOST_AT_ONCE))
    # A small model picks an operation at random, so it is given the one that there is room for.
    if len(reading.rules) < reading.max_rules:
        operation = record(entries=list_of(cited, 3, 3), rule=text(140, 30))
    else:
        operation = record(op=one_of(["merge"]), replaces=list_of(number, 2, 2), rule=text(140, 30))
    return record(operations=list_of(operation, 1, 1))
