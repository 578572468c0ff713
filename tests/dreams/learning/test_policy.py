import json
from itertools import cycle

import pytest

from tests.dreams.learning.lives import (
    adopting,
    answering,
    as_they_are,
    episode,
    file_of,
    home_with,
    marking,
    rows,
    teaching,
    writing_policy,
)
from tests.homes import prompts, run, sleep, society, table

LESSON = "Ring the bell before dusk."
LEARNER = answering(experience=teaching(LESSON), policy=as_they_are, wake=adopting)
RING = "write_file", {"path": "log.md", "text": "Dong."}
RINGER = answering(experience=teaching(LESSON), wake=lambda _: [RING, sleep("Quinces are ripe.")])


def learner(path, **settings):
    return home_with(path, "experience", "policy", **settings)


def fates(home):
    return rows(home, "SELECT kind, outcome FROM suggestions ORDER BY id")


def test_a_lesson_that_recurs_is_proposed_at_night_and_changes_the_prompt(tmp_path):
    home = learner(tmp_path)
    run(home, "4d", LEARNER)
    assert file_of(home).read_text() == f"- {LESSON}\n"
    assert fates(home) == [("add", "adopted")]
    assert [call["time"][11:16] for call in table(home, "calls", process="policy")] == ["06:33"]
    seen = prompts(home, "Ada")
    assert sum(f'+ "{LESSON}"' in prompt for prompt in seen) == 1
    assert f"# Your POLICY\n- {LESSON}" in seen[-1]


def test_why_follows_a_rule_to_its_episodes_entries_and_calls(tmp_path):
    run(home := learner(tmp_path), "3d", LEARNER)
    told = society("why", home, "Ada", "bell", "before", "dusk").stdout
    for step in ("policy:1", "suggestion:1", "adopted", "episode:3", "cost: Little.", "Ada#9"):
        assert step in told
    assert "experience on rules" in told
    assert "policy on rules" in told


def test_an_episode_is_kept_in_the_graph_where_predict_finds_it(tmp_path):
    run(home := learner(tmp_path), "1d", RINGER)
    [effect] = json.loads(society("predict", home, "Ada", "ring bell", "--json").stdout)["effects"]
    assert (effect["text"], effect["causes"]) == ("I rang the bell → The goats came home.", [])
    assert "episode:1" in effect["sources"]


def test_idle_wakes_leave_no_episode_in_the_graph(tmp_path):
    said = cycle(["Quinces are ripe.", "Plums are not."])
    idler = answering(experience=teaching(LESSON), wake=lambda _: [sleep(next(said))])
    run(home := learner(tmp_path), "49h", idler)
    assert len(table(home, "episodes")) == 1
    assert table(home, "beliefs", kind="episodic") == []


def test_to_forget_an_entry_is_to_forget_its_episode(tmp_path):
    run(home := learner(tmp_path), "7h", RINGER)
    society("memory", "forget", home, "1")
    assert [each["shelved"] for each in table(home, "beliefs", kind="episodic")] == ["forgotten"]


def test_a_lesson_seen_once_is_never_promoted(tmp_path):
    """Not even if the critic tells the same wake several times."""
    subjects = iter(["goats", "wells", "ropes", "kites", "ovens", "sails", "bees", "maps", "nets"])

    def critic(request):
        return {"episodes": [episode(request, lesson=f"Mind {next(subjects)}.")] * 4}

    run(home := learner(tmp_path), "71h", answering(experience=critic, wake=adopting))
    assert len(rows(home, "SELECT * FROM lessons")) == 9
    assert fates(home) == []
    assert table(home, "calls", process="policy") == []


def test_a_lesson_recurs_under_its_label_or_in_nearly_the_same_words(tmp_path):
    said = iter([LESSON, "Never ring the bell before dusk.", "L2", "ring bells before dusk"])
    critic = lambda request: teaching(next(said, ""))(request)  # noqa: E731
    run(home := learner(tmp_path), "32h", answering(experience=critic))
    assert rows(home, "SELECT lesson FROM episodes") == [(1,), (2,), (1,), (1,)]


def test_what_is_ignored_is_recorded_and_comes_back_only_on_new_evidence(tmp_path):
    left = iter([LESSON] * 3)
    critic = lambda request: teaching(next(left, ""))(request)  # noqa: E731
    run(home := learner(tmp_path), "5d", answering(experience=critic, policy=as_they_are))
    assert fates(home) == [("add", "ignored")]
    assert file_of(home).read_text() == ""
    run(home, "3d", LEARNER)
    assert fates(home) == [("add", "ignored"), ("add", "adopted")]


def test_to_write_the_change_out_is_to_adopt_it(tmp_path):
    def wake(request):
        rewrite = "rewrite_self", {"file": "POLICY", "text": f"My rule: {LESSON}"}
        return [rewrite, sleep()] if "suggestions" in request.facts else [sleep()]

    script = answering(experience=teaching(LESSON), policy=as_they_are, wake=wake)
    run(home := learner(tmp_path), "2d", script)
    assert fates(home)[0] == ("add", "adopted")


def test_a_broken_rule_is_pointed_out_and_strengthened(tmp_path):
    firmer = "Shut the gate at once, even when the goats are calling."
    script = answering(
        experience=marking("broken", "Shut the gate."),
        policy=lambda _: {"rules": [{"item": 1, "rule": firmer}]},
        wake=writing_policy("# Mine\n- Feed the hens.\n- Shut the gate."),
    )
    run(home := learner(tmp_path), "2d", script)
    assert 'You broke your rule "Shut the gate.": "I rang the bell."' in prompts(home, "Ada")[4]
    assert file_of(home).read_text() == f"# Mine\n- {firmer}\n- Feed the hens.\n"


@pytest.mark.parametrize(
    ("critic", "left"),
    [(marking("contradicted", "gate"), "- Feed the hens.\n"), (marking("followed", "gate"), "")],
)
def test_a_rule_is_retired_when_contradicted_or_unused(tmp_path, critic, left):
    home = learner(tmp_path, learning=f'retire_after = "{21 if left else 2}d"')
    wake = writing_policy("- Feed the hens.\n- Shut the gate.")
    run(home, "7d", answering(experience=critic, wake=wake))
    assert file_of(home).read_text() == (left or "- Shut the gate.\n")
    assert fates(home) == [("retire", "adopted")]
    assert table(home, "calls", process="policy") == []


def test_rules_that_are_alike_are_merged(tmp_path):
    script = answering(
        experience=teaching(""),
        policy=lambda _: {"rules": [{"item": 1, "rule": "Shut the north gate nightly."}]},
        wake=writing_policy("- Shut the north gate at night.\n- At night, shut north gates well."),
    )
    run(home := learner(tmp_path), "2d", script)
    assert file_of(home).read_text() == "- Shut the north gate nightly.\n"
    assert fates(home) == [("merge", "adopted")]


def test_in_a_full_policy_the_least_used_rule_makes_room(tmp_path):
    hens, gate = (
        "- Feed the hens as soon as the sun is up.",
        "- Shut the gate behind every visitor.",
    )

    def critic(request):
        return {"episodes": [episode(request, lesson=LESSON, followed=["R1"])]}

    home = learner(tmp_path, learning="policy_characters = 100")
    wake = writing_policy(f"{hens}\n{gate}")
    run(home, "3d", answering(experience=critic, policy=as_they_are, wake=wake))
    assert file_of(home).read_text() == f"{hens}\n- {LESSON}\n"
    assert fates(home) == [("replace", "adopted")]


def test_the_size_holds_when_the_agent_rewrites_the_file(tmp_path):
    home = home_with(tmp_path, learning="policy_characters = 100")
    run(home, "1h", answering(wake=writing_policy("x" * 101)))
    [refusal] = table(home, "actions", tool="rewrite_self")
    assert "holds 100 characters, and this would make 101" in refusal["result"]
    assert file_of(home).read_text() == ""


def test_a_persons_rules_are_never_retired_reworded_or_cut(tmp_path):
    home = learner(tmp_path, learning='policy_characters = 100\nretire_after = "1d"')
    run(home, "1h", LEARNER)
    mine = "* Shut the gate.\n* Shut the gates.\n\n" + "Be kind to the goats. " * 6 + "\n"
    file_of(home).write_text(mine)

    def critic(request):
        return {"episodes": [episode(request, lesson=LESSON, contradicted=["R1"], broken=["R2"])]}

    run(home, "6d", answering(experience=critic, policy=as_they_are, wake=adopting))
    assert file_of(home).read_text() == mine
    assert {outcome for _, outcome in fates(home)} == {"withheld"}


def test_a_persons_edit_during_the_wake_that_adopts_is_kept_beside_the_new_rule(tmp_path):
    home = learner(tmp_path)

    def wake(request):
        if "suggestions" in request.facts:
            file_of(home).write_bytes("\ufeff# Ours\r\n1. Never lie.\r\n".encode())
        return adopting(request)

    run(home, "3d", answering(experience=teaching(LESSON), policy=as_they_are, wake=wake))
    assert file_of(home).read_text() == f"# Ours\n1. Never lie.\n- {LESSON}\n"


def test_a_locked_policy_costs_no_call_and_one_under_approval_waits(tmp_path):
    locked = learner(tmp_path / "locked", more='[approvals]\nlocked = ["POLICY"]')
    asking = learner(tmp_path / "asking", more='[approvals]\nfiles = ["POLICY"]')
    for home in (locked, asking):
        run(home, "2d", LEARNER)
        assert file_of(home).read_text() == ""
    assert table(locked, "calls", process="policy") == []
    assert fates(asking) == [("add", "held")]
    assert rows(asking, "SELECT text FROM petitions") == [(f"- {LESSON}\n",)]


def test_why_tells_what_the_operator_made_of_a_held_suggestion(tmp_path):
    run(home := learner(tmp_path, more='[approvals]\nfiles = ["POLICY"]'), "2d", LEARNER)
    society("inbox", home, 1, "--no")
    assert "as petition:1, no" in society("why", home, "suggestion:1").stdout


@pytest.mark.parametrize("said", ["None.", "N/A", "No new lesson"])
def test_a_word_for_no_lesson_is_no_lesson(tmp_path, said):
    run(home := learner(tmp_path), "9h", answering(experience=teaching(said)))
    assert rows(home, "SELECT lesson FROM episodes") == [(None,)]


def test_only_what_was_shown_can_be_adopted(tmp_path):
    def wake(request):
        return [sleep()] if request.turns else [("adopt", {"suggestion": 1}), sleep()]

    run(home := learner(tmp_path), "1h", answering(wake=wake))
    assert (
        table(home, "actions", tool="adopt")[0]["result"] == "This wake was shown no suggestion 1."
    )


@pytest.mark.parametrize(
    ("fields", "refusal"),
    [
        ({"purpose": "7/10"}, "never as a number"),
        ({"entries": [99]}, "on this page"),
        ({"broken": ["R9"]}, "no rule R9"),
        ({"lesson": "L7"}, "no lesson L7"),
    ],
)
def test_a_bad_appraisal_is_refused_with_the_reason_and_life_goes_on(tmp_path, fields, refusal):
    script = answering(experience=lambda request: {"episodes": [episode(request, **fields)]})
    run(home := learner(tmp_path), "11h", script)
    assert refusal in prompts(home, "Ada", "experience")[1].rpartition("was refused")[2]
    assert rows(home, "SELECT * FROM episodes") == []
    assert len(table(home, "events", kind="learning skipped")) == 1
    assert len(table(home, "journal")) == 6
