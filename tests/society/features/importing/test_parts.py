import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from society.features.importing import parts
from tests.society.features.importing.reading import read, write

SAID = "Do not fire it"


def text(words, kind="text", **more):
    return {"type": kind, "text": words, **more}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["Do ", text("not", "bold"), " fire it"], SAID),
        (["Do ", text("not", "a_style_of_next_year"), " fire it"], SAID),
        ([text("Do ", "plain"), text("not", "code"), text(" fire it", "plain")], SAID),
        ([text("un"), text("safe", "italic")], "unsafe"),
        ([text("Do not fire it"), text(".")], f"{SAID}."),
        ([text("One."), text(".env is two.")], "One.\n.env is two."),
        (["One.", text("Two.")], "One.\nTwo."),
        ([text("Run:"), {"type": "code", "code": "ls"}], "Run:\nls"),
        ([{"type": "refusal", "refusal": SAID}], SAID),
        ([{"type": "text", "text": {"value": SAID}}], SAID),
        (["At ", text("5 ", "strikethrough"), "6"], "At ~~5~~ 6"),
        ([text("At "), text("5", marks=[{"type": "strike"}]), text(" 6")], "At ~~5~~ 6"),
        ([text("At "), text("5", style={"strike": True}), text(" 6")], "At ~~5~~ 6"),
        (["See ", text("this", "text_link", href="https://a.org")], "See this (https://a.org)"),
        ([text("Ask "), {"type": "user", "user_id": "U1"}], "Ask [user U1]"),
        ([{"type": "paragraph", "children": [{"text": w}]} for w in "AB"], "A\nB"),
    ],
)
def test_a_text_in_parts_loses_none(tmp_path, given, expected):
    found = read(write(tmp_path, {"a.jsonl": {"text": given}}) / "a.jsonl")
    assert found.texts == [expected]
    assert "Left out" not in found.warnings


def test_a_part_that_is_not_speech_is_counted(tmp_path):
    given = [
        {"type": "thinking", "thinking": "Fire it?"},
        {"text": "Fire it?", "thought": True},
        {"type": "tool_result", "content": "Fire it!"},
        {"type": "image", "source": {"data": "AAAA"}},
        {"type": "hologram"},
        {"text": SAID},
    ]
    found = read(write(tmp_path, {"a.jsonl": {"parts": given}}) / "a.jsonl")
    assert found.texts == [SAID]
    assert (
        f"Left out of a.jsonl: {parts.THINKING} (2); {parts.TOOLS} (1); {parts.MEDIA} (1); "
        "parts of the kind 'hologram' (1)."
    ) in found.warnings


@settings(max_examples=40)
@given(st.lists(st.tuples(st.text("ab ,", min_size=1), st.sampled_from(["", "bold", "pre", "x"]))))
def test_runs_of_one_line_come_back_exactly(runs):
    given = [text(words, kind) if kind else words for words, kind in runs]
    assert parts.join(given, {}, inline=True) == "".join(words for words, _ in runs)


def test_a_note_keeps_the_words_that_govern_it(tmp_path):
    long = "Things that we have agreed never to do, " + "whatever the weather, " * 5 + "in the shed"
    note = (
        "# Kiln\n\nNever do these:\n\n- Fire it wet.\n\n**Always**\n- Wear gloves.\n\n"
        "It is old.\n\n- It leaks.\n\n| Part |\n|---|\n| Door | not shut |\n\n"
        f"## {long}\n\nSmoke.\n"
    )
    assert read(write(tmp_path, {"a.md": note})).texts == [
        "Kiln: Never do these:",
        "Kiln / Never do these: Fire it wet.",
        "Kiln: **Always**",
        "Kiln / Always: Wear gloves.",
        "Kiln: It is old.",
        "Kiln: It leaks.",
        "Kiln: Part: Door; not shut",
        f"{long}: Smoke.",
    ]
