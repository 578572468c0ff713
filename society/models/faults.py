"""What an HTTP error means. Vendors overlap so much that one reading serves them all."""

import json
import math
import re
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from actors.time import DAY, MILLISECOND, SECOND, Duration, Instant, to_instant
from habitat.model import Fault, ModelError
from habitat.text import storable

_NO_MONEY = re.compile(
    "billing_error|billing_hard_limit|insufficient_quota|insufficient.balance|credit.balance"
    "|spend_limit_(reached|exceeded)|usage_limit_exceeded|api usage limits|prepayment credits"
    "|exceeded_current_quota_error"
)
_MODERATED = re.compile("moderation|flagged|content.(policy|filter)|usage polic|guardrail")
_BAD_KEY = re.compile("api_key_invalid|api key (not valid|expired)|incorrect api key")
_TOO_LONG = re.compile(
    "prompt is too long|context_length_exceeded|exceed_context_size_error|input token count"
    "|maximum context length|exceeds? (the )?(model's )?context (limit|window|length|size)"
    "|model token limit"
)
_NO_SUCH_MODEL = re.compile("model_not_found|model not exist|not a valid model")
_RETRY_DELAY = re.compile(r'"retrydelay"\s*:\s*"([\d.]+)s"')
_GATEWAY_GAVE_UP = (504, 520, 524)  # The model behind it may have gone on, and billed.
_LONGEST_WAIT = DAY


def classify(status: int, headers: Mapping[str, str], body: str, now: Instant) -> ModelError:
    """`headers` has names in lower case."""
    words = body[:20_000].lower()
    fault = _fault(status, words)
    if fault is Fault.RETRY_LATER and headers.get("x-should-retry") == "false":
        fault = Fault.REJECTED
    return ModelError(fault, f"HTTP {status}: {_message(body)}", _wait(headers, words, now))


def _fault(status: int, words: str) -> Fault:
    if status in _GATEWAY_GAVE_UP:
        return Fault.UNKNOWN
    if status == 402 or (status < 500 and _NO_MONEY.search(words)):  # It often comes as a 429.
        return Fault.NO_MONEY
    if status in (408, 409, 429):
        return Fault.RETRY_LATER
    if status == 404 or _NO_SUCH_MODEL.search(words):
        return Fault.NO_SUCH_MODEL
    if status == 403 and _MODERATED.search(words):
        return Fault.REJECTED
    if status in (401, 403) or _BAD_KEY.search(words):
        return Fault.BAD_KEY
    if status == 413 or _TOO_LONG.search(words):
        return Fault.TOO_LONG
    return Fault.RETRY_LATER if status >= 500 else Fault.REJECTED


def _message(body: str) -> str:
    try:
        said = json.loads(body)
    except (ValueError, RecursionError):
        said = body
    for key in ("error", "message"):
        if isinstance(said, dict) and said.get(key):
            said = said[key]
    return storable(" ".join(str(said).split())[:500]) or "no reason given"


def _wait(headers: Mapping[str, str], words: str, now: Instant) -> Duration | None:
    in_body = _RETRY_DELAY.search(words)
    for wait in (
        _number(headers.get("retry-after-ms", ""), MILLISECOND),
        _number(headers.get("retry-after", ""), SECOND),
        _until(headers.get("retry-after", ""), now),
        _number(in_body[1], SECOND) if in_body else None,
    ):
        if wait is not None:
            return min(max(wait, 0), _LONGEST_WAIT)
    return None


def _number(text: str, unit: Duration) -> Duration | None:
    try:
        return math.ceil(float(text) * unit)
    except (ValueError, OverflowError):
        return None


def _until(date: str, now: Instant) -> Duration | None:
    try:
        return to_instant(parsedate_to_datetime(date)) - now
    except (ValueError, TypeError, OverflowError):
        return None
