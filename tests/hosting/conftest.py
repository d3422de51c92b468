import fcntl
import json
import os
import shutil
from contextlib import closing
from itertools import count

import pytest

from tests.hosting.sites import POSTGRES, ROOT, Site

FIRST_BACKUP = ROOT / "tests/hosting/fixtures/backup-0.1.0.zip"


def _made_once(tmp_path_factory, name, *steps, like=None, **options):
    """A site on which these have been run. On SQLite, each worker copies the first one made."""
    own = tmp_path_factory.mktemp(name)
    shares = "PYTEST_XDIST_WORKER" in os.environ and not POSTGRES
    kept = (own.parents[1] if shares else own) / f"{name}-kept"
    with kept.with_suffix(".said").open("a+") as said:
        fcntl.flock(said, fcntl.LOCK_EX)
        said.seek(0)
        if output := said.read():
            return Site(own / "data", like=Site(kept)), output
        site = Site(own / "data", like=like)
        output = site.run(*steps, **options)
        shutil.copytree(site.folder, kept)
        print(output, file=said)
        return site, output


@pytest.fixture(scope="session")
def prepared(tmp_path_factory):
    """A site with tables and static files, and nobody in it."""
    site, _ = _made_once(tmp_path_factory, "prepared", "prepare")
    with closing(site):
        yield site


@pytest.fixture(scope="session")
def furnished(prepared, tmp_path_factory):
    """The demo and some campaigns to crowd, made once. Tests serve copies of it."""
    steps, module = ("demo", "crowd", "sessions"), "tests.hosting.furnish"
    site, said = _made_once(tmp_path_factory, "furnished", *steps, like=prepared, module=module)
    with closing(site):
        site.sessions = json.loads(said.strip().splitlines()[-1])
        yield site


@pytest.fixture(scope="session")
def first_backup_restored(prepared, tmp_path_factory):
    site, _ = _made_once(tmp_path_factory, "restored", "restore", FIRST_BACKUP)
    site.borrow_static_files(prepared)
    with closing(site):
        yield site


@pytest.fixture
def old_site(first_backup_restored, new_site):
    """Restored from a backup that release 0.1 made, and not yet served."""
    return new_site(like=first_backup_restored)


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
