import pytest
from hypothesis import given
from hypothesis import strategies as st

from dreams.doctrine import rules
from dreams.doctrine.rules import RuleOperation
from habitat.errors import BadInput
from habitat.home import homes
from tests.habitat.approvals.asking import answer, doing, inbox, outcomes
from tests.homes import edit_config, prompts, run, small_home, society, table

BY_HAND = (
    "# Ours\n\nRead these.\n\n1. Be brief,\n   always.\n* Be kind.\n\n```\n- no rule\n```\nBye"
)


@pytest.fixture
def home(tmp_path):
    more = '[doctrine]\ncurator = "ada"\nevery = "3h"'
    return small_home(tmp_path / "home", agents=("Ada", "Bo", "Cy", "Di"), more=more)


def add(rule, *entries):
    return {"op": "add", "rule": rule, "entries": entries or ("Bo#1", "Cy#1")}


def proposing(*operations):
    return doing(doctrine=[{"operations": operations}, {"operations": []}])


def vote(home, agent, choice, proposal=1):
    call = ("vote", {"proposal": proposal, "vote": choice})
    run(home, "2h", doing(call, call, agent=agent, doctrine=[{"operations": []}]))


def doctrine(home):
    return path.read_text() if (path := home / "DOCTRINE.md").exists() else ""


def test_a_rule_binds_only_once_it_is_ratified(home):
    run(home, "5h", proposing(add("Rest at noon.")))
    assert doctrine(home) == ""
    assert 'Bo#1: "Nothing to do."' in society("inbox", home).stdout
    answer(home, "yes", 1)
    run(home, "2h", proposing())
    assert "# Shared rules\n- Rest at noon." in prompts(home, "Di")[-1]
    assert {call["agent"] for call in table(home, "calls", process="doctrine")} == {"Ada"}
    trail = society("why", home, "petition:1").stdout
    assert "Cy#1" in trail
    assert "doctrine on rules" in trail


def test_what_one_agent_wrote_is_no_rule(home):
    run(home, "4h", proposing(add("Rest.", "Bo#1", "Bo#2"), add("Work.")))
    assert [item["text"] for item in inbox(home)] == ["Work."]


def test_the_curator_reads_only_what_it_may_and_no_dream(home):
    edit_config(home, 'reads = "*"\nname = "Ada"', 'reads = ["Bo"]\nname = "Ada"')
    dream = {"happened": [{"text": "A secret garden.", "entries": [1]}], "recurs": [], "attend": []}
    run(home, "28h", doing(dream=[dream], doctrine=[{"operations": [add("Rest.")]}]))
    asked = "".join(prompts(home, "Ada", "doctrine"))
    assert table(home, "dreams", agent="Bo")
    assert "Bo#1" in asked
    assert "Di#" not in asked
    assert "Cy#1:" not in asked
    assert "garden" not in asked
    assert inbox(home) == []


def test_a_refused_rule_is_not_proposed_again(home):
    run(home, "4h", proposing(add("Rest at noon.")))
    answer(home, "no", 1, note="Idle.")
    run(home, "3h", proposing(add("rest at NOON", "Bo#3", "Cy#3")))
    assert outcomes(home) == ["no"]
    assert 'Refused, with "Idle."' in prompts(home, "Ada", "doctrine")[-1]


def test_a_persons_edit_of_the_doctrine_is_never_lost(home):
    (home / "DOCTRINE.md").write_text(BY_HAND)
    run(home, "4h", proposing(add("Rest."), {"op": "retire", "replaces": [2]}))
    edited = BY_HAND.replace("Be kind.", "Be very kind.")
    (home / "DOCTRINE.md").write_bytes(b"\xef\xbb\xbf" + edited.replace("\n", "\r\n").encode())
    with pytest.raises(BadInput, match="changed or removed since"):
        answer(home, "yes", 2)
    answer(home, "yes", 1)
    assert doctrine(home) == f"{edited}\n\n- Rest.\n"


@pytest.mark.parametrize(
    ("votes", "outcome"),
    [(["yes"], "waiting"), (["yes", "no", "yes"], "yes"), (["no", "no"], "no")],
)
def test_a_quorum_decides_with_one_vote_each(home, votes, outcome):
    edit_config(home, "[doctrine]", "[doctrine]\nquorum = 2")
    run(home, "3h30m", proposing(add("Rest.")))
    for agent, choice in zip(("Bo", "Cy", "Di"), votes, strict=False):
        vote(home, agent, choice)
    assert outcomes(home) == [outcome]
    assert len(inbox(home)[0]["votes"]) == len(votes)
    assert doctrine(home) == ("- Rest.\n" if outcome == "yes" else "")


def test_no_vote_removes_the_operators_rule(home):
    edit_config(home, "[doctrine]", "[doctrine]\nquorum = 1")
    (home / "DOCTRINE.md").write_text("- Obey the caps.\n")
    run(home, "3h30m", proposing({"op": "retire", "replaces": [1]}))
    vote(home, "Bo", "yes")
    assert outcomes(home) == ["waiting"]
    answer(home, "yes", 1)
    assert doctrine(home) == ""


def test_the_baseline_governs_itself_alike_with_or_without_stops(tmp_path):
    more = '[doctrine]\ncurator = "Ada"\nquorum = 1\nmax_rules = 2\nevery = "6h"'
    whole, broken = (small_home(tmp_path / name, more=more) for name in ("whole", "broken"))
    run(whole, "4d")
    for length in ("7h", "41h", "2d"):
        run(broken, length)
    assert inbox(whole) == inbox(broken)
    assert {item["subject"] for item in inbox(whole) if item["outcome"] == "yes"} > {"add"}
    versions = table(whole, "files", file="DOCTRINE.md")
    assert max(len(rules.rules_of(version["text"])) for version in versions) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"ada"', '"Adda"', "Did you mean 'Ada'"),
        ('reads = "*"', "reads = []", "reads no journal"),
        ("[doctrine]", "[doctrine]\nquorum = 4", "can never be met"),
        ('curator = "ada"', "quorum = 2", "nobody to propose"),
    ],
)
def test_a_doctrine_that_cannot_work_is_refused(home, old, new, message):
    edit_config(home, old, new)
    with pytest.raises(BadInput, match=message):
        homes.load_config(home)


def test_a_merge_stands_where_its_first_rule_did():
    assert rules.rules_of(BY_HAND) == ["Be brief, always.", "Be kind."]
    merged = rules.apply(
        BY_HAND, RuleOperation("merge", "Be both.", tuple(rules.rules_of(BY_HAND))), 9
    )
    assert merged == BY_HAND.replace("Be brief,\n   always.\n* Be kind.", "Be both.")


LINES = ["", "# Title", "Prose.", "- One.", "2) Two.", "* Три.", "---", "* * *", "<!--\n- x\n-->"]


@given(st.lists(st.sampled_from(LINES), max_size=8).map("\n".join))
def test_to_add_a_rule_and_retire_it_changes_nothing_else(before):
    added = rules.apply(before, RuleOperation("add", "New.", ()), 9)
    assert added.startswith(before)
    assert rules.rules_of(added) == [*rules.rules_of(before), "New."]
    assert rules.apply(added, RuleOperation("retire", "", ("New.",)), 9).rstrip() == before.rstrip()
