import json
from contextlib import closing
from itertools import count

import pytest

from tests.hosting.sites import Site


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """A site with tables and static files, and nobody in it."""
    with closing(Site(tmp_path_factory.mktemp("prepared") / "data")) as site:
        site.run("prepare")
        yield site


@pytest.fixture(scope="session")
def furnished(prepared, tmp_path_factory):
    """The demo and some campaigns to crowd, made once. Tests serve copies of it."""
    with closing(Site(tmp_path_factory.mktemp("furnished") / "data", like=prepared)) as site:
        said = site.run("demo", "crowd", "sessions", module="tests.hosting.furnish")
        site.sessions = json.loads(said.splitlines()[-1])
        yield site


@pytest.fixture(scope="session")
def backup(furnished):
    path = furnished.folder.with_name("backup.zip")
    furnished.run("backup", path)
    return path


@pytest.fixture(scope="session")
def export(furnished):
    path = furnished.folder.with_name("export.zip")
    furnished.run("export", "torchbearer", path)
    return path


@pytest.fixture
def new_site(tmp_path):
    sites, numbers = [], count()

    def make(**options):
        sites.append(Site(tmp_path / f"site{next(numbers)}", **options))
        return sites[-1]

    yield make
    for site in reversed(sites):
        site.close()


@pytest.fixture
def site(furnished, new_site):
    copy = new_site(like=furnished)
    copy.sessions = furnished.sessions
    return copy
