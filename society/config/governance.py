"""Tables of society.toml."""

from society.config.table import Table


class ApprovalsConfig(Table):
    pass


class DoctrineConfig(Table):
    pass


class DeveloperConfig(Table):
    pass
