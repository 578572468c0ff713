from habitat.home import homes
from tests.homes import calling, edit_config, sleep, small_home, table, who
from tests.world.scenes import flat

ONE_CUBE = flat((3, 0.375, 0))
HISTORY = ("journal", "ledger", "calls", "actions", "transcripts", "files", "events")


def island_home(path, *, scene=ONE_CUBE, world="", more="", name="island", **options):
    named = "" if scene is None else 'scene = "scene.toml"'
    home = small_home(path, more=f"[world]\n{named}\n{world}\n{more}", **options)
    edit_config(home, "[society]", f'[society]\nworld = "{name}"')
    if scene is not None:
        (home / "scene.toml").write_text(scene)
    return home


def play_home(path, *, play='period = "5m"\nwarning = "1m"', more="", **options):
    more = f"[play]\nenabled = true\n{play}\n[wake]\nhistory_tokens = 100000\n{more}"
    return island_home(path, more=more, **{"agents": ["Ada"], **options})


def rows(home, sql):
    with homes.snapshot(home) as db:
        return db.rows(sql)


def history(home):
    recording = [
        rows(home, "SELECT time, world, at, kind, player, data FROM world_inputs ORDER BY id"),
        rows(home, "SELECT time, world, at, kind, player, text FROM world_events ORDER BY id"),
        rows(home, "SELECT time, world, at, data FROM world_reels ORDER BY id"),
    ]
    return [*recording, *(table(home, name) for name in HISTORY)]


def results(home, agent="Ada"):
    return [row["result"] for row in table(home, "actions", agent=agent) if row["tool"] != "sleep"]


def in_turn(*replies, then=None, agent="Ada"):
    """A script that gives one agent these replies to its wakes or steps, and `then` ever after."""
    waiting = list(replies)

    def script(request):
        if request.purpose not in ("wake", "play"):
            return None
        return waiting.pop(0) if waiting and who(request) == agent else then or calling(sleep())

    return script


def act(action, **data):
    return "act", {"action": action, **data}
