import pytest

from tests.games.torg.scene import Scene


@pytest.fixture
def scene():
    return Scene()
