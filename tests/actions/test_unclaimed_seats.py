"""After an import, the game waits for each seat that nobody has claimed yet."""

from datetime import timedelta

import pytest
from django.utils import timezone

from pbp import sweep
from pbp.actions.characters import sheets as characters
from pbp.actions.seats import claims, invitations
from pbp.actions.turns import asking
from pbp.campaigns.models import Invite, Seat
from pbp.play.models import Wait
from tests.actions.test_moderation import awaited, press


def unseat(table):
    """As an import leaves it. Gives each name's link."""
    Seat.objects.filter(campaign=table.campaign).update(user=None)
    return {seat.name: link.url for seat, link in claims.invitations_for(table.campaign)}


def claim(links, *people):
    for person in people:
        assert person.send(links[person.name]).status_code == 302


def swept(days):
    assert sweep.once(timezone.now() + timedelta(days=days)) == []


def game(table):
    sheets = list(table.campaign.characters.order_by("number").values_list("sheet", flat=True))
    return sheets, [row.state for row in table.open_tests()]


@pytest.fixture
def blow(torg_table):
    """Brisa may spend a possibility against this. By default she does not."""
    torg_table.gm.move("damage", about=1, wounds=2)
    assert awaited() == ["Brisa"]
    return torg_table


def test_neither_another_claim_nor_a_deadline_decides_for_an_unclaimed_seat(blow):
    before, links = game(blow), unseat(blow)
    swept(3)
    claim(links, blow.player2, blow.gm)
    swept(6)
    assert game(blow) == before
    assert awaited() == ["Brisa", "The GM"]


def test_whoever_claims_a_seat_gets_their_full_time_and_is_told_of_their_move(blow):
    before, links = game(blow), unseat(blow)
    claim(links, blow.gm)
    swept(3)
    blow.open_tests()[0].waits.update(announced=True)
    claim(links, blow.player1)
    swept(0.5)
    assert game(blow) == before and awaited() == ["Brisa"]
    assert "Your move" in blow.player1.read("/notices/")
    swept(2)
    assert not blow.open_tests()


def test_the_card_promises_no_default_while_the_seat_is_unclaimed(blow):
    assert "taken in full" in blow.gm.read()
    claim(unseat(blow), blow.gm)
    assert "taken in full" not in blow.gm.read()


def test_the_gm_can_go_on_without_them_and_wait_again(blow):
    page, links = f"gm/members/{blow.player1.seat.number}/", unseat(blow)
    claim(links, blow.gm)
    assert "Go on without them" in blow.gm.read(page)
    press(blow.gm, page, "go-on")
    assert not blow.open_tests()
    press(blow.gm, page, "wait")
    blow.gm.move("damage", about=1, wounds=2)
    assert "Brisa" in awaited()
    press(blow.gm, page, "go-on")
    claim(links, blow.player1)
    assert not blow.player1.seat.away
    assert "has been claimed" in press(blow.gm, page, "go-on")


def test_a_standing_order_waits_for_its_player(torg_table):
    table = torg_table
    orders = [order.value for order in table.campaign.rulebook.orders]
    characters.give_orders(table.player1.by, table.player1.character, orders[:1])
    links = unseat(table)
    claim(links, table.gm)
    assert not table.gm.state().characters[1].orders
    claim(links, table.player1)
    assert table.gm.state().characters[1].orders == {orders[0]}


def test_an_npcs_choice_waits_for_a_gm_to_arrive(torg_table):
    torg_table.gm.move("damage", about=3, wounds=2)
    before, links = game(torg_table), unseat(torg_table)
    claim(links, torg_table.player1)
    swept(3)
    assert game(torg_table) == before
    claim(links, torg_table.cogm)
    swept(3)
    assert not torg_table.open_tests()


def test_an_ask_stays_open_until_its_player_has_come_and_had_their_time(table):
    post = table.gm.write("Who opens the door?")
    asking.ask(table.gm.by, post, [table.player1.seat.number], 24)
    links = unseat(table)
    claim(links, table.gm, table.player2)
    Wait.objects.update(deadline=timezone.now())
    swept(0.1)
    claim(links, table.player1)
    swept(0.5)
    assert awaited() == ["Brisa"]
    swept(2)
    assert awaited() == []


@pytest.mark.parametrize("how", ["remove", "ban"])
def test_removing_a_member_leaves_the_others_links_but_not_theirs_or_the_open_ones(table, how):
    page, links = f"gm/members/{table.player1.seat.number}/", unseat(table)
    claim(links, table.gm)
    press(table.gm, page, how)
    assert {link.seat.name for link in invitations.live()} == {"cogm", "player2", "reader"}
    claim(links, table.player2)


def test_a_seats_other_links_end_when_it_is_claimed(table):
    seat, links = table.player1.seat, unseat(table)
    claim(links, table.gm)
    press(table.gm, f"gm/members/{seat.number}/", "invite")
    assert Invite.objects.filter(seat=seat).count() == 2
    claim(links, table.player1)
    assert not invitations.live().filter(seat=seat).exists()
