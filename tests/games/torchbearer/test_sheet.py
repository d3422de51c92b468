import pytest

from games import fields
from games.torchbearer import GAME, inventory
from games.torchbearer.sheet import Sheet
from games.torchbearer.skills import BASES
from tests.games.torchbearer.delve import ADA, dice, refused


def edited(sheet, *, npc=False, **values):
    layout = GAME.sheet_fields(sheet, npc=npc)
    return GAME.read_sheet(sheet, fields.read(layout, fields.filled(layout, values)))


@pytest.mark.parametrize("pregen", GAME.pregens, ids=lambda pregen: pregen.name)
def test_a_pregen_fits_its_slots_and_survives_an_untouched_form(pregen):
    assert not inventory.overfull(pregen.sheet.items, pregen.sheet.pack)
    assert edited(pregen.sheet) == pregen.sheet


def test_an_untouched_form_keeps_all_that_play_has_written(t):
    t.play_test("Scout", 1, dice(4, 4), trait="for:Bold")
    t.play_test("Cook", 1, dice(0, 5), nature=True)
    t.play_test("Cook", 1, dice(0, 2))
    t.call("Juggler", base="Health")
    t.move(ADA, "roll", faces=dice(3, 3))
    assert edited(t.sheet(ADA)) == t.sheet(ADA)
    assert edited(GAME.quick_npc(9), npc=True) == GAME.quick_npc(9)


@pytest.mark.parametrize(
    ("field", "most"), [("will", 6), ("nature", 7), ("circles", 10), ("lore_master", 6)]
)
def test_ratings_stop_at_their_limits(field, most):
    edited(Sheet(), **{field: most})
    with refused(f"from 0 to {most}"):
        edited(Sheet(), **{field: most + 1})


def test_a_custom_skill_is_allowed_but_nothing_is_listed_twice():
    sheet = edited(Sheet(), custom_0="Juggler", custom_0_value=2, custom_0_base="Health")
    assert (sheet.dice("Juggler"), sheet.base("Juggler")) == (2, "Health")
    with refused("on the sheet already"):
        edited(sheet, custom_1=" scout", custom_1_value=2)
    with refused("on the sheet already"):
        edited(sheet, trait_0="Bold", trait_1="BOLD")


@pytest.mark.parametrize(
    ("pack", "slot", "room"),
    [
        ("", "Head", 1),
        ("", "Torso", 3),
        ("Satchel", "Torso", 2),
        ("Backpack", "Torso", 1),
        ("Satchel", "Pack", 3),
        ("Backpack", "Pack", 6),
    ],
)
def test_a_slot_holds_only_so_much(pack, slot, room):
    sheet = edited(Sheet(), pack=pack, item_0="Sack", item_0_slot=slot, item_0_size=room)
    whole = 3 if slot == "Torso" else room
    with refused(f"{slot} has room for {whole}, and this takes {whole + 1}"):
        edited(sheet, item_1="Stone", item_1_slot=slot)


def test_eighteen_skills_fall_back_on_will_and_fifteen_on_health():
    assert [list(BASES.values()).count(base) for base in ("Will", "Health")] == [18, 15]


def test_the_facts_show_what_an_edit_changed():
    before, after = GAME.facts(Sheet()), GAME.facts(edited(Sheet(), scout=3, fate=2, taxed=1))
    assert dict(after.items() - before.items()) == {"Scout": "3", "Fate": "2", "Nature": "3 of 4"}
