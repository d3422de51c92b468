"""Shortening invitations and sign-up links that a wrong clock made last too long."""

from __future__ import annotations

from datetime import datetime, timedelta

from django.utils import timezone

from games.refusal import Refusal
from pbp import audience, ledger
from pbp.accounts.models import SignupLink
from pbp.actions.seats.claims import DAYS
from pbp.actions.turns.shifting import SLACK
from pbp.campaigns.models import Invite
from pbp.campaigns.verbs import Verb
from pbp.jobs import for_each
from pbp.ledger import Act, Submission

LONGEST_INVITATION = timedelta(days=DAYS)
LONGEST_SIGNUP_LINK = timedelta(weeks=2)


def shorten_invitations(now: datetime) -> None:
    now = max(now, timezone.now())
    far = Invite.objects.filter(revoked=False, expires__gt=now + LONGEST_INVITATION + SLACK)
    for_each(
        far.select_related("campaign"),
        lambda invite: shorten_invitation(Submission(invite.campaign, at=now), invite),
    )
    fresh = now + LONGEST_SIGNUP_LINK
    if (links := SignupLink.objects.filter(expires__gt=fresh + SLACK)).exists():
        links.update(expires=fresh)


@ledger.records(Verb.SHORTEN_INVITATION)
def shorten_invitation(act: Act, invite: Invite) -> None:
    if invite.expires <= act.now + LONGEST_INVITATION + SLACK:
        raise Refusal("It is not too long.")
    made = act.campaign.events.filter(verb=Verb.INVITE, result=str(invite.number)).last()
    span = min(invite.expires - made.at, LONGEST_INVITATION) if made else LONGEST_INVITATION
    Invite.objects.filter(pk=invite.pk).update(expires=act.now + span)
    act.noticed_by(audience.GMS)
    act.done(f"The site’s clock was put back, so invitation {invite.number} ends sooner")
