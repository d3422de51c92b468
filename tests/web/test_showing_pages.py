"""Showing a page to the table, and hiding it again."""

import pytest

from pbp import audience
from pbp.actions.pages.writing import edit_page, write_page
from pbp.actions.threads.starting import start_thread
from pbp.notebook.models import Page


def letter(table, name="The letter"):
    page = Page.objects.get(key=write_page(table.gm.by, name, "An early draft").result)
    edit_page(table.gm.by, page, "Come at dusk. [gm]It is forged.[/gm]")
    return page


def opens(page, *people):
    return [person.get(page.url).status_code == 200 for person in people]


def test_showing_a_page_opens_it_and_posts_once_and_can_be_taken_back(table):
    page, before = letter(table), len(table.posts())
    form = table.gm.form("show-page", page.url)
    refused = form.send(words="Under the door [gm]oops")
    assert refused.status_code == 422 and "Under the door" in refused.text
    assert opens(page, table.player1) == [False]
    assert [form.send(words="Under the door").status_code for _ in range(2)] == [302, 302]
    assert len(table.posts()) == before + 1 and "?name=The%20letter" in table.player1.read()
    seen = table.player1.read(page.url) + table.player1.read(page.url + "history/")
    assert "Come at dusk" in seen and "forged" not in seen and "early draft" not in seen
    hide = table.gm.form("hide-page-again", page.url)
    for _ in range(2):
        hide.send(hide="1", once="")
        assert opens(page, table.player1) == [False]


@pytest.mark.one_database
def test_a_page_shown_in_a_private_thread_is_opened_only_to_its_readers(table):
    page = letter(table, "A name ((with marks")
    start_thread(table.gm.by, "Aside", "scene", who=audience.of([table.player1.seat.number]))
    table.gm.form("show-page", page.url).send(scene="3")
    assert opens(page, table.player1, table.player2) == [True, False]


def test_a_link_in_a_whisper_is_offered_and_opens_the_page_only_to_those_whispered_to(table):
    page = letter(table)
    sent = table.gm.form().send(body="A knock. [private=player1][[the LETTER]][/private]")
    assert opens(page, table.player1) == [False]
    offer = table.gm.form("show-linked", sent["Location"])
    assert "Show it to player1" in table.gm.read(sent["Location"])
    assert offer.send(show=f"{page.key} ").status_code == 422  # to everyone, which was not offered
    (button,) = offer.buttons
    offer.send(show=button)
    assert opens(page, table.player1, table.player2) == [True, False]
    offer.send(hide=page.key)
    assert opens(page, table.player1) == [False]


@pytest.mark.one_database
def test_nothing_is_offered_for_a_link_that_only_gms_read_or_that_a_player_wrote(table):
    letter(table)
    for writer, body, offered in [
        (table.gm, "[gm][[The letter]][/gm]", False),
        (table.player1, "[[The letter]]", False),
        (table.gm, "[[The letter]]", True),
    ]:
        assert ("Show it to" in writer.form().send(body=body, htmx=True).text) == offered
        menu = table.gm.read(f"p/{table.posts()[-1].key}/menu/")
        assert ("Show a linked page" in menu) == offered
