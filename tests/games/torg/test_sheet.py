import pytest

from games import fields
from games.torg import GAME
from games.torg.damage import Damage
from games.torg.sheet import Sheet, Skill, Weapon
from tests.games.torg.scene import refused

HURT = Sheet(damage=Damage(wounds=2, shock=3, shock_age=20, k_age=90, down=True), spent=4)


def edited(sheet, npc=False, **values):
    layout = GAME.sheet_fields(sheet, npc=npc)
    return GAME.read_sheet(sheet, fields.read(layout, fields.filled(layout, values)))


@pytest.mark.parametrize("npc", [False, True])
def test_an_untouched_form_changes_nothing(npc):
    for sheet in (Sheet(), HURT, GAME.quick_npc(9), *(pregen.sheet for pregen in GAME.pregens)):
        assert edited(sheet, npc) == sheet


def test_skills_and_weapons_are_added_however_they_are_typed_and_removed_by_name():
    sheet = edited(
        Sheet(),
        skill_0=" Fire  COMBAT",
        skill_0_adds="+3",
        skill_4="conjuration",
        skill_4_attribute="Mind",
        skill_4_adds=1,
        weapon_0="Pistol",
        weapon_0_skill="Fire Combat",
        weapon_0_damage=15,
    )
    assert sheet.skills == (
        Skill(name="fire combat", attribute="Dexterity", adds=3),
        Skill(name="conjuration", attribute="Mind", adds=1),
    )
    assert sheet.weapons == (Weapon(name="Pistol", damage=15, skill="fire combat"),)
    assert edited(sheet, skill_0="").skills == sheet.skills[1:]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"skill_0": "juggling", "skill_0_adds": 1}, "choose its attribute"),
        ({"skill_0": "dodge"}, "needs its adds"),
        ({"skill_0": "mind", "skill_0_adds": 1}, "is an attribute"),
        ({"skill_0": "dodge", "skill_0_adds": 1, "skill_1": "Dodge"}, "listed twice"),
        ({"weapon_0": "Axe"}, "needs its damage"),
        ({"toughness": 0}, "from 1 to 99"),
    ],
)
def test_a_fault_in_a_sheet_is_named(values, cause):
    with refused(cause):
        edited(Sheet(), **values)


def test_every_change_to_a_number_shows_among_the_facts():
    sheet = GAME.pregens[0].sheet
    for field in fields.flatten(GAME.sheet_fields(sheet, npc=False)):
        if isinstance(field, fields.Number) and field.initial is not None:
            changed = edited(sheet, **{field.name: field.initial + 1})
            assert GAME.facts(changed) != GAME.facts(sheet), field.name


def test_the_pregenerated_characters_are_built_on_equal_points():
    for pregen in GAME.pregens:
        assert sum(pregen.sheet.attributes.values()) == 66
        assert sum(skill.adds for skill in pregen.sheet.skills) == 16
