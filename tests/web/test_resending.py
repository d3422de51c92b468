"""A draft that our script sends acts once, however it is reworded. Plain requests are as before."""

from itertools import count

import pytest

from pbp.writing.models import Draft

_saves = count(1)
ROLL = " [roll]2d6[/roll]"


def scripted(form, page="phone", key="k1", **changes):
    """As drafts.js sends it."""
    version = form.data.get("draft", ["0"])[0]
    draft = f"{version}:{page}:{next(_saves)}"
    return form.send(htmx=True, draft=draft, draft_key=key, **changes)


def save(person, body, base=0, writer="phone", key="k1", place="t/1/reply/", nth=None):
    fields = {"place": place, "body": body, "base": base, "writer": writer, "key": key}
    return person.send("draft/", {**fields, "count": nth or next(_saves)})


def sources(table):
    return [post.source for post in table.posts() if post.source]


def test_a_reworded_resend_neither_posts_nor_rolls_and_can_be_an_edit(table):
    form = table.player1.form()
    scripted(form, body="Frist" + ROLL)
    response = scripted(form, body="First" + ROLL)
    assert response.status_code == 422 and "It went through" in response.text
    assert 'value="edit"' in response.text and sources(table) == ["Frist" + ROLL]
    for _ in range(2):
        assert scripted(form, body="First" + ROLL, resent="edit", revision=0).status_code == 200
    assert (sources(table), len(table.rolls())) == (["First" + ROLL], 1)
    assert len(table.posts()[-1].edits) == 1


@pytest.mark.parametrize("htmx", [True, False])
@pytest.mark.parametrize("has_draft", [True, False])
def test_a_plain_resend_with_new_text_is_a_new_post_as_released(table, htmx, has_draft):
    if has_draft:
        save(table.player1, "Fri")
    form = table.player1.form()
    for body in ("Frist", "Frist", "First"):
        form.send(body=body, htmx=htmx)
    assert sources(table) == ["Frist", "First"]


def test_a_resend_cannot_change_a_roll_or_cover_a_later_edit(table):
    form = table.player1.form()
    scripted(form, body="Frist" + ROLL)
    other_dice = {"body": "Frist [roll]d20[/roll]"}
    assert 'value="edit"' not in scripted(form, **other_dice).text
    assert "cannot add, change" in scripted(form, **other_dice, resent="edit", revision=0).text
    table.gm.form("editor", f"p/{table.posts()[-1].key}/edit/").send(body="Hush" + ROLL)
    late = scripted(form, body="First" + ROLL, resent="edit", revision=0)
    assert "edited while you were writing" in late.text
    assert (sources(table), len(table.rolls())) == (["Hush" + ROLL], 1)


def test_a_move_that_can_be_made_again_is_not_when_it_is_resent(table):
    form = table.gm.form(None, f"t/1/move/{table.gm.token('call')}/")
    scripted(form)
    changed = scripted(form, **{"f-height": 9})
    assert "It went through" in changed.text and 'value="new"' not in changed.text
    assert "no text that you can edit" in scripted(form, body="A chasm").text
    save(table.gm, "A chasm", place=f"t/1/move/{table.gm.token('call')}/")
    assert scripted(form, body="A chasm", resent="drop").status_code == 200
    assert len(table.open_tests()) == 1 and not Draft.objects.exclude(body="")


@pytest.mark.parametrize("key", ["k1", ""])
@pytest.mark.parametrize("with_script", [True, False])
def test_a_draft_that_one_device_sent_is_not_posted_by_another(table, key, with_script):
    save(table.player1, "Hello", key=key)
    phone, laptop = table.player1.form(), table.player1.form()
    if with_script:
        scripted(phone, key=phone["draft_key"])
    else:
        phone.send()
    table.player1.form().send(body="And later")
    response = scripted(laptop, "laptop", laptop["draft_key"])
    assert "It went through" in response.text and laptop.again(response)["body"] == ""
    assert sources(table) == ["Hello", "And later"]


def test_one_players_key_means_nothing_for_another(table):
    for player in (table.player1, table.player2):
        scripted(player.form(), body=player.name)
    assert sources(table) == ["player1", "player2"]


def test_words_added_offline_to_a_sent_draft_are_kept_and_its_late_saves_are_not(table):
    form, early = table.player1.form(), next(_saves)
    scripted(form, body="Hello")
    assert save(table.player1, "Hel", nth=early).json()["late"]
    assert save(table.player1, "Hello").json()["sent"]
    assert table.player1.form()["body"] == ""
    assert save(table.player1, "Hello again", writer="laptop").status_code == 200
    assert table.player1.form()["body"] == "Hello again"


def test_a_saved_edit_is_not_revived_as_a_draft(table):
    key = table.player1.write("Frist").key
    scripted(table.player1.form("editor", f"p/{key}/edit/"), body="First")
    assert save(table.player1, "First", place=f"p/{key}/edit/0").json()["sent"]


@pytest.mark.parametrize("draft", ["", "x", "1:é:1", f"0:a:{10**30}", "0:a\0:1"])
def test_a_malformed_draft_field_does_not_stop_a_post(table, draft):
    table.player1.form().send(body="Hello", draft=draft, draft_key="\0" * 99, htmx=True)
    assert sources(table) == ["Hello"]


def test_the_address_of_a_refused_reply_leads_back_to_the_thread(table):
    assert table.player1.get("t/1/reply/").url == table.url("t/1/?page=last#composer")
    assert table.player1.get("t/99/reply/").status_code == 404


def test_a_resent_move_says_which_choices_stand(torg_table):
    gm = torg_table.gm
    form = gm.form(None, f"t/1/move/{gm.token('award', about=1)}/")
    scripted(form, **{"f-number": 2})
    answer = scripted(form, **{"f-number": 3}).text
    assert "The move stands as you first sent it" in answer and "2 possibilities" in answer
