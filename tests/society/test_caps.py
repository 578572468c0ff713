"""Nothing paid runs without a cap, and one that is lowered binds at once."""

import json
from contextlib import closing
from zoneinfo import ZoneInfo

import anyio
import pytest

from actors.real_clock import RealClock
from actors.time import HOUR
from habitat.errors import BadInput, Failure
from habitat.home import homes
from habitat.model.protocol import Request
from habitat.money.budget import CallAccount, CapReached
from habitat.money.caps import Caps
from habitat.records.life import BLOCKED
from habitat.settings.lowered import Lowering
from habitat.store.writer import Store
from society.models.engines import describe
from society.models.rules import Rules
from society.runtime.side_budget import SideBudget
from tests.daemons import until, up
from tests.homes import edit_config, run, say, small_home, society, status, table
from tests.servers import sensible
from tests.society.test_adapting import home_with
from tests.society.test_adapting import live as live_paid
from tests.society.test_real_money import paid_home, server, spent

__all__ = ["server"]
WEST, EAST = "Etc/GMT+12", "Etc/GMT-14"


def side_call(purse, worst=1_000):
    engine = describe("m", purse.config.model("m"), Rules())
    return anyio.run(purse.reserve, CallAccount("Ada", engine), Request("side", (), (), 1), worst)


def test_with_no_cap_a_paid_home_can_be_read_but_spends_nothing(tmp_path, server):
    home = paid_home(tmp_path, server, budget="", clock="real")
    say(home, "Ada", "Wake up.")
    with pytest.raises(BadInput, match=r'under \[budget\], add total_cap = "20.00"'):
        run(home, "1s")
    with pytest.raises(CapReached, match="add total_cap"):
        side_call(SideBudget(home, homes.load_config(home), "side"))
    assert status(home)["Ada"]["alive"]
    assert server.exchanges == []


def test_a_paid_embedder_needs_a_cap_and_a_free_server_none(tmp_path, server):
    home = small_home(tmp_path / "a", clock="real", more=server.toml("e", input_price=1))
    edit_config(home, '"none"', '"E"')
    with pytest.raises(BadInput, match="add total_cap"):
        run(home, "1s")
    free = {f"{kind}_price": 0 for kind in ("input", "output", "cache_read", "cache_write")}
    home = paid_home(tmp_path / "b", server, "", model=free, clock="real")

    async def live():
        async with up(home):
            await until(lambda: server.exchanges)

    anyio.run(live)
    assert spent(home) == 0


@pytest.mark.anyio
@pytest.mark.parametrize("cap", ["total_cap", "daily_cap", "agent_daily_cap", "wake_cap"])
async def test_a_lowered_cap_stops_the_very_next_call(tmp_path, server, cap):
    budget = f'{cap} = "50"\n' + "total_cap = 99" * (cap != "total_cap")
    options = {"each": 'heartbeat = "100ms"', "clock": "real", "model": {"concurrency": 1}}
    home = paid_home(tmp_path, server, budget, **options)

    def lower_it(prompt):
        if len(server.exchanges) == 1:
            edit_config(home, '"50"', '"0.001"')
        return sensible(prompt)

    server.script = lower_it
    say(home, "all", "Wake up.")
    async with up(home) as living:
        await until(lambda: all(BLOCKED.get(living.store, name) for name in living.agents))
        assert f"{cap} of $0.001" in BLOCKED.get(living.store, "Ada").why
    assert len(server.exchanges) == len(table(home, "calls")) == 1


def test_a_run_whose_cap_was_lowered_replays_and_status_shows_the_cap(tmp_path, server):
    home = paid_home(tmp_path, server, 'total_cap = "50"', agents=["Ada"])

    def lower_it(prompt):
        if len(server.exchanges) == 3:
            edit_config(home, '"50"', '"0.001"')
        return sensible(prompt)

    server.script = lower_it
    with pytest.raises(Failure, match=r"total_cap of \$0\.001"):
        run(home, "1d")
    assert len(server.exchanges) == 3
    assert json.loads(society("status", home, "--json").stdout)["total_cap_micro_usd"] == 1_000
    society("replay", home)


def test_no_later_state_of_the_file_loosens_a_cap(tmp_path, server):
    home = paid_home(tmp_path, server, 'total_cap = "50"')
    config = homes.load_config(home)
    lowering, purse, path = (
        Lowering(home, config),
        SideBudget(home, config, "s"),
        home / "society.toml",
    )
    side_call(purse)
    path.write_text(config.text.replace('"50"', '"0.0015"') + "[oops")
    assert lowering.look() == {"total_cap": 1_500}
    for text in (None, config.text.replace('"50"', '"99"'), config.text[:30], ""):
        if text is not None:
            path.write_text(text)
        assert lowering.look() == {"total_cap": 1_500}
        with pytest.raises(CapReached, match="total_cap"):
            side_call(purse)


def test_another_time_zone_opens_no_new_day(tmp_path):
    home = home_with(tmp_path, budget='daily_cap = "0.05"')
    edit_config(home, "[society]", f'[society]\ntimezone = "{WEST}"')
    for zone in (EAST, WEST):  # Their dates always differ.
        with pytest.raises(Failure, match="daily_cap"):
            live_paid(home, "30d")
        edit_config(home, WEST if zone == EAST else EAST, zone)
        purse = SideBudget(home, homes.load_config(home), "side")
        with pytest.raises(CapReached, match="daily_cap"):
            side_call(purse, 50_000)
    assert 0 < spent(home) <= 50_000


def test_a_day_lasts_until_the_first_midnight_in_the_new_zone_after_its_end(tmp_path):
    east, noon = Caps(zone=ZoneInfo(EAST)), 12 * HOUR  # Its midnight is at 10:00 UTC.
    with closing(Store(tmp_path, RealClock())) as store:
        assert Caps().begin_day(store, noon) == "1970-01-01"
        assert east.next_day(store, noon) == (ends := 34 * HOUR)
        assert east.begin_day(store, ends - 1) == "1970-01-01"
        assert east.begin_day(store, ends) == "1970-01-03"
        assert east.next_day(store, ends) == ends + 24 * HOUR
