import pytest

from tests.dreams.learning.lives import adopting, answering, file_of, home_with, rows
from tests.homes import prompts, run, society, table

SOUL = "I fear the sea. I keep goats."


def sailor(path, more=""):
    every = 'insight_every = "2d"'
    return home_with(path, "insight", learning=every, each=f'soul = "{SOUL}"', more=more)


def proposing(**changes):
    def answer(request):
        edit = {"file": "SOUL.md", "old": "I fear the sea.", "new": "I love the sea."}
        evidence = {"reason": "I sail daily.", "entries": list(request.facts.entries)[:2]}
        return {"edits": [edit | evidence | changes]}

    return answer


def test_an_edit_is_shown_as_a_diff_with_evidence_and_made_if_adopted(tmp_path):
    run(home := sailor(tmp_path), "4d", answering(insight=proposing(), wake=adopting))
    [shown] = [prompt for prompt in prompts(home, "Ada") if "Suggestion 1" in prompt]
    assert "I sail daily. 2 of your entries bear on it" in shown
    assert '- "I fear the sea."\n+ "I love the sea."' in shown
    assert file_of(home, "SOUL.md").read_text() == "I love the sea. I keep goats.\n"
    assert "suggestion:1" in table(home, "selves", file="SOUL.md")[-1]["sources"]
    assert "Ada#2" in society("why", home, "Ada", "love the sea").stdout


def test_an_ignored_edit_changes_nothing_and_is_not_put_again(tmp_path):
    run(home := sailor(tmp_path), "7d", answering(insight=proposing()))
    assert len(table(home, "calls", process="insight")) == 3
    assert rows(home, "SELECT outcome FROM suggestions") == [("ignored",)]
    assert file_of(home, "SOUL.md").read_text() == f"{SOUL}\n"


def test_an_edit_lapses_if_a_person_has_changed_its_passage(tmp_path):
    home = sailor(tmp_path)

    def insight(request):
        file_of(home, "SOUL.md").write_text("I respect the sea.\n")
        return proposing()(request)

    run(home, "4d", answering(insight=insight, wake=adopting))
    assert rows(home, "SELECT outcome FROM suggestions") == [("lapsed",)]
    assert file_of(home, "SOUL.md").read_text() == "I respect the sea.\n"


@pytest.mark.parametrize(
    "changes", [{"entries": [1, 1]}, {"entries": [1, 999]}, {"old": "I fly."}, {"file": "POLICY"}]
)
def test_an_edit_without_evidence_or_a_place_is_refused(tmp_path, changes):
    run(home := sailor(tmp_path), "4d", answering(insight=proposing(**changes)))
    assert rows(home, "SELECT * FROM suggestions") == []
    assert len(table(home, "events", kind="learning skipped")) == 1


def test_locked_files_cost_no_call(tmp_path):
    home = sailor(tmp_path, '[approvals]\nlocked = ["SOUL", "IDENTITY"]')
    run(home, "4d", answering(insight=proposing()))
    assert table(home, "calls", process="insight") == []
