"""A society on the loopback Discord: its home, its daemon, and two trials that benchmarks share."""

import time
from contextlib import contextmanager
from dataclasses import replace
from random import Random

import anyio
import anyio.from_thread

from habitat.home import homes
from society.runtime import daemon
from tests.homes import Scripted, running, small_home, table, wait_until
from tests.servers.discord import ADAS_TOKEN, GENERAL, OPS, OWNER, QUIET, TOKEN

TOKENS = {"DISCORD_TOKEN": TOKEN, "ADAS_TOKEN": ADAS_TOKEN}


def discord_home(path, server, *, keys="", more="", each="", grant="discord", **rest):
    channel = f"""
        [channels.discord]
        token_env = "DISCORD_TOKEN"
        url = "{server.url}"
        rooms = {{ general = {GENERAL}, quiet = {QUIET} }}
        operators = [{OWNER["id"]}]
        operator_room = {OPS}
        {keys}
        {more}
    """
    each = f'channels = ["{grant}"]\n{each}'
    return small_home(path, each=each, more=channel, **{"clock": "real", **rest})


@contextmanager
def living(home, script=None, now=None):
    """A daemon in a thread of this process, once it has connected and caught up."""

    async def live():
        async with daemon.started(home, now=now) as society:
            if script is not None:
                society.engines.update(
                    {
                        name: replace(engine, model=Scripted(script, engine.model))
                        for name, engine in society.engines.items()
                    }
                )
            opened.append(society)
            await daemon.live(society, daemon.Limit())

    opened = []
    with anyio.from_thread.start_blocking_portal() as portal:
        run = portal.start_task_soon(live)
        wait_until(lambda: opened or (run.done() and run.result()))
        try:
            yield opened[0]
        finally:
            portal.call(opened[0].run.stop, "the test is over")
            run.result()


def wait_until_read(home, rooms=3):
    """What is said before a room's first catch-up is left alone."""
    select = "SELECT count(*) FROM channel_marks WHERE name LIKE 'since/9%'"

    def is_read():
        with homes.snapshot(home) as db:
            return db.value(select) >= rooms

    wait_until(lambda: homes.is_running(home) and (home / "agents").exists() and is_read())


def heard(home):
    return [row for row in table(home, "messages", channel="discord") if row["said"]]


def flood(path, server, count, kills, seed=1):
    """Say messages across dropped connections, 429s and kills. Returns them and the home."""
    home = discord_home(path / "home", server, agents=["Ada"], keys="mention_wakes = 0")
    random, said = Random(seed), []
    server.limit_every = 7

    def say(share):
        for _ in range(min(share, count - len(said))):
            said.append(server.say(f"Message {len(said) + 1}."))

    def stored():
        with homes.snapshot(home) as db:
            return db.value("SELECT count(*) FROM messages WHERE said IS NOT NULL")

    def wait_for_all():
        wait_until(lambda: stored() >= len(said) or time.sleep(0.1), seconds=120)

    share = count // (5 * kills + 2)
    for _ in range(kills):
        with running(home, env=TOKENS):
            wait_until_read(home)
            wait_for_all()
            say(share)
            server.drop(stay_down=True)  # It will resume, and be sent what it missed.
            say(share)
            server.come_back()
            wait_until(lambda: server.connected)
            server.replay(random.choice(said))
            say(share)  # The kill comes while these are on their way to the disk.
        server.drop(forget=True)
        say(2 * share)
    with running(home, env=TOKENS):
        wait_for_all()
        server.drop(forget=True, stay_down=True)  # It must begin anew, and read the history.
        say(share)
        server.come_back()
        wait_until(lambda: server.connected)
        say(count)  # These come live, before it has caught up.
        wait_for_all()
    return [message["content"] for message in said], home


def ask(path, server, questions, model):
    """A person mentions Ada with each question in turn. Returns her posts, and the home."""
    each = 'spine = "Tend the garden, and be good company."\npersona.name = "Ada"'
    home = discord_home(path / "home", server, agents=["Ada"], each=each, model=model)
    answers = []
    with running(home, env=TOKENS) as process:
        wait_until(lambda: server.connected or process.poll() is not None, seconds=600)
        for question in questions:
            link = f"/{server.say(f'@Ada {question}')['id']}\n"
            answer = wait_until(lambda link=link: _reply(server, link), seconds=600)
            answers.append(answer)
    return answers, home


def _reply(server, link):
    return next((post for post in server.posts() if link in post["content"]), None)
