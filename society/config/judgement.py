"""Tables of society.toml."""

from society.config.table import Table


class GatesConfig(Table):
    pass
