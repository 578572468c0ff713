"""The `[works]` table."""

from habitat.settings.models import Address
from habitat.settings.table import Count, Setting, Table


class WorksConfig(Table):
    enabled: bool = False
    """Whether an agent may publish, to `sites/NAME/` in the home."""
    base_url: Address | None = None
    """Where you serve `sites/`. It makes the feed's links absolute."""
    most: Count = 1_000
    """The most works on one site."""


WORKS = Setting[WorksConfig]("works", WorksConfig, meaning="An agent's site.", page="works")
