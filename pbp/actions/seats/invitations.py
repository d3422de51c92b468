"""Invitations, and taking a seat."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.accounts.models import User
from pbp.actions.dice import log
from pbp.actions.play import record
from pbp.actions.turns import deadlines
from pbp.campaigns.models import Invite, Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.limits import rates
from pbp.moderation.models import JoinRequest
from pbp.naming import naming
from pbp.notices.models import Notice
from pbp.queries.cast import Cast, left_by

HELD = "invitation"  # in the session: lets its holder sign up on a closed site


def live() -> QuerySet[Invite]:
    return Invite.objects.filter(revoked=False, expires__gt=timezone.now())


def seats_changed(act: Act) -> None:
    record.refresh(act)
    act.noticed_by()


@ledger.records(Verb.INVITE, gm=True, anytime=True)
def invite(act: Act, role: str, days: int, seat: Seat | None = None) -> None:
    if role in (Seat.Role.GM, Seat.Role.CO_GM) and act.seat.role != Seat.Role.GM:
        raise Refusal("Only the GM can invite a co-GM.", "role")
    if seat and (seat.user_id is not None or seat.status == Seat.Status.BANNED):
        raise Refusal(f"The seat of {seat.name} is not free to be claimed.")
    made = Invite.objects.create(
        campaign=act.campaign,
        number=ledger.next_number(act.campaign.invites.all()),
        role=role,
        seat=seat,
        expires=act.now + timedelta(days=days),
    )
    act.noticed_by(audience.GMS)
    act.done(f"Made an invitation for a {Seat.Role(role).label}", made.number)


@ledger.records(Verb.REVOKE, gm=True, anytime=True)
def revoke(act: Act, invitation: Invite) -> None:
    act.set(invitation, revoked=True)
    act.noticed_by(audience.GMS)
    act.done(f"Revoked invitation {invitation.number}")


@ledger.records(Verb.ACCEPT)
def accept(act: Act, invitation: Invite, user: User) -> None:
    if not live().filter(pk=invitation.pk).exists():
        raise Refusal("This invitation has expired or been revoked.")
    rates.spend(user.pk, rates.JOINING)
    if invitation.seat:
        seat = (_succeed if invitation.seat.erased else _claim)(act, invitation.seat, user)
        for link in live().filter(seat=invitation.seat):
            act.set(link, revoked=True)
    else:
        seat = take_seat(act, user, invitation.role)
    act.done(naming("{} joined by invitation {}", seat, invitation.number))


def _succeed(act: Act, erased: Seat, user: User) -> Seat:
    """Posts, reports and secrets hang on a seat, so an erased member's is never given again."""
    if act.campaign.seats.filter(user=user, status=Seat.Status.ACTIVE).exists():
        raise Refusal("You already have a seat in this campaign.")
    seat = take_seat(act, user, erased.role)
    for character in left_by(erased):
        act.set(character, seat=seat)
    seats_changed(act)
    return seat


def _claim(act: Act, seat: Seat, user: User) -> Seat:
    if seat.user_id is not None:
        raise Refusal("Someone has already taken this seat.")
    if act.campaign.seats.filter(user=user).exists():
        raise Refusal("You already have a seat in this campaign.")
    first_gm = seat.gm and Cast(act.campaign, act.now).is_unclaimed(None)
    for character in [] if seat.active else left_by(seat):
        act.set(character, seat=seat)
    seat.user, seat.away = user, False
    seat.save(update_fields=["user", "away"])
    act.set(seat, name=user.username, status=Seat.Status.ACTIVE)
    deadlines.restart_for(act, seat, first_gm=first_gm)
    seats_changed(act)
    return seat


def take_seat(act: Act, user: User, role: str) -> Seat:
    """A new seat, or the one that this person had before."""
    seat = act.campaign.seats.filter(user=user).first()
    if seat is None:
        seat = Seat.objects.create(
            campaign=act.campaign,
            number=ledger.next_number(act.campaign.seats.all()),
            user=user,
            name=user.username,
            role=role,
            looked_in=timezone.now(),
        )
        log.commit(act, seat)
    elif seat.status == Seat.Status.BANNED:
        raise Refusal("The GM has banned you from this campaign.")
    elif not seat.active:
        act.set(seat, status=Seat.Status.ACTIVE, role=role)
    JoinRequest.objects.filter(campaign=act.campaign, user=user).delete()
    Notice.objects.filter(campaign=act.campaign, user=user).delete()  # that they had no seat
    act.noticed_by()
    return seat
