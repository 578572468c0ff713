"""Tables of society.toml."""

from society.config.table import Table


class LearningConfig(Table):
    pass
