"""Signatures of webhooks: the Standard Webhooks scheme, and Stripe's. Both are HMAC-SHA256."""

import base64
import hashlib
import hmac
from collections.abc import Iterable, Mapping

from actors.time import SECOND, Duration, Instant, spell

_PREFIX = "whsec_"


class Forged(Exception):
    """The message is for the sender."""


def key_of(secret: str, kind: str) -> bytes:
    """Stripe signs with its secret as written. Raises ValueError."""
    if kind == "stripe" or not secret.startswith(_PREFIX):
        return secret.encode()
    encoded = secret.removeprefix(_PREFIX)
    return base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)


def sign(kind: str, key: bytes, body: bytes, delivery: str, now: Instant) -> dict[str, str]:
    """The headers that a sender adds."""
    time = str(now // SECOND)
    if kind == "stripe":
        return {"stripe-signature": f"t={time},v1={_stripes(key, time, body)}"}
    signature = _standard(key, delivery, time, body)
    return {"webhook-id": delivery, "webhook-timestamp": time, "webhook-signature": signature}


def verify(
    kind: str, key: bytes, body: bytes, headers: Mapping[str, str], now: Instant, window: Duration
) -> str:
    """Returns the right signature, which is the same for each copy of a request. Raises Forged."""
    if kind == "stripe":
        fields = [f.strip().partition("=") for f in headers.get("stripe-signature", "").split(",")]
        time = next((value for name, _, value in fields if name == "t"), "")
        right = _stripes(key, time, body)
        _match(right, (value for name, _, value in fields if name == "v1"))
    else:
        time = headers.get("webhook-timestamp", "")
        right = _standard(key, headers.get("webhook-id", ""), time, body)
        _match(right, headers.get("webhook-signature", "").split())
    if not (time.isdecimal() and len(time) < 15 and abs(now - int(time) * SECOND) <= window):
        raise Forged(f"The signature's time is not within {spell(window)} of ours.")
    return right


def _match(right: str, offered: Iterable[str]) -> None:
    """There are several while a sender changes its secret."""
    if not any(hmac.compare_digest(right.encode(), each.encode()) for each in offered):
        raise Forged("The signature is missing or wrong.")


def _standard(key: bytes, delivery: str, time: str, body: bytes) -> str:
    digest = hmac.digest(key, f"{delivery}.{time}.".encode() + body, hashlib.sha256)
    return f"v1,{base64.b64encode(digest).decode()}"


def _stripes(key: bytes, time: str, body: bytes) -> str:
    return hmac.digest(key, f"{time}.".encode() + body, hashlib.sha256).hex()
