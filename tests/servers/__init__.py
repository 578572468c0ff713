"""Stand-ins for the vendors, on loopback. They share no code with the adapters they judge."""

from tests.servers.chat import ChatServer
from tests.servers.gemini import GeminiServer
from tests.servers.messages import MessagesServer
from tests.servers.responses import ResponsesServer
from tests.servers.script import Answer, Prompt, example, sensible
from tests.servers.strict import Server

SERVERS = (ChatServer, MessagesServer, ResponsesServer, GeminiServer)

__all__ = [
    "SERVERS",
    "Answer",
    "ChatServer",
    "GeminiServer",
    "MessagesServer",
    "Prompt",
    "ResponsesServer",
    "Server",
    "example",
    "sensible",
]
