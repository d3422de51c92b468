"""Editing a sheet a section at a time."""

import re

import pytest

from games import sections
from tests.table import Form


def section(person, key, number=1):
    page = person.get(f"characters/{number}/edit/{key}/", headers={"HX-Request": "true"}).text
    return Form(person, page, None, "")


@pytest.mark.parametrize("game", ["dare", "torchbearer", "torg"])
def test_every_section_has_one_edit_on_the_page_and_in_the_side(new_table, game):
    table = new_table(game)
    rulebook = table.campaign.rulebook
    table.gm.send("characters/new/npc/", {"name": "Ogre", "number": 4})
    for person, number, npc in ((table.player1, 1, False), (table.gm, 3, True)):
        stored = table.campaign.characters.get(number=number).sheet
        layout = rulebook.sheet_fields(rulebook.sheet_type.model_validate(stored), npc=npc)
        keys = [each.key for each in sections.sections(sections.named("", layout))]
        for path in (f"characters/{number}/", f"t/1/side/?side={number}"):
            linked = re.findall(r'<a id="change-\d-([\w-]+)"', person.read(path))
            assert {key: linked.count(key) for key in keys} == dict.fromkeys(keys, 1)
    assert "/edit/" not in table.player2.read("characters/1/")


def test_saving_a_section_changes_nothing_else_and_returns_to_it(new_table):
    table = new_table("torchbearer")
    player = table.player1
    section(player, "weapons").send({"f-weapon_0": "axe", "f-weapon_0_attack": "+1D"})
    # The weapons' form would now spell it as the inventory does.
    section(player, "inventory").send({"f-item_0": "Axe", "f-item_0_count": "1"})
    form = player.form("sheet", "characters/1/edit/aims/")
    section(table.gm, "details").send({"f-name": "Wren", "f-stock": "Elf"})
    before = player.character.sheet
    saved = form.send({"f-goal": "Get out", "f-will": "1"})
    assert saved.url == table.url("characters/1/#change-1-aims")
    assert (player.character.name, player.character.sheet) == ("Wren", before | {"goal": "Get out"})
    assert before["weapons"][0]["name"] == "axe"


def test_two_tabs_that_each_add_a_row_keep_both(new_table):
    player = new_table("torg").player1
    row = f"f-skill_{len(player.character.sheet['skills'])}"
    first, second = section(player, "skills"), section(player, "skills")
    first.send({row: "taunt", f"{row}_adds": "1"})
    refused = second.send({row: "charm", f"{row}_adds": "2"}, htmx=True)
    assert "changed while you were editing" in refused.text
    second.again(refused).send()
    added = [(skill["name"], skill["adds"]) for skill in player.character.sheet["skills"][-2:]]
    assert added == [("taunt", 1), ("charm", 2)]


def test_a_renaming_is_not_overwritten_unseen(table):
    untouched, renaming = section(table.player1, "details"), section(table.player1, "details")
    section(table.gm, "details").send({"f-name": "Wren"})
    untouched.send({"f-nerve": "5"})
    refused = renaming.send({"f-name": "Ida"}, htmx=True)
    assert "Meanwhile it became: Wren" in refused.text and table.player1.character.name == "Wren"
    renaming.again(refused).send()
    assert (table.player1.character.name, table.player1.character.sheet["nerve"]) == ("Ida", 5)


@pytest.mark.parametrize("game", ["torchbearer", "torg"])
def test_a_clash_over_the_notes_names_them(new_table, game):
    table = new_table(game)
    late = section(table.player1, "notes")
    section(table.gm, "notes").send({"f-notes": "Owes the guild"})
    assert table.campaign.events.latest("id").summary == "Brisa’s sheet was edited: Notes."
    refused = late.send({"f-notes": "Paid up"}, htmx=True).text
    assert "while you were editing it (Notes)." in refused
    assert "Owes the guild" in refused and "Paid up" in refused
