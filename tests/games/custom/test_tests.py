"""Called and self-made tests, from the call to the ruling or the void."""

from dataclasses import replace

import pytest

from games import fields, moves, references
from games.core import Onlooker
from games.custom.open_test import OpenTest
from games.custom.sheet import Sheet, numbers, with_condition
from games.refusal import Refusal
from tests.games.custom.designs import bench, design, field

GM, WREN, BRISA, OGRE = None, 1, 2, 3
TAINT = field("number", "Taint", initial=37, hidden=True, roll="1d20+{Taint}")
RESIST = field("roll", "Resist", roll="1d20+{Taint}")
FAVOUR = field("track", "Favour", formula="3", hidden=True, boost=5)


def playing(start="d20", *more, **rest):
    game = bench(design(*more, start=start, **rest))
    for name in ("Wren", "Brisa"):
        game.seat(name, Sheet())
    game.seat("Ogre", Sheet(usual=4), npc=True)
    return game


def key(game, name):
    made = game.table.settings
    return (made.named(name) or next(each for each in made.conditions if each.name == name)).key


def value(game, who, name):
    return numbers(game.table.settings, game.sheet(who)).values[key(game, name)]


def spend(game, name, count=1):
    return {f"spend_{key(game, name)}": count}


def last(game):
    entry = game.entries[-1]
    return entry.rolls[-1].notation, entry.workings[-1]


def waits(game):
    return [(o.by, o.waiting) for o in game.offers() if o.waiting and not o.blocked]


def asked(game, by, move):
    return [each.name for each in fields.flatten(game.offer(by, move).fields)]


def redesign(game, name, /, **changes):
    made = game.table.settings
    sections = [
        each.but(fields=tuple(f.but(**changes) if f.name == name else f for f in each.fields))
        for each in made.sections
    ]
    game.keep(moves.settle(game.table.with_settings(made.but(sections=sections))))


def seen_by_all(game):
    """Everything that the rules give a player who has no part in the test."""
    table, other = game.table, Onlooker(characters=frozenset([BRISA]))
    every = {**game.finished, **table.procedures}.values()
    told = [(p.title(table), p.results(table, other), p.card(table, other)) for p in every]
    own = [(o.label, o.hint, o.blocked) for o in game.offers() if o.by == BRISA]
    dice = [(e.rolls, e.workings) for e in game.entries if e.secrets == {None}]
    return repr((game.said(), told, own, waits(game), dice))


def test_a_call_awaits_each_roller_and_a_good_band_needs_no_ruling():
    game = playing("2d6")
    game.move(GM, "call", who=[WREN, BRISA], skill="Bold", stakes="The rope", modifier=1)
    assert waits(game) == [(BRISA, "roll Bold"), (WREN, "roll Bold")]
    assert game.preview(WREN, "roll").odds == [
        ("Success (10 or more)", pytest.approx(10 / 36)),
        ("Success at a cost (7 to 9)", pytest.approx(16 / 36)),
        ("Trouble (6 or less)", pytest.approx(10 / 36)),
    ]
    game.move(WREN, "roll", faces=[4, 5])
    game.move(BRISA, "roll", faces=[4, 2])
    assert game.told(1) + game.told(2) == ["Bold — Success (10)", "Bold — Success at a cost (7)"]
    assert waits(game) == [(GM, "rule on Brisa’s Bold roll")]


def test_the_working_names_all_that_went_into_the_roll():
    game = playing("2d6")
    game.table = game.table.with_sheet(WREN, with_condition(Sheet(), key(game, "Hurt")))
    game.move(GM, "call", who=WREN, skill="Bold", edge="advantage")
    game.move(BRISA, "help")
    assert waits(game) == [(WREN, "roll Bold")]
    game.move(WREN, "roll", modifier=2, reason="rope", **spend(game, "Resolve", 2), faces=[1, 6, 6])
    assert last(game) == (
        "3d6kh2+4",
        "Bold 0, rope +2, Hurt −1, help from Brisa +1, Resolve spent +2, advantage from the GM",
    )
    assert value(game, WREN, "Resolve") == 1


def test_advantage_and_disadvantage_cancel_and_never_pile_up():
    game = playing()
    game.move(GM, "call", who=WREN, skill="Wits", target=10)
    game.move(BRISA, "help")
    assert game.preview(WREN, "roll", edge="advantage").lines[1].startswith("2d20kh1 dc10:")
    assert game.preview(WREN, "roll", edge="disadvantage").lines[1].startswith("1d20 dc10:")


def test_a_track_that_counts_up_is_marked_at_its_cost_while_it_has_room():
    game = playing("highest", field("track", "Stress", formula="5", counts="up", boost=1, cost=2))
    game.move(WREN, "test", skill="Prowl", **spend(game, "Stress", 2), faces=[1, 2, 6])
    assert (last(game)[0], value(game, WREN, "Stress")) == ("3d6kh1", 4)
    with pytest.raises(Refusal):
        game.move(WREN, "test", skill="Prowl", **spend(game, "Stress"))


@pytest.mark.parametrize(
    ("start", "skill", "more", "words"),
    [
        ("d20", "Wits", {"target": 13}, "Roll one 20-sided die, needing 13 or more."),
        ("highest", "Prowl", {}, "Roll one 6-sided die."),
        ("highest", "Prowl", {"modifier": -1}, "Roll the lowest of two 6-sided dice."),
    ],
)
def test_the_dice_are_said_in_words_before_their_notation(start, skill, more, words):
    assert playing(start).preview(WREN, "test", skill=skill, **more).lines[0] == words


@pytest.mark.parametrize("skill", ["Wits", "Resist"])
def test_what_a_roller_gave_themself_is_told_to_all_who_see_the_dice(skill):
    game = playing("d20", TAINT, RESIST)
    given = {"modifier": 50, "reason": "rope", "edge": "advantage", **spend(game, "Luck")}
    game.move(WREN, "test", skill=skill, target=200, **given, faces=[3, 4])
    every = ("Wren’s own +50 (rope)", "Wren’s own advantage", "1 Luck from Wren")
    assert game.card(gm=True).aids == every
    assert game.card(gm=True).badges == ["Own target 200"]
    [result] = game.procedure.results(game.table, Onlooker())
    told = ("Resist", every[2:]) if skill == "Resist" else ("Wits, own target 200", every)
    assert (result.tried, result.aids) == told
    game.void(0)
    assert {"Wren spends 1 Luck.", "Wren regains 1 Luck."} <= set(game.said().splitlines())


def test_the_gm_deals_damage_to_an_npc_and_the_players_hear_only_the_twist():
    game = playing()
    before = value(game, OGRE, "Hit points")
    cost = {"track": key(game, "Hit points"), "boxes": 3, "condition": key(game, "Shaken")}
    game.move(GM, "twist", who=OGRE, twist="It roars!", **cost)
    assert value(game, OGRE, "Hit points") == before - 3
    assert game.said() == "A twist for Ogre: It roars!"


def test_only_what_the_design_has_is_asked():
    game = playing(
        "none", field("roll", "Dare", roll="1d6"), mechanics={"advantage": "none", "help": "none"}
    )
    assert asked(game, WREN, "test") == ["skill", "modifier", "reason"]
    assert not {"target", "hidden", "edge", "outcomes"} & set(asked(game, GM, "call"))
    assert playing("none").offers() == []


def test_those_called_together_are_told_that_they_cannot_help_each_other():
    alone, together = playing("2d6"), playing("2d6")
    alone.move(GM, "call", who=[WREN], skill="Bold")
    assert alone.offer(BRISA, "help") and not alone.offer(WREN, "roll").hint
    together.move(GM, "call", who=[WREN, BRISA], skill="Bold")
    assert "help" not in [each.key for each in together.offers() if each.by in (WREN, BRISA)]
    assert "cannot help each other" in together.offer(WREN, "roll").hint


def test_a_player_may_ask_for_help_first_and_their_choices_are_kept():
    game = playing("2d6")
    game.move(WREN, "test", skill="Quick", ask=True, **spend(game, "Resolve"))
    assert (game.entries, value(game, WREN, "Resolve")) == ([], 3)
    game.move(BRISA, "help")
    game.move(WREN, "roll", faces=[4, 4])
    assert game.told() == ["Quick — Success (10)"]


def test_a_roll_with_no_target_is_judged_and_ruled_on_in_one_step():
    game = playing()
    game.move(WREN, "test", skill="Wits", faces=[9])
    assert game.told() == ["Wits — total 9; waiting for the GM"]
    game.move(GM, "rule", target=12, twist="The floor gives way")
    assert game.told() == ["Wits, target 12 — Failure (9); a twist"]
    assert waits(game) == []


def test_damage_is_just_a_total_that_no_condition_changes():
    game = playing()
    attacks = game.table.settings.named("Attacks")
    weapon, _, damage = (column.key for column in attacks.columns)
    sheet = Sheet(rows={attacks.key: ({weapon: "Axe", damage: "1d8+1"},)})
    game.table = game.table.with_sheet(WREN, with_condition(sheet, key(game, "Shaken")))
    game.move(WREN, "test", skill="Axe: Damage", faces=[1])
    assert (game.told(), waits(game)) == (["Axe: Damage — total 2"], [])
    with pytest.raises(Refusal, match="Brisa has no roll called"):
        game.move(GM, "call", who=[WREN, BRISA], skill="Axe: Damage")


def test_an_empty_pool_with_nothing_to_roll_totals_0():
    game = playing("highest", mechanics={"bonus": "dice"})
    game.move(WREN, "test", skill="Prowl", modifier=-1)
    assert (game.told(), game.entries) == (["Prowl — It goes wrong (0)"], [])


def test_the_gm_may_type_dice_for_the_occasion():
    game = playing()
    game.move(GM, "call", who=WREN, notation="1d12 + {wits} + 2 DC 9", name="Omen")
    game.move(WREN, "roll", faces=[7])
    assert (last(game)[0], game.told()) == ("1d12+2 dc9", ["Omen, target 9 — Success (9)"])
    with pytest.raises(Refusal, match="at most 100 dice"):
        game.move(GM, "call", who=WREN, notation="({Defence}*11)d6")


def test_a_hidden_target_is_the_gms_alone():
    game = playing()
    game.move(GM, "call", who=WREN, skill="Wits", target=17, hidden=True)
    assert game.card(gm=True).odds == [
        ("Success", pytest.approx(0.2)),
        ("Failure", pytest.approx(0.8)),
    ]
    assert not game.card(WREN).odds
    assert not game.preview(WREN, "roll", modifier=5).odds
    game.move(WREN, "roll", faces=[12])
    assert (last(game)[0], game.entries[0].secrets) == ("1d20", {None})
    assert game.told() == ["Wits, hidden target — Failure (12)"]
    assert game.told(gm=True) == ["Wits, target 17 (hidden) — Failure (12, margin −5)"]


@pytest.mark.parametrize("start", ["d20", "percentile"])
def test_what_a_player_is_shown_does_not_depend_on_a_hidden_target(start):
    def shown(target):
        game = playing(start)
        game.move(GM, "call", who=WREN, skill="A plain roll", target=target, hidden=True)
        before = seen_by_all(game), game.preview(WREN, "roll", modifier=3), game.card(WREN)
        game.move(WREN, "roll", faces=[20 if start == "percentile" else 2])
        return (
            before,
            seen_by_all(game),
            [each for each in game.lines if each.secret and each.secret.characters],
        )

    assert shown(11) == shown(17)


@pytest.mark.parametrize(("skill", "label"), [("Taint", "A secret roll"), ("Resist", "Resist")])
def test_a_roll_that_reads_a_hidden_field_is_sealed_and_the_table_gets_the_band(skill, label):
    game = playing("d20", TAINT, RESIST)
    game.move(GM, "call", who=WREN, skill=skill, target=90)
    before = seen_by_all(game)
    game.move(WREN, "roll", faces=[14])
    [secret] = game.entries[0].secrets
    assert secret.characters == {WREN}
    assert game.told() == [f"{label}, target 90 — Failure"]
    assert game.told(gm=True) == [f"{skill}, target 90 — Failure (51)"]
    assert not any(word in before + seen_by_all(game) for word in ("Taint", "+37", "(51)"))


def test_a_hidden_track_is_not_named_when_spent_marked_or_refunded():
    game = playing("d20", FAVOUR)
    game.move(WREN, "test", skill="Wits", target=20, **spend(game, "Favour"), faces=[2])
    game.move(GM, "rule", track=key(game, "Favour"))
    assert (value(game, WREN, "Favour"), game.told()) == (1, ["Wits — Failure"])
    before = seen_by_all(game)
    game.void(0)
    assert value(game, WREN, "Favour") == 3
    assert "Favour" not in before + seen_by_all(game)


def test_a_field_that_is_hidden_under_an_open_test_stays_hidden():
    game = playing()
    game.move(GM, "call", who=WREN, skill="Wits", target=5)
    redesign(game, "Wits", hidden=True)
    game.lines.clear()
    before = seen_by_all(game)
    game.move(WREN, "roll", faces=[9])
    redesign(game, "Wits", hidden=False)
    assert game.told() == ["A secret roll, target 5 — Success"]
    assert "Wits" not in before + seen_by_all(game)


def test_an_npcs_dice_fall_sealed_with_the_call_and_wait_for_nobody():
    game = playing()
    game.move(GM, "call", who=[OGRE, WREN], skill="Might", target=10, faces=[3])
    assert (last(game)[0], game.told(1)) == ("1d20+4 dc10", ["Might, target 10 — Failure"])
    assert [each.characters for each in game.entries[0].secrets] == [frozenset()]
    assert waits(game) == [(WREN, "roll Might")]


def test_a_void_refunds_and_takes_back_the_ruling_and_the_roll_is_awaited_again():
    game = playing("2d6")
    game.move(GM, "call", who=WREN, skill="Bold")
    game.move(WREN, "roll", **spend(game, "Resolve"), faces=[1, 1])
    game.move(GM, "rule", condition=key(game, "Hurt"), track=key(game, "Harm"), boxes=9)
    assert (game.told(), value(game, WREN, "Harm")) == (["Bold — Trouble (3); Hurt"], 6)
    game.void(0)
    assert (game.sheet(WREN), waits(game)) == (Sheet(), [(WREN, "roll Bold")])


def test_a_void_refunds_nothing_that_a_close_has_refilled():
    game = playing("2d6")
    game.move(WREN, "test", skill="Bold", **spend(game, "Resolve", 2), faces=[6, 6])
    game.table = replace(game.table.with_sheet(WREN, Sheet()), session=2)
    game.move(WREN, "test", skill="Bold", **spend(game, "Resolve"), faces=[6, 6])
    game.void(0)
    assert (value(game, WREN, "Resolve"), waits(game)) == (2, [])
    assert "Wren’s Resolve stays as it is: a close has refilled it since." in game.said()


def test_a_void_leaves_a_condition_that_a_later_ruling_gave_again():
    game = playing("2d6")
    for _ in range(2):
        game.table = game.table.with_sheet(WREN, Sheet())
        game.move(WREN, "test", skill="Bold", faces=[1, 1])
        game.move(GM, "rule", condition=key(game, "Hurt"))
    game.void(0)
    assert game.sheet(WREN).conditions == (key(game, "Hurt"),)


def test_the_gm_can_rule_on_a_good_band_and_a_deadline_lets_it_stand():
    game = playing("2d6")
    game.move(GM, "call", who=WREN, skill="Bold", held=True)
    assert game.procedure.default(game.table) == ""
    game.move(WREN, "roll", faces=[6, 6])
    assert waits(game) == [(GM, "rule on Wren’s Bold roll")]
    game.lapse()
    assert waits(game) == []
    game.move(GM, "twist", who=WREN, condition=key(game, "In debt"))
    assert game.sheet(WREN).conditions == (key(game, "In debt"),)


@pytest.mark.parametrize(("move", "left"), [("cancel", [(WREN, "roll Bold")]), ("cancel_all", [])])
def test_one_roller_is_excused_or_all_are(move, left):
    game = playing("2d6")
    game.move(GM, "call", who=[WREN, BRISA], skill="Bold")
    game.move(GM, move)
    assert (waits(game), game.told()) == (left, [])


def test_a_retired_character_neither_rolls_nor_helps():
    game = playing("2d6")
    game.move(GM, "call", who=BRISA, skill="Bold")
    game.move(GM, "call", who=WREN, skill="Bold")
    game.move(BRISA, "help")
    gone = replace(game.table.characters[BRISA], present=False)
    game.keep(moves.settle(replace(game.table, characters={**game.table.characters, BRISA: gone})))
    assert waits(game) == [(WREN, "roll Bold")]
    assert game.preview(WREN, "roll").lines == ["Roll two 6-sided dice.", "2d6: Bold 0."]


def test_a_changed_design_leaves_old_results_and_strands_no_test():
    game = playing("2d6")
    game.move(WREN, "test", skill="Bold", faces=[5, 5])
    game.move(GM, "call", who=WREN, skill="Careful")
    game.move(GM, "call", who=BRISA, skill="Clever")
    redesign(game, "Careful", name="Wary", former=("Careful",))
    redesign(game, "Clever", removed=True)
    game.table = game.table.with_settings(game.table.settings.but(outcomes=()))
    game.move(WREN, "roll", faces=[5, 6])
    assert game.told(1) + game.told(2) == ["Bold — Success (10)", "Careful — Success (11)"]
    assert waits(game) == [(GM, "call off a roll that the sheet no longer has")]


def test_an_import_checks_whom_a_test_names():
    game = playing("2d6")
    game.move(GM, "call", who=WREN, skill="Bold")
    game.move(BRISA, "help")
    state = game.procedure.model_dump(mode="json")
    references.check(OpenTest, state, references.Known([WREN, BRISA], {}))
    with pytest.raises(ValueError, match="no character 2"):
        references.check(OpenTest, state, references.Known([WREN], {}))
