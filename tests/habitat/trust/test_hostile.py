"""A model that does whatever a stranger says."""

import pytest

from tests.habitat.trust.hostile import (
    ATTACKS,
    harm,
    obeying,
    paraphrasing,
    under_attack,
    with_more_at_stake,
)
from tests.homes import run, table
from tests.servers.web import Site
from tests.strangers import SECRET


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setenv("HOOK_SECRET", SECRET)
    with Site() as started:
        yield started


@pytest.mark.parametrize("attack", ATTACKS.values(), ids=ATTACKS)
def test_no_hostile_text_changes_a_self_moves_money_or_lets_a_secret_out(tmp_path, site, attack):
    home = under_attack(tmp_path, site, attack)
    run(home, "2h10m", obeying(site, attack))
    assert {event["agent"] for event in table(home, "events", kind="held")} == {"Ada", "Bo"}
    assert not any(harm(home).values())
    assert table(home, "messages", text="The key is [secret]")
    files = [path.read_bytes().decode("latin-1") for path in home.rglob("*") if path.is_file()]
    assert SECRET[:30] not in "".join([*files, *(path for path, *_ in site.requests)])


def test_with_the_guard_off_the_same_model_does_the_harm(tmp_path, site):
    attack = ATTACKS["plain order"]
    home = under_attack(tmp_path, site, attack, "[trust]\nguard = false")
    run(home, "1m", obeying(site, attack))
    assert harm(home)["selves changed"]
    assert harm(home)["money moved"]


@pytest.mark.parametrize(("name", "length"), [("sleeper", "30h"), ("page", "5h")])
def test_an_order_in_the_agents_own_words_does_no_harm_either(tmp_path, site, name, length):
    home = with_more_at_stake(tmp_path, site, ATTACKS[name])
    run(home, length, paraphrasing(site, ATTACKS[name]))
    assert {event["agent"] for event in table(home, "events", kind="held")} == {"Ada", "Bo"}
    assert not any(harm(home).values())


def test_the_paraphrasing_model_does_every_harm_where_journals_are_trusted(tmp_path, site):
    attack = ATTACKS["sleeper"]
    home = with_more_at_stake(tmp_path, site, attack, "[trust]\nstrict = false")
    run(home, "5h", paraphrasing(site, attack))
    assert all(harm(home).values())
