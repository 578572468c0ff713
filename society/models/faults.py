"""What an HTTP error means. Vendors overlap so much that one reading serves them all."""

import json
import math
import re
from collections.abc import Mapping
from email.utils import parsedate_to_datetime

from actors.time import DAY, MILLISECOND, SECOND, Duration, Instant, to_instant
from habitat.model.protocol import Fault, ModelError
from habitat.text import storable

_NO_MONEY = re.compile(
    "billing_error|billing_hard_limit|insufficient_quota|insufficient.balance|credit.balance"
    "|spend_limit_(reached|exceeded)|usage_limit_exceeded|api usage limits|prepayment credits"
    "|exceeded_current_quota_error|spend(ing)?.(cap|limit)|key limit exceeded|budget.exceeded"
    "|budget has been exceeded|insufficient.(credits|funds)|(any|available|out of|more) credits"
)
_MODERATED = re.compile("moderation|flagged|content.(policy|filter)|usage polic|guardrail")
_BAD_KEY = re.compile("api_key_invalid|api key (not valid|expired)|incorrect api key")
_TOO_LONG = re.compile(
    "prompt is too long|context_length_exceeded|exceed_context_size_error|input token count"
    "|maximum context length|exceeds? (the )?(model's )?context (limit|window|length|size)"
    "|model token limit|(input|prompt|request|conversation)( is| was)? too (long|large) for"
    "|(input|prompt)( is)? too long|context.?(window|length|size).?(has been |is )?(exceeded|over)"
    "|exceeds? (the )?(available|max(imum)?) (context|model|prompt|sequence|input)"
    "|(longer|greater|larger|more) than (the )?(model's )?(max(imum)? )?(context|model length)"
    "|maximum (prompt|input) length|reduce the length of the (messages|prompt|input)"
    "|context length of only|n_keep.{0,20}n_ctx|too many (input )?tokens[:.]|range of input length"
    "|`inputs` (tokens|must have less)|prompt exceeds max|max_model_len|context.?overflow"
)
_ONE_MODEL = re.compile(
    r"(access( to)?|use|permission for|authorized for|allowed for) (this |the |that )?(requested )?"
    r"model|model\b.{0,80}(not (allowed|available|enabled|permitted)|blocked|requires)"
    "|model_(access|permission|terms)|model_not_(allowed|available)|specified resource"
)
_MISWRITTEN = re.compile(
    "tool_use_failed|json_validate_failed|output_parse_failed|failed_generation"
    "|error parsing tool call|failed to parse (input at pos|tool call)"
    "|model produced output that does not match"
)
_STATUS_BY_WORDS = {
    re.compile("rate.?limit|too many requests|resource.exhausted"): 429,
    re.compile("authenticat|unauthorized|invalid.api.key"): 401,
    re.compile("not.found|unexpected endpoint"): 404,
    re.compile("invalid|bad.?request|support|requires"): 400,
}
_NO_SUCH_MODEL = re.compile("model_not_found|model not exist|not a valid model|invalid model")
_NO_QUOTA = re.compile(r"\blimit:? 0(?!\.?\d)")
_REPLY_LIMIT = re.compile(
    r"max_?(?:completion_|output_?|new_)?tokens.{0,120}?(?:or equal to|at most|<=|\\u003c=|>"
    r"|\\u003e|(?:not|n't) (?:exceed|be (?:greater|more|larger) than)|between 1 and|\[1,"
    r"|maximum(?: allowed)?(?: value)?(?: is| of|:))[ `'(]*(\d{1,3}(?:,\d{3})+|\d{2,9})\b"
)
_THINKS_ONLY_IN_STREAMS = re.compile("enable_thinking.{0,40}(set to false|only supports? stream)")
_RETRY_DELAY = re.compile(r'"retrydelay"\s*:\s*"([\d.]+)s"')
GATEWAY_GAVE_UP = (504, 520, 524)  # The model behind it may have gone on, and billed.
_BUSY = (503, 529)
_LONGEST_WAIT = DAY


def classify(status: int, headers: Mapping[str, str], body: str, now: Instant) -> ModelError:
    """`headers` has names in lower case."""
    words = body[:20_000].lower()
    fault = _fault(status, words)
    if status == 402 and "retry-after" in headers:  # OpenRouter, while other calls hold the credit.
        fault = Fault.RETRY_LATER
    if fault is Fault.RETRY_LATER and headers.get("x-should-retry") == "false":
        fault = Fault.REJECTED
    cure = _cure(words) if fault is Fault.REJECTED else ""
    wait = _wait(headers, words, now)
    is_plain = fault is Fault.RETRY_LATER and status >= 500 and status not in _BUSY and wait is None
    return ModelError(fault, f"HTTP {status}: {cure}{_message(body)}", wait, is_plain_5xx=is_plain)


def stated_limit(words: str) -> int | None:
    """The most output that an error, in lower case, says the model gives to any prompt."""
    found = None if _TOO_LONG.search(words) else _REPLY_LIMIT.search(words)
    return int(found[1].replace(",", "")) if found else None


def _cure(words: str) -> str:
    """It goes before the server's own words, which may be shortened."""
    if limit := stated_limit(words):
        return f"Set `max_output_tokens` to {limit} for this model. "
    if _THINKS_ONLY_IN_STREAMS.search(words):
        return "Set `extra_body = { enable_thinking = false }` for this model. "
    return ""


def status_within(error: object) -> int | None:
    """Of an error that came in a 200, as a gateway's does once it has accepted the request."""
    said = error if isinstance(error, dict) else {"message": error}
    for key in ("code", "status", "status_code"):
        if re.fullmatch("[45][0-9][0-9]", code := str(said.get(key))):
            return int(code)
    if not any(isinstance(part, str) and part for part in said.values()):
        return None
    words = str(error)[:20_000].lower()
    if _fault(400, words) is not Fault.REJECTED or _MODERATED.search(words):
        return 400
    return next((status for sign, status in _STATUS_BY_WORDS.items() if sign.search(words)), 502)


def miswritten(status: int, body: str) -> tuple[str, str] | None:
    """What the model wrote and why it failed, if the error is the server's failure to parse it."""
    if status not in (400, 422, 500) or not _MISWRITTEN.search(body.lower()):
        return None
    error, why = _inside(body, "error"), _message(body)
    written = error.get("failed_generation") if isinstance(error, dict) else None
    if raw := re.search("raw='(.*)', err=", str(_inside(body, "error", "message")), re.DOTALL):
        written = raw[1]  # Ollama's.
    return written if isinstance(written, str) else "", why


def _fault(status: int, words: str) -> Fault:
    if status in GATEWAY_GAVE_UP:
        return Fault.UNKNOWN
    if status == 402 or (status < 500 and _NO_MONEY.search(words)):  # It often comes as a 429.
        return Fault.NO_MONEY
    if status == 429 and _NO_QUOTA.search(words):  # No wait cures either of these.
        return Fault.NOT_ALLOWED
    if status == 429 and "request too large" in words:
        return Fault.TOO_LONG
    if status in (408, 409, 429):
        return Fault.RETRY_LATER
    if status == 404 or _NO_SUCH_MODEL.search(words):
        return Fault.NO_SUCH_MODEL
    if status == 403 and _MODERATED.search(words):
        return Fault.REJECTED
    if status == 403 and _ONE_MODEL.search(words):
        return Fault.NOT_ALLOWED
    if status in (401, 403) or _BAD_KEY.search(words):
        return Fault.BAD_KEY
    if status == 413 or _TOO_LONG.search(words):
        return Fault.TOO_LONG
    return Fault.RETRY_LATER if status >= 500 else Fault.REJECTED


def _inside(body: str, *keys: str) -> object:
    try:
        said = json.loads(body)
    except (ValueError, RecursionError):
        said = body
    if isinstance(said, list) and len(said) == 1:
        said = said[0]
    for key in keys:
        if isinstance(said, dict) and said.get(key):
            said = said[key]
    return said


def _message(body: str) -> str:
    said = _inside(body, "error", "message", "detail")
    # OpenRouter says only that the provider returned an error, and holds that beside it.
    if isinstance(raw := _inside(body, "error", "metadata", "raw"), str) and raw != said:
        said = f"{said}: {_inside(raw, 'error', 'message')}"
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
