import threading

from habitat.home import integrity
from tests.homes import prompts, running, small_home, society, status, table
from tests.kills import kill_repeatedly
from tests.servers import ChatServer, sensible


def test_f20_nothing_is_lost_or_doubled_by_kills(tmp_path):
    counts, days = kill_repeatedly(tmp_path, kills=9)
    assert len(counts) == 8
    assert days > 2


def test_a_paid_call_is_reserved_on_disk_and_a_crash_books_it_to_the_society(tmp_path):
    arrived, release = threading.Event(), threading.Event()

    def hold(prompt):
        arrived.set()
        release.wait(60)
        return sensible(prompt)

    with ChatServer(script=hold) as server:
        home = small_home(
            tmp_path / "home",
            agents=["Ada"],
            model="m",
            budget="total_cap = 5",
            more=server.toml("m"),
        )
        society("say", home, "Ada", "Still there?")
        with running(home, env=server.env):
            assert arrived.wait(60)
            [reserved] = table(home, "calls", outcome="open")
        release.set()
        assert integrity.problems(home) == []
        society("run", home, "--for", "1m", env=server.env)
    lost, answered = table(home, "calls")
    assert (lost["outcome"], lost["micro_usd"]) == ("unknown", reserved["reserved_micro_usd"])
    assert [row["micro_usd"] for row in table(home, "ledger", agent=None)] == [-lost["micro_usd"]]
    assert status(home)["Ada"]["balance_micro_usd"] == 10_000_000 - answered["micro_usd"]
    assert all(words in prompts(home, "Ada")[1] for words in ("Still there?", "was cut short"))
