"""The `[scripts]` table, which an agent may override, and an agent's `outside` table."""

from society.config.table import Table


class ScriptsConfig(Table):
    pass


class OutsideMind(Table):
    pass
