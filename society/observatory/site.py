"""What one server shows, and to whom."""

from dataclasses import dataclass
from pathlib import Path

from society.observatory.keys import Keys, home_id

LOOPBACK_NAMES = frozenset({"127.0.0.1", "localhost", "::1"})


@dataclass(frozen=True)
class Site:
    home: Path
    keys: Keys
    read_only: bool = False
    hosts: frozenset[str] = LOOPBACK_NAMES
    """The names that a request may call this server by."""
    by_any_address: bool = False
    """Whether a bare IP address will do too. Unlike a name, it cannot be rebound by a stranger."""

    @property
    def cookie(self) -> str:
        """The cookie's name. It names the home, since a host's ports share their cookies."""
        return f"society-{home_id(self.home)}"
