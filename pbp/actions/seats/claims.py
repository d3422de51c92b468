"""Inviting people to claim imported seats. Names are never matched, since anyone may take one."""

from datetime import timedelta

from django.db.models import QuerySet

from pbp import ledger
from pbp.actions.seats import invitations
from pbp.campaigns.models import Campaign, Invite, Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act, Submission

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


def invitations_for(campaign: Campaign) -> list[tuple[Seat, Invite]]:
    if _unclaimed(campaign).exists():
        offer_seats(Submission(campaign))
    return [(seat, invitations.live().filter(seat=seat)[0]) for seat in _unclaimed(campaign)]
