import re

import pytest

from pbp.characters.models import Character


def edit(person, post, text, **more):
    return person.form("editor", f"p/{post.key}/edit/").send(body=text, **more)


def history(person, post):
    response = person.get(f"p/{post.key}/history/")
    return response.content.decode() if response.status_code == 200 else ""


def reveal(table, post, index=0):
    post.refresh_from_db()
    return table.gm.send(f"p/{post.key}/secrets/", {"index": index, "revision": len(post.edits)})


def test_an_edit_is_marked_and_its_history_follows_each_parts_audience(table):
    post = table.player1.write("FIRST [gm]PLOT1[/gm]")
    assert edit(table.player1, post, "SECOND [gm]PLOT2[/gm]").status_code == 302
    page = table.player2.read()
    assert "SECOND" in page and "FIRST" not in page and ">Edited</a>" in page
    assert "FIRST" in history(table.player2, post)
    assert "PLOT" not in page + history(table.player2, post)
    assert "PLOT1" in history(table.gm, post)


def test_an_edit_to_a_secret_alone_shows_others_nothing(table):
    post = table.player1.write("Open [note=Zoë]SAME[/note] [gm]PLOT1[/gm]")

    def shown():
        pages = (table.player2.read(f"p/{post.key}/{path}/") for path in ("history", "menu"))
        return [re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", page) for page in pages]

    before, revision = shown(), table.player2.viewer.revision
    edit(table.player1, post, "Open [note=Zoë]SAME[/note] [gm]PLOT2[/gm]")
    assert "Edited" not in table.player2.read()
    assert shown() == before
    assert table.player2.viewer.revision == revision
    assert "Edited" in table.gm.read()


def test_an_edit_after_a_roll_says_so_only_to_those_who_see_the_roll(table):
    post = table.player1.write("I look. [roll secret]2d6[/roll]")
    edit(table.player1, post, "I leap. [roll secret]2d6[/roll]")
    assert "Edited after its roll" in table.gm.read()
    assert ">Edited</a>" in table.player2.read()
    assert len(table.rolls()) == 1


@pytest.mark.parametrize(
    "text",
    [
        "None",
        "[roll=Hit]3d6[/roll]",
        "[roll=Dodge]2d6[/roll]",
        "[roll secret=Hit]2d6[/roll]",
        "[roll=Hit]2d6[/roll][roll]2d6[/roll]",
    ],
)
def test_an_edit_cannot_touch_a_roll(table, text):
    post = table.player1.write("[roll=Hit]2d6[/roll]")
    response = edit(table.player1, post, text)
    assert response.status_code == 422
    assert "cannot add, change or remove a roll" in response.text and text in response.text
    assert len(table.rolls()) == 1


def test_a_gms_edit_stays_stamped_after_the_author_edits_again(table):
    post = table.player1.write("One")
    edit(table.gm, post, "Two")
    edit(table.player1, post, "Three")
    assert "Edited by the GM, gm" in table.player2.read()


def test_an_edit_from_a_stale_form_is_kept_and_overwrites_nothing(table):
    post = table.player1.write("One")
    stale = table.player1.form("editor", f"p/{post.key}/edit/")
    edit(table.gm, post, "Two")
    response = stale.send(body="MINE")
    assert "edited while you were writing" in response.text
    assert "MINE" not in table.gm.read()
    assert stale.again(response).send().status_code == 302
    assert "MINE" in table.gm.read()


def test_an_edit_leaves_the_mechanics_of_a_move(table):
    table.gm.move("call", text="BEFORE")
    post = table.posts()[-1]
    lines = list(post.parts.filter(kind="line").values_list("html", flat=True))
    edit(table.gm, post, "AFTER")
    assert lines and all(html in table.player2.read() for html in [*lines, "AFTER"])


def test_making_a_whole_post_secret_leaves_no_hole(table):
    post = table.player1.write("OOPS")
    edit(table.player1, post, "[gm]OOPS[/gm]")
    assert "withdrawn" in table.player2.read() and "OOPS" not in table.player2.read()


@pytest.mark.parametrize("page", ["edit", "delete", "hide", "restore", "secrets"])
def test_another_player_cannot_change_a_post(table, page):
    path = f"p/{table.player1.write('Mine').key}/{page}/"
    assert table.player2.get(path).status_code == 404
    assert table.player2.send(path, {"body": "x", "revision": 0, "reason": "x"}).status_code == 404


@pytest.mark.parametrize("page", ["menu", "quote", "history"])
def test_a_whisper_has_no_pages_for_others(table, page):
    post = table.player1.write("[gm]PLOT[/gm]")
    assert table.player2.get(f"p/{post.key}/{page}/").status_code == 404


def test_deleting_leaves_a_stub_and_the_rolls_and_can_be_taken_back(table):
    post = table.player1.write("REGRET [roll=Climb]2d6[/roll]")
    assert "REGRET" in table.player1.read(f"p/{post.key}/delete/")
    table.player1.send(f"p/{post.key}/delete/")
    page = table.player2.read()
    assert "Deleted by its author" in page and "Climb" in page
    quoting = table.player2.read(f"p/{post.key}/quote/")
    assert "REGRET" not in page + history(table.player2, post) + quoting
    assert "REGRET" in history(table.gm, post)
    table.gm.send(f"p/{post.key}/restore/")
    assert "REGRET" not in table.player2.read()
    table.player1.send(f"p/{post.key}/restore/")
    assert "REGRET" in table.player2.read() and "Deleted by" not in table.player2.read()


def test_a_deleted_whisper_leaves_its_stub_only_to_its_readers(table):
    post = table.player1.write("[gm]PLOT[/gm]")
    table.player1.send(f"p/{post.key}/delete/")
    assert "Deleted by" in table.gm.read() and "Deleted by" not in table.player2.read()


def test_only_a_gm_restores_what_a_gm_hid(table):
    post = table.player1.write("RUDE1")
    edit(table.player1, post, "RUDE2")
    assert table.gm.send(f"p/{post.key}/hide/", {"reason": " "}).status_code == 422
    table.gm.send(f"p/{post.key}/hide/", {"reason": "<Too far>"})
    table.player1.send(f"p/{post.key}/restore/")
    assert table.player1.get(f"p/{post.key}/edit/").status_code == 404
    page = table.player2.read()
    assert "Hidden by the GM: &lt;Too far&gt;" in page
    assert "RUDE" not in page + history(table.player2, post)
    table.cogm.send(f"p/{post.key}/restore/")
    assert "RUDE2" in table.player2.read() and "RUDE1" not in table.player2.read()


def test_the_gm_reveals_one_secret_and_the_table_is_told(table):
    post = table.player1.write("[gm]DRAFTED[/gm]")
    edit(table.player1, post, "[gm]OUTER [gm]INNER[/gm][/gm] [gm]OTHER[/gm]")
    assert "Reveal the outer one first" in reveal(table, post, 1).text
    assert reveal(table, post).status_code == 302
    page = table.player2.read()
    assert "OUTER" in page and "Revealed" in page and "A secret is revealed" in page
    for marker in ("INNER", "OTHER", "DRAFTED", "Edited"):
        assert marker not in page + history(table.player2, post)


def test_the_dice_in_a_secret_go_to_whoever_gains_the_secret(table):
    post, brisa = (
        table.gm.write("[note=Brisa][roll=OMEN]2d6[/roll][/note]"),
        table.player1.character,
    )
    Character.objects.filter(pk=brisa.pk).update(seat=table.player2.seat)
    assert "OMEN" not in table.player2.read("rolls.json")
    table.gm.send(f"characters/{brisa.number}/secrets/", {"seat": table.player2.seat.number})
    assert "OMEN" in table.player2.read("rolls.json")
    assert "OMEN" not in table.reader.read("rolls.json")
    reveal(table, post)
    assert "OMEN" in table.reader.read("rolls.json")


def test_a_revealed_secret_survives_an_edit_unless_it_is_reworded(table):
    post = table.player1.write("One [gm]PLOT[/gm]")
    reveal(table, post)
    edit(table.player1, post, "Two [gm]PLOT[/gm] [gm]NEWER PLAN[/gm]")
    assert "PLOT" in table.player2.read() and "NEWER PLAN" not in table.player2.read()
    edit(table.player1, post, "Two [gm]PLOT THICKENS[/gm]")
    assert "THICKENS" not in table.player2.read()


def test_a_characters_new_player_gets_its_old_secrets_only_from_the_gm(table):
    text = "[note=Brisa]FORBRISA[/note] [note=player1]FORPLAYER[/note]"
    post, brisa = table.gm.write(text), table.player1.character
    Character.objects.filter(pk=brisa.pk).update(seat=table.player2.seat)
    edit(table.gm, post, f"Listen. {text}")
    assert "FORBRISA" not in table.player2.read()
    path = f"characters/{brisa.number}/secrets/"
    assert table.player2.get(path).status_code == 404
    table.gm.send(path, {"seat": table.player2.seat.number})
    assert "FORBRISA" in table.player2.read() and "FORPLAYER" not in table.player2.read()
    assert "FORBRISA" in table.player1.read() and "FORBRISA" not in table.reader.read()


def test_a_quote_leaves_out_secrets_even_for_those_who_see_them(table):
    post = table.player1.write("Run! [gm]PLOT[/gm] [roll]2d6[/roll]", character=1)
    form = table.gm.form(path=f"p/{post.key}/quote/")
    assert form["body"] == '[quote="Brisa"]\nRun! (roll: 2d6)\n[/quote]\n'
    assert form.send().status_code == 302
    assert len(table.rolls()) == 1
