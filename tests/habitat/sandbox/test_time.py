import pytest

from actors.real_clock import RealClock
from actors.time import MINUTE, SECOND
from actors.virtual_clock import VirtualClock
from habitat.sandbox.limits import LimitHit
from tests.habitat.sandbox.running import START, python, run

pytestmark = pytest.mark.anyio

CHANCY = python("""
import datetime, os, random, time, uuid
print(random.random(), uuid.uuid4(), os.getpid(), object(), list(set("abcdefgh")))
time.sleep(random.random())
print(time.time(), time.monotonic(), datetime.datetime.now(), time.strftime("%c"))
""")


async def test_a_script_repeats_exactly_on_the_virtual_clock():
    command = f"{CHANCY}; echo $RANDOM; date; ls -l given"
    first, again, other = [(await run(command, {"given": "x"}, seed=seed))[0] for seed in (1, 1, 2)]
    assert first.status == 0
    assert first.output == again.output != other.output


@pytest.mark.parametrize(
    "command",
    [
        "sleep 1.5m",
        python("import time; time.sleep(90)"),
        python("from time import sleep; sleep(90)"),
        python("import world; world.wait(90)"),
    ],
)
async def test_a_wait_passes_virtual_time_and_others_act_meanwhile(command):
    clock, seen = VirtualClock(START), []

    async def neighbour():
        seen.append(clock.now())

    clock.at(START + MINUTE, "neighbour", neighbour)
    outcome, _ = await run(command, clock=clock)
    assert (outcome.status, clock.now(), seen) == (0, START + 90 * SECOND, [START + MINUTE])


async def test_waiting_for_ever_is_stopped_at_the_limit_exactly():
    clock = VirtualClock(START)
    source = "import time\nwhile True: print('tick'); time.sleep(50)"
    outcome, _ = await run(python(source), clock=clock)
    assert (outcome.stopped, outcome.output) == (LimitHit.TIME, "tick\n" * 3)
    assert clock.now() == START + 2 * MINUTE


async def test_a_loop_that_watches_the_clock_ends():
    source = "import time\nend = time.time() + 0.05\nwhile time.time() < end: pass"
    outcome, _ = await run(python(source))
    assert outcome.status == 0


async def test_a_long_watch_of_the_clock_takes_few_requests():
    source = """
import time
end, readings = time.time() + 2, 0
while time.time() < end: readings += 1
print(readings)"""
    outcome, _ = await run(python(source))
    assert 200 < int(outcome.output) < 400


async def test_pythons_time_keeps_its_manners():
    source = """
import fractions, time
time.sleep(fractions.Fraction(3, 2))
print(time.asctime())
time.sleep(-1)"""
    outcome, _ = await run(python(source))
    first, *_, last = outcome.output.splitlines()
    assert first == "Fri Jan 15 08:00:01 2027"
    assert last.startswith("ValueError")


async def test_a_script_that_dies_in_a_real_wait_is_not_waited_for():
    source = "import signal, world; signal.alarm(1); world.wait(3000)"
    clock = RealClock()
    began = clock.now()
    outcome, _ = await run(python(source), clock=clock, time=MINUTE)
    assert (outcome.status, outcome.stopped) == (142, None)
    assert clock.now() < began + MINUTE


async def test_waiting_for_a_child_process_takes_no_virtual_time():
    clock = VirtualClock(START)
    source = "import subprocess; subprocess.run(['/bin/sleep', '0.1'], timeout=20)"
    outcome, _ = await run(python(source), clock=clock)
    assert (outcome.status, clock.now()) == (0, START)


async def test_threads_that_wait_are_served_one_at_a_time():
    clock = VirtualClock(START)
    source = (
        "import world; from concurrent.futures import ThreadPoolExecutor as Pool\n"
        "list(Pool(20).map(world.wait, [1] * 40))"
    )
    outcome, _ = await run(python(source), clock=clock)
    assert (outcome.output, clock.now()) == ("", START + 40 * SECOND)


async def test_a_wait_is_real_on_the_real_clock():
    source = "import world, time; t = time.time(); world.wait(0.2); print(time.time() - t >= 0.19)"
    outcome, _ = await run(python(source), clock=RealClock())
    assert outcome.output == "True\n"


async def test_bad_requests_are_refused_and_the_socket_goes_on():
    source = r"""
import socket, world
for seconds in (float("nan"), -1, "3", None, True, [1]):
    try: world.wait(seconds)
    except world.WorldError as error: print(str(error)[:4], end=" ")
for call in (lambda: world.say("x" * 500_000), world.observe):
    try: call()
    except world.WorldError as error: print(error)
for junk in (b"\x00\xff\r\n\r\n", b"GET /" + b"a" * 200_000):
    with socket.create_connection(("world", 8080)) as connection:
        connection.sendall(junk)
        print(connection.recv(12).decode())
socket.create_connection(("world", 8080)).close()
world.wait(1)
"""
    outcome, _ = await run(python(source))
    assert outcome.output.splitlines() == [
        "Send " * 6 + "A request may hold 64,000 bytes.",
        "There is no world here: only POST /wait and GET /time.",
        "HTTP/1.1 400",
        "HTTP/1.1 431",
    ]
    assert outcome.status == 0


@pytest.mark.parametrize("seconds", ["float('inf')", "10**400"])
async def test_an_endless_wait_ends_at_the_limit(seconds):
    outcome, _ = await run(python(f"import world; world.wait({seconds})"))
    assert outcome.stopped is LimitHit.TIME
