import os

import pytest

from habitat.files import atomic


def write(file, text, fault=None, **options):
    with atomic.replacing(file, **options) as draft:
        draft.write_text(text)
        if fault:
            raise fault


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path):
    write(file := tmp_path / "a", "old")
    with pytest.raises(OSError, match="full"):
        write(file, "new", OSError("full"))
    with pytest.raises(FileExistsError):
        write(file, "new", overwrite=False)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("a", "old")]


def test_the_content_is_synced_before_the_rename_and_the_folder_after(tmp_path, monkeypatch):
    file, synced = tmp_path / "a", []
    monkeypatch.setattr(os, "fsync", lambda fd: synced.append((os.fstat(fd).st_ino, file.exists())))
    write(file, "new")
    assert synced == [(file.stat().st_ino, False), (tmp_path.stat().st_ino, True)]


def test_a_secret_is_private_from_the_start_and_follows_no_old_link(tmp_path):
    (tmp_path / ".a.part").symlink_to(elsewhere := tmp_path / "elsewhere")
    with atomic.replacing(tmp_path / "a", mode=0o600, sole_writer=True) as draft:
        assert draft.stat().st_mode & 0o777 == 0o600
    assert not elsewhere.exists()
