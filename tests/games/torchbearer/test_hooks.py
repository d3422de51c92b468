"""What the game tells the site, for undo and for copying a sheet."""

from games.torchbearer import GAME
from games.torchbearer.state import ALWAYS_HELP
from tests.games.torchbearer.delve import ADA, BO, CY, GM, RAT, dice


def test_the_tables_facts_are_its_phase_turn_light_and_house_rule(t):
    t.move(GM, "light", kind="candle", bearer=BO)
    t.turns(1)
    assert GAME.table_facts(t.table) == {
        "Phase": "Adventure",
        "Turn": "2",
        "Light": "Bo’s candle: 3 turns left",
        "Checks by the book": "off",
    }


def test_only_the_phase_and_the_rule_for_traits_bear_on_a_roll(t):
    def changed_by(key, **values):
        before = {who: GAME.bearing_on_rolls(t.table, who) for who in (ADA, CY, RAT)}
        t.move(GM, key, **values)
        return {who for who in before if GAME.bearing_on_rolls(t.table, who) != before[who]}

    assert changed_by("light") == changed_by("add-turn") == set()
    assert changed_by("settings", by_the_book=True) == {ADA}
    assert changed_by("camp") == {ADA, CY}


def test_a_test_involves_its_sides_and_a_helper_by_standing_order(t):
    t.recast(BO, orders=frozenset({ALWAYS_HELP}))
    t.versus()
    t.move(ADA, "roll", faces=dice(1, 4))
    assert t.procedure.involved() == {ADA, BO, RAT}


def test_a_conflict_involves_every_member_of_each_side(t):
    t.move(GM, "conflict", foes=[RAT], captain=ADA, party=[ADA, CY], disposition=4)
    assert t.procedure.involved() == {ADA, CY, RAT}


def test_a_copy_has_none_of_what_befell_the_original(t):
    fresh = t.sheet(ADA)
    t.play_test("Fighter", 0, dice(2, 2), trait="against:Bold")
    t.afflict(ADA, "Injured")
    t.edit(ADA, taxed=2)
    assert GAME.copied(t.sheet(ADA)) == fresh
