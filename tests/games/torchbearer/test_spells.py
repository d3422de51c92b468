"""Spells: on the sheet, cast, given back and prepared."""

import pytest

from games import fields
from games.torchbearer import GAME, deeds
from games.torchbearer.sheet import Spell
from tests.games.torchbearer.delve import ADA, BO, GM, dice, refused

GLOW, HUSH = "Glow", "Hush"
BOTH = (GLOW, HUSH)


@pytest.fixture(autouse=True)
def caster(t):
    t.rate(ADA, Arcanist=3)
    spells = (Spell(name=GLOW, skill="Arcanist", notes="Ob 2."), Spell(name=HUSH, skill="Arcanist"))
    t.edit(ADA, spells=spells, prepared=BOTH)


def cast(t, spell=GLOW):
    t.move(ADA, "cast", spell=spell, faces=dice(2, 3))
    t.move(GM, "amend", ob=2)


def edited(sheet, **changes):
    layout = GAME.sheet_fields(sheet, npc=False)
    return GAME.read_sheet(sheet, fields.read(layout, fields.filled(layout, changes)))


def test_casting_is_a_test_of_the_spells_skill_that_uses_it_up(t):
    assert t.preview(ADA, "cast").lines[-1] == "Ob 2."
    cast(t)
    assert (t.sheet(ADA).prepared, t.marks("Arcanist"), t.turn) == ((HUSH,), (3, 1, 0), 2)
    assert t.told() == ["Glow (Arcanist), Ob 2 — passes"]
    with refused("Glow is not prepared"):
        t.move(ADA, "cast", spell=GLOW)
    cast(t, HUSH)
    with refused("has none prepared"):
        t.move(ADA, "cast", spell=HUSH)
    with refused("not offered"):
        t.move(BO, "cast")


def test_a_called_test_can_use_a_spell_of_its_own_skill_only(t):
    t.call("Scout")
    assert "spell" not in fields.prefilled(t.offer(ADA, "roll").fields)
    t.move(GM, "amend", skill="Arcanist")
    t.move(ADA, "roll", spell=HUSH, faces=dice(2, 3))
    assert t.sheet(ADA).prepared == (GLOW,)


def test_a_spell_left_open_for_help_is_used_up_only_by_the_roll(t):
    t.move(ADA, "cast", spell=HUSH, when="open")
    assert (t.sheet(ADA).prepared, t.procedure.title(t.table)) == (BOTH, "Ada: Arcanist (Hush)")
    t.move(ADA, "roll", faces=dice(2, 3))
    assert t.sheet(ADA).prepared == (GLOW,)


def test_the_gm_has_a_spells_notes_at_hand_to_set_its_ob(t):
    t.move(ADA, "cast", faces=dice(2, 3))
    assert (t.card(gm=True).sides[0].spell_notes, t.card(BO).sides[0].spell_notes) == ("Ob 2.", "")


def test_two_open_tests_cannot_use_one_spell(t):
    t.move(ADA, "cast", when="open")
    t.move(ADA, "cast", when="open")
    t.move(ADA, "roll", faces=dice(2, 3))
    with refused("Glow is not prepared"):
        t.move(ADA, "roll", spell=GLOW)


@pytest.mark.parametrize(("by", "key"), [(ADA, "withdraw"), (GM, "cancel")])
def test_a_test_that_is_called_off_gives_the_spell_back(t, by, key):
    t.move(ADA, "cast", against=BO)
    t.move(ADA, "lock")
    assert t.sheet(ADA).prepared == (HUSH,)
    t.move(by, key)
    assert t.sheet(ADA).prepared == BOTH


@pytest.mark.parametrize("remembered", [deeds.KEPT, 2])
def test_a_void_gives_the_spell_back_and_the_new_roll_uses_it_again(t, monkeypatch, remembered):
    monkeypatch.setattr(deeds, "KEPT", remembered)
    cast(t)
    t.void(0)
    assert t.sheet(ADA).prepared == BOTH
    t.move(ADA, "roll", faces=dice(2, 3))
    assert t.sheet(ADA).prepared == (HUSH,)


def test_a_void_does_not_give_back_a_spell_that_was_prepared_and_cast_again(t):
    cast(t)
    t.move(GM, "town")
    t.move(ADA, "prepare")
    cast(t)
    t.void(0)
    assert t.sheet(ADA).prepared == (HUSH,)


def test_preparing_costs_a_check_in_camp_once_a_camp_and_nothing_in_town(t):
    t.edit(ADA, prepared=())
    with refused("not offered"):
        t.move(ADA, "prepare")
    t.move(GM, "camp")
    with refused("costs a check, and Ada has none"):
        t.move(ADA, "prepare")
    t.edit(ADA, checks=2)
    with refused("Tick a spell"):
        t.move(ADA, "prepare", spells=[])
    t.move(ADA, "prepare", spells=[HUSH])
    assert (t.sheet(ADA).prepared, t.sheet(ADA).checks) == ((HUSH,), 1)
    with refused("once in this camp"):
        t.move(ADA, "prepare")
    t.move(GM, "adventure")
    t.move(GM, "camp")
    t.edit(ADA, checks=1)
    t.move(ADA, "prepare", spells=[GLOW])
    assert (t.sheet(ADA).prepared, t.sheet(ADA).checks) == ((GLOW,), 0)
    t.move(GM, "town")
    t.move(ADA, "prepare", spells=[HUSH])
    t.move(ADA, "prepare")
    assert t.sheet(ADA).prepared == BOTH


def test_voiding_the_cast_returns_the_check_that_prepared_it_again(t):
    cast(t)
    t.move(GM, "camp")
    t.move(GM, "award-checks", about=ADA)
    t.move(ADA, "prepare")
    t.void(0)
    assert (t.sheet(ADA).prepared, t.sheet(ADA).checks, t.sheet(ADA).rested) == (BOTH, 1, ())


def test_spells_are_added_renamed_and_forgotten_on_the_sheet(t):
    sheet = t.sheet(ADA)
    assert edited(sheet) == sheet
    after = edited(
        sheet, spell_0="", spell_1=" Deep  Hush ", spell_2="Ward", spell_2_prepared=False
    )
    assert [(each.name, each.skill) for each in after.spells] == [
        ("Deep Hush", "Arcanist"),
        ("Ward", "Arcanist"),
    ]
    assert after.prepared == ("Deep Hush",)
    with refused("GLOW is on the sheet already"):
        edited(sheet, spell_2="GLOW")
    with refused("Give the new spell a name"):
        edited(sheet, spell_2_notes="Ob 3.")
