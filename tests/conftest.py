import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def new_table(db):
    """Makes a campaign with the usual cast. Its game is Dare unless another is named."""
    from games import registry
    from tests.table import Table
    from tests.third_game import dare

    registry.register(dare.GAME)
    yield Table
    del registry.GAMES[dare.GAME.key]


@pytest.fixture
def table(new_table):
    return new_table()
