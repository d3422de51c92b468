import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from pbp import sweep
from pbp.actions.post_polls import adding, voting
from pbp.actions.posts import reacting, removing
from pbp.actions.seats.membership import mute
from pbp.actions.threads.arranging import arrange_thread
from pbp.notices.models import Notice
from pbp.reactions.models import Reaction
from tests.actions.turns import ask, awaited

HTMX = {"HX-Request": "true"}


def press(person, post, button):
    return person.send(f"p/{post.key}/react/", {"reaction": button}, headers=HTMX)


def shown(person):
    rows = re.findall(r'<div class="reactions">(.*?)</div>', person.read())
    return [re.sub(r"<.*?>", "", row) for row in rows]


def test_a_reaction_is_set_and_not_toggled_and_each_reader_gets_their_own_button(table):
    post = table.gm.write("A door.")
    assert shown(table.player1) == []
    form = table.player1.form(f"react-{post.key}", f"p/{post.key}/menu/").pressing("love.on")
    assert [form.send().status_code for _ in range(2)] == [302, 302]
    assert f'<article id="p-{post.key}"' in press(table.reader, post, "love.on").text
    assert shown(table.gm) == ["❤️ player1, reader"]
    assert 'value="love.off"' in table.player1.read() and 'value="love.on"' in table.gm.read()
    assert [press(table.player1, post, "love.off").status_code for _ in range(2)] == [200, 200]
    assert shown(table.gm) == ["❤️ reader"]
    assert press(table.reader, post, "sneer.on").status_code == 409


@pytest.mark.one_database
def test_a_reaction_reaches_open_pages_and_nothing_else(table):
    post = ask(table, table.player1)
    sweep.once()
    block = re.search(r'data-block="(\w+)"', table.player2.read())[1]

    def traces():
        sweep.once()
        log = table.campaign.events.exclude(summary="").count()
        return log, Notice.objects.count(), table.thread().active_at, awaited(table.gm)

    before, revision = traces(), table.player2.viewer.revision
    press(table.player1, post, "gasp.on")
    assert (traces(), len(table.posts())) == (before, 1)
    news = f"t/1/poll/?revision={revision}&through=1&blocks=p-{post.key}.{block}"
    assert "😮</span> player1" in table.player2.read(news)


@pytest.mark.one_database
def test_a_reaction_does_not_tell_one_whispers_reader_of_another(table):
    post = table.gm.write("[private=Brisa]Run.[/private] [private=Zoë]Stay.[/private]")
    revision = table.player2.viewer.revision
    press(table.player1, post, "gasp.on")
    assert (shown(table.gm), shown(table.player2)) == (["😮 player1"], [])
    assert table.player2.viewer.revision == revision
    assert press(table.reader, post, "gasp.on").status_code == 404


@pytest.mark.one_database
def test_muting_locking_and_hiding_stop_reactions_and_a_gm_removes_one(table):
    post, gm = table.player1.write("A door."), table.gm
    press(table.player2, post, "laugh.on")
    mute(gm.by, table.player2.seat, True)
    assert "muted you" in press(table.player2, post, "love.on").text
    arrange_thread(gm.by, table.thread(), "Shut", "scene", locked=True)
    assert "locked" in press(table.reader, post, "love.on").text
    removing.hide_post(gm.by, post, "Not here")
    assert (shown(table.reader), press(gm, post, "love.on").status_code) == ([], 409)
    removing.restore_post(gm.by, post)
    theirs = f"laugh.{table.player2.seat.number}"
    assert (press(table.player1, post, theirs).status_code, shown(gm)) == (404, ["😂 player2"])
    gm.form(f"unreact-{post.key}", f"p/{post.key}/menu/").pressing(theirs).send()
    assert not Reaction.objects.exists()
    assert "Removed a reaction by player2" in gm.read("gm/log/")


def test_reactions_and_polls_cost_a_threads_page_no_query(table, unchecked_queries):
    def count():
        table.player1.read()
        with CaptureQueriesContext(connection) as queries:
            table.player1.read()
        return len(queries)

    post = table.gm.write("A door.")
    before = count()
    reacting.react(table.player2.by, post, "agree")
    voting.vote(
        table.player2.by, adding.add_poll(table.gm.by, post, "In?", ["Yes", "No"]).result, 0
    )
    assert count() == before
