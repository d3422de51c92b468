"""Asking for a seat in a campaign that is recruiting, and the GM's answer."""

from __future__ import annotations

from games.refusal import Refusal
from pbp import access, audience, ledger, links
from pbp.accounts.models import User
from pbp.actions.notices.giving import other_gms, tell, tell_outsider
from pbp.actions.seats.invitations import take_seat
from pbp.campaigns.models import Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.limits import rates
from pbp.moderation.models import JoinRequest
from pbp.naming import Stranger, naming


@ledger.records(Verb.ASK_TO_JOIN)
def ask_to_join(act: Act, user: User, message: str) -> None:
    if not access.recruiting().filter(pk=act.campaign.pk).exists():
        raise Refusal("This campaign is no longer looking for players.")
    if act.campaign.seats.filter(user=user, status=Seat.Status.BANNED).exists():
        raise Refusal("The GM has banned you from this campaign.")
    rates.spend(user.pk, rates.JOINING)
    _, new = JoinRequest.objects.get_or_create(
        campaign=act.campaign, user=user, defaults={"message": message, "created": act.now}
    )
    if new:
        tell(
            act,
            other_gms(act),
            naming("{} asks to join.", Stranger(user.username)),
            links.to("queue", act.campaign.slug),
        )
        act.noticed_by(audience.GMS)


@ledger.records(Verb.ANSWER_REQUEST, gm=True)
def answer_request(act: Act, key: str, *, welcome: bool) -> None:
    request = access.join_requests(act.viewer).filter(key=key).first()
    if request is None:
        raise Refusal("That request has already been answered.")
    if welcome:
        seat = take_seat(act, request.user, Seat.Role.PLAYER)
        tell(act, [seat], "The GM has given you a seat.", act.campaign.url)
        act.done(naming("Accepted {}’s request to join", seat))
    else:
        act.set(request, declined=True)
        text = "The GM has declined your request to join."
        tell_outsider(act.campaign, request.user_id, text, act.now)
        act.done(naming("Declined {}’s request to join", Stranger(request.user.username)))
    act.noticed_by(audience.GMS)
