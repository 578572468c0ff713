"""The shorter requests that a small model gets."""

import json
from dataclasses import replace

import anyio
import pytest

from actors.time import DAY
from habitat.text import estimate_tokens
from society.runtime import daemon
from tests.dreams.learning import goatherd
from tests.dreams.learning.lives import (
    PROCESSES,
    adopting,
    answering,
    episode,
    file_of,
    home_with,
    rows,
)
from tests.homes import Scripted, prompts, sleep, table

PROMPT_TOKENS = 650
ENTRY = "I watched the goats on the hill, and thought about the river. " * 5


async def live_small(home, script):
    async with daemon.started(home) as society:
        small = {"small": True, "prompt_tokens": PROMPT_TOKENS, "model": Scripted(script, None)}
        society.engines.update({"rules": replace(society.engines["rules"], **small)})
        await daemon.live(society, daemon.Limit(4 * DAY))


def test_a_small_model_is_asked_little_and_its_wanderings_are_not_kept(tmp_path):
    offered = []

    def wake(request):
        has_tool = any(tool.name == "adopt" for tool in request.tools)
        offered.append((has_tool, "suggestions" in request.facts))
        return [*adopting(request)[:-1], sleep(ENTRY + ("Rain.", "Sun.")[len(offered) % 2])]

    insights = iter(["I dream of distant moons.", "I care about the goats on the hill."])
    script = answering(
        wake=wake,
        experience=lambda request: episode(request, lesson=goatherd.LESSON),
        policy=lambda _: {"rule": "Bananas are yellow in the spring."},
        insight=lambda _: {"new": next(insights, "")},
        metacognition=lambda _: {"remark": "You keep writing about goats."},
        affordance=lambda _: {"idea": "You could count the goats."},
    )
    home = home_with(tmp_path, *PROCESSES, learning='insight_every = "20h"\nwait = "7h"')
    anyio.run(live_small, home, script)
    assert file_of(home).read_text() == f"- {goatherd.LESSON}\n"
    assert file_of(home, "IDENTITY.md").read_text() == "I care about the goats on the hill.\n"
    assert set(offered) == {(True, True), (False, False)}
    assert table(home, "episodes")[0]["outcome"].startswith("I watched the goats")
    for process in PROCESSES[:-1]:
        assert max(map(estimate_tokens, prompts(home, "Ada", process))) <= PROMPT_TOKENS


@pytest.mark.embedded
def test_the_embedded_model_answers_every_process(tmp_path):
    home = goatherd.live(tmp_path)
    assert {call["outcome"] for call in table(home, "calls", model="local")} == {"ok"}
    assert {call["process"] for call in table(home, "calls")} == {"wake", *PROCESSES[:-1]}
    [(act, appraisal)] = rows(home, "SELECT act, appraisal FROM episodes ORDER BY id DESC LIMIT 1")
    assert "gate" in act + appraisal
    assert len(json.loads(appraisal)) == 4
