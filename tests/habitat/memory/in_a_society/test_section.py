"""What the memory section adds to a prompt, and what the keeper can cite."""

import pytest

from tests.habitat.memory.in_a_society.lives import home_of, keeping, live, remembered
from tests.habitat.memory.minds import add
from tests.homes import calling, run, sleep, society, table

AT_ONCE = 'embedder = "none"\nwait = "0s"'
SHORT_TAIL = "[wake]\njournal_tail = 1\n"
ERRANDS = ["Swept the yard.", "Oiled a hinge.", "Darned socks.", "Picked plums."]


def scripted(wakes, batches, asked):
    """Each wake makes the next list of calls."""
    wakes, batches = iter(wakes), iter(batches)

    def script(request):
        asked.append(request)
        if request.purpose == "memory":
            return keeping(*next(batches, ()))
        return calling(*next(wakes, [sleep("Nothing.")])) if request.purpose == "wake" else None

    return script


def sections(asked):
    return ["\n".join(remembered(each)) for each in asked if each.purpose == "wake"]


def test_a_belief_is_shown_only_once_the_prompt_has_lost_it(tmp_path):
    home, asked = home_of(tmp_path, AT_ONCE, more=SHORT_TAIL), []
    hens, key = "Foxes trouble the hens.", "The coop key hangs in the shed."

    def leaving(journal, note):
        return [("sleep", {"journal": journal, "carry_forward": note})]

    wakes = [
        leaving(f"A fox got at the hens. {key}", "Mind the hens and the coop."),
        leaving("Swept the yard.", f"Mind the hens. {key}"),
        leaving("Oiled a hinge.", "Mind the hens. Does the coop key hang in the shed?"),
    ]
    run(home, "7h", scripted(wakes, [[add(hens), add(key)]], asked))
    found = [(f'"{hens}"' in each, f'"{key}"' in each) for each in sections(asked)[1:]]
    assert found == [(False, False), (True, False), (True, True)]


def test_a_note_in_the_thread_is_not_recalled_as_well(tmp_path):
    home, asked = home_of(tmp_path, 'embedder = "none"\nkeeper = false'), []
    for note in "The spare key is under the blue pot.", "Where is the spare key?":
        society("say", home, "Ada", note)
        run(home, "1h", scripted([], [], asked))
    assert asked[-1].opening.count("under the blue pot") == 1


def test_an_entry_that_a_crowded_prompt_cuts_is_recalled(tmp_path):
    more = "[wake]\nprompt_tokens = 1500\n"
    home, asked = home_of(tmp_path, 'embedder = "none"\nkeeper = false', more=more), []
    entries = ["The spare key is under the blue pot.", *(f"{each} " * 60 for each in ERRANDS)]
    run(home, "9h", scripted([[sleep(each)] for each in entries], [], asked))
    society("say", home, "Ada", "Where is the spare key?")
    run(home, "1h", scripted([], [], asked))
    assert "under the blue pot" in sections(asked)[-1]


def test_a_routine_wake_is_not_shown_an_old_matter_for_a_stray_word(tmp_path):
    home, asked = home_of(tmp_path, 'embedder = "none"\nkeeper = false', more=SHORT_TAIL), []
    old = "Solved the slate puzzle: rubbing out pairs of numbers leaves a factorial, less one."
    entries = [old, *ERRANDS, "Bo has a new puzzle about coins.", "Was the slate a factorial?"]
    run(home, "15h", scripted([[sleep(each)] for each in entries], [], asked))
    assert [old in each for each in sections(asked)[-2:]] == [False, True]


def test_with_no_news_a_wake_is_shown_what_the_keeper_kept_and_not_old_balances(tmp_path):
    home, asked = home_of(tmp_path, AT_ONCE, more=SHORT_TAIL), []
    old, kept = "My balance is $9.82, and the well is low.", "The well runs low in May."
    entries = [old, *ERRANDS, "My balance is $9.61, and the well is low again."]
    script = scripted([[sleep(each)] for each in entries], [[add(kept)]], asked)
    run(home, "13h", script)
    assert (kept in sections(asked)[-1], "9.82" in sections(asked)[-1]) == (True, False)
    society("say", home, "Ada", "What was your balance when the well was first low?")
    asked.clear()
    run(home, "1h", script)
    assert old in sections(asked)[0]


def test_with_no_news_what_it_was_told_is_recalled_until_the_keeper_has_read_it(tmp_path):
    home, asked = home_of(tmp_path, 'embedder = "none"', more=SHORT_TAIL), []
    fact, wish = "The sluice sticks in frost.", sleep("I wonder if the sluice sticks in frost?")
    acts = [[("act", {"result": fact})], [sleep("Tried it.")]]
    live(home, "27h", scripted([*acts, *([wish] for _ in range(20))], [], asked))
    shown = [fact in each for each in sections(asked)]
    assert (shown[3:12], shown[-1]) == ([True] * 9, False)


def test_a_new_soul_is_not_remembered_when_it_is_recited(tmp_path):
    home, soul = home_of(tmp_path, 'embedder = "none"\nkeeper = false'), "I adore tall sunflowers."
    entries = iter([ERRANDS[0], ERRANDS[1], soul])

    def script(request):
        if (entry := next(entries)) == ERRANDS[1]:
            (home / "agents/Ada/SOUL.md").write_text(soul)
        return calling(sleep(entry))

    run(home, "5h", lambda request: script(request) if request.purpose == "wake" else None)
    assert [row["text"] for row in table(home, "beliefs")] == ERRANDS[:2]


def test_entries_written_while_memory_was_off_are_taken_in_at_the_next_start(tmp_path):
    home = home_of(tmp_path, 'embedder = "none"\nenabled = false')
    run(home, "3h", scripted([[sleep(each)] for each in ERRANDS], [], []))
    config = home / "society.toml"
    config.write_text(config.read_text().replace("enabled = false", ""))
    run(home, "1m")
    assert [row["text"] for row in table(home, "beliefs")] == ERRANDS[:2]


def test_an_entry_is_shown_without_its_mistake_and_a_correction_only_if_wanted(tmp_path):
    home, asked = home_of(tmp_path, AT_ONCE, more=SHORT_TAIL), []
    first, dusk = (
        "The ferry leaves at noon. Tickets cost three shells.",
        "The ferry leaves at dusk.",
    )
    wakes = [[sleep(each)] for each in (first, "Wrong: dusk.", *ERRANDS)]
    fixed = add(dusk, op="supersede", belief="B1", was="mistaken")
    script = scripted(wakes, [[add("The ferry leaves at noon.")], [fixed]], asked)
    run(home, "11h", script)
    answers = []
    for question in "When does the ferry leave?", "What do tickets cost?":
        asked.clear()
        society("say", home, "Ada", question)
        run(home, "1h", script)
        answers.append(sections(asked)[0])
    assert (dusk in answers[0], "noon" in answers[0]) == (True, False)
    assert 'you wrote) "[…] Tickets cost three shells."' in answers[1]
    assert dusk not in answers[1]


@pytest.mark.parametrize(("kind", "status"), [("episodic", "verified"), ("semantic", "hypothesis")])
def test_a_note_verifies_that_it_was_sent_and_not_what_it_says(tmp_path, kind, status):
    home, asked = home_of(tmp_path, AT_ONCE), []
    note = "note", {"to": "operator", "text": "The moon is cheese."}
    belief = add("Ada said that the moon is cheese.", "observed", kind=kind)
    batch = [belief | {"entries": ["E1", "E3"]}]
    run(home, "1h", scripted([[note, sleep("Wrote home.")]], [batch], asked))
    assert 'you did) "note → The note will reach operator."' in asked[-1].opening
    assert [each["status"] for each in table(home, "beliefs", kind=kind)] == [status]
    assert "will reach" not in society("recall", home, "Ada", "note operator").stdout


def test_a_belief_about_a_file_that_was_read_is_verified(tmp_path):
    home, asked = home_of(tmp_path, AT_ONCE), []
    write = "write_file", {"path": "almanac.md", "text": "2027 is prime."}
    read = "read_file", {"path": "almanac.md"}
    wakes = [[write, sleep("Began an almanac.")], [read, read], [sleep("It has one entry.")]]
    run(home, "3h", scripted(wakes, [[], [add("The almanac has one entry.", "observed")]], asked))
    wrote, reread = (each.opening for each in asked if each.purpose == "memory")
    assert 'you did) "write_file almanac.md → almanac.md is written. (14 characters)"' in wrote
    assert reread.count('you did) "read_file almanac.md → 2027 is prime."') == 1
    [belief] = table(home, "beliefs", kind="semantic")
    assert (belief["status"], belief["evidence"]) == ("verified", "observed")
    assert "read_file, ok" in society("why", home, belief["id"]).stdout
