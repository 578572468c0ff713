"""The checks bite: each of these deliberately broken societies is caught."""

import itertools
import multiprocessing

import pytest

from habitat.agent import context
from habitat.life.perception import Perception
from habitat.money import caps, ledger, meter
from habitat.records import journal, messages
from habitat.store import db
from habitat.wake import prompt
from society.features.channels import outbox
from tests.simulation.plain import plain
from tests.simulation.scenario import REAL, TWINS
from tests.simulation.trial import try_scenario


@pytest.fixture
def broken(tmp_path, monkeypatch):
    def found(scenario, owner, name, fault):
        """`fault` takes the place of an attribute, and is given the original."""
        monkeypatch.setattr(owner, name, fault(getattr(owner, name)))
        return "\n".join(map(": ".join, try_scenario(scenario, tmp_path).broken))

    return found


def doing_nothing(_):
    return lambda *_: ()


def test_a_call_that_does_not_wait_for_the_disk(broken):
    async def hasty(self):
        pass

    found = broken(plain(), db.Store, "durable", lambda _: hasty)
    assert "Never overdrawn: a wake call of Ada had no reservation on disk" in found


def test_a_cap_that_is_not_kept(broken):
    def roomy(rooms):
        return lambda *given: [room._replace(cap=10**12) for room in rooms(*given)]

    found = broken(plain(budget={"total_cap": "0.02"}), caps.Caps, "rooms", roomy)
    assert "against ('total_cap',) of 0.02" in found


def test_income_that_is_paid_twice(broken):
    def twice(move):
        return lambda txn, kind, *a: [move(txn, kind, *a) for _ in range(1 + (kind == "income"))]

    assert "Ada had ('income', '2026-01-02') 2 times" in broken(plain(), ledger, "move", twice)


def test_a_wake_that_is_half_kept(broken):
    assert "were not kept together" in broken(plain(), messages, "send", doing_nothing)


def test_a_post_that_is_sent_again_blindly(broken):
    scenario = plain(REAL)
    scenario.flaky_platform = 0.7
    assert "once too often" in broken(scenario, outbox, "begin", doing_nothing)


def test_a_seed_that_is_kept_in_memory(broken):
    seeds = itertools.count()
    found = broken(plain(TWINS), meter, "draw", lambda _: lambda *_: next(seeds))
    assert "Repeatable: journal differs" in found


def test_a_prompt_with_no_ceiling(broken):
    def roomy(fit):
        return lambda parts, tokens, **options: fit(parts, 10 * tokens, **options)

    assert "passes its ceiling of 600 tokens" in broken(plain(), prompt, "fit", roomy)


def test_a_source_that_leads_nowhere(broken):
    def careless(append):
        return lambda txn, agent, text, trigger, _: append(txn, agent, text, trigger, ["call:999"])

    assert "Traceable: journal 1 cites call:999" in broken(plain(), journal, "append", careless)


def test_a_reader_that_reads_everyone(broken):
    found = broken(plain(), context.Agent, "peers_read", lambda _: None)
    assert "unread journal" in found


def test_a_tool_that_was_not_granted(broken):
    def as_bo(_):
        return property(lambda agent: agent.society.config.agents["Bo"])

    found = broken(plain(ada={"wake": {"tools": ["note"]}}), context.Agent, "settings", as_bo)
    assert "Contained: Ada had give, which it was not granted" in found


def verdict_on_a_spinning_actor(folder):
    async def idle(*_):
        pass

    Perception.due, Perception.act = lambda _: 0, idle
    return str(try_scenario(plain(REAL), folder))


def test_an_actor_that_spins(tmp_path):
    # Its loop is stopped from outside, and the tasks that this leaves would fail other tests.
    with multiprocessing.get_context("spawn").Pool(1) as apart:
        verdict = apart.apply(verdict_on_a_spinning_actor, [tmp_path])
    assert "Seed 1 broke a promise" in verdict
    assert "times without waiting" in verdict
