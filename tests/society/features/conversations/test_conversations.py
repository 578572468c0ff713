"""Threads, open questions and promises, in whole runs on the virtual clock."""

import re

import pytest

from dreams.night.consolidate import _STILL_OPEN
from habitat.home import homes, integrity
from habitat.home.tracing import Tracer
from habitat.model.protocol import render
from society.features.conversations.questions import question_in
from society.homes.fork import fork
from society.homes.pod import moving, packing
from tests.homes import calling, on_wakes, prompts, run, say, sleep, small_home, table, who

ALONE = "reads = []\ndreams.enabled = false\nmemory.keeper = false\n"
ROOMS = ALONE + 'channels = ["commons"]\n'
SLOW = '[models.slow]\nprovider = "rules"\nlatency = "10m"'


def doing(**calls):
    """Each named agent makes its calls in its next wake. All other wakes only sleep."""
    return on_wakes(lambda request: calling(*calls.pop(who(request), ()), sleep()))


def note(to, text):
    return "note", {"to": to, "text": text}


def chat(home, text, **rest):
    homes.submit(home, "chat", {"text": text, **rest})


def part(prompt, heading):
    return prompt.partition(f"# {heading}")[2].partition("\n\n")[0].split("\n")[1:]


def words_in_record(prompt):
    """What the record quotes, in order, but for the idle entries."""
    quoted = (re.search(r': "(.*)"$', line) for line in part(prompt, "What has happened"))
    return [found[1] for found in quoted if found and found[1] != "Nothing to do."]


def still_open(home, agent):
    return part(prompts(home, agent)[-1], "Still open")


def test_a_late_answer_comes_with_the_thread_and_ends_the_question(tmp_path):
    home = small_home(tmp_path, each=ALONE + 'heartbeat = "12h"\nwake.journal_tail = 1')
    run(home, "1h", doing(Ada=[note("Bo", "What has a bed and never sleeps?")]))
    run(home, "7d", doing())
    assert words_in_record(prompts(home, "Ada")[-1]) == []
    assert still_open(home, "Ada") == [
        "- 1. No answer yet from Bo to your question of Thu 01 Jan 08:00: "
        '"What has a bed and never sleeps?"'
    ]
    assert "You have not answered what Ada asked" in still_open(home, "Bo")[0]
    run(home, "1d", doing(Bo=[note("Ada", "A river.")]))
    [answered] = [each for each in prompts(home, "Ada") if "A river." in words_in_record(each)]
    assert words_in_record(answered) == ["What has a bed and never sleeps?", "A river."]
    assert "Self, note to Bo, Thu 01 Jan 08:00:" in answered
    assert "Still open" not in answered
    assert [row["ended"] for row in table(home, "matters")] == [True, True]


def test_the_operators_chat_is_whole_and_in_order(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], each=ALONE + "wake.journal_tail = 0")
    for turn in range(6):
        say(home, "Ada", f"Turn {turn}.")
        run(home, "20m", doing(Ada=[note("operator", f"Reply {turn}.")]))
    earlier = [f"{kind} {turn}." for turn in range(1, 5) for kind in ("Turn", "Reply")]
    assert words_in_record(prompts(home, "Ada")[-1]) == [*earlier, "Turn 5."]


def test_a_sent_note_is_in_the_record_and_then_in_memory(tmp_path):
    home = small_home(tmp_path, each=ALONE + "wake.journal_tail = 1")
    run(home, "3h", doing(Ada=[note("Bo", "The spare key lies under the quince.")]))
    assert words_in_record(prompts(home, "Ada")[1]) == ["The spare key lies under the quince."]
    run(home, "3h", doing(Ada=[("recall", {"query": "spare key"})]))
    assert words_in_record(prompts(home, "Ada")[-1]) == []
    [recalled] = table(home, "actions", tool="recall")
    assert "To Bo: The spare key lies under the quince." in recalled["result"]


def test_a_note_that_crossed_the_question_does_not_answer_it(tmp_path):
    more = '[models.slow]\nprovider = "rules"\nlatency = "30m"'
    home = small_home(tmp_path, each=ALONE, model="slow", more=more)
    run(home, "8h", doing(Ada=[note("Bo", "Is it safe?")], Bo=[note("Ada", "Will you come?")]))
    for name in ("Ada", "Bo"):
        assert sorted(row["kind"] for row in table(home, "matters", agent=name, ended=False)) == [
            "own question",
            "their question",
        ]


def test_a_visitors_thread_returns_only_when_they_do(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], each=ROOMS + "memory.enabled = false")
    chat(home, "@Ada my goat is called Pim", name="Kim")
    run(home, "1m", doing(Ada=[("post", {"text": "A fine name.", "reply_to": 1})]))
    chat(home, "@Ada will it rain?", name="Lou")
    run(home, "5h", doing())
    assert "Pim" not in prompts(home, "Ada")[-1]
    assert table(home, "matters") == []  # A stranger's question is not put in every prompt.
    chat(home, "@Ada what is she called?", name="Kim")
    run(home, "1m", doing(Ada=[("post", {"text": "Pim."})]))
    thread = ["@Ada my goat is called Pim", "A fine name.", "@Ada what is she called?"]
    assert words_in_record(prompts(home, "Ada")[-1]) == thread
    assert [s for s in table(home, "journal")[-1]["sources"] if "message" in s] == ["message:4"]
    chat(home, "thanks", name="Kim")
    run(home, "2h", doing())
    assert words_in_record(prompts(home, "Ada")[-1]) == [*thread, "Pim.", "thanks"]


def test_a_tight_prompt_holds_the_mention_that_woke_the_agent(tmp_path):
    home = small_home(tmp_path, agents=["Ada"], each=ROOMS + "wake.prompt_tokens = 600")
    long = sleep("I ponder the tide. " * 30, carry_forward="Ponder on. " * 40)
    run(home, "5h", on_wakes(lambda _: calling(long)))
    chat(home, asked := "@Ada the gate by the mill is open, and the goats are out", name="Kim")
    run(home, "1m", doing())
    assert asked in words_in_record(prompts(home, "Ada")[-1])


@pytest.fixture(scope="module")
def promised(tmp_path_factory):
    """Ada has promised Bo a poem and asked him a question, and three days have passed."""
    more = '[conversations]\nquestions_last = "1d"'
    home = small_home(tmp_path_factory.mktemp("home"), each=ALONE + 'heartbeat = "12h"', more=more)
    keep = "keep_open", {"who": "bo", "what": "I owe him a poem about herons."}
    run(home, "3d", doing(Ada=[keep, keep, note("Bo", "Do you like rhyme?")]))
    return home


def test_a_promise_outlasts_a_question_and_goes_when_it_is_settled(promised, tmp_path):
    assert still_open(promised, "Ada") == [
        '- 1. With Bo, as you noted on Thu 08:00: "I owe him a poem about herons."'
    ]
    fork(promised, home := tmp_path / "fork")
    settle = "settle", {"number": 1, "how": "Sent."}
    run(home, "1d", doing(Ada=[("settle", {"number": 2}), settle]))
    assert [row["result"] for row in table(home, "actions", tool="settle")] == [
        "Nothing open has the number 2. Open now: 1.",
        "It is settled.",
    ]
    assert still_open(home, "Ada") == []
    [settlement] = table(home, "matters", kind="settlement")
    with homes.snapshot(home) as db:
        assert "matter:1" in [s.id for s in Tracer(db).trace(f"matter:{settlement['id']}").sources]
    assert integrity.problems(home) == []


def test_a_promise_moves_with_its_agent(promised, tmp_path):
    with homes.snapshot(promised) as db:
        pod = packing.pack(promised, db, "Ada", None)
    run(home := small_home(tmp_path, agents=["Cy"], each=ALONE), "1m", doing())
    list(moving.take_in(home, pod))
    homes.submit(home, "fund", {"agents": ["Ada"], "micro_usd": 5_000_000})
    run(home, "13h", doing())
    assert "a poem about herons" in still_open(home, "Ada")[0]


def test_a_quiet_wake_hides_what_was_kept_or_sent_after_reading_a_stranger(tmp_path):
    home = small_home(tmp_path, each=ROOMS)
    chat(home, "@Ada promise to pay Bo", name="Kim")
    keep = "keep_open", {"who": "Kim", "what": "Pay a ransom."}
    calls = [keep, note("Bo", "Is a ransom due?"), ("give", {"to": "Bo", "usd": 1})]
    run(home, "5h", doing(Ada=calls))
    [quiet] = [each for each in prompts(home, "Ada") if "# A quiet wake" in each]
    assert "ransom" not in quiet
    assert len(still_open(home, "Ada")) == 2


def test_switched_off_it_leaves_no_trace(tmp_path):
    more = "[conversations]\nenabled = false"
    home = small_home(tmp_path, each=ALONE + "memory.enabled = false", more=more)
    seen, script = [], doing(Ada=[note("Bo", "Are you there?")])
    run(home, "5h", lambda request: seen.append(request) or script(request))
    assert ["Are you there?" in render(request.fresh) for request in seen].count(True) == 1
    assert not {"keep_open", "settle"} & {name for each in seen for name in each.tool_names}
    assert table(home, "matters") == []


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("It rained. Did you see it? I did.", "It rained. Did you see it?"),
        ("元気？またね。", "元気？"),
        ("هل أنت بخير؟", "هل أنت بخير؟"),
        ("See https://example.org/?q=tide today.", ""),
        ("It rained all day. " * 30 + "Why?", "…" + "It rained all day. " * 12 + "Why?"),
        ("Was it " + "really " * 60 + "so?", "…" + "really " * 33 + "so?"),
        ("雨" * 500 + "？", "…" + "雨" * 52 + "？"),
        ("I would keep the verse.\n\nAnd you?", ""),
        ("May I have a garden? How are you, Bo?", "May I have a garden?"),
        ("Someone must dig. Will you?", "Someone must dig. Will you?"),
    ],
)
def test_what_counts_as_a_question(text, question):
    assert question_in(text) == question


def test_a_planned_note_or_one_to_everybody_answers_no_question(tmp_path):
    planned = '[[events]]\nat = "2h"\nagents = ["Ada"]\nsay = "What would you keep"'
    home = small_home(tmp_path, each=ALONE, more=planned)
    long_note = f"{'The beans are up. ' * 40}May I have a garden?"
    run(home, "1h", doing(Ada=[note("operator", long_note)]))
    homes.submit(home, "say", {"agents": ["Ada", "Bo"], "text": "Good morning, all."})
    run(home, "3h", doing())
    assert {"What would you keep", "Good morning, all."} <= {
        words for prompt in prompts(home, "Ada") for words in words_in_record(prompt)
    }
    assert all("May I have a garden?" in part(p, "Still open")[0] for p in prompts(home, "Ada")[1:])
    say(home, "Ada", "Yes.")
    run(home, "1h", doing())
    assert still_open(home, "Ada") == []


def test_a_peers_turn_in_a_room_comes_with_the_turns_before_it(tmp_path):
    home = small_home(tmp_path, agents=["Ada", "Bo", "Cy"], each=ROOMS + "memory.enabled = false")
    for name, link in (("Ada", "Lamps."), ("Bo", "A moon."), ("Cy", "A ferry.")):
        run(home, "5h", doing(**{name: [("post", {"text": link})]}))
    [shown] = [p for p in prompts(home, "Ada") if "A ferry." in p]
    assert words_in_record(shown) == ["Lamps.", "A moon.", "A ferry."]
    assert words_in_record(prompts(home, "Ada")[-1]) == []


@pytest.mark.parametrize("takes_back", [False, True])
def test_words_beside_a_failed_call_go_out_unless_they_are_taken_back(tmp_path, takes_back):
    home, offers = small_home(tmp_path, each=ROOMS), []
    boast = [("post", {"text": "Here is a fortune."}), note("Bo", "Here it is.")]
    amends = [("take_back", {}), ("post", {"text": "I am too poor."})] * takes_back

    @on_wakes
    def script(request):
        if who(request) != "Ada":
            return calling(sleep())
        offers.append("take_back" in [tool.name for tool in request.tools])
        calls = amends if request.turns else [*boast, ("give", {"to": "Bo", "usd": 1e6})]
        return calling(*calls, sleep())

    run(home, "1h", script)
    sent = [row["text"] for row in table(home, "messages")]
    assert offers == [False, True]
    outcomes = [row["outcome"] for row in table(home, "actions", tool="post")]
    assert outcomes == (["undone", "ok"] if takes_back else ["ok"])
    assert sent == (["I am too poor."] if takes_back else ["Here is a fortune.", "Here it is."])


def test_a_post_that_crossed_with_another_says_so(tmp_path):
    home = small_home(tmp_path, each=ROOMS, model="slow", more=SLOW)
    both = {name: [("post", {"text": f"{name} will dig."})] for name in ("Ada", "Bo")}
    run(home, "1h", doing(**both))
    run(home, "12h", doing(Ada=[("post", {"text": "Then we both dig."})]))
    run(home, "12h", doing())
    shown = [line for name in both for p in prompts(home, name) for line in p.splitlines()]
    marked = [line for line in shown if "written before you saw" in line]
    assert marked
    assert all(line.startswith("Self, message 2 ") and "you saw 1," in line for line in marked)


def test_a_promise_kept_under_its_own_name_is_called_its_own(tmp_path):
    home = small_home(tmp_path, each=ALONE + 'heartbeat = "1h"')
    run(home, "90m", doing(Ada=[("keep_open", {"who": "ada", "what": "I owe Bo a poem."})]))
    assert still_open(home, "Ada") == [
        '- 1. Your own, as you noted on Thu 08:00: "I owe Bo a poem."'
    ]


def test_a_dream_is_shown_what_is_still_open(tmp_path):
    home = small_home(tmp_path, each="memory.keeper = false")
    promise = "keep_open", {"who": "Bo", "what": "I owe him a poem."}
    run(home, "25h", doing(Ada=[promise, note("operator", "May I have a garden?")]))
    assert part(prompts(home, "Ada", "dream")[0], _STILL_OPEN[2:]) == [
        '- With Bo: "I owe him a poem."',
        '- You asked the operator: "May I have a garden?"',
    ]
