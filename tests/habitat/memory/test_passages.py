import pytest

from habitat.memory import passages

PROSE = "The canal is shared by turns, and the court meets on Thursdays. " * 4


@pytest.mark.parametrize(
    "whole",
    [
        "For Cyr:\n\nThey fined me a penny on Thursday\nfor letting the water run long.\n"
        "I paid it, and whistled the whole way home:\nsomeone would know if I'd gone.",
        "To buy:\n1. Salt for the long winter.\n2. Rope for the well.\n3. A lamp for the porch.",
        "We still need a good many things for the winter, e.g. rope for the well and some salt.",
    ],
)
@pytest.mark.parametrize("is_a_note", [False, True])
def test_a_verse_a_list_and_a_sentence_stay_whole(mind, whole, is_a_note):
    text = f"{PROSE.strip()}\n\n{whole}"
    mind.wake(**{"told": ("Bo", text)} if is_a_note else {"text": text})
    assert [memory.text for memory in mind.memories()] == [PROSE.strip(), whole]


def test_a_short_last_sentence_stays_with_the_one_before():
    assert passages.cut(
        text := f"{PROSE}The fines are small, and nobody minds them much. It holds. Good. So be it."
    ) == [text]


def test_a_long_list_is_cut_between_its_items_and_loses_none():
    items = [f"- item number {n} of the winter stores" for n in range(60)]
    cut = passages.cut("\n".join(items))
    assert [line for passage in cut for line in passage.split("\n")] == items
    assert max(map(len, cut)) <= 2 * passages.PASSAGE
