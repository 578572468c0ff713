"""`rules` works from the features of the society that asks it."""

import anyio
import pytest

from habitat import registry
from habitat.agent.tool import Arguments, Effect, Tool
from habitat.errors import BadInput
from habitat.feature import Feature, Features
from habitat.model.baseline import Baseline, uses
from habitat.model.protocol import Fault, ModelError, Reply, Request
from habitat.settings.values import duration
from society.models.rules import Rules
from society.runtime import daemon
from tests.homes import small_home


class Jot(Arguments):
    text: str
    stars: int


def jots_in_a_day(path, monkeypatch, chance):
    jots = []
    tool = Tool.of("jot", "Jot.", Effect.STAGED, Jot, lambda _, jot: jots.append(jot) or "Done.")
    baseline = Baseline([uses("jot", {"text": "On {topic}.", "stars": 3}, chance=chance)])
    jotting = Feature("jotting", tools=lambda _: [tool], baseline=baseline)
    monkeypatch.setattr(registry, "of", lambda _: Features((*registry.built_in(), jotting)))

    async def live():
        async with daemon.started(small_home(path, model="rules", agents=["Ada"])) as society:
            await daemon.live(society, daemon.Limit(duration("1d")))

    anyio.run(live)
    return jots


def test_one_line_makes_rules_use_an_added_tool(tmp_path, monkeypatch):
    jots = jots_in_a_day(tmp_path, monkeypatch, chance=1)
    assert len({jot.text for jot in jots}) > 1
    assert all(jot.text.startswith("[rules] On ") and jot.stars == 3 for jot in jots)


def test_a_tool_with_no_chance_is_never_used(tmp_path, monkeypatch):
    assert jots_in_a_day(tmp_path, monkeypatch, chance=0) == []


def test_a_purpose_is_answered_by_its_feature_and_refused_by_name_without_it():
    request = Request("riddle", (), (), max_output_tokens=10)
    riddles = Feature("riddles", baseline=Baseline(answers={"riddle": lambda *_: Reply("A map.")}))
    assert anyio.run(Rules([riddles]).reply, request).text == "A map."
    with pytest.raises(ModelError, match="no answer to requests for 'riddle'") as refusal:
        anyio.run(Rules().reply, request)
    assert refusal.value.fault is Fault.REJECTED


def test_two_features_may_not_answer_one_purpose():
    rival = Feature("rival", baseline=Baseline(answers={"dream": lambda *_: Reply()}))
    with pytest.raises(BadInput, match="'rival' answers requests for 'dream'"):
        Rules([*registry.built_in(), rival])
