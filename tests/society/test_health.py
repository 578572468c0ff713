import anyio

from actors.time import SECOND
from habitat.wake.mind import Mind
from society.runtime import daemon, health
from tests.homes import small_home


def surveyed(home, seconds):
    async def live():
        async with daemon.started(home) as society:
            await daemon.live(society, daemon.Limit(seconds * SECOND))
            return health.survey(society)

    return anyio.run(live)


def test_a_crash_is_counted_scrubbed_and_listed_however_many_actors_there_are(
    tmp_path, monkeypatch
):
    async def act(mind, requests, usual=Mind.act):
        if mind.agent.name == "Ant-3":
            raise RuntimeError("the key is hunter2-hunter2")
        await usual(mind, requests)

    monkeypatch.setenv("OPENAI_API_KEY", "hunter2-hunter2")
    monkeypatch.setattr(Mind, "act", act)
    monkeypatch.setattr(health, "MOST_LISTED", 5)
    found = surveyed(small_home(tmp_path / "home", agents=["Ant"], each="count = 3"), 122)
    assert len(found["listed"]) == 5 < found["actors"]
    assert (found["crashes"], found["down"]) == (2, 1)
    [mind] = [actor for actor in found["listed"] if actor["crashes"]]
    assert (mind["name"], mind["state"]) == ("agents/Ant-3/mind", "restarting")
    assert mind["error"].startswith("RuntimeError: the key is ")
    assert "hunter2" not in mind["error"]


def test_the_file_is_there_only_while_the_daemon_is(tmp_path):
    home, seen = small_home(tmp_path / "home"), []

    async def live():
        async with daemon.started(home) as society, anyio.create_task_group() as tasks:
            tasks.start_soon(daemon.live, society, daemon.Limit())
            while health.read(home) is None:
                await anyio.sleep(0.01)
            seen.append(health.read(home))
            society.run.stop("it was seen")

    anyio.run(live)
    assert "society/desk" in [actor["name"] for actor in seen[0]["listed"]]
    assert list(home.glob(".health*")) == []
