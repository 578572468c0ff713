"""For tests of the open world: scripted wakes, and signed deliveries to a daemon's own door."""

import base64
import hmac
import json
import time
from contextlib import contextmanager

import httpx2

from society.features.web_input.feature import Reception
from tests.homes import calling, on_wakes, sleep, table, who
from tests.society.features.channels.village import living

KEY = b"a key that was made up for tests"
SECRET = f"whsec_{base64.b64encode(KEY).decode()}"


def acting(*calls, agent="Ada", journal="Nothing to do."):
    """The agent makes these calls in its first reply. Every other reply only sleeps."""
    left = list(calls)

    @on_wakes
    def script(request):
        if who(request) != agent:
            return calling(sleep())
        return calling(*(left.pop(0) for _ in list(left)), sleep(journal))

    return script


def results(home, tool):
    return [action["result"] for action in table(home, "actions", tool=tool)]


def alerts(home):
    return [event["text"] for event in table(home, "events", kind="alert")]


def sender(name, kind, more=""):
    return f'[webhooks.senders.{name}]\nkind = "{kind}"\nsecret_env = "HOOK_SECRET"\n{more}\n'


def standard(body, delivery="msg_1", key=KEY, age=0):
    """Signed as the Standard Webhooks specification says, with none of the product's code."""
    body, now = body if isinstance(body, str) else json.dumps(body), int(time.time()) - age
    digest = hmac.digest(key, f"{delivery}.{now}.{body}".encode(), "sha256")
    signature = f"v1,{base64.b64encode(digest).decode()}"
    headers = {"webhook-id": delivery, "webhook-timestamp": str(now)}
    return {"content": body, "headers": headers | {"webhook-signature": signature}}


def stripes(event, secret=SECRET, age=0):
    body, now = json.dumps(event), int(time.time()) - age
    digest = hmac.digest(secret.encode(), f"{now}.{body}".encode(), "sha256").hex()
    return {"content": body, "headers": {"stripe-signature": f"t={now},v1={digest},v0=00"}}


@contextmanager
def door(home, script=None):
    """A running daemon. Yields a function that posts to one of its hooks, and gives the status."""
    with living(home, script or acting()) as society:
        address = f"http://127.0.0.1:{society.service(Reception).port}/hooks/"
        with httpx2.Client(base_url=address, trust_env=False, verify=False) as client:
            yield lambda name, delivery: client.post(name, **delivery).status_code
