"""Cuts a text into passages, each word for word, at the places where a reader would pause."""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

from habitat.memory import words

PASSAGE = 320
"""Characters. About one thought, so that a prompt has room for several."""
MOST = 200
_LONGEST = 2 * PASSAGE
"""Of a sentence, verse or list that is kept whole."""
_SCRAP = PASSAGE // 4
"""A last piece that is shorter than this would make little sense alone."""
_ENDED = re.compile(r"""[.!?।؟。！？…]["'”’»)\]*_]*$""")
_LAST_MARKS = 8
_ITEM_NUMBER = re.compile(r"\d{1,3}\.")
_Span = tuple[int, int]


@lru_cache(maxsize=256)  # An entry is cut for its author, and then for its readers.
def cut(text: str) -> list[str]:
    text = text.strip()[: MOST * PASSAGE]
    if len(text) <= PASSAGE:
        return [text] if text else []
    spans: list[_Span] = []
    for start, end in _wholes(text):
        if spans and end - spans[-1][0] <= PASSAGE:
            start = spans.pop()[0]
        spans.append((start, end))
    if len(spans) > 1 and spans[-1][1] - spans[-1][0] < _SCRAP:
        spans[-2:] = _joined(spans[-2:], lambda *_: True)
    passages = []
    for start, end in spans:
        passage = text[start:end]
        passages += textwrap.wrap(passage, PASSAGE) if len(passage) > _LONGEST else [passage]
    return passages[:MOST]


def excerpts(text: str, runs: list[list[str]]) -> Iterator[str]:
    """Yield each run of the text's sentences as it was written, with its line breaks."""
    if runs == [sentences := words.sentences(text)]:
        yield text.strip()
        return
    spans, at = _sentences(text), 0
    for run in runs:
        while sentences[at : at + len(run)] != run:
            at = sentences.index(run[0], at + 1)
        yield text[spans[at][0] : spans[at + len(run) - 1][1]]
        at += len(run)


def _wholes(text: str) -> list[_Span]:
    """Return the parts that are not to be cut. Each tie holds only while the part is short."""

    def goes_on(one: _Span, other: _Span) -> bool:
        said = text[one[0] : one[1]]
        if "\n\n" in text[one[1] : other[0]]:
            return said.endswith((":", "：", ","))
        is_open = not _ENDED.search(said[-_LAST_MARKS:]) or _ITEM_NUMBER.fullmatch(said)
        return bool(is_open) or text[other[0]].islower()

    def shares_a_verse(one: _Span, other: _Span) -> bool:
        """Return whether both are in one paragraph of several lines, such as a verse or a list."""
        start = max(text.rfind("\n\n", 0, one[1]), 0)
        end = found if (found := text.find("\n\n", one[1])) >= 0 else len(text)
        return other[0] < end <= start + _LONGEST and "\n" in text[start:end].strip()

    spans = _joined(_sentences(text), goes_on)
    return _joined(spans, shares_a_verse) if "\n" in text else spans


def _joined(spans: Sequence[_Span], is_tied: Callable[[_Span, _Span], bool]) -> list[_Span]:
    joined = list(spans[:1])
    for before, span in pairwise(spans):
        if span[1] - joined[-1][0] <= _LONGEST and is_tied(before, span):
            joined[-1] = joined[-1][0], span[1]
        else:
            joined.append(span)
    return joined


def _sentences(text: str) -> list[_Span]:
    spans, end = [], 0
    for sentence in words.sentences(text):
        start = text.index(sentence, end)
        spans.append((start, end := start + len(sentence)))
    return spans
