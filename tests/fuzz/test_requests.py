"""What a player sends to a world, and an outside mind to its provider."""

import json
from functools import partial

import anyio
from hypothesis import strategies as st

from habitat.sandbox import proxy
from habitat.sandbox.http import Exchange
from tests.fuzz.damage import damaged, fuzz, json_like, read_or_refused
from tests.world.stages import on_island
from tests.world.test_http import ONE_CUBE, private

INPUTS = (
    {"type": "MoveTo", "data": {"position": [3, 0, 0]}},
    {"type": "Pickup", "data": {"position": [3, 0.4, 0]}},
    {"type": "Throw", "data": {"direction": [0, 1, 0], "speed": 5}},
)
QUERY = {"after": "2026-03-27T08:00:00+01:00", "limit": "20"}
SEARCH = {"type": "builtin_function", "function": {"name": "$web_search"}}
ASKED = {"model": "m", "tools": [{"type": "function", "function": {"name": "dig"}}, SEARCH]}


def bodies(*samples):
    return json_like(*samples).map(json.dumps) | damaged(*map(json.dumps, samples))


def posts(path, *samples):
    return bodies(*samples).map(lambda body: ("POST", path, {"content": body}))


REQUESTS = st.one_of(
    posts("/input", *INPUTS),
    posts("/chat", {"content": "The well is dry."}),
    posts("/wait", {"seconds": 0.1}),
    st.fixed_dictionaries({key: damaged(text) for key, text in QUERY.items()}).map(
        lambda query: ("GET", "/chat/messages", {"params": {k: v[:999] for k, v in query.items()}})
    ),
)


@fuzz(st.lists(REQUESTS, min_size=12, max_size=12), examples=5)
def test_a_world_answers_or_refuses_each_request_and_goes_on(requests):
    async def scenario(stage):
        async with await private(stage) as client:
            for method, path, rest in requests:
                answer = await client.request(method, path, **rest)
                assert answer.status_code in (200, 400, 413, 422), answer.text
            return (await client.get("/observe")).status_code

    assert anyio.run(partial(on_island, scenario, scene=ONE_CUBE)) == 200


@fuzz(bodies(ASKED))
def test_no_damage_to_a_request_lets_a_web_search_through(body):
    exchange = Exchange(None)
    exchange.method, exchange.target = "POST", "/v1/messages"
    exchange.body = body.encode()
    with read_or_refused(()):
        is_refused = proxy._objection(exchange) is not None
    assert is_refused or SEARCH not in (json.loads(body).get("tools") or ())
