"""Muting, removing and banning; leaving; and handing the campaign over."""

from __future__ import annotations

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.campaigns import invitations
from pbp.campaigns.models import Campaign, Seat
from pbp.ledger import Act
from pbp.notices.telling import tell
from pbp.play.scene import main_thread
from pbp.threads import posting


def gms(act: Act) -> list[Seat]:
    return [seat for seat in act.campaign.seats.all() if seat.gm and seat != act.viewer.seat]


def outranks(actor: Seat, seat: Seat) -> bool:
    """A co-GM moderates players and readers; only the GM moderates a co-GM."""
    return seat != actor and (actor.role == Seat.Role.GM or not seat.gm)


def _check_rank(act: Act, seat: Seat) -> None:
    if seat == act.seat:
        raise Refusal("You cannot do that to your own seat.")
    if not outranks(act.seat, seat):
        raise Refusal("A co-GM cannot do that to the GM or to another co-GM.")


@ledger.upkeep
def mute(act: Act, seat: Seat, muted: bool) -> None:
    _check_rank(act, seat)
    if muted and seat.gm:
        raise Refusal("A co-GM cannot be muted. Make them a player first.")
    if not act.set(seat, muted=muted):
        return
    invitations.seats_changed(act)
    did = "muted" if muted else "unmuted"
    tell(act, [seat], f"The GM has {did} you.", "")
    act.done(f"{did.capitalize()} {seat.name}", seat.number)


def _vacate(act: Act, seat: Seat, status: str) -> None:
    """Their posts and rolls stay. Their characters pass to the GM, without their orders."""
    act.set(seat, status=status)
    for character in seat.characters.all():
        act.set(character, seat=None, orders=[])
    invitations.seats_changed(act)


@ledger.upkeep
def remove(act: Act, seat: Seat, *, ban: bool = False) -> None:
    _check_rank(act, seat)
    if not seat.active and not ban:
        raise Refusal(f"{seat.name} has already gone.")
    _vacate(act, seat, Seat.Status.BANNED if ban else Seat.Status.GONE)
    # They may hold any of these links, and one would let them straight back in.
    for invitation in invitations.live().filter(campaign=act.campaign):
        act.set(invitation, revoked=True)
    act.done(f"{'Banned' if ban else 'Removed'} {seat.name}", seat.number)


@ledger.upkeep
def lift_ban(act: Act, seat: Seat) -> None:
    _check_rank(act, seat)
    if seat.status != Seat.Status.BANNED:
        raise Refusal(f"{seat.name} is not banned.")
    act.set(seat, status=Seat.Status.GONE)
    act.noticed_by(audience.GMS)
    act.done(f"Lifted the ban on {seat.name}", seat.number)


@ledger.any_seat
def leave(act: Act) -> None:
    if act.seat.role == Seat.Role.GM:
        raise Refusal("A campaign needs its GM. Hand it to someone else before you leave.")
    _vacate(act, act.seat, Seat.Status.GONE)
    tell(act, gms(act), f"{act.seat.name} has left the campaign.", "gm/members/")
    act.done(f"{act.seat.name} left the campaign")


def _crown(act: Act, old: Seat, heir: Seat, notice: str, *, old_role: str) -> None:
    if heir == old or not heir.active or heir.user_id is None:
        raise Refusal("Choose someone else who is at the table and has an account.")
    act.set(old, role=old_role)
    act.set(heir, role=Seat.Role.GM, muted=False)
    invitations.seats_changed(act)
    posting.announce(act, main_thread(act.campaign), notice)
    tell(act, [heir], "You are now the GM of this campaign.", "gm/")
    act.done(notice, heir.number)


@ledger.upkeep
def hand_over(act: Act, seat: Seat) -> None:
    if act.seat.role != Seat.Role.GM:
        raise Refusal("Only the GM can hand the campaign over.")
    notice = f"{act.seat.name} has handed the campaign to {seat.name}, who is now its GM."
    _crown(act, act.seat, seat, notice, old_role=Seat.Role.CO_GM)


def suspended_gm(campaign: Campaign) -> Seat | None:
    return campaign.seats.filter(role=Seat.Role.GM, user__is_active=False).first()


@ledger.action
def appoint_gm(act: Act, seat: Seat) -> None:
    """The host's, so that suspending a GM does not strand their table."""
    old = suspended_gm(act.campaign)
    if old is None:
        raise Refusal("Only a GM whose account is suspended can be replaced.")
    notice = f"The site’s host has made {seat.name} the GM, in place of {old.name}."
    _crown(act, old, seat, notice, old_role=Seat.Role.READER)
