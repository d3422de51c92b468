"""The notebook's pages: who reads and edits them, their history, and two editors at once."""

import re

from pbp import audience
from pbp.actions.pages import writing

TOKENS = re.compile(r'name="(csrfmiddlewaretoken|once)" value="\w+"')
CRYPT = "The door is oak.\n\n[gm]The lock is trapped.[/gm]\n\nThe hall is dark."


def start(who, text, name="The crypt", **details):
    return f"notebook/p/{writing.write_page(who.by, name, text, **details).result}/"


def shared(table, text=CRYPT):
    return start(table.gm, text, audience=audience.EVERYONE, players_edit=True)


def editor(who, page):
    return who.form("editor", f"{page}edit/")


def change(who, page, old, new, **more):
    form = editor(who, page)
    assert old in form["body"]
    assert form.send(body=form["body"].replace(old, new), **more).status_code == 302


def everything(who, page):
    paths = ("notebook/", page, f"{page}edit/", f"{page}history/")
    return [TOKENS.sub("", who.read(path)) for path in paths]


def test_a_gms_new_page_is_the_gms_alone_and_a_players_is_the_tables(table):
    prep = table.gm.form("editor", "notebook/new/?folder=Villains").send(name="Lich", body="Bones")
    loot = table.player1.form("editor", "notebook/new/?name=Loot").send(body="Six candles")
    assert "Bones" in table.cogm.read(prep.url)
    for path in ("", "edit/", "history/"):
        assert table.player1.get(prep.url + path).status_code == 404
    listed = table.player2.read("notebook/")
    assert "Loot" in listed
    assert "Lich" not in listed
    assert "Villains" not in listed
    change(table.player2, loot.url, "Six", "Five")
    assert "Five candles" in table.reader.read(loot.url)
    assert table.reader.get(loot.url + "edit/").status_code == 404


def test_a_player_edits_round_a_secret_without_meeting_it(table):
    page = shared(table)
    assert editor(table.player1, page)["body"] == "The door is oak.\n\nThe hall is dark."
    change(table.player1, page, "oak.", "iron.")
    assert editor(table.gm, page)["body"] == CRYPT.replace("oak", "iron")
    assert not any("trapped" in each for each in everything(table.player1, page))
