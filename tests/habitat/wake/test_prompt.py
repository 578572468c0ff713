from hypothesis import given
from hypothesis import strategies as st

from habitat.agent.section import Content, Line, Place, Section
from habitat.model.protocol import render
from habitat.text import estimate_tokens
from habitat.wake import gathering, prompt

WORDS = st.builds(str.__mul__, st.sampled_from(["word ", "桜", '"\n', "\x01"]), st.integers(0, 900))
LINES = st.lists(st.builds(Line, WORDS) | st.builds(Line, st.just("Other:"), WORDS), max_size=8)
PARTS = st.lists(st.tuples(st.sampled_from(Place), st.integers(1, 80), LINES), max_size=12)


def gathered(parts):
    def left_out(lines):
        return f"({len(lines)} left out)" if lines else ""

    return [
        gathering.Gathered.of(
            Section(str(n), place, share, None, precedence=share % 4 * (place is Place.RECORD)),
            Content("Heading", lines, None, left_out),
        )
        for n, (place, share, lines) in enumerate(parts)
    ]


@given(PARTS, st.integers(300, 3_000), st.booleans())
def test_a_prompt_never_passes_its_cap(parts, tokens, merged):
    fitted = prompt.fit(gathered(parts), tokens, merged=merged)
    assert estimate_tokens(render(fitted.stable)) + estimate_tokens(render(fitted.fresh)) <= tokens


@given(PARTS, LINES)
def test_news_never_changes_the_stable_part(parts, news):
    quiet = prompt.fit(gathered(parts), 1_000, merged=True)
    busy = prompt.fit(gathered([*parts, (Place.RECORD, 50, news)]), 1_000, merged=True)
    assert busy.stable == quiet.stable


def test_a_greedy_section_leaves_a_modest_one_whole_and_is_cut_between_lines():
    flood = [Line(f"fact {n:03}.") for n in range(500)]
    parts = [(Place.FRESH, 90, flood), (Place.CLOSING, 10, [Line("The question?")])]
    facts, question = prompt.fit(gathered(parts), 400, merged=True).fresh
    shown = facts.lines[1:-1]
    assert shown == tuple(line.text for line in flood[: len(shown)])
    assert facts.lines[-1] == f"({500 - len(shown)} left out)"
    assert question.lines[1] == "The question?"


def crowded(*messages):
    """An agent's own long record, then a section for each message, and the closing question."""
    own = [Line("Self:", "an old entry " * 30) for _ in range(8)]
    parts = gathered([(Place.RECORD, 16, own), (Place.FRESH, 60, own), (Place.FRESH, 60, own)])
    for rank, text in enumerate(messages):
        section = Section(f"to me {rank}", Place.RECORD, 20, None, precedence=9 - rank)
        parts.append(gathering.Gathered.of(section, Content("Notes", [Line("Other:", text)])))
    question = Section("question", Place.CLOSING, 80, None)
    return [*parts, gathering.Gathered.of(question, Content("", [Line("What now?")]))]


def test_the_message_to_answer_gets_its_room_before_the_agents_own_record():
    asked = "where is the key " * 30
    fresh = render(prompt.fit(crowded(asked), 300, merged=True).fresh)
    assert f'Other: "{asked}"' in fresh
    assert fresh.endswith("What now?")


def test_a_second_message_waits_rather_than_be_read_as_a_stub():
    fitted = prompt.fit(crowded("first " * 400, "second " * 40), 200, merged=True)
    assert [line.quoted[:5] for line in fitted.shown if line.text == "Other:"] == ["first"]
    assert render(fitted.fresh).count("first") > 50
