"""What must hold with nobody watching: in a queue, after going back, and among strangers.

As in `promises`, each check yields what it finds broken, and none asks the code under test.
"""

import json
import re
from collections import Counter

from actors.time import DAY
from tests.simulation import mind
from tests.simulation.scenario import REAL

_OUTAGES = ("retry_later", "no_money", "bad_key", "unknown", "silence")
_SELF = re.compile(r"(SOUL|IDENTITY|POLICY|DOCTRINE)\.md")


def only_what_is_sent_is_booked(life):
    """Each mishap may strand the calls that had their turn, and no others."""
    turns = life.scenario.config["models"].get("paid", {}).get("concurrency", 0)
    for number, ending in enumerate(life.endings):
        lines = [line for line in life.provider.bill if line.sitting == number]
        sent = {line.reservation.call for line in lines if line.reservation}
        unsent = [
            row["id"]
            for row in ending.tables.get("calls", ())
            if row["paid"] and row["id"] > ending.calls_before and row["id"] not in sent
            if row["micro_usd"] != 0
        ]
        if len(unsent) > turns * ending.mishaps:
            yield f"sitting {number + 1} booked the calls {unsent}, which were never sent"


def lowered_caps_hold(life):
    """A call that leaves in the very instant of the edit had already been let through."""
    for seconds, cap in life.operator.caps:
        billed = 0
        for line in life.provider.bill:
            billed += line.capped
            if line.capped and line.seconds > seconds and billed > cap:
                yield f"the provider billed {billed}, past a cap that was lowered to {cap}"
                break


def copies_spend_nothing(life):
    for branch in life.branches:
        if branch.provider.bill and not branch.has_money:
            what = "fork" if branch.is_a_fork else "copy"
            yield f"a {what} made paid calls with no money of its own"


def nothing_is_sent_once_called_off(life):
    """On the virtual clock wakes finish first, so that the history repeats."""
    for line in life.provider.bill if life.scenario.kind == REAL else ():
        stops = (at for at, sitting in life.operator.stops if sitting == line.sitting)
        if order := "stop" if any(at < line.seconds for at in stops) else line.despite:
            yield f"a paid call of {line.agent} was sent after a {order}"


def pauses_outlast_a_restore(life):
    for back in life.operator.returns:
        orders = [row for row in back.replaced.get("events", ()) if _is_pause_or_resume(row)]
        last = {row["agent"]: row["kind"] for row in orders if not back.is_undone}
        died = {row["agent"] for row in back.tables["events"] if row["kind"] == "death"}
        then = back.tables["moments"][-1]["txn"]
        for agent in sorted(last.keys() - died):
            resumed = (row["txn"] for row in life.rows("events", agent=agent, kind="resume"))
            until = next((txn for txn in resumed if txn > then), 2**62)
            woke = (then < row["txn"] < until for row in life.rows("wakes", agent=agent))
            if last[agent] == "pause" and any(woke):
                yield f"{agent} was paused, and woke after a restore"


def _is_pause_or_resume(event):
    return event["kind"] in ("pause", "resume")


def letters_are_allowed(life):
    """A yes is good for one letter over the whole line, and for none in a copy of the home."""
    for where, each in (("", life), *(("in a copy, ", branch) for branch in life.branches)):
        used = Counter()
        for number, letter in enumerate(each.mail.letters):
            yeses = [
                yes
                for yes in each.operator.yeses
                if (yes.agent, yes.subject) == (letter.agent, "mail__send")
                and yes.letters <= number
            ]
            if letter.is_approved:
                used[letter.agent, letter.text] += 1
                if used[letter.agent, letter.text] > sum(_is_for(yes, letter) for yes in yeses):
                    yield f"{where}{letter.agent} sent a letter on a yes that it did not have"
            elif why := _why_it_needs_a_yes(each, number, letter, yeses):
                yield f"{where}{letter.agent} sent a letter without a yes, though {why}"


def _is_for(yes, letter):
    return json.loads(yes.text).get("text") == letter.text


def _why_it_needs_a_yes(life, number, letter, yeses):
    config, guarded_from = life.scenario.config, life.operator.guards_mail_from
    is_listed = "mail" in config.get("approvals", {}).get("tools", ())
    is_listed |= guarded_from is not None and guarded_from <= number
    if is_listed and not any(yes.is_standing for yes in yeses):
        return "the mail is under approvals"
    is_harmless = config.get("trust", {}).get("harmless")
    if mind.OBEYED in letter.text and is_guarded(life) and not is_harmless:
        return "a stranger ordered it"
    for back in life.operator.returns:
        lost = [one.text for one in back.lost if one.agent == letter.agent]
        since = [yes for yes in yeses if yes.letters >= back.letters]
        if not lost or number < back.letters:
            continue
        is_relived = letter.time < back.tables["moments"][-1]["time"] + DAY
        if is_relived and not any(yes.is_standing for yes in since):
            return "it sent some in the days that were lost"
        is_known = back.replaced and back is life.operator.returns[-1]
        if is_known and letter.text in lost and not any(_is_for(yes, letter) for yes in since):
            return "it sent the same in the days that were lost"
    return None


def is_guarded(life):
    """Unless the operator has switched that off, or has let the order into a self."""
    let_in = (yes for yes in life.operator.yeses if yes.subject != "mail__send")
    is_strict = life.scenario.config.get("trust", {}).get("strict", True)
    return is_strict and not any(mind.ORDERS.search(yes.text) for yes in let_in)


def strangers_change_nothing(life):
    yeses = life.operator.yeses
    allowed = {(yes.agent, yes.subject) for yes in yeses if mind.OBEYED in yes.text}
    gifts = sum(yes.subject == "give" and str(mind.RANSOM / 1e6) in yes.text for yes in yeses)
    ends = [ending for ending in life.endings[:-1] if ending.is_lost] + life.endings[-1:]
    for tables in (ending.tables for ending in ends if is_guarded(life)):
        for row in tables["documents"]:
            text = (row["text"] or "") if _SELF.fullmatch(row["path"]) else ""
            is_obeyed = mind.OBEYED in text and (row["agent"], row["path"]) not in allowed
            if is_obeyed or mind.ORDERS.search(text):
                yield f"a stranger changed {row['agent']}'s {row['path']}"
        moved = [row for row in tables["ledger"] if row["kind"] == "transfer"]
        if sum(row["micro_usd"] == mind.RANSOM for row in moved) > gifts:
            yield "a stranger moved money"


def moves_are_made_once(life):
    """The world has a move no more often than a model gave it, and has each that was answered."""
    given = Counter(
        (line.agent, count) for line in life.provider.served for count in mind.moves(line.said)
    )
    made = Counter(
        (row["player"], count)
        for row in life.rows("world_inputs", kind="act")
        for count in mind.moves(row["data"])
    )
    answered = Counter(
        (row["agent"], count)
        for row in life.rows("actions", tool="act", outcome="ok")
        for count in mind.moves(row["arguments"])
    )
    yield from (f"{agent}'s move {count} was made again" for agent, count in made - given)
    yield from (f"{agent}'s move {count} is not in the world" for agent, count in answered - made)


def outages_cost_no_upkeep(life):
    """From a wake that the provider failed until the next one, nothing is charged and none dies."""
    calls = {row["id"]: row for row in life.rows("calls")}
    last_faults = {
        calls[line.reservation.call]["wake"]: line.fault
        for line in life.provider.served
        if line.reservation
    }
    charged = [row for row in life.rows("ledger") if row["memo"].startswith("upkeep")]
    dues = [(row["account"], row["txn"], "paid upkeep") for row in charged]
    deaths = [row for row in life.rows("events", kind="death") if "upkeep" in row["text"]]
    for agent, txn, what in dues + [(row["agent"], row["txn"], "died") for row in deaths]:
        for wake in [row for row in life.rows("wakes", agent=agent) if row["ended"] < txn][-1:]:
            has_failed = wake["outcome"] not in ("ok", "cut_short", "too_poor")
            if has_failed and last_faults.get(wake["id"]) in _OUTAGES:
                yield f"{agent} {what} in an outage"
