"""The wheel, away from the checkout. It borrows this environment's dependencies to be quick."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from importlib.util import find_spec
from pathlib import Path

import pytest

from society.ops.doctor import checks
from society_launcher import PACKAGES, namesakes
from tests.homes import small_home
from tests.programs import require
from tests.releases.using import use

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    require(find_spec("hatchling"), "hatchling is not installed; it is in the `dev` extra")
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def programs(wheel, tmp_path_factory):
    """The bin folder of a new environment."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder, symlinks=True)
    install = [sys.executable, "-m", "pip", "--python", folder / "bin/python", "install"]
    subprocess.run([*install, "-q", "--no-deps", "--no-index", wheel], check=True)
    # The .pth files in a folder named so are not read, and one of them leads to the checkout.
    (site_of(folder / "bin") / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return folder / "bin"


def site_of(programs):
    return next(programs.parent.glob("lib/python*/site-packages"))


def refusal(*command, cwd, **environment):
    done = subprocess.run(
        command, cwd=cwd, env={**os.environ, **environment}, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "a stranger ran" not in done.stdout + done.stderr
    return done.stderr


def stranger(path):
    path.parent.mkdir(exist_ok=True)
    path.write_text("print('a stranger ran')\n")


def test_the_wheel_has_every_file_of_our_packages_and_takes_no_other_name(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert {name.partition("/")[0] for name in names} == {*PACKAGES, "society_launcher.py"}
    sources = {
        str(path.relative_to(ROOT))
        for package in PACKAGES
        for path in (ROOT / package).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    templates = {
        f"society/ops/service/templates/{path.name}" for path in (ROOT / "systemd").iterdir()
    }
    assert (sources | templates) - names == set()


@pytest.mark.island
def test_the_wheel_runs_the_demo_a_preset_the_units_and_the_page(programs, tmp_path):
    for harmless in PACKAGES:  # A folder with no __init__.py, such as a home, hides nothing.
        (tmp_path / harmless).mkdir()
    use(programs, tmp_path, presets=["studio"])


@pytest.mark.parametrize("name", PACKAGES)
def test_the_command_names_a_package_that_hides_one_of_ours(programs, tmp_path, name):
    stranger(tmp_path / name / "__init__.py")
    told = refusal(programs / "society", "doctor", "home", cwd="/", PYTHONPATH=str(tmp_path))
    assert told == (
        f"{tmp_path / name} hides Society's own package `{name}`. "
        f"Rename it, or take {tmp_path} off Python's path.\n"
    )


def test_python_names_a_file_or_folder_here_that_hides_one_of_ours(programs, tmp_path):
    stranger(tmp_path / "world.py")
    stranger(tmp_path / "habitat" / "__init__.py")
    told = "".join(
        f"{tmp_path / place} hides Society's own package `{name}`. "
        "Rename it, or work in another folder.\n"
        for place, name in (("habitat", "habitat"), ("world.py", "world"))
    )
    assert refusal(programs / "python", "-m", "society", "--help", cwd=tmp_path) == told
    api = refusal(programs / "python", "-c", "from society import open", cwd=tmp_path)
    assert api.endswith(f"ImportError: {told}")


def test_a_package_that_pip_wrote_over_or_removed_is_named(programs, tmp_path):
    site = tmp_path / "site"
    for name in PACKAGES:
        (site / name).mkdir(parents=True)
        shutil.copy(site_of(programs) / name / "__init__.py", site / name)
    shutil.copy(site_of(programs) / "society_launcher.py", site)
    stranger(site / "configs" / "__init__.py")
    (site / "dreams" / "__init__.py").unlink()
    start = [sys.executable, "-S", "-c", "import society_launcher; society_launcher.main()"]
    overwritten, missing = refusal(*start, cwd=tmp_path, PYTHONPATH=str(site)).splitlines()
    assert overwritten.startswith("Another package has overwritten Society's own `configs`")
    assert missing.startswith("Society's own package `dreams` is missing.")


def test_doctor_warns_of_namesakes_that_do_no_harm_yet(tmp_path, monkeypatch):
    home = small_home(tmp_path / "home")
    monkeypatch.chdir(tmp_path)
    assert list(namesakes()) == []
    stranger(tmp_path / "configs" / "__init__.py")
    stranger(tmp_path / "later" / "habitat.py")
    monkeypatch.syspath_prepend(home)  # This also makes Python look at each folder anew.
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "later")])
    here, hidden = (finding for finding in checks.examine(home) if finding.subject == "names")
    assert (here.level, hidden.level) == ("warning", "warning")
    assert here.text.startswith(f"{tmp_path / 'configs'} would hide Society's own `configs`")
    assert hidden.text.startswith(f"Society's own `habitat` hides {tmp_path}/later/habitat.py.")
