"""The custom game's turn order."""

from dataclasses import replace

import pytest

from games import moves
from games.core import Onlooker, Secret
from games.custom import turns
from games.custom.sheet import Sheet
from games.refusal import Refusal
from games.results import Role
from tests.games.custom.designs import bench, design, field

ADA, BEN, OGRE = 1, 2, 3


def seated(initiative="1d20+{Speed}", **speed):
    made = design(
        field("number", "Speed", **speed),
        field("track", "Health", formula="5"),
        field("track", "Guilt", formula="4", hidden=True),
        mechanics={"initiative": initiative},
        conditions=[{"name": "Dazed"}],
    )
    game = bench(made)
    for name, number in (("Ada", 2), ("Ben", 1), ("Ogre", 3)):
        game.seat(name, Sheet(numbers={made.named("Speed").key: number}), npc=name == "Ogre")
    return game


@pytest.fixture
def game():
    return seated()


def start(game, way="singly", first="party", **more):
    game.move(None, "start_order", **{"way": way, "first": first, "npcs": [OGRE], **more})


def awaited(game):
    return [offer.by for offer in game.offers() if offer.waiting]


def title(game):
    return game.procedure.title(game.table)


def rows(game, *characters, gm=False):
    status = game.game.status(game.table, Onlooker(gm, frozenset(characters)))
    return {row.name: row for _, some in status.lists for row in some}


def change(game, who, **details):
    changed = {who: replace(game.table.characters[who], **details)}
    game.keep(moves.settle(replace(game.table, characters=game.table.characters | changed)))


def test_one_at_a_time_each_is_awaited_in_turn_with_a_deadline_of_their_own(game):
    start(game, first="once", names="The guards", faces=[5, 18, 10, 1])
    assert game.lines[-1].text == "Round 1. The order: Ben, Ogre, Ada, The guards."
    stages = set()
    for who in (BEN, None, ADA, None, BEN):
        assert awaited(game) == [who]
        stages.add(game.procedure.stage())
        game.move(who, "end_turn")
    assert len(stages) == 5
    assert game.game.moment(game.table) == "Round 2"


def test_a_round_that_a_post_ends_begins_below_that_post(game):
    start(game, "sides", "others")
    assert game.lines[-1].role is Role.CLOSING
    for who in (None, ADA, BEN):
        game.move(who, "end_turn")
    assert [(line.text, line.role) for line in game.lines[-2:]] == [
        ("End of turn for Ben.", Role.STEP),
        ("Round 2.", Role.CLOSING),
    ]


def test_a_side_moves_in_any_order_under_one_deadline(game):
    start(game, "sides")
    stage = game.procedure.stage()
    assert awaited(game) == [ADA, BEN]
    game.move(BEN, "end_turn")
    assert (awaited(game), game.procedure.stage()) == ([ADA], stage)
    game.move(ADA, "end_turn")
    assert (awaited(game), title(game)) == ([None], "Round 1: Ogre’s turn")


@pytest.mark.parametrize(("ogre", "first"), [(8, [ADA, BEN]), (9, [None])])
def test_the_side_with_the_higher_average_goes_first_and_the_party_wins_a_tie(game, ogre, first):
    start(game, "sides", "once", faces=[18, 1, ogre])
    assert awaited(game) == first


def test_a_tie_goes_to_the_party_and_then_to_whoever_is_listed_first(game):
    start(game, first="once", faces=[10, 11, 9])
    assert list(rows(game)) == ["Ada", "Ben", "Ogre"]


def test_with_nobody_else_named_the_gm_still_has_a_turn(game):
    start(game, "sides", "others", npcs=[])
    assert title(game) == "Round 1: The opposition’s turn"


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        ("Guard, GUARD", "twice"),
        ("ada", "twice"),
        ("g" * 61, "60 characters"),
        (",".join(f"g{n}" for n in range(98)), "holds 100"),
    ],
)
def test_names_that_will_not_do_are_refused_before_any_die(game, names, cause):
    with pytest.raises(Refusal, match=cause):
        start(game, first="once", names=names)


def test_a_squad_rolls_once_and_takes_one_turn(game):
    rats = [game.seat(f"Rat {n}", Sheet(usual=0), npc=True, squad="Rat") for n in (1, 2, 3)]
    start(game, first="once", npcs=rats[:1], faces=[1, 1, 20])
    assert title(game) == "Round 1: Rat ×3’s turn"
    assert all(game.game.has_in_scene(game.table.party, rat) for rat in rats)


def test_an_npc_rolls_bare_dice_in_the_open_and_only_the_gm_has_its_total(game):
    start(game, first="once", faces=[5, 6, 14])
    (entry,) = game.entries
    assert entry.secrets == {None}
    assert [roll.notation for roll in entry.rolls] == ["1d20+2", "1d20+1", "1d20"]
    assert entry.workings[2] == ""
    assert "17" not in game.said()
    assert [rows(game, gm=gm)["Ogre"].total for gm in (False, True)] == [None, 17]
    assert rows(game)["Ada"].total == 7


def test_a_total_from_a_hidden_field_is_for_its_player_and_the_gm():
    game = seated(hidden=True)
    start(game, first="once", faces=[15, 6, 4])
    assert {roll.notation for roll in game.entries[0].rolls} == {"1d20"}
    assert [rows(game, who)["Ada"].total for who in (ADA, BEN)] == [17, None]
    assert game.said() == "Round 1. The order: Ada, Ben, Ogre."


def test_dice_whose_number_is_a_secret_are_sealed_and_the_open_totals_are_told():
    game = seated("{Speed}d6")
    start(game, first="once", faces=[1, 2, 4, 6, 6, 5])
    assert game.entries[0].secrets == {Secret()}
    assert game.said().splitlines() == [
        "Initiative for Ada: 3 (Speed 2).",
        "Initiative for Ben: 4 (Speed 1).",
        "Round 1. The order: Ogre, Ben, Ada.",
    ]


def test_deadlines_pass_turns_but_never_start_a_round_in_which_nobody_moved(game):
    start(game)
    game.move(ADA, "end_turn")
    for _ in range(5):
        assert game.procedure.default(game.table)
        game.lapse()
    assert (title(game), awaited(game)) == ("Round 2 is over", [None])
    assert not game.procedure.default(game.table)
    game.move(None, "next_round")
    assert title(game) == "Round 3: Ada’s turn"


@pytest.mark.parametrize("absence", [{"away": True}, {"present": False}])
def test_whoever_is_not_there_is_passed_over_and_comes_back_in_the_next_round(game, absence):
    start(game)
    change(game, ADA, **absence)
    assert awaited(game) == [BEN]
    change(game, ADA, away=False, present=True)
    for who in (BEN, None, ADA):
        game.move(who, "end_turn")


def test_with_everyone_away_the_gm_is_awaited(game):
    start(game)
    game.move(None, "take_out", out=[3])
    for who in (ADA, BEN):
        change(game, who, away=True)
    assert (title(game), awaited(game)) == ("Round 1 is over", [None])
    game.move(None, "next_round")
    assert (title(game), awaited(game)) == ("Round 2 is over", [None])


def test_an_order_that_is_rolled_every_round_waits_for_the_gms_dice(game):
    start(game, "sides", "each_round", faces=[20, 20, 1])
    game.move(None, "pass_turn")
    game.move(None, "end_turn")
    game.move(None, "next_round", faces=[1, 1, 20])
    assert title(game) == "Round 2: Ogre’s turn"


def test_going_back_passes_over_the_absent_and_crosses_rounds(game):
    start(game)
    assert "go_back" not in [offer.key for offer in game.offers()]
    change(game, BEN, away=True)
    game.move(None, "pass_turn")
    game.move(None, "end_turn")
    for expected in ("Round 1: Ogre’s turn", "Round 1: Ada’s turn"):
        game.move(None, "go_back")
        assert title(game) == expected


def test_by_side_going_back_asks_again_only_whoever_moved_last(game):
    start(game, "sides", names="A dog")
    for who in (BEN, ADA, None):
        game.move(who, "end_turn")
    game.move(None, "go_back")
    assert title(game) == "Round 1: Ogre and A dog’s turn"
    game.move(None, "go_back")
    assert awaited(game) == [ADA]


@pytest.mark.parametrize(
    ("way", "rearranged"), [("singly", {"place_2": 1}), ("sides", {"first": "others"})]
)
def test_going_back_asks_whoever_moved_last_though_the_order_has_changed(game, way, rearranged):
    start(game, way)
    game.move(ADA, "end_turn")
    game.move(None, "arrange", **rearranged)
    assert "Go back to Ada’s turn" in [offer.label for offer in game.offers()]
    game.move(None, "go_back")
    assert awaited(game)[0] == ADA
    game.move(ADA, "end_turn")
    assert ADA not in awaited(game)


def test_the_gm_sets_an_order_by_hand_and_nobody_moves_twice_for_a_change(game):
    start(game, first="set")
    assert awaited(game) == [None]
    game.move(None, "arrange", place_3=1)
    assert list(rows(game)) == ["Ogre", "Ada", "Ben"]
    game.move(None, "end_turn")
    game.move(None, "arrange", place_3=3, place_2=1)
    assert list(rows(game)) == ["Ben", "Ada", "Ogre"]
    for who in (BEN, ADA):
        game.move(who, "end_turn")
    assert title(game) == "Round 2: Ben’s turn"


def test_an_ally_moves_with_the_party(game):
    start(game, "sides", names="A dog")
    game.move(None, "arrange", allies=[4])
    assert awaited(game) == [ADA, BEN, None]


def test_a_newcomer_whose_place_has_gone_by_waits_for_the_next_round(game):
    start(game, first="once", faces=[15, 10, 1])
    stage = game.procedure.stage()
    game.move(None, "add_to_order", names="Hawk, Snail", faces=[20, 5])
    assert list(rows(game)) == ["Hawk", "Ada", "Ben", "Snail", "Ogre"]
    assert game.procedure.stage() == stage
    for who in (ADA, BEN, None, None):
        game.move(who, "end_turn")
    assert title(game) == "Round 2: Hawk’s turn"


def test_a_voided_roll_is_rolled_again_and_the_others_stand(game):
    start(game, first="once", faces=[15, 10, 1])
    game.move(None, "add_to_order", names="Hawk", faces=[20])
    game.void(1)
    assert (awaited(game), rows(game)["Hawk"].total) == ([None], None)
    game.move(None, "roll_order", faces=[12])
    assert list(rows(game)) == ["Ada", "Hawk", "Ben", "Ogre"]


def test_voiding_a_roll_that_was_since_replaced_changes_nothing(game):
    start(game, first="once", faces=[15, 10, 1])
    game.move(None, "roll_order", faces=[1, 10, 15])
    before = game.procedure
    game.void(0)
    assert game.procedure == before


def test_the_order_outlasts_a_close_and_the_loss_of_its_roll_but_not_of_the_sheet(game):
    start(game, first="each_round", faces=[15, 10, 1])
    game.close_session()
    made = game.table.settings
    game.keep(game.table.with_settings(made.but(mechanics=made.mechanics.but(initiative=""))))
    for who in (ADA, BEN, None):
        game.move(who, "end_turn")
    game.move(None, "next_round")
    game.keep(moves.settle(game.table.with_settings(design())))
    assert not game.offers()
    assert not game.game.has_in_scene(game.table.party, OGRE)
    assert not any(row.tracks or row.conditions for row in rows(game).values())


def test_an_order_in_a_private_thread_leaves_no_trace_on_the_party(game):
    game.table = replace(game.table, private=True)
    before = game.table.party
    start(game)
    assert game.table.party == before


def test_the_side_shows_conditions_and_open_tracks_but_no_secret(game):
    dazed = (game.table.settings.conditions[0].key,)
    for who in (ADA, OGRE):
        change(game, who, sheet=game.sheet(who).but(conditions=dazed))
    assert list(rows(game)) == ["Ada", "Ben"]
    start(game)
    ada, ogre = rows(game)["Ada"], rows(game)["Ogre"]
    assert (ada.conditions, ada.tracks, ada.up) == (("Dazed",), (("Health", 5, 5),), True)
    assert (ogre.conditions, ogre.tracks, ogre.up) == ((), (), False)


def test_only_the_gm_sees_how_the_npcs_in_the_order_stand(game):
    rats = [game.seat(f"Rat {n}", Sheet(usual=0), npc=True, squad="Rat") for n in (1, 2, 3)]
    start(game, npcs=[OGRE, rats[0]])
    health = game.table.settings.named("Health").key
    for who, left in ((OGRE, 0), (rats[0], 0), (rats[1], 2)):
        change(game, who, sheet=game.sheet(who).but(tracks={health: left}))
    ogre, squad = (rows(game, gm=True)[name] for name in ("Ogre", "Rat ×3"))
    assert (ogre.tracks[0], ogre.out, squad.out) == (("Health", 0, 5), True, False)
    assert [(rat.name, rat.out) for rat in squad.hurt] == [("Rat 1", True), ("Rat 2", False)]
    seen = (rows(game, ADA)[name] for name in ("Ogre", "Rat ×3"))
    assert not any(row.tracks or row.out or row.hurt for row in seen)


def test_only_a_roll_on_ones_own_turn_offers_to_end_it(game):
    start(game)
    assert [len(turns.ending_fields(game.table, who)) for who in (ADA, BEN)] == [1, 0]
