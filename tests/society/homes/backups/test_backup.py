import io
import re
import shlex
import shutil
import tarfile
from contextlib import closing

import pytest
import typer

from actors.real_clock import RealClock
from habitat.approvals import permits
from habitat.errors import BadInput, Failure
from habitat.home import homes, integrity
from habitat.money.caps import real_spend
from habitat.records import documents
from habitat.store import marks, schema
from habitat.store.writer import Store
from society import cli
from society.features.channels import outbox
from society.homes import walking
from society.homes.backups import backup
from society.homes.backups.backup import back_up
from society.homes.backups.restore import restore
from society.homes.pod import keys
from society.runtime.backup_folder import BackupFolder, BackupKind
from tests.daemons import until, up
from tests.habitat.approvals.asking import GIFT, answer, doing
from tests.homes import edit_config, run, small_home, society, status, table, wait_until
from tests.society.features.channels.village import living
from tests.society.features.earning.test_payments import FIVE, shop, tell
from tests.society.lab.histories import command, everything, files, tamper
from tests.society.runtime.care.hook import CARE
from world.channels.protocol import Outgoing


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    home = small_home(tmp_path_factory.mktemp("lived") / "home", more="[care]\nkeep_backups = 2")
    run(home, "1d")
    return home


@pytest.fixture
def home(lived, tmp_path):
    return shutil.copytree(lived, tmp_path / "my home")


def test_a_restored_home_is_whole_and_goes_on_as_the_original(home, tmp_path):
    key = keys.of(home, "Ada")
    own = {"labels.jsonl": b"{}\n", "notes/étude.bin": bytes(range(256)), "report.html": b"<p>"}
    for name, data in own.items():
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_bytes(data)
    (home / "notes/latest").symlink_to("étude.bin")
    (home / "agents/Bo/WORKING_MEMORY.md").write_text("Saved, and not yet taken in.")
    assert "verified" in command("backup", home)
    [made] = BackupFolder(home).listed()
    assert made.file.stat().st_mode & 0o777 == 0o600

    new = tmp_path / "new"
    assert "Restored" in command("restore", new, made.file)
    assert {name: (new / name).read_bytes() for name in own} == own
    assert str((new / "notes/latest").readlink()) == "étude.bin"
    assert {p.stat().st_mode & 0o777 for p in (new / "keys").iterdir()} == {0o600}
    assert ((new / "keys").stat().st_mode & 0o777, keys.of(new, "Ada")) == (0o700, key)
    assert integrity.problems(new) == []
    for each in (home, new):
        run(each, "8h")
    assert everything(new) == everything(home)
    assert files(new / "agents") == files(home / "agents")


def same_size(folder):
    (folder / "dream.md").write_bytes((folder / "dream.md").read_bytes().swapcase())


def linked(folder):
    (folder / "POLICY.md").rename(folder.parents[1] / "policy.md")
    (folder / "POLICY.md").symlink_to("../../policy.md")


@pytest.mark.parametrize(
    "change",
    [
        same_size,
        linked,
        lambda folder: (folder / "WORKING_MEMORY.md").unlink(),
        lambda folder: (folder / ".notes").write_text("Mine."),
    ],
)
def test_only_folders_that_differ_from_the_store_are_packed(home, tmp_path, change):
    change(home / "agents/Bo")
    with tarfile.open(file := back_up(home).file) as archive:
        packed = {name.split("/")[1] for name in archive.getnames() if name.startswith("agents/")}
    assert packed == {"Bo"}
    restore(new := tmp_path / "new", file)
    for each in (home, new):
        run(each, "1m")
    assert files(new / "agents") == files(home / "agents")
    assert table(new, "events", kind="edit") == table(home, "events", kind="edit")


@pytest.mark.parametrize("is_found_by_the_rehearsal", [False, True])
def test_a_damaged_backup_has_every_agents_files(home, monkeypatch, is_found_by_the_rehearsal):
    if is_found_by_the_rehearsal:
        monkeypatch.setattr(backup, "_rehearse_a_restore", lambda *_: "a row is nonsense")
    else:
        tamper(home, "UPDATE journal SET text = 'Forged.' WHERE id = 3")
    with pytest.raises(Failure, match="is damaged"):
        back_up(home)
    with tarfile.open(BackupFolder(home).listed()[0].file) as archive:
        assert {"agents/Ada/SOUL.md", "agents/Bo/SOUL.md"} <= set(archive.getnames())


def test_a_restore_in_place_deletes_nothing(home):
    then = everything(home)
    back_up(home)
    run(home, "1d")
    later, key = everything(home), keys.of(home, "Bo")
    (home / "mine.txt").write_text("Mine.")
    edit_config(home, "keep_backups = 2", "keep_backups = 3")
    done = restore(home)
    assert (everything(home), everything(done.replaced)) == (then, later)
    assert ((home / "mine.txt").read_text(), keys.of(home, "Bo")) == ("Mine.", key)
    assert "society.toml has gone back" in done.notes[-1]
    assert (len(list((home / "digests").iterdir())), integrity.problems(home)) == (1, [])


def test_weights_are_in_no_backup_and_stay_in_the_home_through_a_restore(home, monkeypatch):
    monkeypatch.setattr(walking, "_SMALLEST_WEIGHTS", 5)
    (home / "models").mkdir()
    (home / "models/tuned.gguf").write_text("Weeks of training.")
    assert back_up(home).left_out == ["models/tuned.gguf"]
    shutil.rmtree(restore(home).replaced)
    assert (home / "models/tuned.gguf").read_text() == "Weeks of training."


@pytest.mark.anyio
async def test_a_file_replaced_during_a_backup_does_not_come_back_as_an_edit(tmp_path, monkeypatch):
    home = small_home(tmp_path / "home", clock="real", agents=["Ada"])
    async with up(home) as society:
        await until(lambda: table(home, "journal"))

        def rewrite_then_connect(folder, mode, connect=backup.connect):
            if folder == home:
                society.store.transact(documents.write, "Ada", "POLICY.md", "Newer.", "Ada", [])
                homes.write_files(society)
            return connect(folder, mode)

        monkeypatch.setattr(backup, "connect", rewrite_then_connect)
        made = back_up(home)
        with pytest.raises(Failure, match="Stop it first"):
            restore(home)
    restore(new := tmp_path / "new", made.file)
    assert (new / "agents/Ada/POLICY.md").read_text() == "Newer."
    assert [event["kind"] for event in table(new, "events")] == ["birth", "restore"]
    assert integrity.problems(new) == []


def test_old_backups_are_pruned_and_only_this_homes(home, lived, tmp_path):
    shared = tmp_path / "shared"
    others = back_up(lived, shared).file
    (shared / "photos.tar.gz").touch()
    (no_date := others.with_name(re.sub(r"\d{8}T", "20269999T", others.name))).touch()
    assert BackupFolder(lived, shared).newest().file == others
    no_date.unlink()
    made = [back_up(home, shared).file for _ in range(3)]
    assert set(shared.glob("*.gz")) == {others, shared / "photos.tar.gz", *made[1:]}
    assert restore(home, shared).file == made[-1]
    with pytest.raises(BadInput, match="is inside"):
        back_up(home, home / "agents")


def test_a_damaged_home_never_pushes_a_sound_backup_out(home):
    sound = back_up(home).file
    tamper(home, "UPDATE journal SET text = 'Forged.' WHERE id = 3")
    for _ in range(3):
        with pytest.raises(Failure, match="is damaged"):
            back_up(home)
    usual, damaged = BackupFolder(home).listed()
    assert (usual.file, damaged.kind) == (sound, BackupKind.DAMAGED)
    with pytest.raises(BadInput, match="holds a damaged home"):
        restore(home, damaged.file)
    restore(home)
    assert integrity.problems(home) == []


@pytest.mark.parametrize(("first", "count"), [(0, 1), (1, 3), (20, 30), (2, 10_000)])
def test_a_store_that_sqlite_cannot_read_is_still_copied_and_can_be_restored(home, first, count):
    sound, store = back_up(home).file, home / "society.db"
    data = bytearray(store.read_bytes())
    pages = slice(4_096 * first, 4_096 * (first + count))
    data[pages] = b"\xa5" * len(data[pages])
    store.write_bytes(data)
    with pytest.raises(Failure, match=r"(?s)is damaged.*society restore"):
        back_up(home)
    usual, damaged = BackupFolder(home).listed()
    assert (usual.file, damaged.kind) == (sound, BackupKind.DAMAGED)
    with tarfile.open(damaged.file) as archive:
        [name] = [name for name in archive.getnames() if name.endswith("society.db")]
        assert archive.extractfile(name).read()[pages] == data[pages]
    with pytest.raises(BadInput, match="holds a damaged home"):
        restore(home, damaged.file)
    restore(home)
    assert integrity.problems(home) == []


def changed_bytes(old, new):
    def change(home):
        data = (store := home / "society.db").read_bytes()
        assert old in data
        store.write_bytes(data.replace(old, new))

    return change


def changed_format(home):
    with (home / "society.db").open("r+b") as store:
        store.seek(47)
        store.write(b"\x09")


def changed_rows(statement):
    return lambda home: tamper(home, statement)


UNREADABLE = [
    changed_bytes(b"CREATE TABLE journal", b"CREATE TAB\xccE journal"),
    changed_format,
    changed_rows("UPDATE documents SET text = CAST(x'ff' || text AS TEXT)"),
]


@pytest.mark.parametrize(
    "harm",
    [
        *UNREADABLE,
        changed_rows("UPDATE dreams SET text = CAST(x'ff' || text AS TEXT)"),
        changed_bytes(b"appraisal TEXT", b"appraisam TEXT"),
        changed_rows("UPDATE state SET value = '[true' WHERE key = 'life'"),
        changed_rows("UPDATE memories SET sources = '[true'"),
        changed_bytes(b"keep_backups", b"keep_backupr"),
    ],
)
def test_damage_that_sqlite_misses_or_misnames_prunes_no_sound_backup(home, tmp_path, harm):
    sound = [back_up(home, tmp_path / "far").file for _ in range(2)]
    harm(home)
    with pytest.raises(Failure, match="is damaged") as refusal:
        back_up(home, tmp_path / "far")
    *usual, damaged = BackupFolder(home, tmp_path / "far").listed()
    assert ([each.file for each in usual], damaged.kind) == (sound, BackupKind.DAMAGED)
    command(*shlex.split(str(refusal.value).partition("To go back: society")[2]))
    assert integrity.problems(home) == []


@pytest.mark.parametrize("harm", UNREADABLE)
def test_a_run_on_an_unreadable_store_advises_a_restore(home, harm):
    harm(home)
    done = society("run", home, "--for", "1h", status=1)
    assert done.stderr.endswith("society restore HOME\n")
    assert len(done.stderr) < 250


def test_no_restore_is_advised_where_there_is_no_sound_backup(home):
    changed_format(home)
    with pytest.raises(Failure, match="There is no sound backup"):
        back_up(home)


def test_spoilt_files_and_a_researchers_own_table_are_no_damage_to_the_store(home):
    (home / "agents/Ada/SOUL.md").write_bytes(b"\xff\x00\xfe" * 9)
    shutil.rmtree(home / "agents/Bo")
    (home / "agents/Bo").write_text("In the way.")
    tamper(home, 'CREATE TABLE "my ""notes""" ("a b" TEXT)')
    back_up(home)
    assert [each.kind for each in BackupFolder(home).listed()] == [BackupKind.USUAL]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("keep_backups", "kep_backups"),
        ("[society]", '[society]\nworld = "islnd"'),
        ('name = "Ada"', 'name = "ADA"'),
    ],
)
def test_a_backup_with_a_slip_in_its_config_restores_to_a_home_that_runs(home, right, wrong):
    good = (file := home / "society.toml").read_text()
    file.write_text(slip := good.replace(right, wrong))
    back_up(home)
    file.write_text(good)
    [note] = restore(home).notes
    assert "has a mistake" in note
    assert (file.read_text(), (home / ".society.toml.kept-1").read_text()) == (good, slip)
    run(home, "1h")


def test_a_restore_in_a_new_folder_names_the_backups_that_it_might_mean(home, tmp_path):
    made = back_up(home.rename(tmp_path / "storm-damaged"), tmp_path / "elsewhere").file
    shutil.copy(made, made.with_name(made.name.replace(".tar", "-damaged.tar")))
    with pytest.raises(BadInput, match=re.escape(f"such as: {made}") + "$"):
        restore(tmp_path / "new", tmp_path / "elsewhere")


def repacked(data, name, content):
    out = io.BytesIO()
    with tarfile.open(fileobj=io.BytesIO(data)) as old, tarfile.open(None, "w:gz", out) as new:
        for member in old:
            if member.name != name:
                new.addfile(member, old.extractfile(member) if member.isfile() else None)
        if content is not None:
            member = tarfile.TarInfo(name)
            member.size = len(content)
            new.addfile(member, io.BytesIO(content))
    return out.getvalue()


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda data: data[: len(data) // 2], "damaged|cut short"),
        (lambda data: data[:9000] + bytes(50) + data[9050:], "damaged|cut short"),
        (lambda data: b"", "no backup"),
        (lambda data: repacked(data, "DOCTRINE.md", b"Changed."), "DOCTRINE.md is not as"),
        (lambda data: repacked(data, "society.toml", None), "society.toml is not as"),
        (lambda data: repacked(data, "../beside", b"x"), 'it holds "../beside"'),
        (lambda data: repacked(data, ".backup.json", b'{"format":2,"members":{}}'), "newer"),
    ],
)
def test_a_spoilt_backup_is_refused_and_changes_nothing(home, spoil, why):
    file = back_up(home).file
    file.write_bytes(spoil(file.read_bytes()))
    before = files(home.parent)
    with pytest.raises(BadInput, match=why):
        restore(home)
    assert files(home.parent) == before


def test_a_backup_named_in_place_of_the_home_is_refused(home):
    with pytest.raises(BadInput, match="folder first"):
        restore(back_up(home).file, home)


def test_another_societys_backup_is_refused(home, tmp_path):
    run(other := small_home(tmp_path / "other"), "1m")
    with pytest.raises(BadInput, match="another society"):
        restore(other, back_up(home).file)


def test_money_spent_since_a_backup_still_counts_toward_the_caps(tmp_path, server):
    more = f"{server.toml('m')}\n[learning]\nenabled = false"
    home = small_home(
        tmp_path / "home", model="m", budget="total_cap = 9", more=more, agents=["Ada"]
    )
    run(home, "1h")
    made, at_backup = back_up(home), server.billed_micro_usd
    for _ in range(2):  # What the first restore carried over is carried again, and not doubled.
        run(home, "5h")
        assert "counts toward the caps" in restore(home).notes[0]
        with homes.snapshot(home) as db:
            assert real_spend(db) == server.billed_micro_usd > at_backup

    (home / "society.db").write_bytes(b"The disk has eaten it." * 100)
    with pytest.raises(BadInput, match="--spent"):
        restore(home)
    command("restore", home, made.file, "--spent", "$9")
    asked = len(server.exchanges)
    with pytest.raises(Failure, match=r"total_cap of \$9.00 is reached"):
        run(home, "5h")
    assert len(server.exchanges) == asked


def test_a_restored_home_repeats_no_post_or_approved_act_and_keeps_payments(tmp_path):
    home = shop(tmp_path / "home", more='[approvals]\ntools = ["give"]')
    with homes.at_rest(home) as society:
        for key in ("sent", "stuck"):
            outbox.stage(society, "discord", Outgoing(key, "general", "Hello."))
        marks.put(society.store, "discord", "read/1", "100")
    edit_config(home, "[society]", "[society]\nlive = false")
    run(home, "1h", doing(GIFT))
    answer(home, "yes", 1)
    back_up(home)

    run(home, "1h", doing())
    homes.submit(home, "pause", {"agents": ["Bo"]})
    tell(home, FIVE)
    with homes.at_rest(home) as society:
        outbox.end(society.store, outbox.first(society.store, "discord"))
        marks.put(society.store, "discord", "read/1", "200")

    assert len(restore(home).notes) == 4
    with homes.snapshot(home) as db:
        assert outbox.first(db, "discord").post.key == "stuck"
        assert (marks.get(db, "discord", "read/1"), permits.in_force(db)) == ("200", [])
    assert [row["micro_usd"] for row in table(home, "ledger", kind="earning")] == [5_000_000]
    assert [agent["paused"] for agent in status(home).values()] == [False, True]


def test_a_backup_that_fails_is_one_alert(tmp_path, hook):
    home = small_home(tmp_path / "home", clock="real", agents=["Ada"], more=CARE)
    (blocked := tmp_path / "not a folder").touch()
    with living(home):
        wait_until(lambda: table(home, "journal"))
        for _ in range(2):
            with pytest.raises(FileExistsError):
                command("backup", home, "--to", blocked)
        command("backup", home)
    [alert], [_] = hook.told(), hook.told("recovery")
    assert alert.startswith("A backup failed.")


@pytest.fixture
def next_release(monkeypatch):
    shipped = schema.migrations()
    later = shipped | {max(shipped) + 1: "ALTER TABLE runs ADD COLUMN later TEXT;"}
    monkeypatch.setattr(schema, "migrations", lambda: later)
    return max(later)


@pytest.mark.parametrize("opening", [status, lambda home: run(home, "1m")])
def test_a_home_is_backed_up_before_it_is_migrated(home, next_release, monkeypatch, opening):
    opening(home)
    opening(home)
    [made] = BackupFolder(home).listed()
    assert (made.kind, schema.peek(home / "society.db")) == (
        BackupKind.BEFORE_UPGRADE,
        next_release,
    )

    monkeypatch.undo()  # The earlier release goes back to it.
    restore(back := home.with_name("back"), made.file)
    assert (schema.peek(back / "society.db"), integrity.problems(back)) == (next_release - 1, [])


def test_no_migration_without_its_backup(home, next_release):
    (home / "backups").touch()
    with pytest.raises(Failure, match="so it is unchanged"):
        status(home)
    assert schema.peek(home / "society.db") == next_release - 1


def commands_on_a_home(group, words=()):
    for name, each in group.commands.items():
        if hasattr(each, "commands"):
            yield from commands_on_a_home(each, (*words, name))
        elif any(parameter.name == "home" for parameter in each.params):
            yield (*words, name)


def test_every_command_refuses_a_newer_releases_home_untouched(home):
    with closing(Store(home, RealClock())) as store:
        store.execute("PRAGMA user_version = 999")
    edit_config(home, "[care]", "[care]\na_key_to_come = 1")
    (home / ".lock").unlink()
    before, app = files(home), typer.main.get_command(cli.build())
    lines = list(commands_on_a_home(app))
    assert len(lines) > 30
    unrefused = []
    for words in lines:
        try:
            app.main([*words, str(home)], standalone_mode=False)
        except Exception as error:
            if "newer release" in str(error) or (words == ("demo",) and "already" in str(error)):
                continue
        unrefused.append(words)
    assert (unrefused, files(home)) == ([], before)
