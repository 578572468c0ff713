"""The `[memory]` table, which an agent may override."""

from society.config.table import Table


class MemoryConfig(Table):
    embedder: str = "local"
    model: str | None = None
