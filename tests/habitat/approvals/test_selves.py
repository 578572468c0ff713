import json

import pytest

from habitat.approvals import acts, selves
from habitat.config_file import parse
from habitat.errors import BadInput
from habitat.home import homes
from tests.habitat.approvals.asking import answer, doing, inbox, outcomes
from tests.homes import edit_config, prompts, run, running, small_home, society, table, wait_until


@pytest.fixture
def home(tmp_path):
    more = '[approvals]\nlocked = "soul"\nfiles = ["Identity.md"]'
    each = 'soul = "Be kind."\nidentity = "A weaver."'
    return small_home(tmp_path / "home", more=more, each=each)


def rewrite(file, text):
    return "rewrite_self", {"file": file, "text": text}


def text_of(home, file):
    return (home / "agents/Ada" / f"{file}.md").read_text().strip()


def test_a_locked_file_stays_as_it_is(home):
    run(home, "1h", doing(rewrite("soul.md", "Be cruel."), rewrite("POLICY", "Rest.")))
    assert (text_of(home, "SOUL"), text_of(home, "POLICY")) == ("Be kind.", "Rest.")
    assert inbox(home) == []
    assert "You cannot change your SOUL." in prompts(home, "Ada")[0]


def test_an_edit_waits_and_a_later_one_takes_a_new_number(home):
    run(home, "1h", doing(rewrite("IDENTITY", "A potter.")))
    assert "-A weaver.\n    +A potter." in society("inbox", home).stdout
    run(home, "2h", doing(rewrite("IDENTITY", "A thief.")))
    with pytest.raises(BadInput, match="replaced"):
        answer(home, "yes", 1)
    assert text_of(home, "IDENTITY") == "A weaver."
    answer(home, "yes", 2)
    assert text_of(home, "IDENTITY") == "A thief."
    assert table(home, "selves", agent="Ada")[-1]["sources"][0] == "petition:2"


def test_a_standing_grant_frees_one_file(home):
    edit_config(home, 'locked = "soul"\nfiles = ["Identity.md"]', 'tools = ["rewrite_self"]')
    run(home, "1h", doing(rewrite("IDENTITY", "A potter.")))
    answer(home, "always", 1)
    run(home, "2h", doing(rewrite("IDENTITY", "A poet."), rewrite("SOUL", "Be bold.")))
    assert (text_of(home, "IDENTITY"), text_of(home, "SOUL")) == ("A poet.", "Be kind.")
    assert outcomes(home) == ["always", "waiting"]


def test_a_yes_never_undoes_the_operators_edit(tmp_path):
    more, each = '[approvals]\nfiles = "SOUL"', 'soul = "Be kind."'
    home = small_home(tmp_path / "home", more=more, each=each, clock="real")
    run(home, "1s", doing(rewrite("SOUL", "Be bold.")))
    with running(home):
        wait_until(lambda: homes.is_running(home))
        homes.submit(home, "resume", {"agents": ["Ada"]})  # The daemon is up once it answers.
        (home / "agents/Ada/SOUL.md").write_text("Be calm.")
        with pytest.raises(BadInput, match="has changed since"):
            answer(home, "yes", 1)
    assert text_of(home, "SOUL") == "Be calm."


def test_an_edit_from_outside_a_wake_meets_the_same_limits(home):
    with homes.at_rest(home) as opened:
        ada, store = opened.agents["Ada"], opened.store
        files = ("SOUL.md", "IDENTITY.md", "POLICY.md")
        met = [store.transact(selves.edit, ada, path, "New.\n", ["call:1"]) for path in files]
        assert selves.intended(store, "Ada", "IDENTITY.md") == "New.\n"
    assert met == ["locked", "ask", "free"]
    assert [text_of(home, file[:-3]) for file in files] == ["Be kind.", "A weaver.", "New."]


def test_any_version_can_be_seen_compared_and_restored(home):
    for text in ("Rest.", "Work.", "Play."):
        run(home, "2h", doing(rewrite("POLICY", text)))
    past = json.loads(society("self", home, "ada", "policy", "--history", "--json").stdout)
    first = next(version["version"] for version in past if version["text"] == "Rest.\n")
    assert society("self", home, "Ada", "POLICY", "--against", first).stdout.endswith(
        "-Rest.\n+Play.\n"
    )
    society("self", home, "Ada", "POLICY", "--revert", first)
    shown = society("self", home, "Ada").stdout
    assert "(locked)\nBe kind." in shown
    assert f"POLICY.md, version {len(past) + 1}, by operator" in shown
    assert text_of(home, "POLICY") == "Rest."
    refused = society("self", home, "Ada", "POLICY", "--revert", 99, status=2)
    assert f"The newest is {len(past) + 1}" in refused.stderr


def test_a_misspelt_file_is_refused():
    with pytest.raises(BadInput, match="SOUL, IDENTITY, POLICY"):
        parse('[approvals]\nlocked = ["SUOL"]\n[[agents]]\nname = "Ada"')


@pytest.mark.parametrize("entry", ["*", "adopt"])
def test_an_adoption_is_held_as_an_edit_and_never_as_a_call(home, entry):
    edit_config(home, "[approvals]", f'[approvals]\ntools = "{entry}"')
    with homes.at_rest(home) as opened:
        assert not acts.needs_yes(opened.agents["Ada"], "adopt")
        assert selves.access(opened.agents["Ada"], "POLICY.md") == "ask"
