import json

import pytest

from actors.time import DAY, MILLISECOND, SECOND
from habitat.model.protocol import Fault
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
        (429, {"message": "Request too large (TPM): Limit 6000, Requested 9000"}, Fault.TOO_LONG),
        (413, {"message": "Request too large (TPM): Limit 6000, Requested 9000"}, Fault.TOO_LONG),
        (429, {"message": "Rate limit: Limit 6000, Used 5000, Requested 2000"}, Fault.RETRY_LATER),
        (429, {"message": "Quota exceeded: free_tier_requests, limit: 0"}, Fault.NOT_ALLOWED),
        (429, {"message": "Quota exceeded: free_tier_requests, limit: 10"}, Fault.RETRY_LATER),
        (429, {"message": "Too many requests, limit: 0.5 a second"}, Fault.RETRY_LATER),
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


@pytest.mark.parametrize(
    ("message", "cure"),
    [
        ("`max_tokens` must be less than or equal to `512`", "`max_output_tokens` to 512 "),
        ("Range of max_tokens should be [1, 2000]", "`max_output_tokens` to 2000 "),
        ("max_tokens: 6000 > 4096, which is the maximum", "`max_output_tokens` to 4096 "),
        (
            "max_tokens is too large: 4000. It supports at most 2,048",
            "`max_output_tokens` to 2048 ",
        ),
        ("parameter.enable_thinking must be set to false for non-streaming calls", "`extra_body"),
    ],
)
def test_an_error_that_a_setting_cures_names_it(message, cure):
    assert cure in str(classify(400, {}, json.dumps({"error": {"message": message}}), 0))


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
