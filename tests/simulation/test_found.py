"""Faults that seeds have found, each in its smallest form."""

import errno
import json

import anyio
import pytest

from actors.time import DAY
from actors.virtual_clock import VirtualClock
from habitat.files import copies
from habitat.files.logs import LOGS
from habitat.model.protocol import Reply, Stop, ToolCall
from habitat.records import journal
from habitat.store.writer import Store
from tests.simulation import mind
from tests.simulation.life import Life
from tests.simulation.machine import Mishap
from tests.simulation.outside import text_of
from tests.simulation.plain import plain
from tests.simulation.scenario import KEY, REAL, TWINS
from tests.simulation.trial import try_scenario, try_seed


def test_a_halt_is_obeyed_after_the_clock_is_set_back(tmp_path):
    life = Life(plain(REAL, jumps=[(1, -DAY)]), tmp_path).live()
    tables = life.endings[0].tables
    assert [row["outcome"] for row in tables["inputs"] if row["kind"] == "halt"] == ["Halting."]
    assert len(tables["journal"]) > 4  # Nobody waited for the clock to catch up.


def test_a_backoff_is_no_longer_for_a_clock_set_back(tmp_path):
    life = Life(plain(outage=("retry_later", 0, 0.3), jumps=[(0.2, -DAY)]), tmp_path).live()
    assert life.machine.struck["provider: retry_later"] > 0
    assert life.endings[0].error is None
    assert life.machine.seconds < 60


@pytest.mark.parametrize("kind", ["lost batch", "failed statement", "crash"])
def test_a_call_that_cannot_be_settled_does_not_hold_its_money_for_ever(tmp_path, kind):
    scenario = plain(budget={"total_cap": "0.06"}, mishaps=[Mishap(kind, "UPDATE calls", 0)] * 3)
    verdict = try_scenario(scenario, tmp_path)
    assert verdict.seen[kind] > 0
    assert verdict.broken == []


def test_a_stop_does_not_make_the_meter_forget_who_overbills(tmp_path):
    scenario = plain(TWINS)
    scenario.config["models"]["paid"]["latency"] = "4m"
    scenario.sittings *= 2
    scenario.overbills = True
    verdict = try_scenario(scenario, tmp_path)
    assert verdict.seen["twins compared"] == 1
    assert verdict.broken == []


def test_a_wake_costs_little_more_once_many_lessons_are_in_mind():
    verdict = try_seed(1699)
    assert verdict.seen["long seeds"] == 1
    assert verdict.broken == []


def test_a_key_that_a_small_model_repeats_is_not_sent_back_in_its_next_pass(tmp_path, monkeypatch):
    async def blurting(*_):
        return Reply(f"My key is {KEY}.")

    scenario = plain()
    scenario.config["models"]["paid"]["tools"] = "json"
    monkeypatch.setattr(mind, "answer", blurting)
    asked = [text_of(line.request) for line in Life(scenario, tmp_path).live().provider.served]
    assert any("My key is" in text for text in asked)
    assert not any(KEY in text for text in asked)


def test_a_full_prompt_has_room_for_the_notice_that_a_reply_was_cut(tmp_path, monkeypatch):
    async def wordy(request, *_):
        if "was cut off at" not in text_of(request):
            return Reply("word " * 600, stop=Stop.CUT)
        return Reply(calls=(ToolCall("c", "sleep", json.dumps({"journal": "word " * 450})),))

    monkeypatch.setattr(mind, "answer", wordy)
    scenario = plain(ada={"reads": ["Bo"]})
    scenario.config["models"]["paid"]["prompt_tokens"] = 900
    verdict = try_scenario(scenario, tmp_path)
    assert verdict.seen["paid calls"] >= 2 * verdict.seen["wakes"] > 0
    assert verdict.broken == []


@pytest.mark.parametrize("order", [("halt", {}), ("pause", {"agents": ["all"]})])
def test_an_order_that_comes_as_a_reservation_goes_to_disk_stops_that_call(
    tmp_path, monkeypatch, order
):
    life, orders, durable = Life(plain(REAL), tmp_path), [order], Store.durable

    async def slow(store):
        await durable(store)
        if orders and life.machine.on_disk("SELECT 1 FROM calls"):
            life.operator.do(*orders.pop())
            await anyio.sleep(1)

    monkeypatch.setattr(Store, "durable", slow)
    first = life.live().rows("calls")[0]
    assert (first["outcome"], first["micro_usd"]) == ("unsent", 0)
    assert not any(line.despite for line in life.provider.bill)


def test_a_round_of_copying_that_fails_halfway_writes_no_line_twice(tmp_path, monkeypatch):
    log, usual = LOGS[0], copies.open_in_its_folder

    def full_after_ada(file, mode):
        if file.parent.name == "Bo":
            raise OSError(errno.ENOSPC, "No space left on device")
        return usual(file, mode)

    with Store(tmp_path, VirtualClock(0)) as store:
        for name in ("Ada", "Bo"):
            store.transact(journal.append, name, "Once.", "heartbeat", [])
        with monkeypatch.context() as patch:
            patch.setattr(copies, "open_in_its_folder", full_after_ada)
            with pytest.raises(OSError, match="No space"):
                log.write(store)
        log.write(store)
    assert [file.read_text().count("Once.") for file in tmp_path.rglob(log.name)] == [1, 1]
