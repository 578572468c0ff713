"""A home that is copied by hand does not double its caps."""

import shutil

import pytest

from habitat.errors import BadInput
from habitat.home import homes
from habitat.money.budget import CapReached
from society.homes.backups.backup import back_up
from society.homes.backups.restore import restore
from society.runtime.side_budget import SideBudget
from tests.homes import edit_config, run, small_home, table
from tests.society.test_adapting import home_with, live
from tests.society.test_caps import side_call


def test_a_copy_made_by_hand_has_no_real_money_until_it_is_given_some(tmp_path):
    live(home := home_with(tmp_path / "home"), "1h")
    copy = shutil.copytree(home, tmp_path / "copy")
    for _ in range(2):
        with pytest.raises(BadInput, match="another total_cap"):
            live(copy, "3h")
    assert table(copy, "calls") == table(home, "calls")
    edit_config(copy, "total_cap = 50", "total_cap = 7")
    assert all(live(each, "3h") for each in (copy, copy, home))


def test_a_cap_that_was_changed_before_the_copy_is_still_the_originals(tmp_path):
    live(home := home_with(tmp_path / "home"), "1h")
    edit_config(home, "total_cap = 50", "total_cap = 60")
    with pytest.raises(BadInput, match="another total_cap"):
        live(shutil.copytree(home, tmp_path / "copy"), "3h")


def test_a_backup_restored_in_a_new_folder_spends_only_once_its_original_is_gone(tmp_path):
    live(home := home_with(tmp_path / "home"), "1h")
    restore(new := tmp_path / "new", back_up(home).file, spent=0)
    with pytest.raises(BadInput, match="another total_cap"):
        live(new, "3h")
    with pytest.raises(CapReached, match="another total_cap"):
        side_call(SideBudget(new, homes.load_config(new), "side"))
    restore(home)
    assert live(home, "3h")
    shutil.rmtree(home)
    assert live(new, "3h")


def test_a_home_that_is_moved_or_reached_by_a_link_keeps_its_money(tmp_path):
    live(home := home_with(tmp_path / "home"), "1h")
    moved = shutil.copytree(home, tmp_path / "moved")
    shutil.rmtree(home)
    assert live(moved, "3h")
    home.symlink_to(moved)
    assert live(home, "3h")


def test_a_copy_that_costs_nothing_runs(tmp_path):
    run(home := small_home(tmp_path / "home"), "1h")
    run(copy := shutil.copytree(home, tmp_path / "copy"), "3h")
    assert len(table(copy, "journal")) > len(table(home, "journal"))
