"""LangGraph as it comes: 100 threads take 20 turns each, through its SQLite checkpointer.

A turn is a model node and a tool node, both plain functions, and adds three short messages.
A second argument replaces the default `durability`.
"""

import asyncio
import json
import sys
import time
from pathlib import Path

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, MessagesState, StateGraph

THREADS, TURNS = 100, 20


async def model(state):
    call = {"id": f"call-{len(state['messages'])}", "name": "journal", "args": {"text": "Quiet."}}
    return {"messages": [AIMessage("", tool_calls=[call])]}


async def tool(state):
    call = state["messages"][-1].tool_calls[0]
    return {"messages": [ToolMessage("Written.", tool_call_id=call["id"])]}


async def main(store, durability=None):
    builder = StateGraph(MessagesState).add_sequence([model, tool])
    builder.add_edge(START, "model").add_edge("tool", END)
    async with AsyncSqliteSaver.from_conn_string(str(store)) as saver:
        await saver.setup()
        graph = builder.compile(checkpointer=saver)

        async def live(thread):
            for _ in range(TURNS):
                config = {"configurable": {"thread_id": str(thread)}}
                news = {"messages": [HumanMessage("You wake.")]}
                await graph.ainvoke(news, config, durability=durability)

        began, used = time.perf_counter(), time.process_time()
        await asyncio.gather(*map(live, range(THREADS)))
        times = {"seconds": time.perf_counter() - began, "cpu_seconds": time.process_time() - used}
    turns = THREADS * TURNS
    print(json.dumps({"count": turns, "bytes": store.stat().st_size, **times}))


asyncio.run(main(Path(sys.argv[1], "checkpoints.db"), *sys.argv[2:]))
