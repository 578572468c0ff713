"""The `[conversations]` table, which an agent may override."""

from typing import Annotated

from pydantic import Field

from society import ext


class ConversationsConfig(ext.Table):
    enabled: bool = True
    """False shows each message once, and leaves no section or tool."""
    messages: Annotated[int, Field(ge=1, le=100)] = 8
    """The most earlier messages shown of the conversation with one who has just written."""
    questions_last: ext.Span = 14 * ext.DAY
    """How long an unanswered question stays in sight. What the agent keeps open never lapses."""


CONVERSATIONS = ext.Setting[ConversationsConfig](
    "conversations",
    ConversationsConfig,
    meaning="Earlier messages, open questions and promises.",
    page="conversations",
)
