"""Voids, copies and verdicts as the site has them, where only some procedures are loaded."""

import pytest

from games.torg import GAME
from games.torg.damage import Damage
from pbp.actions.characters import sheets
from pbp.actions.play import moves as play
from pbp.actions.play.undoing import undo
from pbp.actions.seats import membership
from pbp.rolls.models import Entry

pytestmark = pytest.mark.one_database

BRISA, ZOE, DUKE = 1, 2, 3


@pytest.fixture
def table(torg_table, monkeypatch):
    """Nothing is near enough to be loaded unless a procedure asks for it."""
    monkeypatch.setattr(play, "NEAR", 1)
    return torg_table


def void(table, nth):
    play.void(table.gm.by, Entry.objects.filter(kind="roll").order_by("n")[nth], "A slip")


def hit(table, dice):
    """For 1 wound, a K and 3 shock."""
    value = 19 + table.gm.state().sheet(BRISA).armour
    dice(11)
    table.gm.move("call", who=DUKE, skill="fire combat", target=BRISA, difficulty=5, damage=value)
    table.gm.move("stand")
    return table.player1.move("take")


def damage(table, who=BRISA):
    return table.gm.state().sheet(who).damage


def test_a_removed_players_pending_blow_passes_to_the_gm(table):
    table.gm.move("damage", about=BRISA, wounds=1)
    membership.remove(table.gm.by, table.player1.seat)
    assert damage(table) == Damage()
    table.gm.move("take")
    assert damage(table).wounds == 1


def test_a_void_works_the_damage_out_again_through_time_an_undo_and_an_edit(table, loaded_dice):
    hit(table, loaded_dice)
    table.gm.move("minutes", minutes=3)
    editing = table.player1.form("sheet", "characters/1/edit/")
    hit(table, loaded_dice)
    undo(table.gm.by, table.gm.move("heal", about=BRISA, shock=2))
    assert editing.send({"f-notes": "Bruised"}).status_code == 302
    void(table, 0)
    assert damage(table) == Damage(wounds=1, shock=3, k_age=0)
    void(table, 1)
    assert damage(table) == Damage()


def test_a_void_reaches_the_earlier_attack_that_met_the_defence(table, loaded_dice):
    table.gm.move(
        "call", who=DUKE, skill="fire combat", target=BRISA, value=14, damage=19, later=True
    )
    loaded_dice(19, 11)
    table.player1.move("defend")
    table.player1.move("stand")
    table.gm.move("roll")
    table.gm.move("stand")
    assert not table.open_tests()
    void(table, 0)
    assert [row.kind for row in table.open_tests()] == ["action", "blow"]


def test_a_void_returns_a_second_chance_and_a_spend_from_before_the_close(table, loaded_dice):
    loaded_dice(90, *[1] * 7, 2, 2, 19)
    table.gm.move("deal")
    table.gm.move("award", about=BRISA, number=5)
    before = table.gm.state()
    table.gm.move("call", who=BRISA, skill="fire combat", difficulty=15)
    for key in ("roll", "spend", "stand", "card", "roll", "stand"):
        table.player1.move(key)
    play.close_session(table.gm.by, 1, {})
    void(table, 1)
    after = table.gm.state()
    assert after.sheet(BRISA) == before.sheet(BRISA)
    assert "Second Chance" in [card.name for card in after.shared.hand(BRISA)]


def test_a_page_gives_only_the_games_verdict_on_an_action(table, loaded_dice):
    table.gm.move("call", who=BRISA, skill="fire combat", difficulty=30)
    loaded_dice(6, 12)
    table.player1.move("roll")
    table.gm.move("amend", difficulty=5)
    table.player1.move("spend")
    page = table.player1.read()
    assert "succeeds (spectacular)" in page and "14 + 5 = <strong" in page
    for path in ("t/1/", "rolls/", f"rolls/{Entry.objects.latest('n').n}/"):
        assert "failed by" not in table.player1.read(path)
    assert table.rolls()[-1]["rolls"][0]["result"]["margin"] == -11  # as it was signed
    loaded_dice(6)
    table.player1.write("[roll]torg 14 dn30[/roll]")
    assert "failed by 21" in table.player1.read()


def test_a_copy_of_a_hurt_npc_is_whole_and_recovers_like_any_other(table):
    table.gm.move("introduce", about=DUKE)
    table.gm.move("damage", about=DUKE, wounds=1, shock=4)
    table.gm.move("take")
    table.gm.send("characters/3/copy/")
    assert damage(table, 4) == Damage()
    table.gm.move("damage", about=4, shock=4)
    table.gm.move("minutes", minutes=3)
    assert damage(table, 4).shock == 1


def test_a_quick_npc_made_a_stormer_has_the_campaigns_allowance(table):
    table.gm.move("settings", allowance=7)
    sheets.make_npc(table.gm.by, "Thug", GAME.quick_npc(9))
    table.gm.form("sheet", "characters/4/edit/").send({"f-kind": "stormer"})
    assert table.gm.state().sheet(4).possibilities == 7


def test_the_form_that_ends_a_scene_warns_that_it_cannot_be_undone(table):
    assert "cannot be undone" in table.gm.read(f"t/1/move/{table.gm.token('end_scene')}/")


def void_by_form(table, nth):
    entry = Entry.objects.filter(kind="roll").order_by("n")[nth]
    assert table.gm.send(f"rolls/{entry.n}/void/", {"reason": "A slip"}).status_code == 302
    entry.refresh_from_db()
    assert entry.voided


def edit(table, changes):
    assert table.gm.form("sheet", "characters/1/edit/").send(changes).status_code == 302


def spend(table, dice):
    table.gm.move("call", who=BRISA, skill="fire combat", difficulty=5)
    dice(6, 12)
    table.player1.move("roll")
    table.player1.move("spend")


def pool(table, who=BRISA):
    return table.gm.state().sheet(who).possibilities


def test_what_the_gm_typed_on_the_sheet_stands_and_the_rest_is_taken_back(table, loaded_dice):
    hit(table, loaded_dice)
    spend(table, loaded_dice)
    edit(table, {"f-shock": "1", "f-possibilities": "4"})
    hit(table, loaded_dice)
    spend(table, loaded_dice)
    for nth in (0, 1):
        void_by_form(table, nth)
    assert (damage(table), pool(table)) == (Damage(wounds=1, shock=4, k_age=0), 3)
    for nth in (3, 5):
        void_by_form(table, nth)
    assert (damage(table), pool(table)) == (Damage(shock=1), 4)
    assert table.gm.state().sheet(BRISA).spent == 0


def test_a_void_after_the_gm_cleared_the_damage_by_hand_takes_off_no_more(table, loaded_dice):
    hit(table, loaded_dice)
    edit(table, {"f-wounds": "0", "f-shock": "0", "f-k": []})
    hit(table, loaded_dice)
    void_by_form(table, 0)
    assert damage(table) == Damage(wounds=1, shock=3, k_age=0)


@pytest.mark.parametrize("later", ["award", "minutes", "edit", "close"])
def test_a_void_after_an_undo_knows_nothing_of_the_undone_move(table, loaded_dice, later):
    table.gm.move("damage", about=BRISA, shock=2)
    table.player1.move("take")
    before = table.gm.state().sheet(BRISA)
    hit(table, loaded_dice)
    spend(table, loaded_dice)
    {
        "award": lambda: table.gm.move("award", about=BRISA, number=5),
        "minutes": lambda: table.gm.move("minutes", minutes=60),
        "edit": lambda: edit(table, {"f-wounds": "3", "f-possibilities": "1"}),
        "close": lambda: play.close_session(table.gm.by, 1, {}),
    }[later]()
    undo(table.gm.by, table.campaign.events.latest("pk"))
    for nth in (0, 1):
        void_by_form(table, nth)
    assert table.gm.state().sheet(BRISA) == before


@pytest.mark.parametrize("ruling", ["awaited", "granted", "undone"])
def test_a_void_takes_back_glory_from_beyond_the_procedures_near_it(table, loaded_dice, ruling):
    recipe = table.gm.state().shared.recipe
    counts = {f"count_{n}": 20 * (name == "Glory") for n, name in enumerate(recipe)}
    table.gm.move("edit_deck", **counts)
    table.gm.move("deal")
    table.gm.move("call", who=BRISA, skill="fire combat", difficulty=5)
    loaded_dice(20, 20, 20, 1)
    table.player1.move("roll")
    table.player1.move("stand")
    table.player2.move("play_glory")
    if ruling != "awaited":
        granted = table.gm.move("grant")
        assert (pool(table), pool(table, ZOE)) == (13, 13)
    if ruling == "undone":
        undo(table.gm.by, granted)
    void_by_form(table, 1)
    assert (pool(table), pool(table, ZOE), len(table.gm.state().shared.hand(ZOE))) == (10, 10, 4)
    assert [row.kind for row in table.open_tests()] == ["action"]
    assert "gets Glory back" in table.player2.read()


@pytest.mark.parametrize(("nth", "stands"), [(0, False), (1, True)])
def test_a_void_says_so_if_the_first_die_stands(table, loaded_dice, nth, stands):
    spend(table, loaded_dice)
    void(table, nth)
    assert (play.EARLIER_DICE_STAND in table.player1.read()) is stands
