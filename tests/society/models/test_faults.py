import json

import pytest

from actors.time import DAY, MILLISECOND, SECOND
from habitat.model import Fault
from society.models.faults import classify


@pytest.mark.parametrize(
    ("status", "error", "fault"),
    [
        (402, {"type": "billing_error"}, Fault.NO_MONEY),
        (429, {"error_code": "workspace_spend_limit_reached"}, Fault.NO_MONEY),
        (429, {"code": "project_spend_limit_exceeded"}, Fault.NO_MONEY),
        (429, {"code": "credit_balance_exhausted"}, Fault.NO_MONEY),
        (400, {"message": "You have reached your specified API usage limits."}, Fault.NO_MONEY),
        (429, {"message": "Quota exceeded: input token count per minute"}, Fault.RETRY_LATER),
        (408, {}, Fault.RETRY_LATER),
        (502, {}, Fault.RETRY_LATER),
        (524, {}, Fault.UNKNOWN),
        (403, {"type": "permission_error"}, Fault.BAD_KEY),
        (403, {"code": "model_not_found"}, Fault.NO_SUCH_MODEL),
        (400, {"type": "exceed_context_size_error"}, Fault.TOO_LONG),
        (400, {"message": "This model's maximum context length is 4096"}, Fault.TOO_LONG),
        (429, {"message": "Your project has exceeded its monthly spending cap."}, Fault.NO_MONEY),
        (403, {"message": "Key limit exceeded (total limit)."}, Fault.NO_MONEY),
        (403, {"message": "Your newly created team doesn't have any credits yet."}, Fault.NO_MONEY),
        (403, {"message": "Your team has used all available credits."}, Fault.NO_MONEY),
        (400, {"type": "budget_exceeded"}, Fault.NO_MONEY),
        (403, {"message": "Your key does not have access to model x"}, Fault.NOT_ALLOWED),
        (403, {"message": "No permission to use the specified resource."}, Fault.NOT_ALLOWED),
        (403, {"message": "The model `x` is blocked at the project level."}, Fault.NOT_ALLOWED),
        (500, {"message": "the request exceeds the available context size"}, Fault.TOO_LONG),
        (400, {"message": "The tokens to keep is greater than the context length"}, Fault.TOO_LONG),
        (400, {"message": "The prompt is longer than the maximum model length"}, Fault.TOO_LONG),
        (400, {"message": "litellm.ContextWindowExceededError"}, Fault.TOO_LONG),
        (400, {"message": "Input is too long for requested model."}, Fault.TOO_LONG),
        (400, {"message": "Please reduce the length of the messages."}, Fault.TOO_LONG),
        (422, {"message": "`inputs` tokens + `max_new_tokens` must be <= 4096"}, Fault.TOO_LONG),
        (413, {}, Fault.TOO_LONG),
        (422, {"message": "Unknown field"}, Fault.REJECTED),
    ],
)
def test_an_error_is_read_for_what_it_means(status, error, fault):
    assert classify(status, {}, json.dumps({"error": error}), 0).fault is fault


def test_a_402_with_a_wait_is_for_calls_in_flight():
    assert classify(402, {"retry-after": "2"}, "Insufficient credits", 0).fault is Fault.RETRY_LATER


def test_a_gateway_passes_on_its_providers_words():
    error = {"message": "Provider returned error", "metadata": {"raw": '{"error": "No room."}'}}
    assert str(classify(400, {}, json.dumps({"error": error}), 0)).endswith("error: No room.")


def test_a_vendor_that_says_not_to_retry_is_obeyed():
    assert classify(500, {"x-should-retry": "false"}, "", 0).fault is Fault.REJECTED


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"retry-after": "2", "retry-after-ms": "1500"}, 1500 * MILLISECOND),
        ({"retry-after": "Thu, 01 Jan 1970 00:01:00 GMT"}, 50 * SECOND),
        ({"retry-after": "-5"}, 0),
        ({"retry-after": "1e30"}, DAY),
        ({"retry-after": "inf"}, None),
        ({"retry-after": "soon"}, None),
    ],
)
def test_a_wait_is_read_in_every_spelling(headers, wait):
    assert classify(429, headers, "", 10 * SECOND).retry_after == wait


def test_the_message_is_one_short_line():
    assert str(classify(500, {}, '{"error": {"message": "a\\n b"}}', 0)) == "HTTP 500: a b"
    assert len(str(classify(500, {}, "[" * 100_000, 0))) < 600
