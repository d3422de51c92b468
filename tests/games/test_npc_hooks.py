"""What each game tells the site of its NPCs."""

import pytest

from games import fields
from games.refusal import Refusal
from games.registry import GAMES
from games.torchbearer.conditions import Condition
from games.torchbearer.sheet import Rating
from games.torg.damage import Damage

TORG, TORCHBEARER = GAMES["torg"], GAMES["torchbearer"]


def test_a_squads_possibilities_move_together_from_what_each_has_left():
    before = TORG.quick_npc(9).but(stormer=True, possibilities=3)
    member = before.but(possibilities=1, spent=2, damage=Damage(shock=2))
    after = before.but(possibilities=5, damage=Damage(wounds=1), notes="Elite")
    assert TORG.following(member, before, after) == member.but(possibilities=3, notes="Elite")
    assert TORG.following(member, before, before.but(possibilities=0)).possibilities == 0


@pytest.mark.parametrize(
    ("damage", "words", "fallen"),
    [
        (Damage(), "", False),
        (Damage(down=True), "knocked down", False),
        (Damage(shock=9, wounds=1), "knocked out: 1 wound and 9 shock", True),
    ],
)
def test_a_troopers_damage_is_told_in_a_few_words(damage, words, fallen):
    sheet, settings = TORG.quick_npc(9).but(damage=damage), TORG.settings_type()
    assert (TORG.hurt(settings, sheet), TORG.has_fallen(settings, sheet)) == (words, fallen)


def test_a_quick_npcs_weapon_needs_a_name():
    values = fields.read(TORG.npc_kit, fields.filled(TORG.npc_kit, {"damage": 15}))
    with pytest.raises(Refusal, match="Name the weapon"):
        TORG.equipped(TORG.quick_npc(9), values)


def test_a_copy_of_a_dead_monster_has_no_conditions_or_marks():
    fresh, settings = TORCHBEARER.quick_npc(4), TORCHBEARER.settings_type()
    marked = fresh.ratings | {"Nature": Rating(value=4, passes=2, fails=1)}
    dead = fresh.but(ratings=marked, conditions=(Condition.INJURED, Condition.DEAD), taxed=1)
    assert TORCHBEARER.hurt(settings, dead) == "Injured, Dead"
    assert [TORCHBEARER.has_fallen(settings, each) for each in (fresh, dead)] == [False, True]
    assert TORCHBEARER.copied(dead) == fresh
