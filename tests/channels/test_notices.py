from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from pbp import ledger, sweep
from pbp.actions.notices.giving import tell
from pbp.actions.posts import editing
from pbp.actions.turns import asking as turns
from pbp.campaigns.models import Seat
from pbp.notices.models import Notice
from pbp.threads.models import Post


def swept(days=0):
    assert sweep.once(timezone.now() + timedelta(days=days)) == []


def marked(person):
    return '<span class="badge new">New</span></a>' in person.read("/accounts/settings/")


def test_a_new_post_marks_everyone_but_its_author_until_they_look(table):
    table.gm.write("The door creaks. ||It is the butler.||")
    swept()
    assert marked(table.player1) and marked(table.reader)
    assert not marked(table.gm) and not marked(table.outsider)
    page = table.player1.read("/notices/")
    assert "gm posted in “The story”" in page and "The door creaks." in page
    assert "butler" not in page
    assert not marked(table.player1)


def test_a_long_post_leaves_room_for_how_its_roll_came_out(table, loaded_dice):
    loaded_dice(4, 5, 1)
    table.gm.write("It creaks. " * 100 + "[roll=The rope]3D Ob3[/roll]")
    swept()
    assert "… The rope, Ob 3 — fails by 1." in table.player1.read("/notices/")


def test_reading_the_thread_clears_the_mark(table):
    table.gm.write("The door creaks.")
    swept()
    table.player1.read()
    swept()
    assert not marked(table.player1) and marked(table.player2)


def test_the_mark_costs_the_thread_page_no_query(table):
    table.gm.write("The door creaks.")
    swept()
    table.player1.read("")
    with CaptureQueriesContext(connection) as queries:
        assert '<span class="badge new">New</span></a>' in table.player1.read()
    assert not [query for query in queries if "notices_" in query["sql"]]


def test_plain_posts_fold_by_thread_and_a_mention_stands_apart(table):
    for text in ("First.", "Second.", "Well, @Brisa?", "Third."):
        table.gm.write(text)
    swept()
    page = table.player1.read("/notices/")
    assert "First." in page and "and 2 more posts" in page and "gm mentioned you" in page
    assert "mentioned you" not in table.player2.read("/notices/")


def test_a_secret_is_told_only_to_those_who_may_see_it(table):
    table.gm.write("[private=Brisa]MARKER, do not tell @player2[/private]")
    swept()
    assert not marked(table.player2)
    assert "Nothing yet" in table.player2.read("/notices/")
    page = table.player1.read("/notices/")
    assert "gm sent you a secret" in page and "MARKER" in page


def test_a_mention_inside_a_secret_is_not_told_to_whom_it_names(table):
    table.player1.write("I smile. [gm]MARKER: I rob @player2[/gm]")
    swept()
    page = table.player2.read("/notices/")
    assert "I smile." in page and "MARKER" not in page and "mentioned" not in page
    assert "sent you a secret" in table.gm.read("/notices/")


@pytest.mark.parametrize(
    ("added", "headline"),
    [("@Brisa", "mentioned you"), ("[note=Brisa]Not a word to @player2[/note]", "a secret")],
)
def test_an_edit_tells_once_whoever_it_newly_addresses(table, added, headline):
    def edit_and_sweep(text):
        post.refresh_from_db()
        prose = editing.read_edit(table.gm.viewer, post, text)
        editing.edit_post(table.gm.by, post, prose, len(post.edits))
        swept()

    post = table.gm.write("Who goes frist?")
    swept()
    for person in (table.player1, table.player2):
        person.read()
    edit_and_sweep(f"Who goes frist? {added}")
    assert marked(table.player1) and not marked(table.player2)
    assert table.player1.read("/notices/").count(headline) == 1
    edit_and_sweep(f"Who goes first? {added}")
    assert not marked(table.player1)


@pytest.mark.parametrize("loss", ["post", "seat", "thread"])
def test_a_notice_goes_with_the_right_to_see_it(table, loss):
    post = table.gm.write("MARKER")
    swept()
    if loss == "post":
        Post.objects.filter(pk=post.pk).update(state="deleted")
    elif loss == "seat":
        Seat.objects.filter(user=table.player1.user).update(status="gone")
    else:
        table.campaign.threads.update(audience=",g,")
    assert "Nothing yet" in table.player1.read("/notices/")


def test_my_move_is_told_once_and_goes_when_i_move(table):
    table.gm.move("call")
    swept()
    swept()
    assert table.player1.read("/notices/").count("Brisa to roll.") == 1
    assert "Your move" not in table.player2.read("/notices/")
    table.player1.move("roll")
    assert "Brisa to roll." not in table.player1.read("/notices/")


def test_an_ask_is_my_move_until_i_answer_even_in_secret(table):
    post = table.gm.write("Left or right?")
    turns.ask(table.gm.by, post, [table.player1.seat.number], 24)
    swept()
    assert "Brisa to answer the GM." in table.player1.read("/notices/")
    assert "Your move" not in table.player2.read("/notices/")
    table.player1.write("[gm]Left.[/gm]")
    assert "Your move" not in table.player1.read("/notices/")


def test_the_gms_move_is_told_to_every_gm(table):
    table.gm.move("call")
    swept(days=2)
    for gm in (table.gm, table.cogm):
        assert "The GM to step in for Brisa." in gm.read("/notices/")


def test_what_gms_were_told_is_not_shown_to_one_who_is_no_longer_a_gm(table):
    @ledger.action
    def complain(act):
        tell(act, [table.gm.seat, table.cogm.seat], "A <post> was reported", table.url("gm/"))

    complain(table.player1.by)
    Seat.objects.filter(user=table.cogm.user).update(role="player")
    swept()
    assert marked(table.gm)
    assert 'href="/c/barrow/gm/">A &lt;post&gt; was reported' in table.gm.read("/notices/")
    assert "reported" not in table.cogm.read("/notices/")


def test_old_notices_are_cleared_away(table):
    table.gm.write("The door creaks.")
    swept()
    assert Notice.objects.exists()
    swept(days=61)
    assert not Notice.objects.exists() and not marked(table.player1)
