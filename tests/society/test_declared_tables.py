"""What follows from a table's declaration, and what becomes of a table that has none."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from actors.virtual_clock import VirtualClock
from habitat.errors import BadInput
from habitat.home import homes, integrity
from habitat.home.tracing import Tracer
from habitat.records import distrust
from habitat.store import declared
from habitat.store.sql_table import OWN_SOURCES
from habitat.store.writer import Store
from society.homes.forget.listing import Mention
from society.homes.fork import fork
from society.homes.pod import moving, packing
from tests.homes import calling, edit_config, on_wakes, run, sleep, small_home, society, table
from tests.plugins.homes import home_with

CITED = [table for table in declared.built_in().values() if table.cited]
SECRET = "The heron nests behind the old mill."


def query(home, sql):
    with closing(sqlite3.connect(home / "society.db")) as connection, connection:
        return connection.execute(sql).fetchall()


def add_any_row(txn, name, **given):
    """Add a row with something in each column that needs it."""
    needed = "SELECT name, type FROM pragma_table_info(?) WHERE \"notnull\" OR name = 'origin'"
    filler = {"TEXT": "[]", "INTEGER": 1, "BLOB": b"x"}
    row = {column: filler[kind] for column, kind in txn.rows(needed, name)}
    row |= {
        column: value for column, value in {"appraisal": "{}", **given}.items() if column in row
    }
    return txn.insert(name, **{k: v for k, v in row.items() if k not in ("txn", "time")})


@pytest.mark.parametrize("spec", CITED, ids=lambda spec: spec.cited.kind)
def test_why_finds_each_kind_of_source_and_distrust_follows_it(spec, tmp_path):
    with closing(Store(tmp_path, VirtualClock(0))) as store:
        source = f"{spec.cited.kind}:1"
        with pytest.raises(BadInput, match="There is no"):
            Tracer(store).trace(source)
        store.transact(add_any_row, spec.name, origin="web:mal", kind="belief")
        node = Tracer(store).trace(source)
        assert (node.id, node.time) == (source, "1970-01-01T00:00:00Z")
        assert node.about
        store.transact(distrust.expose, "Ada", distrust.DistrustKind.HEARD, "web:other")
        assert distrust.Distrust(store).behind([source]) == (
            "web:mal" if spec.cited.distrust else ""
        )


def test_the_built_in_declarations_fit_the_schema(tmp_path):
    with closing(Store(tmp_path, VirtualClock(0))) as store:
        tables = declared.built_in()
        assert len(declared.kinds_of(store)) == len(CITED)
        for name, spec in tables.items():
            columns = {c for (c,) in store.rows("SELECT name FROM pragma_table_info(?)", name)}
            assert {*spec.forgetting.names, *spec.forgetting.prose} <= columns, name
            if spec.cited and spec.cited.distrust == OWN_SOURCES:
                assert {"origin", "sources"} <= columns
            if spec.pod:
                keys = store.rows('SELECT "from", "table" FROM pragma_foreign_key_list(?)', name)
                assert dict(keys).items() <= spec.pod.refers.items(), name
                assert all(tables[other].pod for other in spec.pod.refers.values()), name
                assert spec.pod.owner or spec.pod.refers, name


NESTS = """
from society import ext

NESTS = ext.TableSpec("nests", {"eggs": list}, cited_as="nest")
VISITS = ext.TableSpec("visits", {"to": ext.IdOf("nests"), "first": ext.IdOf("nests")})
COUNTS = ext.TableSpec("counts", {"birds": int}, in_pod=False)

def survey(txn, run):
    nest = NESTS.add(txn, run.agent.name, sources=[], eggs=[run.agent.name])
    VISITS.add(txn, run.agent.name, sources=[nest.source], to=nest.id, first=1)
    COUNTS.add(txn, run.agent.name, sources=[], birds=2)

SURVEY = ext.Job("survey", ext.at_dawn(), survey)
FEATURE = ext.Feature("nests", tables=[VISITS, NESTS, COUNTS], jobs=[SURVEY])
"""


@pytest.fixture(scope="module")
def pod(tmp_path_factory):
    """The agent whose nest is not the first."""
    home = home_with(tmp_path_factory.mktemp("old"), NESTS)
    run(home, "1d")
    with homes.snapshot(home) as db:
        return packing.pack(home, db, table(home, "nests")[1]["agent"], None)


def test_a_pod_renumbers_a_plugins_ids_and_blanks_those_of_rows_that_stay(pod, tmp_path):
    new = home_with(tmp_path, NESTS, agents=["Cy", "Di", "Ed"])
    run(new, "1d")
    list(moving.take_in(new, pod))
    name = pod.cargo.name
    [nest], [visit] = table(new, "nests", agent=name), table(new, "visits", agent=name)
    assert (nest["id"], nest["eggs"]) == (4, [name])
    assert (visit["to"], visit["first"], visit["sources"]) == (4, None, ["nest:4"])
    assert table(new, "counts", agent=name) == []
    assert integrity.problems(new) == []


def test_a_home_takes_a_plugins_rows_before_it_has_the_plugin(pod, tmp_path):
    new = small_home(tmp_path, agents=["Cy"])
    list(moving.take_in(new, pod))
    assert [nest["eggs"] for nest in table(new, "nests")] == [[pod.cargo.name]]
    edit_config(new, "[society]\n", '[society]\nplugins = ["birds.py"]\n')
    (new / "birds.py").write_text(NESTS)
    run(new, "1d")
    assert len(table(new, "nests")) > 1
    assert integrity.problems(new) == []
    society("replay", new)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"nests"', '"permits"', "called 'permits' already"),
        ('"nest"', '"dream"', "cited as 'dream' already"),
        ('"nests"', '"order"', "malformed"),
        ('"eggs"', '"eggs TEXT); --"', "lower-case"),
        ("{", "[", "malformed"),
    ],
)
def test_a_pod_with_a_wrong_spec_is_refused_whole(pod, tmp_path, old, new, said):
    nests = pod.cargo.specs["nests"]
    specs = pod.cargo.specs | {"nests": nests._replace(spec=nests.spec.replace(old, new))}
    forged = pod._replace(cargo=pod.cargo.model_copy(update={"specs": specs}))
    with pytest.raises(BadInput, match=said):
        list(moving.take_in(home := small_home(tmp_path, agents=["Cy"]), forged))
    assert query(home, "SELECT * FROM table_specs WHERE feature = 'nests'") == []
    assert table(home, "journal") == []


def test_a_pod_from_another_version_of_the_plugin_is_refused(pod, tmp_path):
    migrated = NESTS.replace("jobs=", 'migrations=["DELETE FROM counts"], jobs=')
    run(home := home_with(tmp_path, migrated, agents=["Cy"]), "1m")
    with pytest.raises(BadInput, match="same version of the plugin"):
        list(moving.take_in(home, pod))


def test_a_pod_cannot_put_what_is_no_list_in_a_column_of_lists(pod, tmp_path):
    nests = pod.cargo.tables["nests"]
    row = [
        "7" if column == "eggs" else v
        for column, v in zip(nests.columns, *nests.values, strict=True)
    ]
    tables = pod.cargo.tables | {"nests": nests.model_copy(update={"values": [row]})}
    forged = pod._replace(cargo=pod.cargo.model_copy(update={"tables": tables}))
    with pytest.raises(BadInput, match="malformed"):
        list(moving.take_in(home_with(tmp_path, NESTS, agents=["Cy"]), forged))


def test_check_names_a_declared_table_that_was_dropped(tmp_path):
    run(home := home_with(tmp_path, NESTS), "1m")
    query(home, "DROP TABLE counts")
    assert integrity.problems(home) == ["the table counts is missing"]


def test_a_table_that_nobody_declares_keeps_its_rows_in_each_copy(tmp_path):
    run(home := small_home(tmp_path / "home"), "1d")
    query(home, 'CREATE TABLE "field notes" (note, page)')
    query(home, f"INSERT INTO \"field notes\" VALUES ('{SECRET} It rained.', 7)")
    society("fork", home, tmp_path / "whole")
    society("fork", home, tmp_path / "earlier", "--at", "5h")
    society("backup", home, "--to", shelf := tmp_path / "shelf")
    society("restore", tmp_path / "restored", *shelf.glob("*.tar.gz"))
    notes = 'SELECT * FROM "field notes"'
    for copy in ("whole", "earlier", "restored"):
        assert query(tmp_path / copy, notes) == query(home, notes), copy
    fork(home, tmp_path / "blank", forget=[Mention(SECRET)])
    assert query(tmp_path / "blank", notes) == [("It rained.", 7)]


WITHOUT_PUBLISHING = """
import runpy, sys
from society import builtin
folder = "society.features.publishing"
builtin.FOLDERS = tuple(each for each in builtin.FOLDERS if each != folder)
sys.modules[folder] = None
runpy.run_module("society", run_name="__main__")
"""


def test_the_product_works_without_publishing_and_keeps_old_works(tmp_path):
    def without(*arguments):
        command = [sys.executable, "-c", WITHOUT_PUBLISHING, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    home = small_home(tmp_path / "home", more=(setting := "[works]\nenabled = true"))
    publish = ("publish", {"title": SECRET, "text": "I looked for it twice."})
    run(home, "1m", on_wakes(lambda _: calling(publish, sleep())))
    assert (
        "Ada's essay, standing"
        in society("why", home, "work:1").stdout + society("why", home, "work:2").stdout
    )
    works = query(home, "SELECT * FROM works")

    assert len(json.loads(without("status", home, "--json"))["agents"]) == 2
    edit_config(home, setting, "")
    without("run", home, "--for", "1d")
    without("check", home)
    without("backup", home)
    without("restore", home)
    without("fork", home, tmp_path / "fork")
    assert (
        query(home, "SELECT * FROM works")
        == query(tmp_path / "fork", "SELECT * FROM works")
        == works
    )
    without("fork", home, blank := tmp_path / "blank", "--forget", "heron", "--by", "keyword")
    assert b"heron" not in (blank / "society.db").read_bytes()
    without("check", blank)
    assert not (blank / "sites").exists()
