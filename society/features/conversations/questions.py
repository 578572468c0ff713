"""Following questions with no model: one is open until the one who was asked writes back."""

import re
from collections.abc import Sequence
from itertools import chain

from habitat.records import messages
from habitat.sources import is_outside
from habitat.text import estimate_tokens
from society import ext
from society.features.conversations import history, matters
from society.features.conversations.history import Utterance
from society.features.conversations.matters import MatterKind
from society.features.conversations.settings import CONVERSATIONS

_UP_TO_A_QUESTION = re.compile(r".*?(?:\?(?![\w=&/])|[？؟፧\u037e]|՞\w*)", re.DOTALL)
_SENTENCE_START = re.compile(r"(?<=[.!?।؟])\s+(?=\S)|(?<=[。！？])(?=\S)|\n\s*")
_COURTESY = re.compile(
    r"\W*(?:(?:and |(?:and )?(?:how|what) about )(?:you|yours|yourself)"
    r"|how(?: are you(?: doing| today)?| have you been|['’]s it going| are things)"
    r"|et (?:toi|vous)|ça va|und (?:du|dir|ihr)|wie geht['’]?s|y (?:tú|usted)|qué tal|e (?:tu|você)"
    r"|а (?:ты|вы|у тебя)|как дела|[你您]呢|你好吗|元気ですか)(?:, \w+)?\W*",
    re.IGNORECASE,
)
"""Questions that hand the turn back or greet, to which no answer is owed."""
_QUESTION_TOKENS = 80
_MOST, _MOST_WITH_ONE = 8, 3


def question_in(text: str) -> str:
    """Return a text's last real question with the sentences that lead up to it, or ""."""
    end = position = 0
    while found := _UP_TO_A_QUESTION.match(text, position):
        position, sentence = found.end(), _SENTENCE_START.split(found[0])[-1]
        if re.search(r"\w", sentence) and not _COURTESY.fullmatch(sentence):
            end = position
    asked = text[:end]
    if estimate_tokens(asked) <= _QUESTION_TOKENS:
        return asked
    asked = asked[-5 * _QUESTION_TOKENS :]
    starts = chain(*(re.finditer(at, asked) for at in (_SENTENCE_START, r"\s+", ".")))
    endings = (asked[start.end() :] for start in starts)
    return "…" + next(each for each in endings if estimate_tokens(each) <= _QUESTION_TOKENS)


def is_answered(db: ext.Db, matter: ext.Row, heard: Sequence[Utterance]) -> bool:
    """Whether the agent's own question has a reply among these messages."""
    if matter["kind"] != MatterKind.ASKED_BY_IT:
        return False
    replies = [each for each in heard if each.origin == matter["party"]]
    replies = [each for each in replies if not messages.is_circular(db, each.id)]
    if not replies or (asked := history.find(db, matter["message"])) is None:
        return bool(replies)  # In a new home, the question's message has stayed behind.
    return any(
        (matter.agent in history.addressees(db, reply) or history.in_one_place(reply, asked))
        and messages.could_answer(db, reply.id, asked.id)
        for reply in replies
    )


def has_lapsed(draft: ext.Draft, matter: ext.Row) -> bool:
    age = draft.agent.clock.now() - matter.time
    return matter["kind"] != MatterKind.KEPT and age > draft.settings[CONVERSATIONS].questions_last


def follow(draft: ext.Draft, txn: ext.Txn, is_finished: bool) -> None:
    """Close the questions that a wake has seen answered or has answered, and open the new ones."""
    if not is_finished:
        return
    name = draft.agent.name
    read, written = messages.cited(draft.sources), messages.added_in(txn, name)
    if not (read or written or matters.open_of(txn, name)):
        return
    heard, sent = _found(txn, read), _found(txn, written)
    written_to = {party for each in sent for party in history.addressees(txn, each)}
    for matter in matters.open_of(txn, name):
        has_replied = matter["kind"] == MatterKind.ASKED_OF_IT and matter["party"] in written_to
        if has_replied or is_answered(txn, matter, heard) or has_lapsed(draft, matter):
            matters.close(txn, matter)
    for each in heard:
        # Or a stranger could put words of their choosing into every prompt for weeks.
        is_trusted = not is_outside(each.origin) or draft.exposure.distrust.trusts(each.origin)
        has_reply = each.origin in written_to or any(history.in_one_place(each, s) for s in sent)
        if is_trusted and not has_reply and name in history.addressees(txn, each):
            _open(txn, name, MatterKind.ASKED_OF_IT, each.origin, each)
    for each in sent:
        for party in history.addressees(txn, each):
            _open(txn, name, MatterKind.ASKED_BY_IT, party, each)


def _found(db: ext.Db, numbers: Sequence[int]) -> list[Utterance]:
    return [found for number in sorted(numbers) if (found := history.find(db, number))]


def _open(txn: ext.Txn, agent: str, kind: MatterKind, party: str, said: Utterance) -> None:
    if not (question := question_in(said.text)):
        return
    if any((m["party"], m["text"]) == (party, question) for m in _of_kind(txn, agent, kind)):
        return
    matters.add(txn, agent, kind, party, question, said.source, message=said.id)
    with_them = [each for each in _of_kind(txn, agent, kind) if each["party"] == party]
    for oldest in with_them[:-_MOST_WITH_ONE]:
        matters.close(txn, oldest)
    for oldest in _of_kind(txn, agent, kind)[:-_MOST]:
        matters.close(txn, oldest)


def _of_kind(db: ext.Db, agent: str, kind: MatterKind) -> list[ext.Row]:
    return [matter for matter in matters.open_of(db, agent) if matter["kind"] == kind]
