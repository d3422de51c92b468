from datetime import timedelta

import pytest
from django.utils import timezone

from games.refusal import Refusal
from pbp.accounts.models import Policy, User
from pbp.actions.campaigns import configuring as actions
from pbp.actions.seats import invitations
from pbp.actions.seats.membership import change_role
from pbp.campaigns.models import Campaign, Invite
from pbp.rolls.models import Entry

NEW = {"name": " Barrow ", "game": "torg", "pace": "48"}
SIGN_UP = {"username": "newcomer", "password1": "a long new password"}


@pytest.fixture
def invite(table):
    table.gm.send("gm/members/", {"role": "player", "days": "7"})
    return Invite.objects.latest("id")


def test_anyone_can_start_a_campaign_once_and_is_its_gm(table):
    for _ in range(2):
        assert table.outsider.send("/new/", NEW).url == "/c/barrow-2/"
    campaign = Campaign.objects.get(game="torg")
    assert [(seat.name, seat.role) for seat in campaign.seats.all()] == [("outsider", "gm")]
    kinds = Entry.objects.filter(campaign=campaign).order_by("n").values_list("kind", flat=True)
    assert list(kinds) == ["open", "commit"]


def test_a_name_with_no_latin_letters_still_gets_an_address(table):
    assert table.outsider.send("/new/", {**NEW, "name": "龍の巣"}).url == "/c/campaign/"


def test_a_bad_campaign_form_keeps_what_was_typed(table):
    response = table.outsider.send("/new/", {**NEW, "pitch": "Dread [gm]spoilers[/gm]"})
    assert response.status_code == 422
    assert "Dread [gm]spoilers[/gm]" in response.text
    assert 'id="id_pitch_error"' in response.text


def test_an_invitation_gives_a_seat_and_a_commitment_once(table, invite):
    for _ in range(2):
        assert table.outsider.send(invite.url).url == "/c/barrow/"
    seat = table.outsider.seat
    assert seat.role == "player"
    assert Entry.objects.get(roller=seat.roller).next == seat.commitment


@pytest.mark.parametrize("end", ["expired", "revoked"])
def test_an_invitation_that_has_ended_lets_nobody_in(table, invite, end):
    if end == "expired":
        Invite.objects.update(expires=timezone.now() - timedelta(seconds=1))
    else:
        table.gm.send(f"gm/invites/{invite.number}/revoke/")
    response = table.outsider.send(invite.url)
    assert response.status_code == 404
    assert "expired or been revoked" in response.text
    assert table.outsider.get().status_code == 404


def test_a_closed_site_lets_in_only_those_who_hold_an_invitation(client, invite):
    Policy(pk=1, signup="invitation").save()
    assert "By invitation only" in client.post("/accounts/signup/", SIGN_UP).text
    assert not User.objects.filter(username="newcomer").exists()
    client.get(invite.url)
    client.post("/accounts/signup/", {**SIGN_UP, "time_zone": "Europe/Oslo"})
    assert User.objects.get(username="newcomer").time_zone == "Europe/Oslo"


def test_a_co_gm_cannot_make_or_unmake_a_gm(table):
    for seat, role in ((table.player1.seat, "cogm"), (table.gm.seat, "player")):
        with pytest.raises(Refusal):
            change_role(table.cogm.by, seat, role)
    with pytest.raises(Refusal):
        invitations.invite(table.cogm.by, "cogm", 1)
    change_role(table.gm.by, table.player1.seat, "cogm")
    assert table.player1.get("gm/").status_code == 200


def test_a_public_campaign_is_read_by_anyone_without_its_secrets(client, table):
    table.gm.write("Rain. [private=player1]A key.[/private]")
    assert client.get(table.url("t/1/")).status_code == 302
    actions.configure(table.gm.by, {"public": True})
    page = client.get(table.url("t/1/")).text
    assert "Rain." in page
    assert "A key" not in page
    assert 'id="composer"' not in page
