import pytest

from tests.table import Form


def sheet_form(person, path):
    return person.form("sheet", path)


@pytest.mark.parametrize("game", ["torchbearer", "torg"])
def test_every_pregen_can_be_taken_and_survives_its_own_form(new_table, game):
    table = new_table(game)
    for n, pregen in enumerate(table.campaign.rulebook.pregens):
        url = table.player1.send(f"characters/new/sheet/?from={n}", {"take": n}).url
        assert sheet_form(table.player1, url + "edit/").send().url == url
        character = table.campaign.characters.get(name=pregen.name)
        assert (character.sheet, character.version) == (pregen.sheet.model_dump(mode="json"), 1)


def test_a_bad_sheet_is_marked_and_kept(table):
    form = sheet_form(table.player1, "characters/new/sheet/")
    response = form.send({"f-name": "Odo", "f-nerve": "lots"})
    assert response.status_code == 422
    assert "Nerve must be a whole number from 0 to 99" in response.text
    assert form.again(response)["f-name"] == "Odo"


def test_two_characters_cannot_share_a_name_however_it_is_typed(table):
    form = sheet_form(table.player1, "characters/new/sheet/")
    assert "already a character" in form.send({"f-name": " zoe\u0308  o'hara"}).text


def test_once_play_has_begun_the_table_sees_a_players_own_change(table):
    sheet_form(table.player1, "characters/1/edit/").send({"f-nerve": "4"})
    assert table.posts() == []
    table.gm.move("call")
    sheet_form(table.player1, "characters/1/edit/").send({"f-nerve": "9"})
    assert "Nerve 4 → 9" in table.player2.read()
    assert "Nerve 4 → 9" in table.reader.read("characters/1/history/")
    table.player1.move("roll")
    assert table.rolls()[0]["rolls"][0]["notation"] == "1d6+9"


def test_saving_a_sheet_keeps_what_play_changed_meanwhile(table):
    form = sheet_form(table.player1, "characters/1/edit/")
    table.gm.move("call")
    table.player1.move("roll", luck=True)
    form.send({"f-nerve": "5"})
    sheet = table.player1.character.sheet
    assert (sheet["nerve"], sheet["luck"]) == (5, 0)


def test_a_clash_with_play_is_shown_and_only_the_players_own_changes_are_kept(table):
    form = sheet_form(table.player1, "characters/1/edit/")
    table.gm.move("call")
    table.player1.move("roll", luck=True)
    response = form.send({"f-luck": "7"})
    assert "Luck 1 → 0" in response.text
    assert table.player1.character.sheet["luck"] == 0
    Form(table.player1, response.text, "sheet", form.page).send()
    assert table.player1.character.sheet["luck"] == 7


def test_an_npc_is_a_name_and_a_number_easy_to_copy_and_unseen_by_players(table):
    table.gm.send("characters/new/npc/", {"name": "Kobold", "number": "2"})
    for _ in range(2):
        table.gm.send("characters/3/copy/")
    npcs = table.campaign.characters.filter(npc=True).order_by("number")
    assert [(npc.name, npc.sheet["nerve"]) for npc in npcs] == [
        ("Kobold", 2),
        ("Kobold 2", 2),
        ("Kobold 3", 2),
    ]
    assert "Kobold" not in table.player1.read("characters/")
    assert table.player1.get("characters/3/").status_code == 404


@pytest.mark.parametrize("game", ["torchbearer", "torg"])
@pytest.mark.parametrize("number", [0, 99])
def test_a_quick_npc_at_the_edge_is_made_or_refused_in_words(new_table, game, number):
    table = new_table(game)
    response = table.gm.send("characters/new/npc/", {"name": "Giant", "number": number})
    made = table.campaign.characters.filter(npc=True).exists()
    assert response.status_code == (302 if made else 422)
    assert table.gm.get("gm/").status_code == 200


def test_an_expired_sign_in_keeps_a_sheet(table):
    player, form = table.player1, sheet_form(table.player1, "characters/1/edit/")
    player.client.logout()
    response = form.send({"f-nerve": "7"})
    assert response.status_code == 401
    player.client.force_login(player.user)
    Form(player, response.text, None, form.page).send()
    assert table.campaign.characters.get(number=1).sheet["nerve"] == 7
