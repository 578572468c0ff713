"""`society status`."""

from habitat.command import AsJson, Command, Home, Topic
from habitat.terminal import one_line, print_table
from habitat.text import to_json


def status(home: Home, as_json: AsJson = False) -> None:
    """Who is alive, what they have, and when they next wake."""
    from habitat.home import homes, standing
    from habitat.money.ledger import dollars

    was_running = homes.is_running(home)  # One that stops just now has not died.
    with homes.snapshot(home) as db:
        config = homes.config_of(db, home)
        running = was_running or homes.is_running(home)
        found = standing.of_society(db, config, running=running, home=home)
    found["config_changed"] = homes.config_has_changed(home, config)
    if as_json:
        print(to_json(found))
        return
    daemon = "running" if found["running"] else "not running"
    daemon += ": it died" if found["daemon_died"] else ""
    print(f"{found['time']} on the {found['clock']} clock; the daemon is {daemon}.\n")
    rows = [
        [
            agent["name"],
            agent["state"],
            agent["model"],
            agent["next_wake"] or "-",
            dollars(agent["balance_micro_usd"]),
            standing.days(agent),
            str(agent["wakes"]),
        ]
        for agent in found["agents"]
    ]
    headings = ["Agent", "State", "Model", "Next wake", "Balance", "Days left", "Wakes"]
    if any(earned := [agent["earned_micro_usd"] for agent in found["agents"]]):
        headings.append("Earned")
        rows = [[*row, dollars(own)] for row, own in zip(rows, earned, strict=True)]
    print_table(headings, rows, 4)
    print(f"\n{standing.spend_line(found)}")
    if found["recording"]:
        print(found["recording"])
    if found["config_changed"]:
        print("society.toml has changed. A start or reload takes it in, or says why not.")
    for why in dict.fromkeys(agent["why"] for agent in found["agents"] if agent["why"]):
        print(f"Paused: {one_line(why)}")
    for alert in found["alerts"]:
        print(f"{alert['time']} {alert['kind']}: {one_line(alert['text'])}")


COMMANDS = [Command(status, Topic.LOOK)]
