"""A seat's saved rolls: private, limited, and ready to post."""

import json

import pytest

from pbp import markup
from pbp.actions.accounts import erasing
from pbp.actions.rolls import saving
from pbp.campaigns.models import Campaign, Event, Seat
from pbp.rolls.models import MOST_SAVED, SavedRoll

PAGE, BUILDER = "rolls/saved/", "rolls/builder/"


def test_a_roll_is_saved_replaced_and_removed_with_no_script(table):
    player = table.player1
    form = player.form("save-roll", PAGE)
    refused = form.send(name="Great axe", notation="4d6d1")
    assert refused.status_code == 422
    assert 'value="Great axe"' in refused.text and "4d6dl1" in refused.text
    for _ in range(2):
        assert form.send(name="Great axe", notation="d20+5 ADV dc 11").status_code == 302
    assert "93.8%" in player.read(PAGE) and 'data-saved="2d20kh1+5 dc11"' in player.read(BUILDER)
    form.send(name=" great  AXE", notation="1d12")
    assert "in place of 2d20kh1+5 dc11" in player.read(PAGE)
    assert [each.tag for each in SavedRoll.objects.all()] == ['[roll="great AXE"]1d12[/roll]']
    table.gm.send(PAGE, {"remove": "great AXE"})
    assert SavedRoll.objects.exists()
    assert [player.send(PAGE, {"remove": "great AXE"}).status_code for _ in range(2)] == [302, 302]
    assert not SavedRoll.objects.exists()


def test_nobody_else_sees_them_and_they_go_with_the_account(table):
    events = Event.objects.count()
    saving.save(table.player1.seat, "Pick the abbot’s pocket", "2d6")
    assert Event.objects.count() == events
    for path in (PAGE, BUILDER, "/accounts/data.json"):
        assert "s pocket" in table.player1.read(path)
        assert "s pocket" not in table.gm.read(path)
    assert json.loads(table.player1.read("/accounts/data.json"))["saved_rolls"][0]["notation"]
    table.gm.send(f"gm/members/{table.player1.seat.number}/view/")
    assert table.gm.get(PAGE).status_code == 404
    assert "s pocket" not in table.gm.read(BUILDER)
    erasing.erase(table.player1.user)
    assert not SavedRoll.objects.exists()


@pytest.mark.one_database
def test_past_the_limit_one_can_be_changed_but_none_added(table):
    seat = table.player1.seat
    SavedRoll.objects.bulk_create(
        SavedRoll(seat=seat, name=f"Roll {n}", notation="1d6") for n in range(MOST_SAVED)
    )
    form = table.player1.form("save-roll", PAGE)
    assert f"limit is {MOST_SAVED}" in form.send(name="One more", notation="1d8").text
    assert form.send(name="Roll 7", notation="1d8").status_code == 302
    assert SavedRoll.objects.count() == MOST_SAVED


@pytest.mark.one_database
def test_whatever_its_name_its_tag_rolls_it(table):
    for name in ['Say "when"', "[/roll] a]", "secret", "Find the secret", "", "a=b *c*"]:
        for secret in (False, True):
            roll, _ = saving.save(table.player1.seat, name, "4d6cs<=2*3", secret=secret)
            [tag] = markup.parse(roll.tag).rolls
            read = tag.notation, tag.label, tag.seats is not None
            assert read == ("4d6cs<=2*3", roll.label, secret)


def test_ones_own_rolls_are_copied_from_another_campaign_and_replace_nothing(table):
    player, other = table.player1, Campaign.objects.create(slug="fen", name="The Fen", game="dare")
    mine, theirs = (
        Seat.objects.create(campaign=other, number=n, user=who.user, name=f"Seat {n}")
        for n, who in enumerate((player, table.player2), 1)
    )
    saving.save(mine, "Axe", "1d12")
    saving.save(mine, "Sneak", "2d6", secret=True)
    saving.save(theirs, "Not my longbow", "1d8")
    assert "from another campaign" in player.read(BUILDER)
    saving.save(player.seat, "axe", "1d20")
    assert "Not my longbow" not in player.read(PAGE)
    form = player.form("bring-rolls", PAGE)
    assert [form.send(bring="fen").status_code for _ in range(2)] == [302, 302]
    table.gm.send(PAGE, {"bring": "fen"})
    assert sorted(each.tag for each in SavedRoll.objects.exclude(seat__campaign=other)) == [
        '[roll secret="Sneak"]2d6[/roll]',
        '[roll="axe"]1d20[/roll]',
    ]


@pytest.mark.one_database
def test_another_kind_of_die_leaves_only_a_rule_that_the_writer_did_not_choose(table):
    asked = "roll-words/?notation=3d6kh1&changed=die&die=20&count=2&plus=5&use=kh&number=1"
    assert 'data-notation="2d20+5"' in table.player1.read(f"{asked}&unchosen=1")
    assert 'data-notation="2d20kh1*10+5"' in table.player1.read(f"{asked}&times=10")
