import pytest

from tests.habitat.memory.minds import opened


@pytest.fixture
def mind(tmp_path):
    with opened(tmp_path) as made:
        yield made
