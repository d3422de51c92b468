import pytest

from tests.games.torchbearer.delve import Delve


@pytest.fixture
def t():
    return Delve()
