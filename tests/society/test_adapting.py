"""What the meter does about a model that refuses something, thinks at length or is cut off."""

from dataclasses import replace

import anyio
import pytest

from habitat.errors import Failure
from habitat.home import integrity
from habitat.model.price import Usage
from habitat.model.protocol import Concession, Fault, ModelError, Reply, ReplyWarning, Stop
from habitat.settings.values import duration
from society.models.faults import classify
from society.models.rules import Rules
from society.runtime import daemon
from tests.homes import (
    Scripted,
    calling,
    edit_config,
    say,
    sleep,
    small_home,
    status,
    table,
    who,
)
from tests.society.lab.replay.test_replay import assert_matches


def home_with(path, keys="", budget="", **options):
    """On a paid model whose server is never reached: see `live`."""
    server = 'base_url = "http://127.0.0.1:9/v1"\ninput_price = 1\noutput_price = 5'
    more = f'[models.m]\nmodel = "one"\n{server}\n{keys}'
    options = {"agents": ["Ada"], **options}
    return small_home(path, model="m", budget=f"total_cap = 50\n{budget}", more=more, **options)


def live(home, length, script=lambda _: None):
    """The script answers for `m`, and `rules` what it leaves. Returns the requests to `m`."""
    asked = []
    model = Scripted(lambda request: asked.append(request) or script(request), Rules())

    def rig(engine):
        return replace(engine, model=model) if engine.name == "m" else engine

    async def main():
        async with daemon.started(home, wrap_engine=rig) as society:
            await daemon.live(society, daemon.Limit(duration(length)))

    anyio.run(main)
    return asked


def told(home, kind="alert"):
    return [event["text"] for event in table(home, "events", kind=kind)]


def outcomes(home, process="wake", **where):
    return [call["outcome"] for call in table(home, "calls", process=process, **where)]


def thinks(tokens):
    def script(request):
        if request.billable_tokens < (tokens >> request.thrift) + 100:
            return Reply(stop=Stop.CUT, usage=Usage(500, request.billable_tokens))
        return None

    return script


def wants_two_steps_down(request):
    for step in (Concession.JSON_OBJECT, Concession.SCHEMA_IN_PROMPT):
        if request.schema and step not in request.concessions:
            raise ModelError(Fault.REJECTED, "no such response_format", concession=step)


def rejects(condition):
    def script(request):
        if condition(request):
            raise ModelError(Fault.REJECTED, "that will not do")

    return script


def test_a_concession_is_free_told_once_and_kept_until_the_model_changes(tmp_path):
    home = home_with(tmp_path, agents=["Ada", "Bo"])
    live(home, "1d", wants_two_steps_down)
    refused = table(home, "calls", outcome="rejected")
    assert [call["micro_usd"] for call in refused] == [0] * len(refused) != []
    assert len(table(home, "dreams")) == 2
    first, second = told(home)
    assert first.endswith(f"no such response_format. From now on, {Concession.JSON_OBJECT}.")
    assert second.endswith(f"From now on, {Concession.SCHEMA_IN_PROMPT}.")
    edit_config(home, "input_price = 1", "input_price = 2")
    assert all(len(request.concessions) == 2 for request in live(home, "3h"))
    edit_config(home, '"one"', '"two"')
    assert not any(request.concessions for request in live(home, "3h"))
    assert len(told(home)) == 2
    assert_matches(home)


def test_a_concession_that_does_not_help_is_not_made_for_ever(tmp_path):
    def script(request):
        raise ModelError(Fault.REJECTED, "no", concession=Concession.OWN_THINKING)

    assert len(live(home := home_with(tmp_path), "1h", script)) == 2
    assert [wake["outcome"] for wake in table(home, "wakes")] == ["rejected"]


def test_emulated_tools_are_reserved_for(tmp_path):
    def script(request):
        if not request.concessions:
            raise ModelError(Fault.REJECTED, "no tools", concession=Concession.EMULATED_TOOLS)

    asked = live(home := home_with(tmp_path), "1m", script)
    native, emulated = (call["reserved_micro_usd"] for call in table(home, "calls")[:2])
    assert emulated - native >= len("".join(asked[0].tools_json))


@pytest.mark.parametrize(("tokens", "cuts"), [(1_000, 0), (7_000, 1), (20_000, 2)])
def test_thinking_gets_room_in_few_steps_and_no_wake_is_lost(tmp_path, tokens, cuts):
    home = home_with(tmp_path)
    live(home, "3h", thinks(tokens))
    last = live(home, "1d", thinks(tokens))[-1]
    assert len(table(home, "calls", outcome="cut")) == len(told(home)) == cuts
    assert {wake["outcome"] for wake in table(home, "wakes")} == {"ok"}
    assert table(home, "calls")[-1]["reserved_micro_usd"] > 5 * last.billable_tokens
    assert integrity.problems(home) == []
    assert_matches(home)


def test_agents_that_are_cut_together_grow_the_room_once(tmp_path):
    home = home_with(tmp_path, agents=["Ada", "Bo", "Cy"])
    say(home, "all", "Wake up.")
    asked = live(home, "1m", thinks(7_000))
    assert [request.thinking_tokens for request in asked[:6]] == [2_000] * 3 + [8_000] * 3
    assert len(told(home)) == 1


def test_a_poor_agent_keeps_its_room_to_think(tmp_path):
    home = home_with(tmp_path, budget='seed = "0.25"')
    asked = live(home, "9h", thinks(7_000))
    assert table(home, "events", kind="thrift") != []
    assert {request.thinking_tokens for request in asked[1:]} == {8_000}
    assert outcomes(home).count("cut") == 1


def test_under_a_set_limit_what_thrift_takes_from_the_reply_is_left_to_thinking(tmp_path):
    def script(request):
        return thinks(1_200)(replace(request, thrift=0))

    home = home_with(tmp_path, "max_output_tokens = 1500", budget='seed = "0.05"')
    asked = [request for request in live(home, "5h", script) if request.tools]
    assert asked[0].max_output_tokens < max(r.billable_tokens for r in asked) == 1_500
    assert outcomes(home) == ["cut", "ok", "ok", "ok"]


def test_with_a_set_limit_effort_is_lowered_and_the_limit_never_passed(tmp_path):
    home = home_with(tmp_path, "max_output_tokens = 1500")
    asked = live(home, "5h", thinks(4_000))
    assert outcomes(home) == ["cut", "ok", "ok", "ok"]
    assert max(request.billable_tokens for request in asked) == 1_500
    [alert] = told(home)
    assert "max_output_tokens" in alert
    assert "less effort" in alert
    live(home, "6h", thinks(90_000))
    assert "Raise max_output_tokens for the model m" in told(home)[-1]


@pytest.mark.parametrize("steps_before", [0, 1])
def test_a_long_reply_is_asked_for_again_at_once_and_shorter(tmp_path, steps_before):
    def script(request):
        if len(request.turns) < steps_before:
            return calling(("read_file", {"path": "SOUL.md"}))
        if "cut off at" in (request.turns[-1].remark if request.turns else request.opening):
            return calling(sleep("Short."))
        return Reply("word " * 4_000, stop=Stop.CUT, usage=Usage(500, request.billable_tokens))

    asked = live(home := home_with(tmp_path), "1m", script)
    assert outcomes(home) == ["ok"] * steps_before + ["cut", "ok"]
    assert [entry["text"] for entry in table(home, "journal")] == ["Short."]
    assert asked[-1].thinking_tokens == asked[0].thinking_tokens
    assert told(home) == []
    assert_matches(home)


def test_nobody_starves_of_a_second_try(tmp_path):
    home = home_with(tmp_path, budget='seed = "0.05"\nthrift = false')
    live(home, "1m", thinks(7_000))
    assert [wake["outcome"] for wake in table(home, "wakes")] == ["cut"]
    assert status(home)["Ada"]["alive"]


def test_each_structured_request_states_its_limit_once(tmp_path):
    structured = [request for request in live(home_with(tmp_path), "1d") if request.schema]
    assert {"dream", "memory"} <= {request.purpose for request in structured}
    assert all(r.system.count(f"after {r.max_output_tokens:,} tokens") == 1 for r in structured)


def test_a_rejected_purpose_goes_to_the_fallback_and_wakes_do_not(tmp_path):
    home = home_with(tmp_path, 'fallback = "rules"', agents=["Ada", "Bo", "Cy"])
    live(home, "3d", rejects(lambda request: request.purpose == "dream"))
    assert {call["model"] for call in table(home, "calls", process="wake")} == {"m"}
    assert outcomes(home, "dream", model="rules").count("ok") >= 3
    assert told(home) == ["m keeps rejecting dream requests. It said: that will not do"]
    assert_matches(home)


def test_a_process_that_keeps_failing_is_told_and_so_is_its_recovery(tmp_path):
    home = home_with(tmp_path)
    live(home, "7d", rejects(lambda request: request.purpose == "dream"))
    assert set(outcomes(home)) == {"ok"}
    failing, switched_off = told(home)
    assert failing.startswith("Ada's dream process has failed 3 times in a row.")
    assert switched_off.startswith("m keeps rejecting dream requests.")
    live(home, "1d")
    assert told(home, "recovery") == [
        "m takes dream requests again.",
        "Ada's dream process works again.",
    ]
    assert_matches(home)


@pytest.mark.parametrize("keys", ["", 'fallback = "rules"'])
def test_one_agents_rejected_wakes_leave_the_others_alone(tmp_path, keys):
    home = home_with(tmp_path, keys, agents=["Ada", "Bo"])
    live(home, "20h", rejects(lambda request: request.tools and who(request) == "Ada"))
    assert set(outcomes(home, agent="Bo")) == {"ok"}
    assert table(home, "calls", agent="Bo", model="rules") == []
    assert status(home)["Ada"]["wakes"] == (6 if keys else 0)
    assert "m keeps rejecting Ada's wakes. It said: that will not do" in told(home)
    assert_matches(home)


def test_a_virtual_run_ends_when_nobody_can_wake(tmp_path):
    home = home_with(tmp_path, agents=["Ada", "Bo"])
    with pytest.raises(Failure, match=r"keeps rejecting .* wakes\. It said: that will not do"):
        live(home, "9d", rejects(lambda _: True))
    live(home, "1h")
    assert all(agent["wakes"] for agent in status(home).values())


def breaks(condition, status=500, headers=None):
    def script(request):
        if condition(request):
            raise classify(status, headers or {}, "Internal Server Error", 0)

    return script


def test_a_500_to_every_schema_leaves_wakes_alone(tmp_path):
    home = home_with(tmp_path, 'patience = "100ms"', agents=["Ada", "Bo"])
    live(home, "26h", breaks(lambda request: request.schema))
    assert [agent["wakes"] for agent in status(home).values()] == [13, 13]
    assert "m keeps failing dream requests. It said: HTTP 500: Internal Server Error" in told(home)
    assert not any("provider" in alert for alert in told(home))
    live(home, "1h")
    assert len(table(home, "dreams")) == 2
    assert "m takes dream requests again." in told(home, "recovery")
    assert_matches(home)


def test_a_500_to_one_agents_wakes_leaves_the_others_alone(tmp_path):
    home = home_with(tmp_path, 'patience = "100ms"', agents=["Ada", "Bo"])
    live(home, "6h", breaks(lambda request: request.tools and who(request) == "Ada"))
    assert [agent["wakes"] for agent in status(home).values()] == [0, 3]
    assert_matches(home)


@pytest.mark.parametrize("agents", [["Ada"], ["Ada", "Bo"]])
def test_a_500_to_everything_pauses_all_and_kills_nobody(tmp_path, agents):
    home = home_with(tmp_path, 'patience = "100ms"', agents=agents)
    with pytest.raises(Failure, match="provider of m keeps" if agents[1:] else "keeps failing"):
        live(home, "9d", breaks(lambda _: True))
    live(home, "3h")
    assert all(agent["alive"] and agent["wakes"] for agent in status(home).values())
    assert_matches(home)


@pytest.mark.parametrize(
    ("code", "headers"), [(429, {}), (503, {}), (529, {}), (500, {"retry-after": "0"})]
)
def test_a_busy_server_is_out_whichever_kind_meets_it(tmp_path, code, headers):
    home = home_with(tmp_path, 'patience = "100ms"')
    with pytest.raises(Failure, match="provider of m keeps failing"):
        live(home, "2d", breaks(lambda request: request.schema, code, headers))


def test_a_caveat_is_told_once(tmp_path):
    home = home_with(tmp_path)
    dropped = replace(calling(sleep("It said \\u0041.")), caveat=ReplyWarning.PROMPT_DROPPED)
    for _ in range(2):
        live(home, "3h", lambda request: dropped if request.tools else None)
    assert told(home) == [f"m {ReplyWarning.PROMPT_DROPPED}"]
    assert_matches(home)
