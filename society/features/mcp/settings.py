"""`[mcp.NAME]` tables, and the grants that give an agent their tools."""

import re
import shlex
from collections.abc import Iterable, Mapping
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from actors.time import SECOND
from habitat.errors import suggest
from habitat.settings.models import Address, Variable
from habitat.settings.table import Count, Money, OneOrMany, Scope, Setting, Span, Table

EVERY_TOOL = "*"

_SERVER_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[_-][A-Za-z0-9]+)*")
_LONGEST_NAME = 24


def _words(value: object) -> object:
    try:
        words = shlex.split(value) if isinstance(value, str) else value
    except ValueError:
        raise ValueError("has a quotation mark that is not closed.") from None
    if not words or "\\x00" in repr(words):
        raise ValueError('is not a command. Write it like ["python", "server.py"].')
    return words


def _as_text(value: object) -> object:
    return str(value).lower() if isinstance(value, bool | int | float) else value


Name = Annotated[Variable, Field(min_length=1)]
Grants = Annotated[tuple[str, ...], OneOrMany]
"""An agent's `mcp`: each is `SERVER.TOOL`, or `SERVER` for all of its tools."""


class McpConfig(Table):
    command: Annotated[tuple[str, ...], BeforeValidator(_words)] | None = None
    """A list of words, or one line. It runs in the home, with no shell."""
    env: dict[Name, Annotated[str, BeforeValidator(_as_text)]] = Field(default_factory=dict)
    """Plain variables for the command. Of the daemon's own it gets only HOME, LOGNAME, PATH, SHELL,
    TERM and USER."""
    secret_env: Annotated[tuple[Name, ...], OneOrMany] = ()
    """The variables, of the daemon's environment or credentials, that the command gets."""
    url: Address | None = None
    """In place of a command, a streamable HTTP endpoint such as "http://127.0.0.1:8000/mcp"."""
    api_key_env: Variable | None = None
    """The variable that holds the URL's bearer token."""

    timeout: Span = 30 * SECOND
    """For one call. A server has this or a minute to start, whichever is longer."""
    max_argument_bytes: Count = 32_000
    """A larger call is not sent."""
    max_result_bytes: Count = 64_000
    """A larger result is cut, and says so. What is left is paged like any long result."""
    fee: Money = 0
    """What an agent pays for each call that is sent, whatever its result. It counts toward no
    cap."""

    @property
    def key_names(self) -> tuple[str, ...]:
        return (self.api_key_env,) if self.api_key_env else self.secret_env

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.command is None) == (self.url is None):
            raise ValueError("needs either a command or a url.")
        if self.url and (self.env or self.secret_env):
            raise ValueError("has a url, which takes api_key_env and neither env nor secret_env.")
        if self.command and self.api_key_env:
            raise ValueError("has a command, which takes secret_env and not api_key_env.")
        return self


def check_server_name(name: str) -> None:
    """It becomes part of tool names, for which vendors allow little."""
    if not _SERVER_NAME.fullmatch(name) or len(name) > _LONGEST_NAME:
        raise ValueError(
            f"needs a name of at most {_LONGEST_NAME} letters a to z and digits, "
            "joined by single dashes or underscores."
        )


def granted(grants: Iterable[str], servers: Mapping[str, McpConfig]) -> list[tuple[str, str]]:
    """As (server, tool), where the tool may be EVERY_TOOL."""
    by_folded = {name.casefold(): name for name in servers}
    found = []
    for grant in grants:
        server, _, tool = (part.strip() for part in grant.partition("."))
        if server.casefold() not in by_folded:
            raise ValueError(
                f"names {server!r}, which is not an [mcp.NAME] table. {suggest(server, servers)}"
            )
        found.append((by_folded[server.casefold()], tool or EVERY_TOOL))
    return found


MCP_SERVERS = Setting[dict[str, McpConfig]](
    "mcp", dict[str, McpConfig], Scope.SOCIETY, meaning="Outside tools.", page="mcp"
)
MCP_GRANTS = Setting[Grants](
    "mcp",
    Grants,
    Scope.AGENT,
    (),
    "Its outside tools: each is `SERVER.TOOL`, or `SERVER` for all of that server's.",
)
