"""A real site, as a game's package is installed, removed and upgraded."""

import os
import re
import shutil

import pytest

from tests import installing
from tests.hosting.sites import Visitor
from tests.hosting.test_check import check

START = """
from pbp.accounts.models import User
from pbp.actions.campaigns.configuring import start
start(User.objects.create_user("gm"), name="Wall", game="dare", public=True)
"""


def installed(source, folder):
    path = [str(installing.install(source, folder, pip=False)), os.environ.get("PYTHONPATH")]
    return {"PYTHONPATH": os.pathsep.join(filter(None, path))}


@pytest.mark.one_database
def test_a_game_is_installed_removed_and_brought_back_upgraded(prepared, new_site, tmp_path):
    site, dare = new_site(like=prepared), installed(installing.DARE, tmp_path / "first")
    site.manage("shell", "-c", START, **dare)

    said = check(site)["games"]
    assert said.startswith("FAILED") and "wall. Install the package pbp-dare," in said

    # The new release has a Jinja template, a stylesheet that names no file, and a broken game.
    source = shutil.copytree(installing.DARE, tmp_path / "source")
    (source / "pbp_dare/templates/games/dare/status.jinja").write_text("Act {{ session + 40 }}")
    (source / "pbp_dare/static/css/dare.css").write_text(".new { background: url(gone.png) }")
    with (source / "pyproject.toml").open("a") as project:
        project.write('other = "pbp_dare.other:GAME"\n')
    server = site.serve(**installed(source, tmp_path / "second"))
    visitor = Visitor(server)
    page = visitor.read("/c/wall/t/1/")
    assert "Act 41" in page and "not installed" not in page
    assert ".new" in visitor.read(re.search(r"/static/css/dare[\w.]*css", page)[0])
    assert re.search(r"/static/css/site\.\w+\.css", page)
    assert "pbp-dare 1.0 added no game. pbp_dare.other:GAME could not be loaded" in server.log
