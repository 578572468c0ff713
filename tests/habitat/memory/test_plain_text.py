"""ASCII takes short cuts. Each must give what the long way gives."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from habitat.memory import traits, words

CUES = """
yesterday tomorrow tonight ago recently since 1999 2031 last~night next~summer this~fall past~winter
Sunday weeks months years cannot can~not can't couldn't unable impossible unreachable not~possible
no~way never~works does~not~work won't~work no~puedo imposible ne~peut~pas could~not
can’t kann~ich~nicht nor wrong
false kein pas
I my Ada's it'll
"""
PIECES = [cue.replace("~", " ") for cue in CUES.split()] + [*".!?,_-\n\t", " ", "  ", ". ", "? "]
PIECES += [*"‘’“”–—…→", "Bo’s", "we’ll"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(st.characters(max_codepoint=127), max_size=4))
checked = settings(max_examples=200, derandomize=True, deadline=None)


def assert_same_traits(text):
    assert traits.of(text) & ~traits.ENDS_ASKING == traits.of(f"{text} §") & ~traits.ENDS_ASKING
    assert traits.denies(text) == traits.denies(f"{text} §")


def test_each_cue_is_found_alone():
    for cue in PIECES:
        assert_same_traits(cue)


@checked
@given(TEXTS)
def test_traits(pieces):
    assert_same_traits(" ".join(pieces))


@checked
@given(TEXTS)
def test_words_and_sentences(pieces):
    text = "".join(pieces)
    assert words.split(text) == words.split(f"{text} §")
    by_pattern = map(str.strip, re.split(r"(?<=[.!?])\s+|\n+", text))
    assert words.sentences(text) == [sentence for sentence in by_pattern if sentence]
