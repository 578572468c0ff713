"""How two daemons that share a secret know each other, and keep their words private.

A request's header bears an HMAC over its path, its length and a ticket, so a stranger is refused
before any body is read. A ticket is good for one request, so none can be replayed, and no clocks
need agree. Bodies are under ChaCha20-Poly1305, and each answer is bound to its own request.
"""

import hmac
import secrets
from typing import NamedTuple

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

SCHEME = "Society-Bridge-1"
TICKET = "society-ticket"
"""The header in which an answer gives the ticket for the next request."""
NO_TICKET = "-"
STALE = 409
MAX_BYTES = 8_000_000
_NONCE_BYTES = 12


class Pass(NamedTuple):
    """The `Authorization` header."""

    sender: str
    ticket: str
    mac: str

    @classmethod
    def parse(cls, header: str) -> "Pass | None":
        scheme, *parts = header.split(" ")
        return cls(*parts) if scheme == SCHEME and len(parts) == 3 and header.isascii() else None

    def __str__(self) -> str:
        return " ".join((SCHEME, *self))


class Wire:
    """The keys for one daemon's requests to another, and for the answers."""

    def __init__(self, secret: str, sender: str, receiver: str) -> None:
        def key(use: str) -> bytes:
            label = f"{SCHEME} {sender} {receiver} {use}".encode()
            return hmac.digest(secret.encode(errors="surrogateescape"), label, "sha256")

        self._sender = sender
        self._header_key = key("header")
        self._requests = ChaCha20Poly1305(key("request"))
        self._answers = ChaCha20Poly1305(key("answer"))

    def seal_request(self, path: str, ticket: str, content: bytes) -> tuple[Pass, bytes]:
        body = _seal(self._requests, content, f"{path} {ticket}".encode())
        return Pass(self._sender, ticket, self._mac(path, ticket, len(body))), body

    def admits(self, shown: Pass, path: str, length: int) -> bool:
        return hmac.compare_digest(shown.mac, self._mac(path, shown.ticket, length))

    def open_request(self, path: str, ticket: str, body: bytes) -> bytes | None:
        return _open(self._requests, body, f"{path} {ticket}".encode())

    def seal_answer(self, request: bytes, content: bytes) -> bytes:
        return _seal(self._answers, content, request[:_NONCE_BYTES])

    def open_answer(self, request: bytes, body: bytes) -> bytes | None:
        return _open(self._answers, body, request[:_NONCE_BYTES])

    def _mac(self, path: str, ticket: str, length: int) -> str:
        return hmac.digest(self._header_key, f"{path} {ticket} {length}".encode(), "sha256").hex()


def new_ticket() -> str:
    return secrets.token_hex(16)


def _seal(cipher: ChaCha20Poly1305, content: bytes, context: bytes) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return nonce + cipher.encrypt(nonce, content, context)


def _open(cipher: ChaCha20Poly1305, body: bytes, context: bytes) -> bytes | None:
    try:
        return cipher.decrypt(body[:_NONCE_BYTES], body[_NONCE_BYTES:], context)
    except (InvalidTag, ValueError):
        return None
