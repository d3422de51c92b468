"""Counts the queries of work that must not grow with the site. It changes the demo's folder."""

from pbp.commands.site import django_site

SCENES = 30
CAMPAIGNS = (50, 500)


def counted(work):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    with CaptureQueriesContext(connection) as queries:
        work()
    return len(queries)


def adding_an_npc(game, *, private):
    from django.db import transaction

    from pbp.accounts.models import User
    from pbp.actions.characters import npcs
    from pbp.demo.player import Player
    from tests.actions.busy import open_scenes

    with transaction.atomic():
        host = User.objects.get(username="gm")
        gm = Player(_new_campaign(host, game), host)
        open_scenes(gm, SCENES, private=private)
        by, sheet = gm.by, gm.campaign.rulebook.quick_npc(4)
        count = counted(lambda: npcs.add_npcs(by, "Rat", sheet))
        transaction.set_rollback(True)
    return count


def _new_campaign(host, game):
    """With one player, whose hero can be called on. The demo's are in the middle of a round."""
    from pbp.accounts.models import User
    from pbp.actions.campaigns import configuring
    from pbp.actions.characters import sheets
    from pbp.actions.seats import invitations
    from pbp.demo.player import Player
    from pbp.ledger import Submission

    campaign = configuring.start(host, name="Busy", game=game)
    number = invitations.invite(Player(campaign.slug, host).by, "player", 7).result
    player = Player(campaign.slug, User.objects.get(username="player1"))
    invitations.accept(Submission(campaign), campaign.invites.get(number=number), player.user)
    sheets.make_character(player.by, "Brisa", campaign.rulebook.pregens[0].sheet)
    return campaign.slug


def idle_sweep(campaigns):
    from pbp import sweep
    from pbp.campaigns.models import Campaign
    from tests.actions.many_campaigns import add_idle_campaigns

    def once():
        if failed := sweep.once():
            raise RuntimeError(f"The sweep failed at {failed}")

    add_idle_campaigns(campaigns - Campaign.objects.count())
    once()  # the first may find work
    return counted(once)


with django_site():
    for key in ("torchbearer", "torg"):
        public, private = (adding_an_npc(key, private=each) for each in (False, True))
        print(
            f"{key}: adding an NPC beside {SCENES} open scenes: {public} queries, "
            f"or {private} if each is private (target 150)"
        )
    for total in CAMPAIGNS:
        print(f"An idle sweep with {total} campaigns: {idle_sweep(total)} queries")
