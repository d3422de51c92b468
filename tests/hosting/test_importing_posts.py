"""Importing posts with real processes: the command, and a server that is killed part of the way."""

import pytest

from tests.bench import client
from tests.bench.client import Client
from tests.hosting.sites import until
from tests.imports import long_game
from tests.other_sites import samples

IMPORTED = "SELECT source FROM threads_post WHERE imported IS NOT NULL ORDER BY id"


@pytest.mark.one_database
def test_the_command_previews_and_then_imports_in_the_zone_that_it_is_given(site, tmp_path):
    post = samples.Post(1, "Ada\x1b[2J", "Old words.", date="Sun Mar 14, 2021 3:09 pm")
    (file := tmp_path / "page.html").write_text(samples.phpbb_page(post), "utf-8")
    command = ("import-posts", "torg", file, "--zone")
    assert "no time zone 'Mars'" in site.refused(*command, "Mars")
    said = site.run(*command, "Asia/Tokyo", "--dry-run")
    assert "2021-03-14 15:09 Ada[2J: Old words." in said and "Nothing was stored" in said
    assert site.column(IMPORTED) == []
    assert "Imported 1 post." in site.run(*command, "Asia/Tokyo")
    [created] = site.column("SELECT created FROM threads_post WHERE imported IS NOT NULL")
    assert str(created).startswith("2021-03-14 06:09")
    assert site.column("SELECT state FROM imports_job") == []


def test_another_campaign_posts_during_an_import_and_a_tick_finishes_it_after_a_kill(
    site, tmp_path
):
    file, page = long_game.write(tmp_path / "game.json", 1500, 20), "/c/torg/gm/import/"
    server = site.serve()
    port = int(server.url.rpartition(":")[2])
    gm, player = (Client(port).sign_in(name) for name in ("gm", "player1"))
    long_game.upload(gm, page, file)
    assert "1,500 posts from Discord" in long_game.wait(gm, page)
    long_game.confirm(gm, page)
    until(lambda: site.column(IMPORTED))
    client.post(player, "Meanwhile, in the other game.")
    server.kill()
    site.sql("UPDATE imports_job SET due = '2020-01-01 00:00:00'")  # its lease has run out
    site.run("tick")
    assert [text.split()[1] for text in site.column(IMPORTED)] == [f"{n}.[/b]" for n in range(1500)]
    assert site.column("SELECT 1 FROM threads_post WHERE source LIKE 'Meanwhile, in the%'") == [1]
    assert site.column("SELECT state FROM imports_job") == []
    assert not list(site.folder.glob("uploads/imports/*")) + list(site.folder.glob("importing/*"))
