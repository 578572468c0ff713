import logging
import socket
from urllib.request import ProxyHandler, build_opener

import pytest
from prometheus_client.parser import text_string_to_metric_families

from actors.time import MILLISECOND
from habitat.errors import BadInput, Failure
from habitat.records import events
from society.homes.backups.backup import back_up
from society.runtime.care import machine, webhook
from tests.daemons import until, up
from tests.homes import edit_config, run, say, small_home, status, table, wait_until
from tests.society.features.channels.village import living
from tests.society.lab.histories import files
from tests.society.runtime.care.hook import CARE, TOKEN


def scrape(port):
    with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/metrics") as answer:
        families = text_string_to_metric_families(answer.read().decode())
    samples = (sample for family in families for sample in family.samples)
    return {(each.name, *each.labels.values()): each.value for each in samples}


def test_metrics_are_the_homes_own_figures(tmp_path, server):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        more = f"{server.toml('m')}\n[care]\nmetrics_port = {port}"
        each = 'heartbeat_min = "1ms"'
        options = {"model": "m", "budget": "daily_cap = 3", "agents": ["Zoë"], "each": each}
        home = small_home(tmp_path, clock="real", more=more, **options)
        with pytest.raises(Failure, match=f"port {port}: Address already in use"):
            run(home, "1s")

    def is_true_to_the_home(wakes):
        found, calls = scrape(port), table(home, "calls", outcome="ok")
        expected = {
            ("society_wakes_total", "ok"): wakes,
            ("society_calls_total", "m", "ok"): len(calls),
            ("society_input_tokens_total", "m", "ok"): sum(c["input_tokens"] for c in calls),
            ("society_real_spend_dollars_total",): server.billed_micro_usd / 1e6,
            ("society_agent_balance_dollars", "Zoë"): status(home)["Zoë"]["balance_micro_usd"]
            / 1e6,
            ("society_cap_dollars", "daily"): 3,
            ("society_agents", "living"): 1,
            ("society_actors_down",): 0,
        }
        return expected.items() <= found.items()

    with living(home) as society:
        wait_until(lambda: society.run.tree and table(home, "journal") and is_true_to_the_home(1))
        say(home, "Zoë", "Again.")
        wait_until(lambda: is_true_to_the_home(2))
        assert scrape(port)["society_store_bytes",] > (home / "society.db").stat().st_size
        assert ("society_last_backup_seconds",) not in scrape(port)
        back_up(home)
        assert scrape(port)["society_last_backup_seconds",] > 0
    with pytest.raises(OSError, match="refused"):
        scrape(port)


def test_the_alert_that_ends_a_run_is_posted_once(tmp_path, hook, server):
    more = f"{server.toml('m')}\n{CARE}"
    home = small_home(tmp_path / "village", model="m", budget="total_cap = 0.000001", more=more)
    for _ in range(2):
        with pytest.raises(Failure, match="total_cap"):
            run(home, "1d")
    [body] = hook.bodies
    assert hook.told() == [alert["text"] for alert in table(home, "events", kind="alert")]
    assert body["content"].startswith("Alert (village): total_cap of")


@pytest.mark.anyio
async def test_f18_a_failing_webhook_loses_no_alert_and_its_address_is_nowhere(
    tmp_path, hook, monkeypatch, caplog, capfd
):
    monkeypatch.setattr(webhook, "PATIENCE", 500 * MILLISECOND)
    caplog.set_level(logging.DEBUG)
    hook.mishaps = ["hang", 302, *[500] * 1000]
    home = small_home(tmp_path, clock="real", agents=["Ada"], more=CARE)
    async with up(home) as society:
        society.store.transact(events.alert_once, "test", "<!channel> @everyone, look.")
        await until(lambda: len(table(home, "events", kind="alert")) == 2)
    hook.mishaps.clear()
    monkeypatch.setattr(webhook, "PATIENCE", 60_000 * MILLISECOND)
    async with up(home):
        await until(lambda: hook.told("recovery"))
    first, about_itself = hook.told()
    assert (first, "status 500" in about_itself) == ("<!channel> @everyone, look.", True)
    assert "&lt;!channel&gt; @\u200beveryone" in hook.bodies[0]["text"]
    assert hook.bodies[0]["allowed_mentions"] == {"parse": []}
    assert TOKEN not in f"{capfd.readouterr()}{caplog.text}{hook.bodies}{files(home)}"


@pytest.mark.parametrize(
    "address", ["", f"file:///{TOKEN}", f"http://[{TOKEN}", f"http://a/ {TOKEN}"]
)
def test_a_wrong_address_is_refused_unquoted(tmp_path, monkeypatch, address):
    monkeypatch.setenv("ALERT_HOOK", address)
    with pytest.raises(BadInput, match="ALERT_HOOK") as refusal:
        run(small_home(tmp_path, more=CARE), "1m")
    assert TOKEN not in str(refusal.value)


@pytest.mark.anyio
async def test_a_home_that_is_not_live_posts_nothing(tmp_path, hook):
    home = small_home(tmp_path, clock="real", agents=["Ada"], more=CARE)
    edit_config(home, "[society]", "[society]\nlive = false")
    async with up(home) as society:
        society.store.transact(events.alert_once, "test", "Look.")
    assert hook.bodies == []


@pytest.mark.anyio
async def test_a_disk_that_runs_low_is_one_alert(tmp_path, hook, monkeypatch):
    monkeypatch.setattr(machine, "LOW_BYTES", 10**18)
    home = small_home(tmp_path, clock="real", agents=["Ada"], more=CARE)
    async with up(home):
        await until(lambda: hook.told() and table(home, "journal"))
        monkeypatch.setattr(machine, "LOW_BYTES", 0)
        await until(lambda: hook.told("recovery"))
    [alert] = hook.told()
    assert "When it is full, the society pauses." in alert
