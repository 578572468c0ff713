"""Signed messages, posted to a daemon in this process."""

import socket

import pytest

from actors.time import MINUTE, SECOND
from habitat.errors import BadInput, Failure
from society.features.web_input import signatures
from tests.homes import prompts, run, small_home, table, wait_until
from tests.strangers import SECRET, door, sender, standard


def hooked(path, limits="port = 0", keys=""):
    more = f"[webhooks]\n{limits}\n{sender('mail', 'message', keys)}"
    return small_home(path, clock="real", more=more, each='heartbeat_min = "1s"')


@pytest.fixture(autouse=True)
def secret(monkeypatch):
    monkeypatch.setenv("HOOK_SECRET", SECRET)


def test_the_specifications_own_example_is_accepted():
    key = signatures.key_of("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", "message")
    signature = "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="
    body, delivery, now = (
        b'{"test": 2432232314}',
        "msg_p5jXN8AQM9LWM0D4loKWxJek",
        1614265330 * SECOND,
    )
    headers = signatures.sign("message", key, body, delivery, now)
    assert headers["webhook-signature"] == signature
    headers["webhook-signature"] = f"v1,old {signature}"
    assert signatures.verify("message", key, body, headers, now, MINUTE) == signature


def test_a_signed_message_wakes_its_agent_once_and_nothing_else_gets_in(tmp_path):
    home = hooked(tmp_path, "port = 0\nmax_bytes = 500", 'agents = "Ada"\nwakes = true')
    good = standard({"text": "The hive has swarmed."})
    with door(home) as post:
        wait_until(lambda: table(home, "journal", agent="Ada"))
        wrong = [
            {"content": "Unsigned."},
            good | {"content": "Altered."},
            standard("Forged.", key=b"guess"),
            standard("Stale.", age=400),
            standard("Early.", age=-400),
            good | {"headers": good["headers"] | {"webhook-signature": "v1,é".encode()}},
        ]
        assert {post("mail", each) for each in wrong} == {401}
        assert post("mail", standard("x" * 501)) == 413
        assert post("mail", standard(" ")) == 400
        assert post("other", good) == 404
        assert [post("mail", each) for each in (good, good, standard("Again.", age=9))] == [202] * 3
        wait_until(lambda: len(table(home, "journal", agent="Ada")) == 2)
    assert [item["text"] for item in table(home, "items")] == ["The hive has swarmed."]
    assert "webhook:mail's message" in prompts(home, "Ada")[-1]
    assert '"The hive has swarmed."' in prompts(home, "Ada")[-1]
    assert "webhook:mail" not in "".join(prompts(home, "Bo"))


def test_only_new_signed_deliveries_count_toward_the_rate(tmp_path):
    with door(hooked(tmp_path, "port = 0\nper_minute = 2")) as post:
        first = standard("One.", "1")
        sent = [standard("?", key=b"guess"), first, first, standard("2", "2"), standard("3", "3")]
        assert [post("mail", each) for each in sent] == [401, 202, 202, 202, 429]


@pytest.mark.parametrize(
    ("value", "told"), [("", "not set"), ("short", "shorter"), ("whsec_!!!!!!!!!!!!", "base64")]
)
def test_a_bad_secret_stops_the_start(tmp_path, monkeypatch, value, told):
    monkeypatch.setenv("HOOK_SECRET", value)
    with pytest.raises(BadInput, match=told):
        run(hooked(tmp_path), "1s")


def test_a_port_that_is_taken_stops_the_start(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Failure, match="Change"):
        run(hooked(tmp_path, f"port = {taken.getsockname()[1]}"), "1s")
