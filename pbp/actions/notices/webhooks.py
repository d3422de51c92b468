"""Connecting a campaign to Discord. The address goes in no event."""

from django.db.models import Max

from games.refusal import Refusal
from pbp import ledger
from pbp.actions.notices import giving
from pbp.campaigns.models import Seat
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act
from pbp.naming import naming
from pbp.notices.models import Ping, Webhook
from pbp.threads.models import Post


@ledger.records(Verb.CONNECT_DISCORD, gm=True, anytime=True)
def connect_discord(act: Act, address: str) -> None:
    """A first address starts from the next post; a replacement, from where the old one stopped."""
    last = Post.objects.filter(thread__campaign=act.campaign).aggregate(last=Max("id"))["last"]
    fresh = {
        "address": address,
        "not_before": act.now,
        "failures": 0,
        "trouble": "",
        "stopped": False,
        "link_only": False,
        "refusal": "",
    }
    Webhook.objects.update_or_create(
        campaign=act.campaign, defaults=fresh, create_defaults={**fresh, "sent": last or 0}
    )
    act.done("Connected the campaign to a Discord channel")


@ledger.records(Verb.RETRY_DISCORD, gm=True, anytime=True)
def retry_discord(act: Act) -> None:
    """With the address that it has, and without waiting out its back-off."""
    troubled = Webhook.objects.filter(campaign=act.campaign).exclude(trouble="")
    if not troubled.update(not_before=act.now, failures=0, trouble="", stopped=False):
        raise Refusal("There is nothing to try again.")
    act.done("Had the Discord channel tried again")


@ledger.records(Verb.DISCONNECT_DISCORD, gm=True, anytime=True)
def disconnect_discord(act: Act) -> None:
    Webhook.objects.filter(campaign=act.campaign).delete()
    act.done("Disconnected the campaign from Discord")


@ledger.records(Verb.STOP_PINGS, gm=True, anytime=True)
def stop_pings(act: Act, seat: Seat) -> None:
    """For a typed id that turns out to be someone else’s."""
    asked = Ping.objects.filter(campaign=act.campaign, user=seat.user_id, stopped=False)
    if not asked.update(stopped=True, typed_id=""):
        raise Refusal(f"{seat.name} is not being pinged.")
    if seat != act.seat:
        giving.tell(act, [seat], "A GM stopped your Discord pings", "")
    act.done(naming("Stopped the Discord pings of {}", seat))


@ledger.records(Verb.ALLOW_PINGS, gm=True, anytime=True)
def allow_pings(act: Act, seat: Seat) -> None:
    """They must ask afresh, so that the wrong id does not come back."""
    if not Ping.objects.filter(campaign=act.campaign, user=seat.user_id, stopped=True).delete()[0]:
        raise Refusal(f"{seat.name} can already ask for pings.")
    if seat != act.seat:
        giving.tell(act, [seat], "You can ask for Discord pings again, in your settings", "")
    act.done(naming("Let {} ask for Discord pings again", seat))
