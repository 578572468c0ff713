import pytest

from habitat.agent.section import Place, Section
from habitat.wake.kit import in_order


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("a b c", "a b c"),
        ("a b x<b y<b", "a x y b"),
        ("x<c a b c", "a b x c"),
        ("a b y<x x<b", "a y x b"),
        ("a x<absent b", "a x b"),
        ("a x<x b", "a x b"),
    ],
)
def test_a_section_stands_before_the_one_that_it_names(listed, expected):
    parts = (word.partition("<") for word in listed.split())
    sections = [Section(name, Place.FRESH, 1, print, before=b or None) for name, _, b in parts]
    assert [section.name for section in in_order(sections)] == expected.split()
