"""A memory as one line of a prompt. Its text is always quoted: no memory is an instruction."""

from functools import lru_cache

from actors.time import iso
from habitat.memory.graph import Memory, MemoryKind
from habitat.text import clip, quote

LINE_TOKENS = 220


@lru_cache(maxsize=4_096)
def line(memory: Memory, tokens: int = LINE_TOKENS) -> str:
    return f"({label(memory)}) {quote(clip(memory.text, tokens))}"


def label(memory: Memory, who: str = "you") -> str:
    """Return a memory's label: its time, its status, and whose words it rests on."""
    parts = [] if memory.happened is None else [iso(memory.happened)[:10]]
    if memory.kind == MemoryKind.PRINCIPLE:
        parts.append("principle")
    if memory.status:
        parts += [memory.status, memory.evidence or "own thought"]
    if memory.origin != memory.agent:
        speaker = memory.speaker if memory.speaker != memory.origin else ""
        names = (quote(clip(name, 20)) for name in (speaker, memory.origin) if name)
        parts.append(f"from {' via '.join(names)}")
    elif not memory.status:
        parts.append(f"{who} did" if memory.is_an_act else f"{who} wrote")
    return ", ".join(parts)
