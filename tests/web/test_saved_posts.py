"""Bookmarks, which are their seat's alone."""

import json

import pytest

from pbp import audience
from pbp.actions.accounts import erasing
from pbp.actions.memory import saving
from pbp.actions.posts import moving, removing
from pbp.actions.threads import starting
from pbp.memory.models import SavedPost
from pbp.queries import own_data


def button(person, post):
    return person.form(f"bookmark-{post.key}", f"p/{post.key}/menu/")


def test_a_bookmark_is_kept_once_seen_by_nobody_else_and_removed_again(table):
    me, post = table.player1, table.gm.write("The key is brass. [gm]It is cursed.[/gm]")
    before = table.campaign.events.count(), table.campaign.revision
    adding = button(me, post)
    adding.send()
    assert "Remove the bookmark" in adding.send(htmx=True).text
    page = me.read("bookmarks/")
    assert page.count("The key is brass.") == 1 and "cursed" not in page
    assert (table.campaign.events.count(), table.campaign.revision) == before

    table.gm.send(f"gm/members/{me.seat.number}/view/")
    borrowed = table.gm.read("bookmarks/") + table.gm.read(f"p/{post.key}/menu/")
    assert "brass" not in borrowed and "Remove the bookmark" not in borrowed

    assert me.form(f"bookmark-{post.key}", "bookmarks/").send().url == table.url("bookmarks/")
    assert "brass" not in me.read("bookmarks/")


@pytest.mark.one_database
def test_a_bookmark_goes_out_of_sight_with_its_post(table):
    me, gm = table.player1, table.gm
    deleted, moved = gm.write("Deleted words"), gm.write("Moved words")
    forms = [button(me, post) for post in (deleted, moved)]
    for form in forms:
        form.send()
    removing.delete_post(gm.by, deleted)
    aside = int(starting.start_thread(gm.by, "Aside", "scene", who=audience.GMS).result)
    moving.move_post(gm.by, moved, table.thread(aside))
    assert "choose Bookmark" in me.read("bookmarks/")
    assert [form.send(htmx=True).status_code for form in forms] == [409, 404]
    removing.restore_post(gm.by, deleted)
    assert "Deleted words" in me.read("bookmarks/")


@pytest.mark.one_database
def test_bookmarks_are_limited_downloaded_and_erased_with_their_account(table, monkeypatch):
    monkeypatch.setattr(saving, "MOST_SAVED", 1)
    me, first = table.player1, table.gm.write("One")
    button(me, first).send()
    assert "The limit is 1" in button(me, table.gm.write("Two")).send(htmx=True).text
    [kept] = json.loads("".join(own_data.as_json(me.user)))["bookmarks"]
    assert kept["post_key"] == first.key
    erasing.erase(me.user)
    assert not SavedPost.objects.exists()
