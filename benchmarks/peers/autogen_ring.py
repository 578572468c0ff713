"""autogen-core: 20,000 one-way messages round a ring of 1,000, then one to each of 10,000."""

import asyncio
import json
import resource
import time
from dataclasses import dataclass

from autogen_core import (
    AgentId,
    MessageContext,
    RoutedAgent,
    SingleThreadedAgentRuntime,
    TopicId,
    TypeSubscription,
    message_handler,
)

RING, MESSAGES, CROWD = 1_000, 20_000, 10_000
arrived = asyncio.Event()


@dataclass
class Ping:
    left: int = 0


class Node(RoutedAgent):
    @message_handler
    async def on_ping(self, message: Ping, ctx: MessageContext) -> None:
        if message.left:
            following = TopicId("ring", str((int(self.id.key) + 1) % RING))
            await self.publish_message(Ping(message.left - 1), following)
        else:
            arrived.set()


async def main():
    runtime = SingleThreadedAgentRuntime()
    await Node.register(runtime, "node", lambda: Node("A node."))
    await runtime.add_subscription(TypeSubscription("ring", "node"))
    runtime.start()
    began = time.perf_counter()
    await runtime.publish_message(Ping(MESSAGES), TopicId("ring", "0"))
    await arrived.wait()
    seconds = time.perf_counter() - began
    for number in range(CROWD):
        await runtime.send_message(Ping(), AgentId("node", str(number)))
    await runtime.stop_when_idle()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(json.dumps({"count": MESSAGES, "seconds": seconds, "peak": peak}))


asyncio.run(main())
