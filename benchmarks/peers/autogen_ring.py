"""autogen-core: 20,000 one-way messages round a ring of 1,000, then one to each of 10,000."""

import asyncio
import json
import time
from dataclasses import dataclass
from pathlib import Path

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


def peak_bytes():
    """Not ru_maxrss, which starts from the peak of the process that launched this one."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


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
    print(json.dumps({"count": MESSAGES, "seconds": seconds, "peak": peak_bytes()}))


asyncio.run(main())
