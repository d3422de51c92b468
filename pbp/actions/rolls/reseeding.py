"""New seeds for everyone, when those in the database may have been revealed since."""

from pbp import ledger
from pbp.actions.dice import log
from pbp.campaigns.models import Campaign
from pbp.campaigns.verbs import Verb
from pbp.ledger import Act, Submission


@ledger.records(Verb.RESEED)
def reseed(act: Act) -> None:
    log.reopen(act, "restore")
    act.noticed_by()
    act.done("The host restored the site, and everyone was given new dice")


def everywhere() -> int:
    """Gives the number of campaigns."""
    campaigns = list(Campaign.objects.only("pk").order_by("pk"))
    for campaign in campaigns:
        reseed(Submission(campaign))
    return len(campaigns)
