"""A store in which a bit has flipped."""

import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import strategies as st

from habitat.errors import Failure
from society.homes.backups.backup import back_up
from society.homes.backups.restore import restore
from society.runtime.backup_folder import BackupFolder, BackupKind
from tests.fuzz.damage import fuzz
from tests.homes import run, small_home


@pytest.fixture(scope="module")
def lived(tmp_path_factory):
    run(home := small_home(tmp_path_factory.mktemp("lived") / "home"), "2d")
    data = (home / "society.db").read_bytes()
    return home, [place for place, byte in enumerate(data) if byte]


@fuzz(st.randoms(use_true_random=True), examples=20)
def test_a_backup_is_marked_damaged_or_can_be_restored(lived, chance):
    original, places = lived
    with tempfile.TemporaryDirectory() as folder:
        home = shutil.copytree(original, Path(folder) / "home")
        data = bytearray((store := home / "society.db").read_bytes())
        data[chance.choice(places)] ^= 1 << chance.randrange(8)
        store.write_bytes(data)
        try:
            made = back_up(home)
        except Failure:
            assert [each.kind for each in BackupFolder(home).listed()] == [BackupKind.DAMAGED]
        else:
            assert restore(home).file == made.file
