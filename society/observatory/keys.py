"""The two tokens of a home's page. They outlast its server, so an open page finds it again."""

import hashlib
import hmac
import os
import secrets
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from habitat.files import atomic

_TOKEN_BYTES = 24


class Role(StrEnum):
    OPERATOR = "operator"
    GUEST = "guest"


class Keys(NamedTuple):
    operator: str

    @property
    def guest(self) -> str:
        """The guest's token, from which the operator's cannot be worked out."""
        digest = hmac.new(self.operator.encode(), b"guest", "sha256").hexdigest()
        return digest[: 2 * _TOKEN_BYTES]

    def role_of(self, token: str) -> Role | None:
        offered = token.encode(errors="replace")
        for role, known in ((Role.OPERATOR, self.operator), (Role.GUEST, self.guest)):
            if hmac.compare_digest(offered, known.encode()):
                return role
        return None


def fresh() -> Keys:
    return Keys(secrets.token_hex(_TOKEN_BYTES))


def home_id(home: Path) -> str:
    return hashlib.sha256(os.fsencode(home.resolve())).hexdigest()[:16]


def kept(home: Path, *, renew: bool = False) -> Keys:
    """Return the home's tokens. They are stored with the user, since a home gets copied.

    Raises OSError if they cannot be kept.
    """
    state = Path(os.environ.get("XDG_STATE_HOME") or Path("~/.local/state").expanduser())
    file = state / "society" / "view" / home_id(home)
    stored = file.read_text("ascii", "ignore").strip() if file.is_file() else ""
    if not renew and len(stored) == 2 * _TOKEN_BYTES:
        return Keys(stored)
    keys = fresh()
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with atomic.replacing(file, mode=0o600) as draft:
        draft.write_text(keys.operator, "ascii")
    return keys
