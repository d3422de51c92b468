"""A conflict by post: the opponents' dice fall with the players', so that nobody comes twice."""

import itertools
import random

import pytest

from games import fields
from games.torchbearer.conflict.actions import Action
from tests.games.harness import LoadedDice
from tests.games.torchbearer.delve import ADA, BO, CY, GM, RAT, SIX, WYRM, Delve, dice, refused


def scripted(t, ours, theirs, **options):
    """Ada, Bo and Cy act in that order. The GM scripts ahead, on starting the conflict."""
    t.move(GM, "conflict", type="kill", foes=[RAT], captain=ADA, disposition=60)
    t.move(GM, "script", action_1=theirs, action_2=theirs, action_3=theirs, **options)
    t.move(ADA, "roll", faces=dice(1, 3))
    t.move(GM, "points", points_1=20, points_2=20, points_3=20, start_0=60)
    t.move(ADA, "script", action_1=ours, action_2=ours, action_3=ours)


def visits_to_finish_the_exchange(t, rng):
    """Whoever is awaited comes, and does all that they are awaited for."""
    visits = []
    while t.procedure.position.exchange == 1:
        (offer,) = (each for each in t.offers() if each.waiting)
        visits.append(offer.by)
        t.play(offer, fields.prefilled(offer.fields), LoadedDice(len(t.entries), rng=rng))
    return [who for who, _ in itertools.groupby(visits)]


@pytest.mark.parametrize(("ours", "theirs"), list(itertools.product(Action, Action)))
def test_a_scripted_exchange_costs_each_player_one_visit_and_the_gm_none(ours, theirs):
    t = Delve()
    scripted(t, ours, theirs)
    for who in (ADA, BO, CY):
        t.edit(who, fate=2, persona=2, wises=("Rat-wise",))
    rng = random.Random(f"{ours} {theirs}")
    assert visits_to_finish_the_exchange(t, rng) == [ADA, BO, CY]
    assert {(t.sheet(who).fate, t.sheet(who).persona) for who in (ADA, BO, CY)} == {(2, 2)}


def test_only_the_gm_can_script_before_disposition_and_is_not_awaited_for_it(t):
    t.move(GM, "conflict", foes=[RAT], disposition=6)
    assert t.waiting() == {(ADA, "roll")}
    with refused("not offered"):
        t.move(ADA, "script")
    t.move(GM, "script", action_1="Feint")
    assert ("Feint" not in repr((t.card(ADA).teams, t.lines)), t.procedure.revealed()) == (True, 0)


def test_a_gm_who_wants_to_roll_is_awaited(t):
    scripted(t, "Attack", "Maneuver", unattended=False)
    t.move(ADA, "roll", faces=dice(0, 3))
    assert t.waiting() == {(RAT, "roll")}
    t.move(RAT, "roll", faces=dice(3, 3))
    assert t.waiting() == {(RAT, "maneuver")}


def test_no_deadline_rolls_for_either_side(t):
    scripted(t, "Feint", "Attack")
    t.lapse()
    assert (len(t.entries), t.waiting()) == (1, {(ADA, "face")})
    assert t.told()[-1] == "Attack against Feint — waiting for Ada"
    t.move(CY, "face", faces=dice(2, 3))
    assert t.procedure.teams[0].points == (18, 20, 20)


@pytest.mark.parametrize("ahead", [False, True])
def test_the_2d_from_a_trait_fall_with_the_players_roll(t, ahead):
    scripted(t, "Attack", "Defend")
    if ahead:
        t.move(RAT, "roll", faces=dice(0, 3))
    t.move(ADA, "roll", trait="opponent:Bold", faces=[*dice(3, 3), *dice(2, 2 if ahead else 5)])
    assert "Ada’s Attack wins by 1" in t.said()


@pytest.mark.parametrize("undo", ["void", "disallow"])
def test_dice_that_fell_together_are_voided_together(t, undo):
    scripted(t, "Attack", "Attack")
    t.edit(ADA, fate=1)
    t.move(ADA, "roll", trait="for:Bold", faces=[SIX, WYRM, WYRM, WYRM, *dice(3, 3)])
    t.void(1) if undo == "void" else t.move(GM, "disallow")
    assert (t.voided, t.procedure.bout.entries) == ([1], [])
    assert t.waiting() == {(ADA, "roll")}
