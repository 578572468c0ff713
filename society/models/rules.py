"""`rules`: a seeded baseline that answers every request from its facts, with no language model.

It is a control arm and a load generator. Each feature's `Baseline` says what to answer.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import Any, cast

from habitat import registry
from habitat.agent.plain_question import Asked
from habitat.errors import BadInput
from habitat.feature import Feature
from habitat.model.baseline import Act, Answer, WakeStep, fresh_topic
from habitat.model.protocol import (
    Fault,
    Instantaneous,
    ModelError,
    Reply,
    Request,
    calling,
)
from habitat.wake.kit import Kit
from habitat.wake.request import PURPOSE as WAKE


class Rules(Instantaneous):
    def __init__(self, features: Sequence[Feature] | None = None) -> None:
        """Give it the features of the society that will ask. The default is the built-in ones."""
        features = registry.built_in() if features is None else features
        self._features = tuple(features)
        self.answers: dict[str, Answer] = {WAKE: self._wake}
        for feature in features:
            for purpose, answer in feature.baseline.answers.items():
                if self.answers.setdefault(purpose, answer) is not answer:
                    raise BadInput(
                        f"The feature {feature.name!r} answers requests for {purpose!r}, "
                        "which `rules` has an answer to already. Give its purpose another name."
                    )

    async def reply(self, request: Request) -> Reply:
        is_plain = isinstance(request.facts, Asked)
        if (answer := _as_declared if is_plain else self.answers.get(request.purpose)) is None:
            raise ModelError(
                Fault.REJECTED,
                f"`rules` has no answer to requests for {request.purpose!r}. The feature that "
                "makes them must give one in `Baseline(answers=…)`, or use another model.",
            )
        reply = answer(request, Random(request.seed))
        return Reply(reply.text, reply.calls, request.usage_by_size(reply))

    def _wake(self, request: Request, random: Random) -> Reply:
        facts = cast(Mapping[str, Any], request.facts)
        topic = fresh_topic(facts["frame"].spine, random)
        step = WakeStep(request, facts, random, topic, not request.turns)
        acts = _acts_of(kit.features if (kit := request.states.get(Kit)) else self._features)
        calls = [call for act in acts for call in act(step) if call[0] in request.tool_names]
        return calling(*calls, step=len(request.turns))


@lru_cache(maxsize=64)
def _acts_of(features: tuple[Feature, ...]) -> list[Act]:
    ranked = sorted(features, key=lambda feature: feature.baseline.rank)
    return [act for feature in ranked for act in feature.baseline.acts]


def _as_declared(request: Request, random: Random) -> Reply:
    """Answer a job's own question with the baseline that the job declares."""
    material, baseline = cast(Asked, request.facts)
    if baseline is None:
        raise ModelError(Fault.REJECTED, f"The job {request.purpose!r} declares no `baseline`.")
    return Reply(baseline(material, random).model_dump_json(by_alias=True))
