"""Search across journals, dreams and messages. It scans, as an index would slow every wake."""

import re
import unicodedata
from typing import Any

from habitat.errors import BadInput, suggest
from society.observatory import stream
from society.observatory.api import reading
from society.observatory.context import ViewContext
from society.observatory.stream import Where

MAX_CHARACTERS = 300
MAX_TERMS = 12

_KINDS = {"journal": [stream.JOURNAL], "dream": [stream.DREAMS], "message": [stream.NOTES]}
_TERM = re.compile(r'["“„]([^"“”]+)["”“]|(\S+)')


def search(context: ViewContext) -> dict[str, Any]:
    """Return the texts that hold every word and "quoted phrase" of `q`, in any letter case."""
    terms = terms_of(context.asked.get("q", ""))
    kind, agent = context.asked.get("kind"), context.asked.get("agent") and context.agent()
    if kind and kind not in _KINDS:
        raise BadInput(f"There is no kind {kind[:30]!r}. {suggest(kind[:30], _KINDS)}")
    if not terms:
        return {"items": [], "older": None, "terms": []}
    tests = [_holding(term) for term in terms]
    holding, values = " AND ".join(t.sql for t in tests), [v for t in tests for v in t.values]

    def where(source: stream.StreamTable) -> Where:
        if not agent:
            return Where(holding, values)
        return Where(f"? IN ({source.who}, {source.about}) AND {holding}", [agent, *values])

    chosen = [_KINDS[kind]] if kind else _KINDS.values()
    return stream.page(context, {s: where(s) for each in chosen for s in each}) | {"terms": terms}


def terms_of(query: str) -> list[str]:
    if len(query) > MAX_CHARACTERS:
        raise BadInput(f"The search is longer than the limit of {MAX_CHARACTERS} characters.")
    found = _TERM.findall(unicodedata.normalize("NFC", query.replace("\0", " ")))
    terms = list(dict.fromkeys(filter(None, ((phrase or word).strip() for phrase, word in found))))
    if len(terms) > MAX_TERMS:
        raise BadInput(f"The search has more than the limit of {MAX_TERMS} words.")
    return terms


def _holding(term: str) -> Where:
    """Return SQL that matches a term in any case. LIKE is quicker, but folds only ASCII."""
    if term.isascii():
        escaped = re.sub(r"[\\%_]", r"\\\g<0>", term)
        return Where(r"text LIKE ? ESCAPE '\'", [f"%{escaped}%"])
    spellings = dict.fromkeys([term, unicodedata.normalize("NFD", term)])
    globs = [f"*{''.join(map(_in_any_case, spelling))}*" for spelling in spellings]
    return Where(f"({' OR '.join('text GLOB ?' for _ in globs)})", globs)


def _in_any_case(letter: str) -> str:
    forms = (letter, letter.lower(), letter.upper(), letter.upper().lower())
    cases = sorted({form for form in forms if len(form) == 1})
    return f"[{''.join(cases)}]" if len(cases) > 1 or letter in "*?[" else letter


ROUTES = [reading("search", search)]
