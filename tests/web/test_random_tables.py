"""Rolling a page's numbered lists."""

import re

import pytest

from games.dice.stream import Stream
from pbp import audience
from pbp.actions.pages.writing import edit_page, write_page
from pbp.actions.posts import images
from pbp.actions.posts.secrets import reveal_secret
from pbp.actions.rolls.random_tables import STALE
from pbp.notebook.models import Page
from tests.table import Form
from tests.web.pictures import png

pytestmark = pytest.mark.one_database
WEATHER = "# Above ground\n1. Drizzle\n2. Hailstones\n3. Sunshine"


@pytest.fixture
def twos(monkeypatch):
    monkeypatch.setattr(Stream, "draw", lambda self, sides: 2)


def page_of(table, text, who=audience.EVERYONE, name="Weather"):
    return Page.objects.get(key=write_page(table.gm.by, name, text, audience=who).result)


def roll_forms(person, page):
    found = re.findall(r'<form class="roll-table".*?</form>', person.read(page.url), re.S)
    return [Form(person, html, None, page.url) for html in found]


def test_a_roll_is_logged_once_and_its_post_keeps_the_entry_as_it_was(table):
    page = page_of(table, WEATHER)
    (form,) = roll_forms(table.player1, page)
    assert [form.send().status_code for _ in range(2)] == [302, 302]
    ((roll,),) = [body["rolls"] for body in table.rolls()]
    assert (roll["label"], roll["notation"]) == ("Weather: Above ground", "1d3")
    edit_page(table.gm.by, page, "Nothing now.")
    entries = ["Drizzle", "Hailstones", "Sunshine"]
    told = table.player2.read()
    assert [each for each in entries if each in told] == [entries[roll["result"]["total"] - 1]]
    assert not roll_forms(table.reader, page_of(table, WEATHER, name="Again"))


def test_a_list_that_has_changed_or_been_opened_since_is_not_rolled(table):
    page = page_of(table, WEATHER, audience.GMS)
    for text, details in [(WEATHER + "\n4. Fog", {}), (WEATHER + "\n4. Fog", {"audience": ""})]:
        (form,) = roll_forms(table.gm, page)
        edit_page(table.gm.by, page, text, **details)
        assert STALE in form.send(htmx=True).text
    assert not table.rolls()
    (form,) = roll_forms(table.gm, page)
    edit_page(table.gm.by, page, WEATHER + "\n4. Fog\n\nA new note below.")
    again = form.again(form.send(htmx=True))
    assert "Posted in" in again.send(htmx=True).text and len(table.rolls()) == 2


def test_a_secret_list_leaves_no_mark_on_the_buttons_of_others(table):
    plain = page_of(table, WEATHER)
    (before,) = roll_forms(table.player1, plain)
    edit_page(table.gm.by, plain, "[gm]1. Ambush\n2. Trap[/gm]\n\n" + WEATHER)
    (after,) = roll_forms(table.player1, plain)
    assert before["table"] == after["table"]
    after.send(table=roll_forms(table.gm, plain)[0]["table"])
    after.send(secretly="1")
    assert not table.rolls()


@pytest.mark.parametrize(
    ("text", "who", "pressed"),
    [
        ("1. a\n2. Hailstones [gm]Cursed ice[/gm] fall", audience.GMS, {}),
        ("[gm]1. a\n2. Hailstones [gm]Cursed ice[/gm] fall[/gm]", audience.EVERYONE, {}),
        ("1. a\n2. Hailstones [gm]Cursed ice[/gm] fall", audience.EVERYONE, {"secretly": "1"}),
        ("1. a\n2. Hailstones [gm]Cursed ice[/gm]\n[gm]3. c[/gm]\n4. d", audience.EVERYONE, {}),
    ],
    ids=["hidden page", "in a secret", "by choice", "with a secret entry"],
)
def test_a_sealed_roll_is_revealed_with_its_entry_but_not_the_entrys_secrets(
    table, twos, text, who, pressed
):
    (form,) = roll_forms(table.gm, page_of(table, text, who, name="Omens of winter"))
    form.send(pressed)
    seen = table.player1.read() + table.player1.read("rolls.json")
    assert "Hailstones" not in seen and "Omens of winter" not in seen
    assert "Cursed ice" in table.cogm.read()
    assert re.search('<p hidden>.*?class="secret">.*?class="table-entry"', table.gm.read())
    proof = f"rolls/{table.posts()[-1].entries.get().n}/"
    assert "the text of the entry" in table.gm.read(proof)
    table.gm.send(f"{proof}reveal/")
    assert not table.posts()[-1].parts.filter(role="step")
    seen = table.player1.read()
    assert "Hailstones" in seen and "Omens of winter" in seen and "Cursed ice" not in seen


def test_an_open_roll_on_a_hidden_page_shows_its_entry_and_nothing_else_of_the_page(table, twos):
    rows = "| 1 | Goblins |\n| 2 | Wights [private=Brisa]Cursed ice[/private] |"
    page = page_of(table, f"# Deep vault\n\n| d2 | What |\n|-|-|\n{rows}", audience.GMS, "Omens")
    roll_forms(table.gm, page)[0].send(openly="1")
    seen = table.player1.read() + table.player1.read("rolls.json")
    assert '"table-entry"><div>Wights' in seen and not table.posts()[-1].entries.get().audience
    assert not any(each in seen for each in ("Omens", "Deep vault", "Goblins", "Cursed ice"))
    assert "Cursed ice" in table.gm.read()
    edit_page(table.gm.by, page, WEATHER, audience=audience.of([table.player1.seat.number]))
    roll_forms(table.player1, page)[0].send(openly="1")
    assert len(table.rolls()) == 1


def test_an_entrys_picture_and_secret_go_only_to_those_who_could_read_them(table, twos):
    shown, kept = (table.url(f"i/{images.upload(table.gm.by, png()).key}/") for _ in range(2))
    text = f"1. a\n2. ![Storm]({shown}) [gm]Cursed ice ![Ice]({kept})[/gm]"
    roll_forms(table.gm, page_of(table, text, audience.GMS))[0].send()
    assert table.player1.get(shown).status_code == 404
    reveal_secret(table.gm.by, post := table.posts()[-1], 0, 0)
    assert [table.player1.get(each).status_code for each in (shown, kept)] == [200, 404]
    assert "Cursed ice" not in table.player1.read() and not post.entries.get().audience


def test_a_roll_can_be_voided_and_its_entry_hidden(table, twos):
    roll_forms(table.player1, page_of(table, "11-22. Hailstones\n23-66. b"))[0].send()
    post = table.posts()[-1]
    assert "Hailstones" in table.player2.read()
    table.gm.send(f"rolls/{post.entries.get().n}/void/", {"reason": "Wrong list"})
    assert post.entries.get().voided
    assert f"p/{post.key}/hide/" in table.gm.read(f"p/{post.key}/menu/")


def test_a_list_that_no_dice_fit_says_why(table):
    page = page_of(table, "1. a\n2. b\n4. c")
    assert "No entry has the number 3" in table.gm.read(page.url)
    assert not roll_forms(table.gm, page)


@pytest.mark.parametrize(
    ("text", "who"),
    [
        ("1. Fog\n2. [gm]Ambush[/gm]\n3. Owl", audience.EVERYONE),
        ("1. [gm]Ambush[/gm]\n2. Fog\n3. Owl", audience.EVERYONE),
        ("| d3 | What |\n|-|-|\n| 1 | Fog |\n| 2 | [gm]Ambush[/gm] |\n| 3 | Owl |", audience.GMS),
    ],
)
def test_a_list_with_a_secret_entry_is_never_rolled_openly(table, text, who):
    page = page_of(table, text, who)
    shown = table.gm.read(page.url)
    assert "Roll 1d3 secretly" in shown and 'name="openly"' not in shown
    assert (
        "only be rolled secretly" in roll_forms(table.gm, page)[0].send(openly="1", htmx=True).text
    )
    assert not table.rolls()


def test_a_deleted_entrys_secret_adds_no_side_to_the_gms_die(table, twos):
    text = "1. Bell [gm]Cracked clapper[/gm]\n2. Fog\n3. Owl"
    key = write_page(table.player1.by, "Omens", "Soon.", audience=audience.EVERYONE).result
    edit_page(table.gm.by, page := Page.objects.get(key=key), text)
    edit_page(table.player1.by, Page.objects.get(key=key), "1. Fog\n2. Owl")
    assert "Was beside “Bell”: Cracked clapper" in table.gm.read(page.url)
    assert "Cracked clapper" not in table.player1.read(page.url)
    roll_forms(table.gm, page)[0].send()
    assert re.search("Rolled 1d2 on “Omens”:.*?Owl", table.player2.read())
