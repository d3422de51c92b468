"""No text is lost: not to a late save, an expired sign-in, a stale form or a fault."""

from itertools import count

import pytest
from django.test import Client

from pbp.web.posts import examples
from tests.table import PASSWORD

_saves = count(1)


def save(person, body, base, writer="phone", place="t/1/reply/", nth=None):
    fields = {"place": place, "body": body, "base": base, "writer": writer}
    return person.send("draft/", {**fields, "count": nth or next(_saves)})


def test_a_draft_follows_its_writer_and_nobody_else(table):
    save(table.player1, "\n  HALF\r\nWRITTEN\0", 0)
    assert table.player1.form()["body"] == "\n  HALF\nWRITTEN"
    assert "HALF" not in table.gm.read()
    session = table.gm.client.session
    session["view_as"] = {table.slug: table.player1.seat.number}
    session.save()
    assert "HALF" not in table.gm.read()
    assert table.gm.get("draft/?place=t/1/reply/").status_code == 404


def test_a_draft_that_has_lost_its_form_can_still_be_read_and_discarded(table):
    save(table.player1, "HALF WRITTEN", 0)
    table.campaign.threads.update(locked=True)
    stale = table.player1.form("draft-1", "drafts/")
    save(table.player1, "HALF WRITTEN, and more", 1)
    stale.send()
    assert "HALF WRITTEN, and more" in table.player1.read("drafts/")
    assert "HALF" not in table.gm.read("drafts/")
    table.player1.form("draft-1", "drafts/").send()
    assert "You have no unsent posts" in table.player1.read("drafts/")


def test_every_example_in_the_formatting_help_can_be_posted():
    shown = [each for _, topic in examples.by_topic() for _, each in topic]
    assert shown and all(each.html and not each.problem for each in shown)


def test_pinned_notes_survive_an_expired_sign_in(table):
    form = table.gm.form("keeping", "gm/threads/1/notes/")
    table.gm.client.logout()
    assert "One torch left" in form.send(body="One torch left").text


def test_a_late_save_does_not_overwrite_newer_text(table):
    save(table.player1, "Newer", 0, nth=2)
    assert save(table.player1, "Older", 0, nth=1).status_code == 409
    assert save(table.player1, "Elsewhere", 0, "laptop").json()["body"] == "Newer"
    assert save(table.player1, "Newest", 1, "laptop").status_code == 200
    assert save(table.player1, "Newer still", 1, nth=3).status_code == 409
    assert table.player1.form()["body"] == "Newest"


@pytest.mark.parametrize("saved_first", [True, False])
def test_a_late_save_does_not_revive_a_sent_draft(table, saved_first):
    if saved_first:
        save(table.player1, "Hel", 0)
    table.player1.form().send(body="Hello\r\nall", draft="0:phone")
    assert save(table.player1, "Hello", 0).status_code == 409
    assert save(table.player1, "Hello\nall", int(saved_first)).json()["sent"]
    assert table.player1.form()["body"] == ""


def test_sending_without_javascript_empties_the_draft_but_not_another_devices_text(table):
    save(table.player1, "Begun", 0)
    table.player1.form().send(body="Begun and finished")
    form = table.player1.form()
    assert form["body"] == ""
    save(table.player1, "A long scene", form["draft"], "laptop")
    form.send(body="A quick note")
    assert table.player1.form()["body"] == "A long scene"


def test_sending_again_after_a_save_posts_once(table):
    form, before = table.player1.form(), len(table.posts())
    form.send(body="Once", draft="0:phone")
    form.send(body="Once", draft="1:phone")
    assert len(table.posts()) == before + 1


def test_text_left_in_a_move_that_has_gone_is_offered_by_the_reply_box(table):
    save(table.player1, "UNSENT", 0, place="t/1/move/1.roll.1.0/")
    assert "UNSENT" in table.player1.read()


@pytest.mark.parametrize(
    "change", [{"base": 10**30}, {"place": "t/\0"}, {"writer": ""}, {"body": "a" * 200_001}]
)
def test_a_malformed_save_is_refused(table, change):
    assert save(table.player1, **{"body": "a", "base": 0, **change}).status_code == 400


def strict_form(person):
    person.client = Client(enforce_csrf_checks=True, raise_request_exception=False)
    person.client.force_login(person.user)
    return person.form()


def test_a_stale_form_comes_back_ready_to_send(table):
    form = strict_form(table.player1)
    del table.player1.client.cookies["csrftoken"]
    response = form.send(body="KEPT")
    assert response.status_code == 403 and 'role="alert"' in response.text
    assert form.again(response).send().status_code == 302
    assert (table.posts()[-1].source, table.posts()[-1].speaker) == ("KEPT", "Brisa")


def test_a_form_from_another_site_is_never_offered_for_sending(table):
    strict_form(table.player1)
    for headers in ({"Origin": "https://other.test"}, {"Sec-Fetch-Site": "cross-site"}):
        response = table.player1.send("t/1/reply/", {"body": "Forged"}, headers=headers)
        assert response.status_code == 403 and "<form" not in response.text


def test_an_expired_sign_in_keeps_the_form(table):
    form = strict_form(table.player1)
    del table.player1.client.cookies["sessionid"]
    response = form.send(body="KEPT")
    assert response.status_code == 401 and "signed out" in response.text
    table.player1.form(None, "/accounts/login/").send(login="player1", password=PASSWORD)
    response = form.again(response).send()  # signing in made the form's token stale
    assert form.again(response).send().status_code == 302
    assert table.posts()[-1].source == "KEPT"


def test_a_fault_on_the_server_keeps_the_form(table, monkeypatch):
    form = strict_form(table.player1)
    with monkeypatch.context() as patch:
        patch.setattr("pbp.actions.posts.posting.add", lambda *_, **__: 1 / 0)
        response = form.send(body="KEPT [roll]2d6[/roll]")
    assert response.status_code == 500 and table.rolls() == []
    assert form.again(response).send().status_code == 302
    assert len(table.rolls()) == 1


def test_a_post_over_the_limit_comes_back_whole(table):
    form = table.player1.form()
    response = form.send(body="é" * 100_001)
    assert "100,000" in response.text and form.again(response)["body"] == "é" * 100_001


@pytest.mark.parametrize("htmx", [True, False])
def test_a_preview_names_each_secrets_readers_and_neither_posts_nor_rolls(table, htmx):
    form, before = table.player1.form(), len(table.posts())
    page = form.send(body="[note=zoë]A [roll]2d6[/roll][/note]", show_preview=1, htmx=htmx).text
    assert "Secret for Zoë O’Hara and the GM" in page and "you made a secret roll" in page
    assert "never closed" in form.send(body="[gm]A", show_preview=1, htmx=htmx).text
    assert (len(table.posts()), table.rolls()) == (before, [])
