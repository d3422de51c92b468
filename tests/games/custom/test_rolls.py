"""A design's rolls as notation, and the bands that read them."""

from itertools import product

import pytest

from games.custom import GAME, bands, rolls, sheet_rolls
from games.custom.design import Band, Outcomes
from games.custom.rolls import Changes
from games.custom.sheet import Sheet
from games.custom.starting_points import STARTS
from games.refusal import Refusal
from tests.games.custom.designs import design, field

NUMBERS = [
    *(field("number", name, initial=n) for name, n in [("Three", 3), ("Less", -2), ("Nil", 0)]),
    field("number", "Lots", initial=200),
    field("number", "Taint", initial=4, hidden=True),
    field("derived", "Dread", formula="{Taint} / 2"),
]
SUMS = design(*NUMBERS)
POOLS = design(*NUMBERS, mechanics={"bonus": "dice", "empty_pool": "2d6kl1"})


def filled(text, made=SUMS, **changes):
    rolls.check(text)
    return rolls.fill(made, Sheet(), text, changes=Changes(**changes))


@pytest.mark.parametrize(
    ("text", "notation"),
    [
        ("1d20+{Three} dc12", "1d20+3 dc12"),
        ("1d20+{Less}", "1d20-2"),
        ("1d20-{Less}", "1d20+2"),
        ("{Less}+1d20", "1d20-2"),
        ("10+1d6*{Less}", "10-1d6*2"),
        ("1d20+{Less}*{Three}", "1d20-6"),
        ("1d20+{Less}d6kh1", "1d20-2d6kh1"),
        ("1d20+{Nil}d6+{Nil}", "1d20"),
        ("({Three}+{Three})d10cs>=8", "6d10cs>=8"),
        ("1d{Three}+max({Less}, 1)", "1d3+1"),
        ("{Three}d6kh5", "3d6kh3"),
        ("d% under{Three}", "1d100 under3"),
        ("４ＤＦ − { three } # Guile", "4dF-3"),
        ("1d20+{Three} adv", "2d20kh1+3"),
    ],
)
def test_a_name_or_a_formula_stands_for_any_number(text, notation):
    assert filled(text).notation == notation


def test_a_pool_is_empty_only_after_its_bonus_dice():
    assert filled("{Nil}d6kh1", POOLS).notation == "2d6kl1"
    assert filled("{Nil}d6kh1", POOLS, bonus=1).notation == "1d6kh1"
    assert filled("{Less}d6kh1", POOLS, bonus=1).notation == "2d6kl1"
    assert filled("{Three}d6kh1+1", POOLS, bonus=-3).notation == "2d6kl1+1"
    assert filled("{Nil}d6cs>=6+{Three}d6cs>=6", POOLS).notation == "3d6cs>=6"
    nothing = filled("{Less}d6kh1")
    assert (nothing.notation, nothing.flat) == ("", 0)


@pytest.mark.parametrize(
    ("text", "better", "worse"),
    [
        ("2d6+1", "3d6kh2+1", "3d6kl2+1"),
        ("1d100 under40", "2d100kl1 under40", "2d100kh1 under40"),
        ("3d6kh1", "4d6kh1", "2d6kh1"),
        ("1d6kh1", "2d6kh1", "2d6kl1"),
        ("4d6dl1", "5d6kh3", "3d6"),
        ("4d10cs>=8", "5d10cs>=8", "3d10cs>=8"),
        ("1d8!", "1d8!+1", "1d8!-1"),
    ],
)
def test_advantage_helps_every_kind_of_roll(text, better, worse):
    assert [filled(text, edge=edge).notation for edge in (1, -1)] == [better, worse]


def test_a_bonus_raises_a_target_to_roll_under():
    assert filled("1d100 under40", bonus=10).notation == "1d100 under50"


def test_a_target_below_0_is_judged_though_the_notation_cannot_hold_it():
    roll = filled("4dF dc{Less}")
    assert (roll.notation, roll.margin(-1)) == ("4dF", 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1d20+Agility", "goes in braces"),
        ("1d20+{Three", "needs its }"),
        ("1d20{Three}", "side by side"),
        ("1d20+{Three}/2", "in brackets"),
        ("5D Ob3", "a sum of dice"),
        ("{Three}", "no dice"),
        ("{Three}d6!kh1", "not both"),
        ("{Three}d6kh0", "at least one"),
        ("101d{Three}", "at most 100 dice"),
        ("{Lots}d6", "at most 100 dice"),
        ("1d{Nil}", "0 sides"),
        ("1d6+{Lots}*{Lots}", "up to 9999"),
        ("1d6+{Gone}", "no number called “Gone”"),
    ],
)
def test_a_roll_that_cannot_work_is_refused_with_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        filled(text)


def test_a_roll_is_secret_if_it_reads_what_is_hidden_or_an_npcs():
    assert [filled(f"1d6+{{{name}}}").secret for name in ("Three", "Taint", "Dread")] == [0, 1, 1]
    assert rolls.fill(SUMS, Sheet(), "1d6+{Three}", npc=True).secret
    assert not rolls.fill(SUMS, Sheet(), "1d6", npc=True).secret


def test_each_roll_of_a_row_has_a_name_of_its_own():
    made = STARTS["d20"].design
    attacks = made.named("Attacks")
    weapon, to_hit, damage = (column.key for column in attacks.columns)
    rows = ({weapon: "Axe", to_hit: 2, damage: "1d8"}, {weapon: "Axe", to_hit: 5}, {})
    found = sheet_rolls.in_rows(made, Sheet(rows={attacks.key: rows}))
    assert list(found) == ["Axe: To hit", "Axe: Damage", "Axe: To hit (2)", "Attacks 3: To hit"]
    second = found["Axe: To hit (2)"]
    assert rolls.fill(made, Sheet(), second.text, rows=attacks, row=second.row).notation == "1d20+5"


def outcomes(by, *starts):
    named = [Band(name=str(n), least=least) for n, least in enumerate((None, *starts))]
    return Outcomes(key="k", name="Outcomes", by=by, bands=named)


def test_bands_say_their_ranges_in_words():
    assert bands.ranges(outcomes("total", 7, 10)) == ["6 or less", "7 to 9", "10 or more"]
    assert bands.ranges(outcomes("total", -1, 0)) == ["−2 or less", "−1", "0 or more"]
    assert bands.ranges(outcomes("margin", -4, 0, 1, 3)) == [
        "misses by 5 or more",
        "misses by 1 to 4",
        "meets the target exactly",
        "beats the target by 1 to 2",
        "beats the target by 3 or more",
    ]


def test_the_odds_of_each_band_are_those_of_counting_every_throw():
    totals = [sum(sorted(faces)[1:]) - 2 for faces in product(range(1, 7), repeat=3)]
    counted = [
        sum(low <= t < high for t in totals) / 216 for low, high in [(0, 7), (7, 10), (10, 99)]
    ]
    assert bands.odds(outcomes("total", 7, 10), filled("2d6+{Less}", edge=1)) == pytest.approx(
        counted
    )
    under = filled("1d100 under40")
    assert bands.odds(outcomes("margin", 0, 30), under) == pytest.approx([0.6, 0.3, 0.1])
    assert bands.odds(outcomes("margin", 0), filled("1d20")) is None


def test_the_roll_builder_starts_from_the_designs_dice():
    def sample(made):
        return GAME.under(made.model_dump(mode="json")).sample_roll

    assert sample(STARTS["fudge"].design) == "4dF"
    assert sample(design(field("number", "Prowl", roll="{Prowl}d8kh1"))) == "3d8kh1"
    assert sample(STARTS["highest"].design) == "1d6"
    assert sample(STARTS["none"].design) == "2d6"
