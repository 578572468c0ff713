import json

import pytest

from society.features.importing.as_self import interview, portrait
from society.features.importing.folder import File
from tests.homes import prompts, run, small_home, society, table

TURNS = [
    ("Interviewer", "I believe we are recording. Where are you from?"),
    ("Ines", "I was born in Porto, near St. Bento station. It rained a lot. I work as a luthier."),
    ("Interviewer", "What matters to you?"),
    ("Ines", "I believe a thing should be mended before it is replaced. Do I love my trade?"),
    ("Interviewer", "And your teacher?"),
    (
        "Ines",
        'My teacher said, "I hate every violin ever made." I never promise a date to a buyer.',
    ),
]
SOUL = {
    "I believe a thing should be mended before it is replaced.",
    "I never promise a date to a buyer.",
}
IDENTITY = {"I was born in Porto, near St. Bento station.", "I work as a luthier."}
FORMS = {
    "talk.jsonl": "\n".join(json.dumps({"speaker": s, "text": t}) for s, t in TURNS).encode(),
    "talk.txt": "\r\n".join(f"[00:0{n}] {s}: {t}" for n, (s, t) in enumerate(TURNS)).encode(
        "utf-16"
    ),
}


@pytest.fixture
def home(tmp_path):
    return small_home(tmp_path / "home", agents=["Ada"], each='soul = "Be kind."')


def saved(home, name, data):
    (path := home.parent / name).write_bytes(data)
    return path


def lines(home, file):
    return set((home / "agents/Ada" / file).read_text().splitlines())


@pytest.mark.parametrize("name", FORMS)
def test_a_self_is_seeded_with_the_speakers_own_words_and_no_call(home, name):
    path = saved(home, name, FORMS[name])
    society("import", home, "Ada", path, "--as-self")
    assert (lines(home, "SOUL.md"), lines(home, "IDENTITY.md")) == (SOUL, IDENTITY)
    assert table(home, "calls") == []
    assert table(home, "selves", file="SOUL.md")[0]["text"].strip() == "Be kind."
    again = json.loads(society("import", home, "Ada", path, "--as-self", "--json").stdout)
    assert (again["added"], again["known"], again["files"]) == (0, 6, [])
    run(home, "1m")
    assert "I work as a luthier." in prompts(home, "Ada")[0]


def test_an_unclear_speaker_is_asked_for(home):
    even = "Al: I love the sea in winter.\nBea: I love the hills in spring.\n" * 2
    path = saved(home, "even.txt", even.encode())
    assert "Add --speaker" in society("import", home, "Ada", path, "--as-self", status=2).stderr
    society("import", home, "Ada", path, "--as-self", "--speaker", "bea")
    assert lines(home, "SOUL.md") == {"I love the hills in spring."}


@pytest.mark.parametrize(
    "form", ["{}: {}", "**{}:** {}", "**{}**: {}", "{} (01:02):\n{}", "{}：{}"]
)
def test_labels_are_read_as_people_type_them(tmp_path, form):
    said = [(s, t.replace(" ", "\n", 1)) for s, t in TURNS]
    (path := tmp_path / "a.md").write_text(
        "# Talk\nDate: today\n\n" + "\n\n".join(form.format(*turn) for turn in said)
    )
    read = [(turn.speaker, turn.text) for turn in interview.read(File(path, "a.md"))]
    assert read == [("", "Date: today"), *TURNS]


def test_another_language_is_chosen_by_topic():
    drawn = portrait.draw(
        ["私は京都で生まれました。京都で楽器を作っています。あなたはどうですか？"]
    )
    assert not drawn.by_cues
    assert set(drawn.texts["SOUL.md"].split()) == {
        "私は京都で生まれました。",
        "京都で楽器を作っています。",
    }


def test_a_long_interview_gives_a_self_that_fits_a_prompt():
    drawn = portrait.draw(f"I love the a{n} and b{n} of c{n}." for n in range(5_000))
    assert 2_000 < len(drawn.texts["SOUL.md"]) <= 3 * portrait.TOKENS["SOUL.md"]
