"""A campaign's threads, characters and open tests, just under and just over, by every route."""

import pytest

from games.refusal import Refusal
from pbp import audience
from pbp.actions.campaigns import parties
from pbp.actions.characters import library, npcs, sheets
from pbp.actions.play import moves as play
from pbp.actions.play import undoing
from pbp.actions.threads import starting
from pbp.characters.models import KeptNpc
from pbp.ledger import Submission
from pbp.rolls.models import Entry, Seed
from pbp.transfer import archive, exporting, importing
from tests.actions.busy import CALLS, more_npcs, more_threads, open_scenes

pytestmark = pytest.mark.usefixtures("unchecked_queries")


def full():
    return pytest.raises(Refusal, match="200 open tests")


def fill(table, total):
    """In private scenes, so that nothing done in the first thread finishes one."""
    open_scenes(table.gm, total - len(table.open_tests()), private=True)


def test_a_campaign_has_1000_threads_whoever_starts_them(table):
    more_threads(table.campaign, 997, archived=True)
    assert table.player1.form(None, "t/new/").send(title="The last").status_code == 302
    assert table.campaign.threads.count() == 1000
    refused = table.player1.form(None, "t/new/").send(title="One too many")
    assert "1,000 threads" in refused.text and "One too many" in refused.text
    with pytest.raises(Refusal, match="1,000 threads"):
        starting.start_thread(table.gm.by, "Aside", "scene", who=audience.GMS)
    with pytest.raises(Refusal, match="1,000 threads"):
        parties.regroup(table.gm.by, [1], [], None, "Scouts")
    parties.regroup(table.gm.by, [1], [3], None, "Scouts")  # who bring a scene of their own
    assert table.campaign.threads.count() == 1000


def test_a_campaign_has_2000_characters_however_they_are_made(torg_table):
    table, gm, sheet = torg_table, torg_table.gm, torg_table.campaign.rulebook.quick_npc(8)
    made = npcs.add_npcs(gm.by, "Diver", sheet, 2, squad=True)
    diver = table.campaign.characters.get(number=made.result)
    library.keep(gm.viewer, diver, "Frogman")
    more_npcs(table.campaign, 1994)
    with pytest.raises(Refusal, match=r"2,000 characters.*room for 1 more"):
        npcs.add_npcs(gm.by, "Rat", sheet, 2)
    npcs.add_npcs(gm.by, "Rat", sheet)
    for route in (
        lambda: npcs.add_npcs(gm.by, "Bat", sheet),
        lambda: npcs.resize_squad(gm.by, diver, 3),
        lambda: sheets.make_npc(gm.by, "Bat", sheet),
        lambda: sheets.copy_npc(gm.by, diver),
        lambda: sheets.make_character(table.player1.by, "Bat", sheet),
        lambda: library.use(gm.by, KeptNpc.objects.get(), 1, squad=False),
    ):
        with pytest.raises(Refusal, match="2,000 characters"):
            route()
    assert table.campaign.characters.count() == 2000


def test_the_gms_calls_and_their_follow_ups_stop_at_200(new_table, loaded_dice):
    table = new_table("torchbearer")
    gm, call = table.gm, CALLS["torchbearer"]
    more_npcs(table.campaign, 1)
    fill(table, 199)
    with full():
        gm.move("call", **call, also=[2])
    gm.move("call", **call)
    for key, values in (("call", call), ("again", {}), ("conflict", {"type": "kill", "foes": [3]})):
        with full():
            gm.move(key, **values)
    with full():
        table.player2.move("test", skill="Will")
    loaded_dice(*[1] * 9)
    table.player1.move("roll")
    lapse = table.open_tests()[-1]
    play.lapse(Submission(table.campaign, at=lapse.deadline), lapse)
    with full():
        gm.move("twist", **call, also=[2])
    gm.move("twist", **call)  # which finishes one as it opens one
    assert len(table.open_tests()) == 200


def test_a_roll_or_trade_of_ones_own_is_refused_before_any_die_falls(torg_table):
    table = torg_table
    table.gm.move("deal")
    fill(table, 200)
    dice = Entry.objects.count(), set(Seed.objects.values_list("secret"))
    refused = table.player2.tab("test").send({"f-skill": "Perception"}, body="I look about.")
    assert "200 open tests" in refused.text and "I look about." in refused.text
    with full():
        table.gm.move("call", who=3, skill="Perception", difficulty=1)  # which would end at once
    card = table.gm.state().shared.hand(1)[0].name
    with full():
        table.player1.move("trade", cards=[card])
    assert (Entry.objects.count(), set(Seed.objects.values_list("secret"))) == dice


def test_no_void_or_undo_opens_a_test_past_the_limit(table):
    table.gm.move("call")
    table.player1.move("roll")
    boast = table.player1.move("boast")
    fill(table, 199)
    table.gm.move("call")
    roll = Entry.objects.get(kind="roll")
    with full():
        undoing.undo(table.gm.by, boast)
    with full():
        play.void(table.gm.by, roll, "a slip")
    table.gm.move("cancel")
    undoing.undo(table.gm.by, boast)
    play.void(table.gm.by, roll, "a slip")  # of a test that is open already
    assert len(table.open_tests()) == 200


@pytest.mark.one_database
def test_a_campaign_past_every_limit_finishes_what_is_open_and_can_move_house(
    torg_table, loaded_dice, tmp_path
):
    table = torg_table
    table.gm.move("call", who=1, target=2, skill="unarmed combat", value=40)
    open_scenes(table.gm, 202)
    more_threads(table.campaign, 800)
    more_npcs(table.campaign, 2000)
    with archive.creating(tmp_path / "big.zip", archive.EXPORT) as out:
        exporting.write(table.campaign, out)

    loaded_dice(9, 9)
    table.player2.move("defend")  # a test more, but of the attack that is open
    assert len(table.open_tests()) == 204
    assert "unarmed combat" in table.player1.read()

    table.campaign.delete()
    with archive.opening(tmp_path / "big.zip", archive.EXPORT) as source:
        moved = importing.read(source)
    assert (moved.threads.count(), moved.characters.count()) == (1004, 2003)
