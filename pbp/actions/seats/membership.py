"""Changing a member's role; muting, removing and banning; leaving; and changing the GM."""

from __future__ import annotations

from django.db.models import Q

from games.refusal import Refusal
from pbp import audience, ledger, links
from pbp.access import outranks
from pbp.accounts.models import User
from pbp.actions.notices.giving import other_gms, tell, tell_outsider
from pbp.actions.posts import posting
from pbp.actions.seats import invitations
from pbp.actions.seats.invitations import seats_changed
from pbp.campaigns.models import Campaign, Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.naming import naming
from pbp.queries.scene import main_thread


def _check_rank(act: Act, seat: Seat) -> None:
    if seat == act.seat:
        raise Refusal("You cannot do that to your own seat.")
    if not outranks(act.seat, seat):
        raise Refusal("A co-GM cannot do that to the GM or to another co-GM.")


@ledger.records(Verb.MUTE, gm=True, anytime=True)
def mute(act: Act, seat: Seat, muted: bool) -> None:
    _check_rank(act, seat)
    if muted and seat.gm:
        raise Refusal("A co-GM cannot be muted. Make them a player first.")
    if not act.set(seat, muted=muted):
        return
    invitations.seats_changed(act)
    did = "muted" if muted else "unmuted"
    tell(act, [seat], f"The GM has {did} you.", act.campaign.url)
    act.done(naming("{} {}", did.capitalize(), seat), seat.number)


def _vacate(act: Act, seat: Seat, status: str) -> None:
    """Their posts and rolls stay. Their characters pass to the GM, without their orders."""
    act.set(seat, status=status)
    for character in seat.characters.all():
        act.set(character, seat=None, orders=[])
    invitations.seats_changed(act)


@ledger.records(Verb.REMOVE, gm=True, anytime=True)
def remove(act: Act, seat: Seat, *, ban: bool = False) -> None:
    _check_rank(act, seat)
    if not seat.active and not ban:
        raise Refusal(f"{seat.name} has already gone.")
    if seat.status == Seat.Status.BANNED:
        raise Refusal(f"{seat.name} is already banned.")
    text = f"The GM has {'banned' if ban else 'removed'} you from this campaign."
    tell_outsider(act.campaign, seat.user_id, text, act.now)
    _vacate(act, seat, Seat.Status.BANNED if ban else Seat.Status.GONE)
    # They may hold any link that would let them straight back in. Another seat's would not.
    for invitation in invitations.live().filter(Q(seat=None) | Q(seat=seat), campaign=act.campaign):
        act.set(invitation, revoked=True)
    act.done(naming("{} {}", "Banned" if ban else "Removed", seat), seat.number)


@ledger.records(Verb.LIFT_BAN, gm=True, anytime=True)
def lift_ban(act: Act, seat: Seat) -> None:
    _check_rank(act, seat)
    if seat.status != Seat.Status.BANNED:
        raise Refusal(f"{seat.name} is not banned.")
    act.set(seat, status=Seat.Status.GONE)
    act.noticed_by(audience.GMS)
    text = "The GM has lifted your ban. You can follow an invitation again."
    tell_outsider(act.campaign, seat.user_id, text, act.now)
    act.done(naming("Lifted the ban on {}", seat), seat.number)


@ledger.records(Verb.LEAVE, anytime=True)
def leave(act: Act) -> None:
    if act.seat.role == Seat.Role.GM:
        raise Refusal("A campaign needs its GM. Hand it to someone else before you leave.")
    _vacate(act, act.seat, Seat.Status.GONE)
    tell(
        act,
        other_gms(act),
        naming("{} has left the campaign.", act.seat),
        links.to("members", act.campaign.slug),
    )
    act.done(naming("{} left the campaign", act.seat))


def can_be_gm(seat: Seat) -> bool:
    return seat.active and User.objects.filter(pk=seat.user_id or 0, is_active=True).exists()


def _make_gm(act: Act, old: Seat, heir: Seat, notice: str, *, old_role: str) -> None:
    if heir == old or not heir.active or heir.user_id is None:
        raise Refusal("Choose someone else who is at the table and has an account.")
    if not can_be_gm(heir):
        raise Refusal(f"The account of {heir.name} is suspended, so they cannot run the campaign.")
    act.set(old, role=old_role)
    act.set(heir, role=Seat.Role.GM, muted=False)
    invitations.seats_changed(act)
    posting.announce(act, main_thread(act.campaign), notice)
    tell(act, [heir], "You are now the GM of this campaign.", links.to("gm", act.campaign.slug))
    act.done(notice, heir.number)


@ledger.records(Verb.HAND_OVER, gm=True, anytime=True)
def hand_over(act: Act, seat: Seat) -> None:
    if act.seat.role != Seat.Role.GM:
        raise Refusal("Only the GM can hand the campaign over.")
    notice = naming("{} has handed the campaign to {}, who is now its GM.", act.seat, seat)
    _make_gm(act, act.seat, seat, notice, old_role=Seat.Role.CO_GM)


def suspended_gm(campaign: Campaign) -> Seat | None:
    return campaign.seats.filter(role=Seat.Role.GM, user__is_active=False).first()


@ledger.records(Verb.APPOINT_GM)
def appoint_gm(act: Act, seat: Seat) -> None:
    """For the host, so that a campaign whose GM is suspended can get a new one."""
    old = suspended_gm(act.campaign)
    if old is None:
        raise Refusal("Only a GM whose account is suspended can be replaced.")
    notice = naming("The site’s host has made {} the GM, in place of {}.", seat, old)
    _make_gm(act, old, seat, notice, old_role=Seat.Role.READER)


@ledger.records(Verb.CHANGE_ROLE, gm=True, anytime=True)
def change_role(act: Act, seat: Seat, role: str) -> None:
    if Seat.Role.GM in (seat.role, role):
        raise Refusal("The GM’s seat changes only when the campaign is handed over.")
    if Seat.Role.CO_GM in (seat.role, role) and act.seat.role != Seat.Role.GM:
        raise Refusal("Only the GM can make or unmake a co-GM.")
    if seat.role == role:
        raise Refusal(f"{seat.name} already has that seat.")
    act.set(seat, role=role, muted=seat.muted and role != Seat.Role.CO_GM)
    seats_changed(act)
    if seat != act.seat:
        tell(act, [seat], f"The GM has made you a {Seat.Role(role).label}.", act.campaign.url)
    act.done(naming("Made {} a {}", seat, Seat.Role(role).label))
