"""An outside mind pays for its requests, under the caps."""

import json

import pytest

from actors.real_clock import system_time
from habitat.errors import BadInput
from habitat.home import integrity
from habitat.model.price import Usage
from habitat.settings.models import ModelConfig
from society.features.scripts.outside import tariff
from tests.habitat.sandbox.provider import provider
from tests.homes import status, table
from tests.society.features.scripts.test_outside import SOCIETY, bench

__all__ = ["bench"]

HOUSE = "http://127.0.0.1:1"
PRICED = f'[models.h]\nbase_url = "{HOUSE}"\nmodel = "house"\ninput_price = 1\noutput_price = 10\n'
COUNTS = {"input_tokens": 70, "output_tokens": 9}
CHAT_COUNTS = {"prompt_tokens": 70, "completion_tokens": 9}
STREAMS = {
    "/v1/messages": [
        {"type": "message_start", "message": {"usage": {**COUNTS, "output_tokens": 1}}},
        {"type": "message_delta", "usage": {"input_tokens": None, "output_tokens": 9}},
    ],
    "/v1/responses": [
        {"type": "response.created", "response": {"usage": None}},
        {"type": "response.completed", "response": {"usage": COUNTS}},
    ],
    "/v1/chat/completions": [
        {"choices": [{"delta": {"content": "usage"}}], "usage": None},
        {"choices": [], "usage": CHAT_COUNTS},
    ],
}


def streamed(events):
    return "".join(f"event: e\r\ndata: {json.dumps(event)}\r\n\r\n" for event in events).encode()


def quoted(**request):
    house = ModelConfig.model_validate(
        {"base_url": HOUSE, "model": "house", "input_price": 1, "output_price": 10}
    )
    return tariff.quote(json.dumps(request).encode(), HOUSE, {"h": house}, system_time())


@pytest.mark.parametrize("path", STREAMS)
def test_usage_is_read_from_a_reply_that_came_to_its_end(path):
    plain = json.dumps({"usage": CHAT_COUNTS if "chat" in path else COUNTS}).encode()
    for reply in (plain, streamed(STREAMS[path])):
        assert tariff.usage_in(path, reply, is_whole=True) == Usage(70, 9)
    for reply in (plain[:-5], streamed(STREAMS[path][:1]), b"", b'data: ["usage"]'):
        assert tariff.usage_in(path, reply, is_whole=True) is None


def test_a_picture_or_a_document_is_reserved_beyond_its_bytes():
    def worst(*kinds):
        parts = [{"type": kind, "source": {"type": "base64", "data": "AA"}} for kind in kinds]
        return quoted(model="house", max_tokens=1, messages=[{"content": parts}]).worst

    assert 100_000 < worst("image", "image") < 102_000
    assert worst("document") == worst("document", "image") == 1_000_000 + 10


def test_the_worst_case_follows_the_request():
    assert quoted(model="house", max_tokens=100).worst == 37 + 1_000 + 100 * 10
    assert quoted(model="house", max_tokens=100, n=3).output_tokens == 300
    assert quoted(model="house").output_tokens == 128_000
    assert quoted(model="house", max_tokens=1, previous_response_id="r").worst > 1_000_000
    for request in (
        {"model": ["house"]},
        {"model": "house", "max_tokens": -1},
        {"model": "gpt-5", "service_tier": "priority"},
    ):
        with pytest.raises(BadInput, match="price"):
            quoted(**request)


def respond(request):
    wanted = json.loads(request.body).get("then")
    whole = streamed(STREAMS[request.path])
    request.begin(wanted if isinstance(wanted, int) else 200, content_length=str(len(whole)))
    request.wfile.write(whole[:-40] if wanted == "drop" else whole)


def test_each_request_is_booked_by_what_came_of_it(bench):
    with provider(respond) as (bench.address, requests):
        bench.make(
            """
            for then in (None, 429, "drop"):
                try:
                    post(os.environ["PROXY"] + "/v1/messages", model="house", then=then)
                except Exception as error:
                    print(error)
            print(post(os.environ["PROXY"] + "/v1/messages", model="mystery"))
            """,
            top=SOCIETY + PRICED,
        )
        bench.run_wakes(1)
    paid, refused, lost = table(bench.home, "calls", process="outside")
    assert len(requests) == 3
    assert (paid["agent_micro_usd"], refused["micro_usd"]) == (70 + 9 * 10, 0)
    assert (lost["outcome"], lost["micro_usd"]) == ("unknown", lost["reserved_micro_usd"])
    [alert] = table(bench.home, "events", kind="alert")
    assert 'model = "mystery", api_key_env = "", input_price' in alert["text"]
    assert integrity.problems(bench.home) == []


@pytest.mark.parametrize("cap", ["total_cap", "wake_cap"])
def test_a_cap_stops_an_outside_mind_and_pauses_its_agent(bench, cap):
    caps = f'{cap} = "0.02"\n' + "total_cap = 9" * (cap != "total_cap")
    bench.make(
        """
        from concurrent.futures import ThreadPoolExecutor
        list(ThreadPoolExecutor(8).map(lambda _: ask(), range(20)))
        time.sleep(100)
        """,
        top=SOCIETY.replace("total_cap = 50", caps),
    )
    bench.run_wakes(1)
    calls = table(bench.home, "calls", process="outside")
    assert len(calls) == len(bench.requests) == 3
    assert sum(call["micro_usd"] for call in calls) <= 20_000
    assert cap in bench.texts("ending")[0]
    assert status(bench.home)["Eko"]["state"] == ("paused" if cap == "total_cap" else "asleep")
