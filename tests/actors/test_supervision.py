import pytest

from actors.actor import Child
from actors.mailbox import MailboxFull
from actors.real_clock import RealClock
from actors.supervision import Branch, RestartPolicy, Tree
from actors.time import MILLISECOND, MINUTE, SECOND
from actors.virtual_clock import VirtualClock

pytestmark = pytest.mark.anyio


class Ticker:
    def __init__(self, clock, log, every=MINUTE, crashes=lambda: False):
        self.clock, self.log, self.every, self.crashes = clock, log, every, crashes
        self.next = clock.now()

    def due(self):
        return self.next if self.every else None

    async def act(self, requests):
        self.log.append(list(requests) or self.clock.now())
        if self.crashes():
            raise RuntimeError("broken")
        self.next = self.clock.now() + self.every


def ticker(name, clock, log, **options):
    return Child(name, lambda: Ticker(clock, log, **options), mailbox_size=2)


def grow(clock, root):
    crashes = []
    tree = Tree(root, clock, crashes.append)
    tree.start()
    return tree, crashes


async def test_a_crashed_actor_restarts_with_backoff_until_its_supervisor_gives_up():
    clock, broken, healthy = VirtualClock(0), [], []
    children = [ticker("bad", clock, broken, crashes=lambda: True), ticker("good", clock, healthy)]
    tree, crashes = grow(clock, Branch("root", children, RestartPolicy(limit=3, escalate=False)))
    await clock.run(until=3 * MINUTE)
    assert broken == [0, SECOND, 3 * SECOND, 7 * SECOND]
    assert [crash.restart_in for crash in crashes] == [SECOND, 2 * SECOND, 4 * SECOND, None]
    assert healthy == [0, MINUTE, 2 * MINUTE, 3 * MINUTE]
    assert tree.failure is None


async def test_crashes_outside_the_window_are_forgiven():
    clock, log = VirtualClock(0), []
    child = ticker("flaky", clock, log, crashes=lambda: len(log) % 2 == 0)
    _, crashes = grow(clock, Branch("root", [child], RestartPolicy(limit=1, window=30 * SECOND)))
    await clock.run(until=10 * MINUTE)
    assert len(crashes) == 9
    assert {crash.restart_in for crash in crashes} == {SECOND}


async def test_a_branch_that_gives_up_is_restarted_whole_and_then_fails_the_root():
    clock, sibling = VirtualClock(0), []
    children = [ticker("a", clock, sibling), ticker("b", clock, [], crashes=lambda: True)]
    branch = Branch("branch", children, RestartPolicy(limit=0))
    tree, crashes = grow(clock, Branch("root", [branch], RestartPolicy(limit=1)))
    await clock.run()
    assert sibling == [0, SECOND]
    assert [(c.name, c.restart_in) for c in crashes] == [
        ("b", None),
        ("branch", SECOND),
        ("b", None),
        ("branch", None),
    ]
    assert str(tree.failure.error) == "broken"


async def test_a_full_mailbox_refuses_at_once_and_keeps_what_it_has():
    clock, log = VirtualClock(0), []
    tree, _ = grow(clock, Branch("root", [ticker("idle", clock, log, every=0)]))
    tree.send("idle", "one")
    tree.send("idle", "two")
    with pytest.raises(MailboxFull):
        tree.send("idle", "three")
    for _ in range(100):
        tree.nudge("idle")
    await clock.run(until=MINUTE)
    assert log == [["one", "two"]]


@pytest.mark.parametrize("make", [lambda: VirtualClock(0), RealClock])
async def test_asking_waits_for_answers_but_not_for_the_crashed(make):
    clock, log = make(), []
    children = [
        ticker("good", clock, log, every=0),
        ticker("bad", clock, [], every=0, crashes=lambda: True),
    ]
    tree, crashes = grow(clock, Branch("root", children))

    async def ask():
        began = clock.now()
        await tree.ask(["good", "bad"], "hello", patience=10 * MINUTE)
        log.append(clock.now() - began < MINUTE)
        clock.stop()

    clock.at(0, "asker", ask)
    await clock.run()
    assert log == [["hello"], True]
    assert [crash.name for crash in crashes] == ["bad"]


async def test_an_actor_never_acts_twice_at_once_on_the_real_clock():
    clock, seen, busy = RealClock(), [], []

    class Slow:
        def due(self):
            return None

        async def act(self, requests):
            busy.append(1)
            if requests == ["first"]:
                tree.send("slow", "second")
            await clock.sleep(20 * MILLISECOND)
            seen.append((list(requests), len(busy)))
            busy.pop()
            if len(seen) == 2:
                clock.stop()

    tree, _ = grow(clock, Branch("root", [Child("slow", Slow)]))
    tree.send("slow", "first")
    await clock.run()
    assert seen == [(["first"], 1), (["second"], 1)]
