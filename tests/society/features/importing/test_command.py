import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from habitat.errors import BadInput
from habitat.home import homes
from habitat.memory import graph
from habitat.memory.graph import BeliefStatus, Provenance, Shelved
from habitat.records import documents
from society.features.importing import command, limits, plan
from society.features.importing.items import Options
from tests.homes import calling, make_home, run, running, sleep, society, table, wait_until
from tests.society.features.importing.reading import write
from tests.society.features.importing.test_generative_agents import persona

CONFIG = """
    [society]
    clock = "{}"
    model = "rules"
    [memory]
    embedder = "none"
    [[agents]]
    name = "Ada"
    soul = "Born calm."
"""
TALK = "id,time,speaker,text\n7,2026-05-08T13:56:00Z,Bo,The kiln cracked\n8,,Ada,I will mend it\n"


@pytest.fixture
def home(tmp_path):
    return make_home(tmp_path / "home", CONFIG.format("virtual"))


@pytest.fixture
def source(tmp_path):
    return lambda files: write(tmp_path / "source", files)


def take(home, path, dry_run=False):
    return command.run(home, homes.load_config(home), path, Options("Ada"), None, dry_run=dry_run)


def memories(home):
    with homes.snapshot(home) as db:
        return graph.select(db, "m.file IS NOT NULL ORDER BY m.id")


def contents(folder):
    """SQLite's two side files come and go with any reader."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if not path.name.endswith(("-shm", "-wal"))}


def test_a_transcript_goes_into_a_home_that_never_ran_with_no_model_call(home, source):
    talk = source({"talk.csv": TALK + "9,,Bo,\n"}) / "talk.csv"
    printed = society("import", home, "ada", talk).stdout
    assert "Imported into Ada, as csv: 2 new memories, 1 skipped." in printed
    assert "talk.csv:4 (id '9')" in printed
    assert [(m.sources, m.speaker, m.text) for m in memories(home)] == [
        (("7",), "Bo", "The kiln cracked"),
        (("8",), "Ada", "I will mend it"),
    ]
    assert table(home, "calls") == []
    [event] = table(home, "events", kind="import")
    assert event["text"] == 'The operator imported "talk.csv": 2 memories.'


def test_the_options_reach_the_reader_and_the_report_is_json(home, source):
    talk = source({"talk.md": "when;Beitrag\n03.04.2026 12:00;Hallo\n"}) / "talk.md"
    options = "--format CSV --dates day-first --timezone Asia/Tokyo --json --dry-run"
    columns = "--column text=Beitrag --column time=when"
    printed = society("import", home, "Ada", talk, *options.split(), *columns.split()).stdout
    report = json.loads(printed)
    assert (report["added"], report["first_time"]) == (1, "2026-04-03T03:00:00Z")


def test_a_wrong_name_or_path_is_bad_input(home, source):
    talk = source({"talk.csv": TALK}) / "talk.csv"
    assert "Did you mean 'Ada'" in society("import", home, "Adda", talk, status=2).stderr
    with pytest.raises(BadInput, match="No such file"):
        take(home, talk.with_name("gone.csv"))
    with pytest.raises(BadInput, match=r"(?s)holds nothing to import.*a\.jsonl:1"):
        take(home, source({"a.jsonl": "{broken"}) / "a.jsonl")


def test_a_dry_run_changes_nothing_and_reports_what_the_import_then_does(home, source):
    for day in ("01", "02"):  # Before there is a store, and after.
        path = source({"SOUL.md": f"Bold on the {day}.", f"memory/2026-05-{day}.md": "Rain."})
        before = contents(home)
        foreseen = take(home, path, dry_run=True)
        assert contents(home) == before
        assert foreseen == take(home, path)
        assert contents(home) != before


def test_importing_again_adds_only_what_is_new(home, source):
    take(home, source({"talk.csv": TALK}) / "talk.csv")
    before = contents(home)
    again = take(home, source({"renamed.csv": TALK.replace(",", ";")}) / "renamed.csv")
    assert (again.added, again.known, contents(home)) == (0, 2, before)
    grown = take(home, source({"talk.csv": TALK + "9,,Bo,Thanks\n" * 2}) / "talk.csv")
    assert (grown.added, len(grown.skipped)) == (1, 1)
    _, second, third = memories(home)
    assert third.follows == second.id


def test_conversations_stay_in_order_across_batches(home, source, monkeypatch):
    monkeypatch.setattr(plan, "BATCH_RECORDS", 4)
    rows = "".join(f"{n},{n % 3},Turn {n}\n" for n in range(20))
    take(home, source({"talk.csv": f"id,session,text\n{rows}"}) / "talk.csv")
    stored = memories(home)
    assert [m.text for m in stored] == [f"Turn {n}" for n in range(20)]
    assert [m.follows for m in stored] == [None] * 3 + [m.id for m in stored[:-3]]


def test_evidence_becomes_links_however_far_apart(home, tmp_path, monkeypatch):
    monkeypatch.setattr(plan, "BATCH_RECORDS", 2)
    events = [("event", f"step {n}", []) for n in range(5)]
    take(home, persona(tmp_path, events, {}))
    take(home, persona(tmp_path, [*events, ("thought", "I walk a lot", ["node_1"])], {}))
    first, *_, thought = memories(home)
    with homes.snapshot(home) as db:
        [link] = graph.around(db, thought.id)
    assert (link.tail, link.kind, thought.status) == (first.id, "supports", "hypothesis")


def test_a_refusal_at_the_last_line_leaves_no_trace(home, source, monkeypatch):
    monkeypatch.setattr(plan, "BATCH_RECORDS", 1)
    with pytest.raises(BadInput, match="--dates"):
        take(home, source({"talk.csv": TALK + "9,03/04/2026,Bo,When?\n"}) / "talk.csv")
    monkeypatch.setattr(limits, "RECORDS", 1)
    with pytest.raises(BadInput, match="may hold 1 records"):
        take(home, source({"talk.csv": TALK}) / "talk.csv")
    assert [path.name for path in home.iterdir()] == ["society.toml"]


def test_a_persona_is_a_new_version_and_a_repeat_does_not_undo_the_agents_edit(home, source):
    path = source({"SOUL.md": "Imported, and bold."})
    take(home, path)
    prompts = []

    def rewrite(request):
        prompts.append(repr(request))
        if len(prompts) == 1:
            return calling(("rewrite_self", {"file": "SOUL", "text": "My own."}), sleep())
        return None

    run(home, "10m", rewrite)
    assert "Imported, and bold." in prompts[0]
    assert take(home, path).known_files == ["SOUL.md"]
    versions = [row["text"].strip() for row in table(home, "selves") if "SOUL.md" in row.values()]
    assert versions == ["Born calm.", "Imported, and bold.", "My own."]
    assert (home / "agents/Ada/SOUL.md").read_text().strip() == "My own."


def test_a_changed_tag_revises_a_belief_unless_it_was_judged_here(home, source):
    knowledge = "## Ice\n- *{0}* It holds.\n- *{0}* It is warm.\n".format
    take(home, source({"SEMANTIC_MEMORY.md": knowledge("hypothesis")}))
    judged = memories(home)[1]._replace(status=BeliefStatus.MISTAKEN)
    with homes.at_rest(home) as opened:
        opened.store.transact(graph.restate, judged, "touched it", Provenance("Ada"))
    report = take(home, source({"SEMANTIC_MEMORY.md": knowledge("verified")}))
    assert (report.added, report.revised, report.known) == (0, 1, 1)
    assert [memory.status for memory in memories(home)] == ["verified", "mistaken"]


def test_a_directive_that_was_superseded_leaves_recall(home, source):
    directive = "<!-- observed: 2026-01-05 | status: {} -->\n- Prefer tea.\n".format
    for status in ("active", "superseded"):
        take(home, source({"USER.md": directive(status)}))
    assert [memory.shelved for memory in memories(home)] == [Shelved.OVERTURNED]


def test_nothing_that_is_read_is_run(home, source, tmp_path):
    trace = tmp_path / "ran"
    script = f"#!/bin/sh\ntouch {trace}\n"
    manifest = f"---\ndescription: !!python/object/apply:os.mkdir [{trace}]\n---\nRun go.sh.\n"
    source({"skills/go/SKILL.md": manifest})
    path = source({"skills/ok/SKILL.md": "---\ndescription: Go\n---\n", "skills/ok/go.sh": script})
    (path / "skills/ok/go.sh").chmod(0o755)
    take(home, path)
    assert (home / "agents/Ada/workspace/skills/ok/go.sh").read_text() == script
    assert not trace.exists()


def test_a_full_workspace_costs_only_the_files_that_do_not_fit(home, source):
    report = take(
        home, source({"SOUL.md": "Bold."} | {f"{n}.md": "x" * 250_000 for n in range(21)})
    )
    [skip] = report.skipped
    assert "workspace is full" in skip.reason
    with homes.snapshot(home) as db:
        assert len(documents.sizes(db, "Ada", "workspace")) == 20


def test_a_secret_never_reaches_the_store(home, source, monkeypatch):
    secret = "sk-not-a-real-key-0123456789"
    monkeypatch.setenv("ANTHROPIC_API_KEY", secret)
    path = source({"MEMORY.md": f"The key is {secret}.", "SOUL.md": f"I know {secret}."})
    take(home, path)
    assert memories(home)[0].text == "The key is [secret]."
    files = [file for file in home.rglob("*") if file.is_file()]
    assert home / "society.db" in files
    assert not any(secret.encode() in file.read_bytes() for file in files)
    assert not take(home, path).changes_anything


def test_a_running_daemon_takes_the_import_in(tmp_path, source):
    home = make_home(tmp_path / "home", CONFIG.format("real"))
    with running(home) as daemon:
        wait_until(lambda: (home / "agents/Ada/SOUL.md").exists())
        report = take(home, source({"SOUL.md": "Bold.", "memory/2026-05-01.md": "Rain."}))
        assert [memory.text for memory in memories(home)] == ["Rain."]
        wait_until(lambda: (home / "agents/Ada/SOUL.md").read_text() == "Bold.\n")
        assert (report.added, daemon.poll()) == (1, None)


def test_an_import_outlives_the_daemon_that_began_it(tmp_path, source, monkeypatch):
    monkeypatch.setattr(plan, "BATCH_RECORDS", 1)
    home = make_home(tmp_path / "home", CONFIG.format("real"))
    talk = source({"talk.csv": "text\n" + "".join(f"Turn {n}\n" for n in range(12))}) / "talk.csv"
    with ThreadPoolExecutor() as pool, running(home) as daemon:
        wait_until(lambda: (home / "agents/Ada/SOUL.md").exists())
        importing = pool.submit(take, home, talk)
        wait_until(lambda: len(memories(home)) >= 2)
        daemon.kill()
        assert importing.result().added == 12
    assert [memory.text for memory in memories(home)] == [f"Turn {n}" for n in range(12)]
