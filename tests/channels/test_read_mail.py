"""No mail tells of a post that its reader has since read, or that is gone."""

from datetime import timedelta

import pytest
from django.utils import timezone

from pbp import sweep
from pbp.actions.posts import editing, moving, removing
from pbp.channels import mail, on_site, protocol
from tests.actions.test_moderation import private_thread
from tests.channels import servers

MENTION = "Look, @player1: MARKER"


@pytest.fixture
def digest(settings, table):
    """Gives the text of the next morning's mail."""
    servers.give_address(table.player1)
    with servers.smtp(settings) as postbox:
        table.player1.send("/notices/mail/", {"mode": "daily"})

        def send(jobs=None):
            for days in (1, 2):
                assert sweep.once(timezone.now() + timedelta(days=days), jobs) == []
            return postbox.text("player1")

        yield send


def noticed():
    on_site.update_notices(timezone.now())


def plainly(table):
    return table.gm.write(MENTION)


def by_an_edit(table):
    post = table.gm.write("Look.")
    table.player1.read()
    editing.edit_post(table.gm.by, post, editing.read_edit(table.gm.viewer, post, MENTION), 0)
    return post


def past_unread_posts(table):
    for n in range(25):
        table.gm.write(f"Fog {n}.")
    return table.gm.write(MENTION)


@pytest.mark.parametrize("mention", [plainly, by_an_edit, past_unread_posts])
@pytest.mark.parametrize("read", ["never", "at once", "later"])
def test_a_mention_is_mailed_only_while_it_is_unread(table, digest, mention, read):
    post = mention(table)
    if read != "at once":
        noticed()
    if read != "never":
        assert "MARKER" in table.player1.read(f"p/{post.key}/")
    assert digest().count("MARKER") == (read == "never")


def test_the_mail_job_does_not_rely_on_the_others_having_run(table, digest):
    plainly(table)
    noticed()
    table.player1.read()
    assert digest([protocol.sender(mail.Mail)]) == ""


def test_a_gm_who_views_as_a_player_reads_nothing_for_them(table, digest):
    by_an_edit(table)
    table.gm.send(f"gm/members/{table.player1.seat.number}/view/")
    table.gm.read()
    assert "MARKER" in digest()


@pytest.mark.parametrize("how", ["deleted", "hidden", "moved"])
def test_a_post_that_is_gone_is_not_mailed(table, digest, how):
    post = by_an_edit(table)
    noticed()
    if how == "deleted":
        removing.delete_post(table.gm.by, post)
    elif how == "hidden":
        removing.hide_post(table.cogm.by, post, "No")
    else:
        moving.move_post(table.gm.by, post, private_thread(table, table.player2))
    assert digest([protocol.sender(mail.Mail)]) == ""
