import gc

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """What has been imported stays for good, so the collector need not search it again."""
    gc.freeze()
    gc.set_threshold(50_000)  # at the usual 700, it runs several times in every request


@pytest.fixture
def new_table(db):
    """Makes a campaign with the usual cast. Its game is Dare unless another is named."""
    from tests import table_copies

    return table_copies.new_table


@pytest.fixture
def unchecked_queries(settings):
    """For tests that load many pages. Others compare the same prepared queries with fresh ones."""
    settings.CHECK_PREPARED = False


@pytest.fixture
def table(new_table):
    return new_table()


@pytest.fixture
def torg_table(new_table):
    """A Torg campaign with a foe, Duke, who has possibilities to spend."""
    from pbp.actions.characters import sheets as characters

    table = new_table("torg")
    duke = table.campaign.rulebook.quick_npc(12).but(stormer=True, possibilities=3)
    characters.make_npc(table.gm.by, "Duke", duke)
    return table


@pytest.fixture
def loaded_dice(monkeypatch):
    """Queues the faces that the next dice will show. A log with such dice does not verify."""
    from pbp.actions.dice import cup

    faces = []

    class Loaded(cup.Stream):
        def draw(self, sides):
            return faces.pop(0) if faces else super().draw(sides)

    monkeypatch.setattr(cup, "Stream", Loaded)
    return lambda *more: faces.extend(more)
