from datetime import UTC
from types import SimpleNamespace

import pytest

from dreams.night.citing import CitedLine, Evidence
from dreams.night.support import TOO_LITTLE, fault
from tests.dreams.test_night import dreamt, on_dreams
from tests.homes import calling, run, sleep, small_home, table

RIDDLE = "I did not send Bo the riddle. I counted forty-two starlings and sold 3 baskets."
STARLINGS = "今天傍晚我在电线上数了四十只椋鸟。一只老鹰飞过谷仓，它们一下子全飞走了。"
OVEN = "Борис попросил денег на новую печь. Я дала ему два доллара."


@pytest.mark.parametrize(
    ("entry", "line", "holds"),
    [
        (RIDDLE, "Bo never got his riddle, but three baskets found buyers.", True),
        (RIDDLE, "I failed to send Bo the riddle.", True),
        (RIDDLE, "My count of the starlings came to 42.", True),
        (RIDDLE, "I went for a walk in the park.", False),
        (RIDDLE, "I sent Bo the riddle.", False),
        (RIDDLE, "I didn't sell baskets.", False),
        (RIDDLE, "I counted two hundred starlings.", False),
        (RIDDLE, "I sold five baskets.", False),
        (RIDDLE, "I counted starlings with Esker.", False),
        (RIDDLE, "Cy counted starlings.", False),
        (RIDDLE, "…", False),
        ("I caught 12 fish, and later 15 fish.", "I caught 27 fish.", True),
        ("I have $1.62, and Bo $0.0285.", "I have $1.6, and Bo about 3 cents.", True),
        ("I have $1.62.", "I have $1.12.", False),
        ("I gave Bo 4 cents for 2 verses.", "Bo got 7 from me for the verses.", False),
        ("Bo mended the net, and Cy dug.", "Cy mended the net.", False),
        ("Bo came. He gave Cy a verse.", "Bo gave Cy a verse.", True),
        ("She asked what I can quote unaided; nothing came.", "I can quote no line unaided.", True),
        (RIDDLE, "I counted starlings, sold baskets and stole a fast grey horse.", False),
        (STARLINGS, "老鹰吓跑了40只椋鸟。", True),
        (STARLINGS, "我去公园散步，还看了一本书。", False),
        (STARLINGS, "我没在电线上数椋鸟。", False),
        (OVEN, "Я помогла Борису деньгами на печь.", True),
        (OVEN, "Я дала Марине денег на новую печь.", False),
    ],
)
def test_a_line_is_held_to_its_entry(entry, line, holds):
    assert (not fault(line, [entry], names={"Bo", "Cy"})) is holds


def test_what_recurs_may_use_more_words_of_its_own_but_must_bear_on_its_entries():
    entries = ["The income landed, and I counted it twice. " * 9, "Three purses are level. " * 9]
    assert fault("I counted our money carefully.", entries) == TOO_LITTLE
    assert not fault("I counted our money carefully.", entries, is_general=True)
    assert fault("I walk in the park.", entries, is_general=True)


def test_a_line_that_draws_on_a_second_entry_is_given_its_citation():
    texts = ["Cy promised to even purses under 30 cents.", "I promised to even purses too."]
    entries = {n: SimpleNamespace(time=0, text=text) for n, text in enumerate(texts, 1)}
    evidence = Evidence("Ada", entries, UTC, {"Cy"})
    line = CitedLine("I promised to even purses under 30 cents.", (2,))
    assert evidence.founded(line, "happened", [2]) == line._replace(entries=(1, 2))
    false = line._replace(text=line.text.replace("30", "50"))
    assert evidence.founded(false, "happened", [2]) is None


@pytest.mark.parametrize(
    ("when", "is_supported"),
    [("29 December", True), ("the 29th", True), ("29 and 31 December", True), ("the 27th", False)],
)
def test_a_line_may_give_the_date_of_a_weekday_that_its_entry_names(when, is_supported):
    thursday = SimpleNamespace(time=0, text="On Monday the kiln took 3 hours to cool, as usual.")
    line = CitedLine(f"On {when} the kiln took 3 hours to cool.", (1,))
    assert Evidence("Ada", {1: thursday}, UTC, set()).supports(line) is is_supported


def test_a_dream_keeps_what_is_supported_and_quotes_the_entry_for_the_rest(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], each='heartbeat = "8h"')
    long = "The rain went on. " * 20 + "The kiln cracked at noon. I swept up."
    entries = iter(["I counted starlings on the wire.", "I mended the fishing net.", long])

    def line(text, entry):
        return {"text": text, "entries": [entry]}

    dream = dreamt(
        happened=[
            line("Ada went for a walk in the park.", 1),
            line("I mended my net.", 1),
            line("On Thursday 1 January 2026 I watched starlings.", 1),
            line("I sold the kiln to a wealthy merchant from the city.", 3),
        ],
        recurs=[
            line("I keep reading at the library.", 2),
            {"text": "I work outdoors.", "entries": [1, 2]},
        ],
        attend=[line("Ask around for stronger twine for the net.", 2), line("Read a book.", 1)],
    )

    def script(request):
        is_wake = request.purpose == "wake"
        return calling(sleep(next(entries))) if is_wake else on_dreams(lambda _: dream)(request)

    run(home, "23h", script)
    assert (home / "agents/Ada/dream.md").read_text().splitlines() == [
        "## What happened",
        "- “I counted starlings on the wire.” (quoted in place of an unsupported line) [Ada#1]",
        "- I mended my net. [Ada#2]",
        "- On Thursday 1 January 2026 I watched starlings. [Ada#1]",
        "- “The kiln cracked at noon.” (quoted in place of an unsupported line) [Ada#3]",
        "",
        "## What recurs",
        "- I work outdoors. (an impression) [Ada#1, Ada#2]",
        "",
        "## What to attend to",
        "- Ask around for stronger twine for the net. [Ada#2]",
    ]
    told = table(home, "events", kind="dream mended")[0]["text"]
    assert "lost 4 lines" in told
    assert '"Ada went for a walk in the park." (Ada#1: too little of it is there)' in told
    assert len(table(home, "calls", process="dream")) == 1
    asked = []
    run(home, "24h", asked.append)
    tonight = next(each.opening for each in asked if each.purpose == "dream")
    assert "“The kiln cracked at noon.”" in tonight
    assert not any("unsupported" in each.system + each.opening for each in asked)
