"""Logging that a GM viewed the campaign as a player."""

from pbp import audience, ledger
from pbp.campaigns.models import Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.naming import naming


@ledger.records(Verb.VIEW_AS, gm=True, anytime=True)
def view_as(act: Act, seat: Seat) -> None:
    act.noticed_by(audience.GMS)
    act.done(naming("Viewed the campaign as {}", seat), seat.number)
