import pytest

from tests.servers.web import Site


@pytest.fixture
def site():
    with Site() as started:
        yield started
