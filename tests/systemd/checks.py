"""The life of one system service, in order. alice owns the home, and op has sudo."""

import json

from tests.systemd.guest import wait_until
from tests.systemd.inside import HOOK, KEY, PORT, RECORD

HOME = "/home/alice/town"
UNIT = "society-town"

_CONFIG = f"""
[society]
clock = "real"
model = "house"
[budget]
total_cap = "20.00"
daily_cap = "20.00"
[memory]
embedder = "none"
[care]
alert_webhook_env = "HOOK"
[models.house]
provider = "openai-compatible"
base_url = "http://127.0.0.1:{PORT}/v1"
model = "m"
input_price = 1
output_price = 1
api_key_env = "HOUSE_KEY"
"""
_AGENT = """
[[agents]]
name = "{0}"
soul = "I am {0}, and I watch the tide."
heartbeat = "{1}"
heartbeat_min = "{1}"
heartbeat_max = "{1}"
"""


def configure(guest, *agents, more=""):
    """Ada keeps a call in flight. If all did, the guest would have time for nothing else."""
    tables = (_AGENT.format(name, "2s" if name == "Ada" else "1h") for name in agents)
    text = _CONFIG + "".join(tables) + more
    guest.run(f"mkdir -p {HOME} && cat > {HOME}/society.toml", "alice", text)


def shown(guest, name, unit=UNIT):
    return guest.run(f"systemctl show --value --property={name} {unit}")


def recorded(guest, kind):
    lines = guest.run(f"cat {RECORD}", status=None).splitlines()
    return [text for its_kind, text in map(json.loads, lines) if its_kind == kind]


def count(guest, rows):
    """In the store. An export would take far longer to start."""
    program = f"""
import sqlite3
store = sqlite3.connect("file:{HOME}/society.db?mode=ro", uri=True)
print(store.execute("SELECT count(*) FROM {rows}").fetchone()[0])
"""
    return int(guest.run("python3", "alice", program))


def status(guest):
    return json.loads(guest.run(f"society service status {HOME} --json", "alice", status=None))


def await_ready(guest):
    def is_ready():
        state = shown(guest, "ActiveState")
        assert state != "failed", shown(guest, "StatusText")
        return state == "active"

    wait_until(is_ready, "the daemon was ready")


def await_life(guest):
    await_ready(guest)
    before = len(recorded(guest, "answered"))
    wait_until(lambda: len(recorded(guest, "answered")) >= before + 3, "calls were answered")


def await_alert(guest, words):
    wait_until(lambda: words in " ".join(recorded(guest, "alert")), f"an alert said {words!r}")


def kill(guest):
    guest.run(f"systemctl kill --kill-who=main --signal=KILL {UNIT}")


def assert_all_is_alices(guest):
    assert (others := guest.run("find /home/alice ! -user alice")) == "", others


def assert_not_logged(guest, *secrets):
    guest.run("journalctl --sync")
    assert guest.run("grep -rl 'service install' /var/log/journal"), "sudo logs nothing here."
    logs = "journalctl --all --output=export; cat /var/log/*.log"
    guest.run(f"grep -aFf - <({logs})", given="\n".join(secrets), status=1)


def cut_and_recover(guest):
    guest.cut_power()
    guest.boot()
    zeroed = guest.run(rf"grep -rlaP '\x00' {HOME}/agents", status=None).split()
    print(f"     The cut left zeros in {len(zeroed)} files.", flush=True)
    await_life(guest)
    guest.run(f"society check {HOME}", "alice")
    assert (left := guest.run(rf"grep -rlaP '\x00' {HOME}/agents", status=None)) == "", left
    assert (kept := guest.run(f"find {HOME} -name '*.kept-*'")) == "", kept
    assert count(guest, "events WHERE kind = 'edit'") == 0


def it_is_installed_with_sudo_and_its_key_reaches_the_model(guest):
    configure(guest, "Ada", "Bo")
    install = f"sudo society service install {HOME} --key HOUSE_KEY --key HOOK"
    guest.run(install, "op", f"{KEY}\n{HOOK}\n")
    await_life(guest)


def the_owner_alone_reads_the_link_of_a_page_that_answers(guest):
    link = wait_until(lambda: guest.run(f"cat /run/{UNIT}.link", status=None), "there was a link")
    assert status(guest)["page"] == link
    guest.run(f"cat /run/{UNIT}.link", "op", status=1)
    fetch = "import urllib.request as u; u.build_opener(u.HTTPCookieProcessor).open(input())"
    guest.run(f"python3 -c '{fetch}'", given=link)
    assert_not_logged(guest, link.rpartition("=")[2])
    guest.run(f"systemctl disable --now --no-reload {UNIT}.view")  # It would slow each boot.


def a_reload_takes_a_good_config_and_refuses_a_wrong_one(guest):
    process = shown(guest, "MainPID")
    configure(guest, "Ada", "Bo", more="[[agents")
    guest.run(f"sudo systemctl reload {UNIT}", "op", status=1)
    configure(guest, "Ada", "Bo", "Cy")
    guest.run(f"sudo systemctl reload {UNIT}", "op")
    wait_until(lambda: "3 of 3 agents" in shown(guest, "StatusText"), "Cy was alive")
    assert shown(guest, "MainPID") == process


def a_power_cut_just_after_a_birth_blanks_no_self(guest):
    cut_and_recover(guest)
    assert guest.run(f"cat {HOME}/agents/Cy/SOUL.md") == "I am Cy, and I watch the tide."


def the_boot_did_not_wait_for_the_daemon(guest):
    booted = int(shown(guest, "ActiveEnterTimestampMonotonic", "multi-user.target"))
    assert 0 < booted < int(shown(guest, "ActiveEnterTimestampMonotonic"))


def a_backup_by_root_leaves_the_home_to_its_owner(guest):
    guest.run(f"sudo society backup {HOME}", "op")
    assert_all_is_alices(guest)
    guest.run(f"systemctl start {UNIT}.backup.service")


def a_power_cut_in_full_life_is_mended_and_every_call_is_booked(guest):
    await_life(guest)
    cut_and_recover(guest)
    asked = len(recorded(guest, "asked"))
    assert count(guest, "calls WHERE paid") >= asked
    assert (
        0 < count(guest, "calls WHERE paid AND outcome = 'ok'") <= len(recorded(guest, "answered"))
    )


def a_killed_daemon_is_an_alert_and_is_restarted(guest):
    kill(guest)
    await_alert(guest, f"Its log: society service logs {HOME}")
    assert "The daemon died." in guest.run(f"journalctl --priority=err --unit={UNIT}.alert")
    await_life(guest)
    assert shown(guest, "NRestarts") == "1"


def a_halt_is_no_alert_and_the_advice_is_to_start_the_unit(guest):
    alerted = shown(guest, "ExecMainStartTimestampMonotonic", f"{UNIT}.alert")
    guest.run(f"society halt {HOME}", "alice")
    wait_until(lambda: shown(guest, "ActiveState") == "inactive", "the unit had stopped")
    assert f"sudo systemctl start {UNIT}" in guest.run(f"society fund {HOME} Ada 1", "alice")
    assert shown(guest, "ExecMainStartTimestampMonotonic", f"{UNIT}.alert") == alerted


def a_daemon_that_cannot_start_is_an_alert(guest):
    configure(guest, more="[[agents")
    guest.run(f"systemctl start {UNIT}", status=1)
    await_alert(guest, "so it is not restarted. It stays down")
    configure(guest, "Ada", "Bo", "Cy")


def it_starts_after_a_restore_by_root(guest):
    guest.run(f"sudo society restore {HOME}", "op")
    assert_all_is_alices(guest)
    guest.run(f"sudo systemctl start {UNIT}", "op")
    await_life(guest)


def status_calls_no_actor_of_a_killed_daemon_up(guest):
    assert "actors up" in shown(guest, "StatusText")
    kill(guest)
    guest.run(f"systemctl stop {UNIT}")
    found = status(guest)
    assert not found["running"]
    assert "actors up" not in json.dumps(found)


def no_key_is_in_any_log(guest):
    assert_not_logged(guest, KEY, HOOK)


def uninstall_leaves_no_unit(guest):
    guest.run(f"sudo society service uninstall {HOME}", "op")
    assert (left := guest.run("systemctl list-units --no-legend 'society*'")) == "", left
    assert (left := guest.run("find /etc/systemd -name 'society*'")) == "", left


IN_ORDER = (
    it_is_installed_with_sudo_and_its_key_reaches_the_model,
    the_owner_alone_reads_the_link_of_a_page_that_answers,
    a_reload_takes_a_good_config_and_refuses_a_wrong_one,
    a_power_cut_just_after_a_birth_blanks_no_self,
    the_boot_did_not_wait_for_the_daemon,
    a_backup_by_root_leaves_the_home_to_its_owner,
    a_power_cut_in_full_life_is_mended_and_every_call_is_booked,
    a_killed_daemon_is_an_alert_and_is_restarted,
    a_halt_is_no_alert_and_the_advice_is_to_start_the_unit,
    a_daemon_that_cannot_start_is_an_alert,
    it_starts_after_a_restore_by_root,
    status_calls_no_actor_of_a_killed_daemon_up,
    no_key_is_in_any_log,
    uninstall_leaves_no_unit,
)
