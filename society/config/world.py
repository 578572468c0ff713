"""The `[world]` table, and the `[play]` table, which an agent may override."""

from society.config.table import Table

WorldName = str


class WorldConfig(Table):
    pass


class PlayConfig(Table):
    pass
