"""Inviting people to claim imported seats. Names are never matched, since anyone may take one."""

from datetime import timedelta

from django.db.models import QuerySet

from games.refusal import Refusal
from pbp import ledger
from pbp.actions.seats import invitations
from pbp.campaigns.models import Campaign, Invite, Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act, Submission
from pbp.naming import naming

DAYS = 30


def _unclaimed(campaign: Campaign) -> QuerySet[Seat]:
    return campaign.seats.filter(user=None, status=Seat.Status.ACTIVE).order_by("number")


@ledger.records(Verb.OFFER_SEATS)
def offer_seats(act: Act) -> None:
    """A link that was already sent stays good."""
    expires = act.now + timedelta(days=DAYS)
    for seat in _unclaimed(act.campaign):
        if not invitations.live().filter(seat=seat).update(expires=expires):
            Invite.objects.create(
                campaign=act.campaign,
                number=ledger.next_number(act.campaign.invites.all()),
                role=seat.role,
                seat=seat,
                expires=expires,
            )
    act.done("The host made an invitation for each seat that has no account")


@ledger.records(Verb.GO_ON_WITHOUT, gm=True)
def go_on_without(act: Act, seat: Seat, away: bool) -> None:
    """The GM cannot make a secret choice for a player, so stepping in is not always enough."""
    if seat.user_id is not None or not seat.active:
        raise Refusal(f"The seat of {seat.name} has been claimed or removed.")
    if act.set(seat, away=away):
        invitations.seats_changed(act)
        act.done(
            naming("Chose to {} {}", "go on without" if away else "wait for", seat), seat.number
        )


def invitations_for(campaign: Campaign) -> list[tuple[Seat, Invite]]:
    if _unclaimed(campaign).exists():
        offer_seats(Submission(campaign))
    return [(seat, invitations.live().filter(seat=seat)[0]) for seat in _unclaimed(campaign)]
