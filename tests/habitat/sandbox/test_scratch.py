import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from actors.virtual_clock import VirtualClock
from habitat.records import documents, workspace
from habitat.sandbox import scratch
from habitat.store.writer import Store
from tests.habitat.sandbox.running import START, python, run

pytestmark = pytest.mark.anyio


@pytest.fixture
def store(tmp_path):
    with Store(tmp_path, VirtualClock(START)) as store:
        yield store


def save(store, files):
    for name, text in files.items():
        store.transact(documents.write, "Ada", f"workspace/{name}", text, "operator")


async def work(store, command, meanwhile=None):
    files = scratch.copy_of(store, "Ada")
    outcome, _ = await run(command, files)
    save(store, meanwhile or {})
    return store.transact(scratch.take_back, "Ada", files, outcome.changes, "wake:1")


async def test_changes_come_back_as_new_versions(store):
    save(store, {"same": "s", "edited": "one\n", "gone": "g", "bin/go": "#!/bin/sh\necho ½\n"})
    done = await work(store, "echo two >> edited; rm gone; mkdir 鳥; bin/go > 鳥/new.txt")
    assert done.account() == ['Saved: "edited", "鳥/new.txt".', 'Deleted: "gone".']
    assert documents.read(store, "Ada", "workspace/鳥/new.txt") == "½\n"
    edited = documents.latest(store, "Ada", "workspace/edited")
    assert (edited.number, edited.text, edited.origin) == (2, "one\ntwo\n", "Ada")
    assert documents.latest(store, "Ada", "workspace/same").number == 1


async def test_links_and_special_files_are_reported_and_never_followed(store, tmp_path):
    (tmp_path / "secret").write_text("not for Ada")
    before = {"was-a-file": "old", "was-a-folder/inner": "old"}
    save(store, before)
    done = await work(
        store,
        f"rm -r was-*; ln -s {tmp_path}/secret was-a-file; ln -s {tmp_path} was-a-folder; "
        "ln -s loop loop; mkfifo pipe; printf '\\0' > zero; printf '\\377' > latin; "
        "truncate -s 1T sparse; echo > .hidden; echo > $'\\377'; echo > 'space '",
    )
    assert scratch.copy_of(store, "Ada") == before
    assert done.refused.keys() == {
        *("was-a-file", "was-a-folder", "loop", "pipe", "zero", "latin", "sparse"),
        *(".hidden", "?", "space "),
    }
    assert "Links and special files cannot be saved" in " ".join(done.account())


async def test_a_flood_of_files_fills_the_workspace_and_no_more(store):
    save(store, {"zz-notes": "old"})
    done = await work(store, "seq 3000 | xargs touch; echo new > zz-notes")
    kept = scratch.copy_of(store, "Ada")
    assert (len(kept), kept["zz-notes"]) == (workspace.MAX_FILES, "new\n")
    assert len("".join(done.account())) < 1_000


async def test_a_very_deep_folder_is_reported(store):
    source = "import os\nfor _ in range(3000): os.mkdir('d'); os.chdir('d')"
    assert list((await work(store, python(source))).refused.values()) == ["It lies too deep."]


async def test_a_file_may_become_a_folder(store):
    save(store, {"a": "text"})
    await work(store, "mv a b; mkdir a; mv b a/b")
    assert scratch.copy_of(store, "Ada") == {"a/b": "text"}


async def test_an_edit_from_outside_is_never_overwritten(store):
    save(store, {"plan": "old", "other": "old"})
    edits = {"plan": "the operator's", "other": "theirs too"}
    done = await work(store, "echo mine > plan", meanwhile=edits)
    assert scratch.copy_of(store, "Ada") == edits
    assert done.refused == {"plan": "It was changed from outside meanwhile."}


FILES = st.dictionaries(
    st.sampled_from(["a", "b.md", "d/a", "d/e/é", "workspace/a"]),
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=5),
)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(before=FILES, after=FILES)
def test_the_workspace_becomes_what_the_folder_holds(tmp_path_factory, before, after):
    home, folder = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("scratch")
    for name, text in after.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    handle = os.open(folder, os.O_DIRECTORY)
    changes = scratch.compare(handle, before)
    os.close(handle)
    with Store(home, VirtualClock(START)) as store:
        save(store, before)
        store.transact(scratch.take_back, "Ada", before, changes, "wake:1")
        assert scratch.copy_of(store, "Ada") == after
