"""A post's menu offers each person only what they can do."""

import re
from html import unescape

import pytest

from pbp.actions.post_polls import adding
from pbp.actions.posts import reacting, removing


def posts_of_every_kind(table):
    gm, player = table.gm, table.player1
    told = gm.write("A door. [gm]Trapped.[/gm] [roll secret]1d6[/roll]")
    asked, deleted, hidden = (player.write(text) for text in ("A fork.", "Oops.", "Rude."))
    adding.add_poll(player.by, asked, "Which way?", ["Left", "Right"])
    reacting.react(table.player2.by, asked, "agree")
    removing.delete_post(player.by, deleted)
    removing.hide_post(gm.by, hidden, "Not here")
    gm.move("call")
    return [told, asked, deleted, hidden, table.posts()[-1]]


def attribute(tag, name):
    found = re.search(rf'\s{name}="([^"]*)"', tag)
    return unescape(found[1]) if found else ""


def presses(menu):
    """The address and the data that each button sends."""
    for form in re.findall(r"<form.*?</form>", menu, re.S):
        fields = re.findall(r"<input[^>]*>", form)
        for button in re.findall(r"<button[^>]*>", form):
            data = {attribute(tag, "name"): attribute(tag, "value") for tag in (*fields, button)}
            yield attribute(button, "formaction") or attribute(form, "action"), data


@pytest.mark.one_database
@pytest.mark.parametrize("role", ["gm", "player1", "player2", "reader"])
def test_every_link_and_button_in_a_posts_menu_works_for_whoever_is_shown_it(table, role):
    person, pressed = getattr(table, role), 0
    for post in posts_of_every_kind(table):
        menu = person.get(f"p/{post.key}/menu/", headers={"HX-Request": "true"}).text
        assert "Link to this post" in menu
        for link in re.findall(r"<a [^>]*>", menu):
            assert person.client.get(attribute(link, "href")).status_code < 400, link
        for address, data in presses(menu):
            assert person.client.post(address, data).status_code < 400, (address, data)
            pressed += 1
    assert pressed
