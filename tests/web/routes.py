"""Every URL of the site, who may use it, and a campaign in which each has something to show."""

import re

from django.urls import URLResolver, get_resolver, reverse

from pbp.actions.campaigns import configuring as campaigns
from pbp.actions.characters import library, npcs
from pbp.actions.posts import images, reports
from pbp.actions.seats import invitations, joining
from pbp.actions.turns import asking as turns
from pbp.campaigns.models import Event
from pbp.ledger import Submission
from pbp.moderation.models import JoinRequest, Report
from tests.table import Person
from tests.web import features
from tests.web.pictures import png
from tests.web.roles import (
    ANYONE,
    GM,
    GMS,
    NOBODY,
    OWNER,
    PLAYER1,
    PLAYERS,
    READERS,
    SEATS,
    SIGNED_IN,
)

WHO = {
    name: who
    for who, names in [
        (ANYONE, "home healthz recruiting join accept-invite campaign-picture"),
        (SIGNED_IN, "start-campaign settings own-data erase-account notices notices-by-mail"),
        (NOBODY, "first-admin signup-link unsubscribe export-campaign"),
        (
            READERS,
            """campaign thread side poll post post-menu post-history image search characters
            character character-history roll-log roll-log-json roll-log-csv proofs proof""",
        ),
        (SEATS, "discard-character-draft"),
        (PLAYERS, "start-character character-draft"),
        (SEATS, "mark-read mark-seen mark-all-read story leave report-post drafts my-move onward"),
        (
            PLAYERS,
            """reply start-thread quote-post upload-image draft roll-words pause-scene pass-on-ask
            choose-character make-character formatting mentionable tabs""",
        ),
        (
            OWNER,
            """move move-preview edit-post restore-post reveal-roll edit-character give-orders
            portrait change-sheet""",
        ),
        (PLAYER1, "delete-post"),
        (SIGNED_IN, "storage library"),
        (GM, "library-entry"),
        (GMS, "retire-npcs head-count keep-npc"),
        (
            GMS,
            """gm close-session preview-close campaign-settings campaign-rules campaign-status
            parties members member change-role revoke-invite quick-npc copy-npc void-roll ask
            withdraw-ask thread-notes thread-readers hide-post reveal-secret grant-secrets move-post
            arrange-thread manage-character character-standing queue settle-report answer-request
            log undo view-as stop-viewing-as discord disconnect-discord""",
        ),
        *features.gathered("WHO"),
    ]
    for name in names.split()
}


def patterns(resolver=None, prefix=""):
    """(name, route) for each of our own URLs. allauth's and the admin's have tests of their own."""
    for each in (resolver or get_resolver()).url_patterns:
        route = prefix + str(each.pattern)
        if isinstance(each, URLResolver):
            if each.app_name != "admin":
                yield from patterns(each, route)
        elif not (each.name or "").startswith("account_"):
            yield each.name, route


class Furnished:
    """A Dare campaign with one of everything, and the address of each URL in it."""

    def __init__(self, table):
        self.table = table
        gm, player = table.gm, table.player1
        campaigns.configure(gm.by, {"recruiting": True})
        image = images.upload(player.by, png())
        picture = f"![A map]({table.url(f'i/{image.key}/')})"
        self.post = player.write(f"Look: {picture} [gm]Psst[/gm] [roll secret]1d6[/roll]")
        question = gm.write("Which way?")
        turns.ask(gm.by, question, [player.seat.number], 24)
        gm.move("call")
        gm.move("trophy", about=1)
        reports.send(table.player2.by, self.post, "Off topic")
        joining.ask_to_join(Submission(table.campaign), Person(table, "hopeful").user, "May I?")
        invite = table.campaign.invites.get(number=invitations.invite(gm.by, "reader", 1).result)
        npcs.add_npcs(gm.by, "Rat", table.campaign.rulebook.quick_npc(2))
        kept = library.keep(gm.viewer, table.campaign.characters.get(name="Rat"), "Rat")
        self.usual = {
            "slug": table.slug,
            "number": 1,
            "field": "name",
            "key": self.post.key,
            "token": "1.roll.1.0",
            "n": self.post.entries.get().n,
        }
        self.special = {
            "image": {"key": image.key},
            "campaign-picture": {"key": images.upload_campaign_picture(gm.by, png()).key},
            "library-entry": {"key": kept.key},
            "accept-invite": {"token": invite.token},
            "settle-report": {"key": Report.objects.get().key},
            "answer-request": {"key": JoinRequest.objects.get().key},
            "undo": {"key": Event.objects.get(summary__contains="trophy").key},
            **{name: {"token": "wrong"} for name in ("first-admin", "signup-link", "unsubscribe")},
            **{name: {"key": question.key} for name in ("ask", "pass-on-ask", "withdraw-ask")},
            **{
                name: {"number": player.seat.number}
                for name in ("member", "change-role", "view-as")
            },
        }
        features.run("furnish", self)

    def address(self, name, route, **others):
        values = {**self.usual, **self.special.get(name, {}), **others}
        return reverse(name, kwargs={key: values[key] for key in re.findall(r":(\w+)>", route)})
