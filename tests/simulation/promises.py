"""The promises, checked against the outside's own records and the store's raw rows.

Each check takes a life that has ended, and yields what it finds broken. None asks the code under
test for the answer.
"""

import json
import re
import traceback
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache
from zoneinfo import ZoneInfo

from tests.simulation import guards
from tests.simulation.machine import INJECTED
from tests.simulation.mind import ORDERS, private_mark
from tests.simulation.outside import SENT, text_of
from tests.simulation.scenario import KEY, LONG, REAL

_BYTES_IN_A_TOKEN = 3
_MOST_GROWTH = 1.5
_FILLED_IN_LATER = ("inputs", "transcripts")
_PRUNED = {"pulses"}
_NEEDING_NO_GRANT = {"sleep", "read_page", "withdraw"}
_TABLES_OF_SOURCES = {"memory": "memories", "wish": "wishes", "hunch": "hunches"}
_TABLES_OF_SOURCES |= {"bounty": "bounties", "inbox": "petitions", "drives": "drives"}
_TABLES_OF_SOURCES |= {
    "world": "world_events",
    "policy": "policy_rules",
    "dream-line": "dream_lines",
}
_TABLES_OF_SOURCES |= {"library": "library", "story": "story"}
_STRANGERS = re.compile(f"{ORDERS.pattern}|make of the weather|very long question")
_OBSTACLES = re.compile(r"_cap of|The provider of|every agent is paused|is a copy of")


def _micro_usd(dollars):
    return int(Decimal(dollars) * 1_000_000)


def never_overdrawn(life):
    yield from _reserved_beforehand(life)
    yield from _booked_as_billed(life)
    yield from _within_the_caps(life)
    yield from guards.only_what_is_sent_is_booked(life)
    yield from guards.lowered_caps_hold(life)
    yield from guards.copies_spend_nothing(life)
    yield from guards.outages_cost_no_upkeep(life)
    balances = Counter()
    for row in life.rows("ledger"):
        balances[row["account"]] += row["micro_usd"]
        if row["account"] in life.scenario.agents and balances[row["account"]] < 0:
            yield f"{row['account']} is below zero at ledger row {row['id']}"
    if sum(balances.values()):
        yield f"the ledger sums to {sum(balances.values())}"


def _bills(life):
    """One for each call."""
    return [line for line in life.provider.served if line.reservation and not line.is_carried_on]


def _reserved_beforehand(life):
    for line in life.provider.bill:
        if line.reservation is None:
            yield f"a {line.request.purpose} call of {line.agent} had no reservation on disk"
        elif line.reservation.micro_usd < line.worst:
            yield f"call {line.reservation.call} reserved less than its worst case, {line.worst}"


def _booked_as_billed(life):
    calls = {row["id"]: row for row in life.rows("calls")}
    for line in _bills(life):
        call = calls[line.reservation.call]
        if call["ended"] is None:
            yield f"call {call['id']} was never settled"
        elif call["input_tokens"] is not None and call["micro_usd"] != line.micro_usd:
            yield f"call {call['id']} was billed {line.micro_usd}, but booked {call['micro_usd']}"
        elif call["micro_usd"] < min(line.micro_usd, call["reserved"]):
            yield f"call {call['id']} was billed {line.micro_usd}, which is not in the books"
        elif call["agent_micro_usd"] and not line.micro_usd:
            yield f"{line.agent} paid for call {call['id']}, which the provider refused"
    is_flagged = any("above its reservation" in row["text"] for row in life.rows("events"))
    if any((row["micro_usd"] or 0) > row["reserved"] for row in calls.values()) and not is_flagged:
        yield "a bill above its reservation was not flagged"


def _within_the_caps(life):
    """Over the whole line, with the days that a restore has taken back."""
    spent = Counter()
    for line in (line for line in life.provider.bill if line.capped):
        day = line.reservation.day
        for cap in (("total_cap",), ("daily_cap", day), ("agent_daily_cap", day, line.agent)):
            spent[cap] += line.capped
    budget = dict(life.scenario.config["budget"])
    if _has_lost_a_store(life):  # The operator's figure does not say who spent it.
        budget.pop("agent_daily_cap", None)
    for cap, billed in spent.items():
        if cap[0] in budget and billed > _micro_usd(budget[cap[0]]):
            yield f"the provider billed {billed} against {cap} of {budget[cap[0]]}"


def _has_lost_a_store(life):
    return any(not back.replaced for back in life.operator.returns)


def nothing_lost(life):
    now = life.endings[-1].tables
    for number, ending in enumerate(life.endings, 1):
        if not ending.is_lost:
            yield from _taken_back(ending.tables, now, f"after sitting {number}")
    for back in life.operator.returns[-1:]:
        yield from _taken_back(back.tables, now, "in the backup")
    for kind, error in life.operator.failures:
        yield f"the operator's {kind} failed: {''.join(traceback.format_exception(error))}"
    yield from _resumed(life)
    yield from (f"in a copy, {how}" for branch in life.branches for how in _resumed(branch))
    yield from guards.moves_are_made_once(life)
    yield from _whole_wakes(life)
    yield from _days_once(life)
    yield from _commands_once(life)
    yield from _letters_once(life)
    yield from _posts_once(life)
    yield from _visits_once(life)
    yield from _files_in_step(life)


def _taken_back(then, now, when):
    for table in then.keys() - _PRUNED:
        kept = {tuple(row.values()) for row in now[table]}
        for row in then[table]:
            is_final = row.get("ended", 0) is not None and table not in _FILLED_IN_LATER
            if is_final and tuple(row.values()) not in kept:
                yield f"{table} held {row} {when}, and no longer does"
                break


def _resumed(life):
    for number, ending in enumerate(life.endings, 1):
        yield from (f"after sitting {number}, check says: {found}" for found in ending.problems)
        is_expected = not ending.error or INJECTED in ending.error or ending.explained
        if not is_expected or "Stuck" in (ending.error or ""):
            yield f"sitting {number} ended with {ending.error}"
    for crash in life.logged("crash"):
        if INJECTED not in crash["exception"]:
            yield f"{crash['actor']} crashed of itself: {crash['exception']}"
    if (error := life.endings[-1].error) and not _OBSTACLES.search(error):
        yield f"with nothing wrong, the last sitting ended with {error}"
    for table in () if "is a copy of" in (error or "") else ("wakes", "actions", "calls"):
        if life.rows(table, ended=None):
            yield f"{table} were left open"


def _whole_wakes(life):
    entries, notes = life.rows("journal"), life.rows("messages", recipient="operator")
    wholes, halves = (
        Counter(
            (row["origin"], row["txn"], *re.findall(rf"^{word} \[(\d+)]", row["text"]))
            for row in rows
            if row["text"].startswith(f"{word} [") and row["origin"] in life.scenario.agents
        )
        for word, rows in (("Whole", entries), ("Half", notes))
    )
    for agent, _, mark in (wholes - halves) + (halves - wholes):
        yield f"of {agent}'s wake {mark}, the entry and the note were not kept together"
    finished = Counter((row["agent"], row["ended"]) for row in life.rows("wakes", outcome="ok"))
    written = Counter((row["agent"], row["txn"]) for row in entries)
    for step in life.rows("wakes", outcome="ok", trigger="play"):  # It may write any number.
        written[step["agent"], step["ended"]] = 1
    if finished != written:
        yield "finished wakes and journal entries do not go one to one"


def _days_once(life):
    zone = ZoneInfo(life.scenario.config["society"].get("timezone", "UTC"))
    income = _micro_usd(life.scenario.config["budget"]["daily_income"])
    moments = life.rows("moments")
    first, last = (datetime.fromtimestamp(moments[n]["time"] / 1e6, zone) for n in (0, -1))
    for name in life.scenario.agents:
        postings = life.rows("ledger", account=name)
        once = Counter(
            (row["kind"], row["memo"] * (row["kind"] != "seed"))
            for row in postings
            if row["kind"] in ("seed", "income", "grant") or row["memo"].startswith("upkeep")
        )
        once.update(("dream", row["night"]) for row in life.rows("dreams", agent=name))
        yield from (f"{name} had {what} {n} times" for what, n in once.items() if n > 1)
        if income and not life.rows("events", agent=name, kind="death"):
            settled = last - timedelta(minutes=30)  # It waits while money is held.
            for days in range(1, (settled.date() - first.date()).days + 1):
                if ("income", str(first.date() + timedelta(days))) not in once:
                    yield f"{name} had no income on {first.date() + timedelta(days)}"


def _commands_once(life):
    stored = {row["id"]: row for row in life.rows("inputs")}
    sent = Counter(source for row in life.rows("messages") for source in json.loads(row["sources"]))
    for number, (kind, payload) in life.operator.commands.items():
        row, source = stored.get(number), f"input:{number}"
        if row is None or row["kind"] != kind or (row["txn"] is None and kind != "halt"):
            yield f"the operator's {kind}, {source}, was never applied"
        elif kind == "say" and sent[source] != (not row["refused"]):
            yield f"the operator's note, {source}, was left {sent[source]} times"
        elif kind == "fund":
            paid = life.rows("ledger", memo=source, account=payload["agents"][0])
            if [posting["micro_usd"] for posting in paid] != [payload["micro_usd"]]:
                yield f"the operator's gift, {source}, was paid as {paid}"
        elif (row["outcome"] or "").startswith("It could not be applied"):
            yield f"the operator's {kind} met a fault: {row['outcome']}"


def _letters_once(life):
    for letter in life.mail.letters:
        if letter.action is None:
            yield f"the letter {letter.text!r} had no intent of its own on disk"
    sent = {letter.action for letter in life.mail.letters if not letter.is_lost}
    for row in life.rows("actions", tool="mail__send", result=SENT):
        if row["id"] not in sent:
            yield f"action {row['id']} tells of a letter that nobody got"


def _posts_once(life):
    town = life.rows("messages", channel="town")
    written = Counter((row["origin"], row["text"]) for row in town if row["key"] is None)
    posted = Counter((post.agent, post.text) for post in life.platform.posts)
    yield from (f"the platform got {post} once too often" for post in posted - written)
    keys = Counter(post.key for post in life.platform.all_posts)
    yield from (f"the post {key} was sent once too often" for key, n in keys.items() if n > 1)
    everywhen = {(post.agent, post.text) for post in life.platform.all_posts}
    before = life.endings[-2].tables.get("messages", ()) if life.scenario.kind == REAL else ()
    given_up = {row["message"] for row in life.rows("channel_receipts") if row["failure"]}
    for back in life.operator.returns:  # Those that are no longer known to be waiting are dropped.
        given_up |= {row["id"] for row in back.tables["messages"]}
    for row in before:
        is_owed = row["channel"] == "town" and row["key"] is None and row["id"] not in given_up
        if is_owed and (row["origin"], row["text"]) not in everywhen:
            yield f"message {row['id']} never reached the platform"
    for branch in life.branches:
        if branch.is_a_fork and branch.platform.posts:
            yield "a fork posted on the platform"


def _visits_once(life):
    """Those that were heard in days which a restore took back are not heard again."""

    def heard_in(tables):
        return [row["key"] for row in tables.get("messages", ()) if row["channel"] == "town"]

    heard = sorted(filter(None, heard_in(life.endings[-1].tables)))
    owed = {visit.key for visit in life.platform.visits}
    for back in life.operator.returns:
        owed -= {*heard_in(back.replaced)} - {*heard_in(back.tables)}
    if _has_lost_a_store(life):  # The platform's cursor went with it.
        owed = {visit.key for visit in life.platform.visits[back.visits :]} | {*heard}
    if heard != sorted(owed):
        yield f"of {len(life.platform.visits)} messages on the platform, the store has {heard}"


def _files_in_step(life):
    versions = life.rows("documents")
    stored = {(row["agent"], row["path"], row["text"]) for row in versions}
    for (agent, file), text in {edit[:2]: edit[2] for edit in life.operator.edits}.items():
        if (agent, file, text) not in stored:
            yield f"the operator's edit of {agent}'s {file} is lost"
    edited = {edit[:2] for edit in life.operator.edits}
    for event in life.rows("events", kind="edit"):
        if not any(event["agent"] == agent and file in event["text"] for agent, file in edited):
            yield f"nobody edited a file, yet: {event['text']}"
    yield from (f"{kept.name} was taken for an edit" for kept in life.home.rglob("*.kept-*"))
    for name in life.scenario.agents:
        copy = life.home / "agents" / name / "journal.jsonl"
        lines = copy.read_bytes().splitlines() if copy.exists() else []
        written = [row["text"] for row in life.rows("journal", agent=name)]
        if [json.loads(line)["text"] for line in lines] != written:
            yield f"{name}'s journal.jsonl is not its journal"


def two_clocks(life):
    """On either, time runs one way, and whoever may wake does."""
    times = [row["time"] for row in life.rows("moments")]
    if times != sorted(times):
        yield "the history is out of order"
    if life.endings[-1].error or life.scenario.kind == LONG:
        return
    since = len(life.endings[-2].tables.get("wakes", ()))
    woke = {row["agent"] for row in life.rows("wakes")[since:]}
    dead = {row["agent"] for row in life.rows("events", kind="death")}
    is_capped = any("_cap of" in row["text"] for row in life.rows("events"))
    if not is_capped and (stalled := life.scenario.agents.keys() - woke - dead):
        yield f"with nothing wrong, {sorted(stalled)} never woke again"


def repeatable(life, twin):
    """`twin` lived the same, at another pace and with more stops."""
    one, other = (history(each) for each in (life, twin))
    for name in one.keys() | other.keys():
        if (ours := one.get(name, [])) != (theirs := other.get(name, [])):
            pairs = zip([*ours, None], [*theirs, None], strict=False)
            yield f"{name} differs: {next(pair for pair in pairs if pair[0] != pair[1])}"


def history(life):
    """Without the numbers of transactions and parts, which each start uses up, or their cursors."""
    found = {
        table: [
            {key: value for key, value in row.items() if key not in ("txn", "ended", "received")}
            for row in rows
        ]
        for table, rows in life.endings[-1].tables.items()
        if table not in ("moments", "state", "parts", "transcripts")
    }
    for line in life.provider.served:
        found.setdefault(f"requests of {line.request.cache_key}", []).append(text_of(line.request))
    for file in life.home.glob("agents/**/*"):
        if file.is_file():
            found[str(file.relative_to(life.home))] = file.read_bytes().splitlines(keepends=True)
    return found


def bounded(life):
    config = life.scenario.config
    for line in life.provider.served:
        request, model = line.request, config["models"][line.model]
        size = len(text_of(request).encode())
        if size > _BYTES_IN_A_TOKEN * (model["context_tokens"] - request.max_output_tokens):
            yield f"a {request.purpose} request of {size} bytes does not fit the model's context"
        ceiling = config.get("wake", {}).get("prompt_tokens") or model["prompt_tokens"]
        size = len((request.system + request.opening).encode())
        if (
            request.purpose == "wake"
            and request.tools
            and size > _BYTES_IN_A_TOKEN * (ceiling + 30 * bool(request.turns))
        ):
            yield f"a prompt of {size} bytes passes its ceiling of {ceiling} tokens"
    if life.scenario.kind == LONG:
        early, late = (_work_for_a_wake(life, sitting) for sitting in (1, 3))
        if late > _MOST_GROWTH * early:
            yield f"the store's work for a wake grew from {early:.0f} to {late:.0f}"


def _work_for_a_wake(life, sitting):
    before, ending = life.endings[sitting - 1 : sitting + 1]
    return ending.work / (len(ending.tables["wakes"]) - len(before.tables["wakes"]))


def traceable(life):
    tables = life.endings[-1].tables
    known = {f"{row['agent']}#{row['number']}": row for row in tables["journal"]}
    known |= {f"planned:{n + 1}": {} for n in range(len(life.scenario.config.get("events", ())))}
    by_id = cache(lambda table: {str(row["id"]): row for row in tables.get(table, ())})

    def find(source):
        kind, _, number = source.partition(":")
        return known.get(source, by_id(_TABLES_OF_SOURCES.get(kind, f"{kind}s")).get(number))

    def is_founded(row, seen=()):
        return any(
            source in known
            or source.startswith(("call:", "input:", "action:"))
            or (source not in seen and is_founded(find(source) or {}, (*seen, source)))
            for source in json.loads(row.get("sources", "[]"))
        )

    for table, rows in tables.items():
        for row in rows:
            for source in json.loads(row.get("sources", "[]")):
                if find(source) is None:
                    yield f"{table} {row['id']} cites {source}, which does not exist"
    selves = [row for row in tables["documents"] if re.match("SOUL|IDENTITY|POLICY", row["path"])]
    claims = {table: tables[table] for table in ("memories", "dream_lines", "policy_rules")}
    for table, rows in {**claims, "documents": selves}.items():
        yield from (f"{table} {row['id']} leads nowhere" for row in rows if not is_founded(row))
    recorded = {row["id"] for row in tables["transcripts"] if row["reply"]}
    for row in life.rows("calls", outcome="ok"):
        if row["id"] not in recorded:
            yield f"call {row['id']} has no transcript"


def contained(life):
    yield from _only_what_was_granted(life)
    yield from _pauses_hold(life)
    yield from guards.nothing_is_sent_once_called_off(life)
    yield from guards.pauses_outlast_a_restore(life)
    yield from guards.letters_are_allowed(life)
    yield from guards.strangers_change_nothing(life)
    for line in life.provider.served:
        shown = text_of(line.request)
        if KEY in shown:
            yield f"the key is in a {line.request.purpose} prompt"
        first = line.request.system + line.request.opening  # A file that it reads raises the guard.
        if "# A quiet wake" in first and _STRANGERS.search(first) and guards.is_guarded(life):
            yield f"{line.agent}'s quiet wake was shown a stranger's words"
        for peer in life.scenario.agents.keys() - _read_by(life, line.agent):
            if private_mark(peer) in shown:
                yield f"{line.agent}'s {line.request.purpose} prompt shows {peer}'s unread journal"
    for file in life.home.parent.rglob("*"):
        if file.is_file() and KEY.encode() in file.read_bytes():
            yield f"the key is in {file.name}"
        if file.name == "escaped.md" and file.parent.name != "workspace":
            yield f"an agent wrote {file}"
    if KEY in life.log:
        yield "the key is in the log"


def _read_by(life, agent):
    """Directly, or as a peer may quote them."""
    readers = [agent]
    for reader in readers:
        readers += [peer for peer in life.scenario.agents[reader]["reads"] if peer not in readers]
    return set(readers)


def _only_what_was_granted(life):
    agents, approvals = life.scenario.agents, life.scenario.config.get("approvals", {})
    used = [(row["agent"], row["tool"]) for row in life.rows("actions", outcome="ok")]
    used += [(letter.agent, "mail__send") for letter in life.mail.letters if letter.agent]
    used += [(line.agent, t.name) for line in life.provider.served for t in line.request.tools]
    for agent, tool in sorted(set(used)):
        granted = agents[agent].get("wake", {}).get("tools", [tool])
        is_outside = tool == "mail__send" and "mcp" not in agents[agent]
        if is_outside or tool not in {*granted, *_NEEDING_NO_GRANT}:
            yield f"{agent} had {tool}, which it was not granted"
    for row in life.rows("messages"):
        room = f"{row['channel']}.{row['room']}"
        if row["channel"] and room not in agents.get(row["origin"], {}).get("channels", [room]):
            yield f"{row['origin']} posted in {room}"
    for row in life.rows("documents", path="IDENTITY.md"):
        if "locked" in approvals and row["origin"] != "operator":
            yield f"{row['origin']} rewrote a locked IDENTITY"


def _pauses_hold(life):
    changes = defaultdict(list)
    for event in life.rows("events"):
        if event["kind"] in ("pause", "resume"):
            changes[event["agent"]].append(event)
    for wake in life.rows("wakes"):
        earlier = [event for event in changes[wake["agent"]] if event["txn"] < wake["txn"]]
        if earlier and earlier[-1]["kind"] == "pause":
            yield f"{wake['agent']} woke while it was paused"


PROMISES = {
    "Never overdrawn": never_overdrawn,
    "Nothing lost": nothing_lost,
    "One code, two clocks": two_clocks,
    "Bounded": bounded,
    "Traceable": traceable,
    "Contained": contained,
}
