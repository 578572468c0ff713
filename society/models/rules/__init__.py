"""`rules`: a seeded baseline that answers every request from its facts, with no language model.

It is a control arm and a load generator. All that it writes is labelled.
"""

from collections.abc import Callable, Mapping
from random import Random

from habitat.model.price import Usage
from habitat.model.protocol import Instantaneous, Reply, Request
from society.models.rules import dream, governance, judgement, learning, memory, wake, world

_BYTES_PER_TOKEN = 4


class Rules(Instantaneous):
    def __init__(self) -> None:
        self._answers: Mapping[str, Callable[[Request, Random], Reply]] = {
            "wake": wake.answer,
            "dream": dream.answer,
            **memory.ANSWERS,
            **world.ANSWERS,
            **learning.ANSWERS,
            **governance.ANSWERS,
            **judgement.ANSWERS,
        }

    async def reply(self, request: Request) -> Reply:
        reply = self._answers[request.purpose](request, Random(request.seed))
        written = len(reply.text) + sum([len(call.name + call.arguments) for call in reply.calls])
        output = min(written // _BYTES_PER_TOKEN + 1, request.max_output_tokens)
        return Reply(reply.text, reply.calls, Usage(request.size_bytes // _BYTES_PER_TOKEN, output))
