import os
import shutil

import pytest

from tests.society.observatory import browsing, lives
from tests.society.observatory.serving import serving


@pytest.fixture(scope="module")
def browser():
    if browsing.find_chromium() is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH")
    with browsing.chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Any error in a script, or breach of the content security policy, fails the test."""
    with browsing.tab(browser) as page:
        yield page
        assert page.faults == []


@pytest.fixture(scope="session")
def lived(tmp_path_factory):
    """Never to be changed: `home` is a copy that may be."""
    return lives.lived(tmp_path_factory.mktemp("web") / "lived")


@pytest.fixture(scope="session")
def served(lived):
    with serving(lived) as served:
        yield served


@pytest.fixture
def home(lived, tmp_path):
    return shutil.copytree(lived, tmp_path / "home")
