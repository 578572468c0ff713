"""What the critic is shown, and what it may hold against the agent."""

from itertools import count

import pytest

from habitat.text import estimate_tokens
from tests.dreams.learning.lives import CHORE, answering, episode, home_with, rows
from tests.homes import prompts, run, sleep, society, table


def reading(pages, answer=lambda _: []):
    def critic(request):
        pages.append(request)
        return {"episodes": answer(request)}

    return critic


def writes(name, text):
    return "write_file", {"path": name, "text": text}


def test_the_critic_sees_the_note_and_every_act_whole(tmp_path):
    home, pages = home_with(tmp_path, "experience"), []
    note, poem = "Please write six poems about goats.", "The goats come home at dusk. " * 15
    society("say", home, "Ada", note)
    wakes = iter([[*(writes(f"{n}.md", f"{poem}End {n}.") for n in range(6)), sleep("Done.")]])
    run(home, "7h", answering(experience=reading(pages), wake=lambda _: next(wakes, [sleep()])))
    page = pages[0].opening
    assert f'  From "operator": "{note}"\n  Did: write_file' in page
    assert all(f"{poem}End {n}." in page for n in range(6))


def test_long_wakes_wait_their_turn_and_a_huge_one_says_what_is_left_out(tmp_path):
    home, pages, numbers = home_with(tmp_path, "experience"), [], count(1)

    def wake(_):
        files = 12 if (number := next(numbers)) == 2 else 3
        text = f"Start. {'Goats and hens. ' * 120}End {number}."
        return [*(writes(f"{n}.md", text) for n in range(files)), sleep()]

    run(home, "15h", answering(experience=reading(pages), wake=wake))
    assert [number for page in pages for number in page.facts.wakes] == [1, 2, 3, 4, 5, 6]
    assert max(estimate_tokens(page.system + page.opening) for page in pages) < 6_000
    assert [("[…]" in page.opening) for page in pages] == [False, True, False, False]
    assert pages[1].opening.count("End 2.") == 12


def test_the_mistake_that_led_to_a_rule_does_not_break_it(tmp_path):
    home, pages = home_with(tmp_path, "experience"), []
    rule = "rewrite_self", {"file": "POLICY", "text": "- Shut the gate."}
    wakes = iter([[CHORE, sleep("Left the gate open.")], [rule, sleep("Never again.")]])

    def accuse(request):
        return [episode(request, n, act=f"Lapse {'abc'[n]}.", broken=["R1"]) for n in range(3)]

    critic = reading(pages, accuse)
    run(home, "9h", answering(experience=critic, wake=lambda _: next(wakes, [sleep()])))
    day = table(home, "journal")[1]["time"][:10]
    dated = f'R1 (since {day}, not yet in force at entry 2 or before) "Shut the gate."'
    assert dated in pages[0].opening
    assert rows(home, "SELECT episode, mark FROM rule_marks") == [(3, "broken")]
    assert 'You broke your rule "Shut the gate.": "Lapse c."' in prompts(home, "Ada")[-1]


def test_the_critic_does_not_wait_long_for_a_batch_to_fill(tmp_path):
    home, pages = home_with(tmp_path, "experience", learning='wait = "5h"'), []
    run(home, "13h", answering(experience=reading(pages)))
    assert [list(page.facts.wakes) for page in pages] == [[1, 2, 3], [4]]


def test_an_episode_that_the_keeper_has_kept_is_not_remembered_twice(tmp_path):
    home, kept = home_with(tmp_path, "experience"), "Ada rang the bell → the goats came back."
    config = home / "society.toml"
    config.write_text(config.read_text().replace("keeper = false", 'wait = "0s"'))
    wakes = iter([[writes("log.md", "Rang."), sleep("Rang the bell, and the goats came.")]])
    batches = iter([[{"id": "N1", "entries": ["E2"], "text": kept, "kind": "episodic"}]])
    other = {"act": "I wrote a log.", "outcome": "It is on file."}
    script = answering(
        wake=lambda _: next(wakes, [sleep()]),
        memory=lambda _: {"adds": next(batches, [])},
        experience=lambda request: {"episodes": [episode(request), episode(request, **other)]},
    )
    run(home, "7h", script)
    held = rows(home, "SELECT text FROM memories WHERE kind = 'episodic'")
    assert held == [(kept,)]
    assert len(rows(home, "SELECT id FROM episodes")) == 2


def test_wakes_in_which_nothing_happened_cost_no_call(tmp_path):
    run(home := home_with(tmp_path, "experience"), "5d", answering())
    assert table(home, "calls", process="experience") == []


def acting_in(*numbers):
    """Each entry has a new word, and only these wakes have an act."""
    turns = count(1)
    return lambda _: [CHORE] * ((n := next(turns)) in numbers) + [sleep(f"I saw bird{n}.")]


@pytest.mark.parametrize(
    ("acts", "shown"),
    [
        ((), [[19, 20, 21, 22, 23, 24]]),
        ((2,), [[2, 3, 21, 22, 23, 24]]),
        ((2, 5, 6), [[2, 3, 5, 6, 7, 12]]),
        ((2, 14, 17), [[2, 3, 14, 15, 17, 18]]),
    ],
)
def test_the_critic_waits_for_acts_and_reads_each_with_the_wake_after_it(tmp_path, acts, shown):
    home, pages = home_with(tmp_path, "experience", learning='wait = "47h"'), []
    config = home / "society.toml"
    config.write_text(config.read_text().replace("batch = 4", "batch = 12"))
    script = answering(experience=reading(pages), wake=acting_in(*acts))
    for length in ("25h", "23h"):  # What waits outlasts a stop.
        run(home, length, script)
    assert [list(page.facts.wakes) for page in pages] == shown
