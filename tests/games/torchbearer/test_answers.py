"""No answer is ignored in silence, and no default does harm."""

import pytest

from games import fields
from games.refusal import Refusal
from games.torchbearer import GAME
from games.torchbearer.conditions import HARDSHIPS
from games.torchbearer.inventory import Item
from games.torchbearer.sheet import Sheet
from games.torchbearer.state import NEVER_SPEND
from tests.games.harness import LoadedDice
from tests.games.replay import twin
from tests.games.torchbearer.delve import ADA, BO, CY, GM, RAT, SIX, dice, refused

TYPED = {"skill": "Hunter", "their_skill": "Hunter", "related": "Cook", "their_related": "Cook"}


def another_answer(field):
    shown = field.prefilled()
    if isinstance(field, fields.Text):
        return [TYPED.get(field.name, "other words")]
    if isinstance(field, fields.Number):
        return [str(2 if field.initial == 1 else 1)]
    if isinstance(field, fields.Flag):
        return [] if shown else ["on"]
    others = [each.value for each in field.options if not each.blocked and each.value not in shown]
    return others[-1:] or shown[1:]


def ignored(t, by, key, **base):
    """The fields of that move which can be changed with no effect and no refusal."""
    offer = t.offer(by, key)
    plain = fields.filled(offer.fields, base)

    def result(answers):
        other, loaded = twin(t), LoadedDice(len(t.entries), [1] * 40)
        other.play(offer, answers, loaded)
        return other.table, other.finished, other.said()

    found, usual = [], result(plain)
    for field in fields.flatten(offer.fields):
        answers = plain | {field.name: another_answer(field)}
        try:
            if answers != plain and result(answers) == usual:
                found.append(field.name)
        except Refusal:
            pass
    return found


def test_every_answer_in_a_call_counts_or_is_refused(t):
    assert ignored(t, GM, "call", who=ADA, skill="Scout", ob=2) == []
    assert ignored(t, GM, "call", who=ADA, skill="Scout", against=RAT) == []
    t.versus()
    assert ignored(t, GM, "amend") == []


def test_every_answer_in_a_twist_counts_or_is_refused(t):
    t.call()
    t.move(ADA, "roll", faces=dice(0, 3))
    assert ignored(t, GM, "twist") == []
    with refused("Name the next test’s skill"):
        t.move(GM, "twist", against=RAT, stakes="It bites.")


@pytest.mark.parametrize("how", [{"when": "now"}, {"when": "open"}, {"against": BO}])
def test_every_answer_in_a_players_own_test_counts_or_is_refused(t, how):
    t.edit(ADA, persona=3, items=(Item(name="Rope", slot="Belt"),))
    # Against a companion both lock first, so it is always left open; the preview says so.
    assert ignored(t, ADA, "test", skill="Scout", **how) == ["when"] * ("against" in how)


def test_every_answer_in_starting_a_conflict_counts_or_is_refused(t):
    assert ignored(t, GM, "conflict", foes=[RAT]) == []
    with refused("Ada is not taking part"):
        t.move(GM, "conflict", foes=[RAT], captain=ADA, party=[BO, CY])


def test_what_is_chosen_on_leaving_a_test_open_is_offered_again_for_the_roll(t):
    t.edit(ADA, persona=1)
    t.move(ADA, "test", skill="Scout", when="open", trait="for:Bold", persona=1)
    assert (t.pool(), t.sheet(ADA).persona) == ("5D", 1)
    t.edit(ADA, persona=0)
    assert t.pool() == "4D"


@pytest.mark.parametrize(
    ("answer", "reason"), [({"within": True}, "counts only"), ({"reason": "axe"}, "±D or ±s")]
)
def test_half_a_choice_for_a_roll_is_refused(t, answer, reason):
    t.call()
    with refused(reason):
        t.move(ADA, "roll", **answer)


def test_asking_to_spend_on_a_pass_outweighs_the_standing_order(t):
    t.recast(ADA, orders=frozenset({NEVER_SPEND}))
    t.edit(ADA, fate=1)
    t.call(ob=1)
    t.move(ADA, "roll", faces=[SIX, 1, 1], press=True)
    assert t.waiting() == {(ADA, "stand")}


def saved(sheet, *, npc=False, **changes):
    layout = GAME.sheet_fields(sheet, npc=npc)
    return GAME.read_sheet(sheet, fields.read(layout, fields.filled(layout, changes)))


@pytest.mark.parametrize(
    "name",
    ["will", "health", "nature", "resources", "circles", "might", "level", "fate", "item_0_count"],
)
def test_a_cleared_number_on_a_sheet_is_refused(name):
    with pytest.raises(Refusal):
        saved(Sheet(items=(Item(name="Torch", slot="Belt", count=4),)), **{name: None})


def test_an_npc_can_lose_any_ability_but_its_nature():
    assert "Will" not in saved(Sheet(), npc=True, will=None).ratings
    with pytest.raises(Refusal):
        saved(Sheet(), npc=True, nature=None)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"custom_0_value": 3}, "new skill a name"),
        ({"trait_0_level": 2}, "new trait a name"),
        ({"item_0_count": 3}, "new item a name"),
        ({"conditions": ["Fresh", "Angry"]}, "Nobody is Fresh"),
    ],
)
def test_what_a_sheet_cannot_keep_is_refused(changes, reason):
    with refused(reason):
        saved(Sheet(), **changes)


def test_a_new_item_goes_wherever_it_fits():
    first = saved(Sheet(), item_0="Rope", item_1="Ladder", item_1_size=3)
    assert [item.slot for item in first.items] == ["Belt", "Torso"]
    assert saved(Sheet(), item_0="Rope", pack="Satchel").items[0].slot == "Pack"
    with refused("no room for Boat"):
        saved(first, item_2="Boat", item_2_size=6)


@pytest.mark.parametrize("name", ["Torch", "Twine", "Waterproof cloak"])
def test_only_food_is_eaten_by_default(t, name):
    t.edit(ADA, items=(Item(name=name, slot="Belt"),))
    t.afflict(ADA, "Hungry and Thirsty")
    with refused("Choose what Ada eats"):
        t.move(ADA, "eat")
    t.edit(ADA, items=(*t.sheet(ADA).items, Item(name="Fresh rations", slot="Belt")))
    t.move(ADA, "eat")
    assert (t.sheet(ADA).carried, t.conditions()) == ([name], [])


def test_nobody_is_killed_by_default(t):
    t.afflict(ADA, *HARDSHIPS)
    with refused("Choose a condition"):
        t.move(GM, "award-condition", about=ADA)
