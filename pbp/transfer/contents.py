"""What an export carries, and what stays behind. Every model is in one list or the other."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from django.apps import apps
from django.db import models

from pbp.campaigns.models import Campaign
from pbp.transfer import database


@dataclass(frozen=True)
class ExportedTable:
    """One model's rows. A column that is added to it travels unless it is named in `left`."""

    label: str
    campaign: str = "campaign"  # the way from a row to its campaign
    left: tuple[str, ...] = ()
    marks: tuple[tuple[str, str], ...] = ()  # plain numbers that are places among another's ids

    @property
    def model(self) -> database.Model:
        return apps.get_model(self.label)

    @property
    def columns(self) -> dict[str, models.Field[Any, Any]]:
        every = database.columns(self.model).items()
        return {name: field for name, field in every if field.name not in self.left}

    def rows(self, campaign: Campaign) -> models.QuerySet[Any]:
        return self.model._base_manager.filter(models.Q((self.campaign, campaign.pk)))


# Each comes after those that it refers to.
TRAVELS = [
    ExportedTable("campaigns.campaign", "pk", left=("revision", "scheduled_in", "stalled")),
    ExportedTable(
        "campaigns.seat",
        left=("user", "commitment", "revision", "looked_in", "briefing", "briefed_to"),
    ),
    ExportedTable("campaigns.party"),
    ExportedTable("characters.character"),
    ExportedTable("threads.thread"),
    ExportedTable("play.procedure", left=("shifted",)),
    ExportedTable("campaigns.event", left=("once",)),
    ExportedTable("campaigns.change"),
    ExportedTable("threads.post", "thread__campaign"),
    ExportedTable("threads.part", "post__thread__campaign", left=("words",)),
    ExportedTable("threads.bookmark", "thread__campaign", marks=(("read", "threads.post"),)),
    ExportedTable("faces.appearance", "character__campaign"),
    ExportedTable("play.wait"),
    ExportedTable("scheduling.scheduledpost"),
    ExportedTable("polls.postpoll"),
    ExportedTable("polls.vote", "post_poll__campaign"),
    ExportedTable("reactions.reaction", "seat__campaign"),
    ExportedTable("rolls.entry", left=("form",)),
    ExportedTable("writing.image", left=("size",)),
    ExportedTable("writing.placement", "image__campaign"),
    ExportedTable("notebook.page"),
    ExportedTable("notebook.pageversion", "page__campaign"),
    ExportedTable("notebook.pagepart", "page__campaign", left=("words",)),
    ExportedTable("notebook.pageplacement", "image__campaign"),
    ExportedTable("maps.map"),
    ExportedTable("maps.pin", "map__campaign"),
    ExportedTable("maps.marker", "map__campaign"),
    ExportedTable("imports.import"),
    ExportedTable("imports.importedthread", "part_of__campaign"),
    ExportedTable("imports.importedname", "part_of__campaign"),
    ExportedTable("imports.importedpost", "origin__part_of__campaign"),
    ExportedTable("imports.importedpicture", "part_of__campaign"),
]

STAYS = {
    "what is made again when it is wanted": ["maps.rendering"],
    "keys, seeds and tokens": ["rolls.log", "rolls.seed", "campaigns.invite", "notices.webhook"],
    "this site's accounts, and what is private to one": [
        "private_notes.privatenote",
        "mfa.authenticator",
        *("socialaccount.socialaccount", "socialaccount.socialapp", "socialaccount.socialtoken"),
        *("accounts.user", "account.emailaddress", "account.emailconfirmation"),
        *("sessions.session", "notices.mailbox", "notices.notice", "writing.draft"),
        *("notices.accountmail", "notices.bounce", "notices.ping"),
        *("memory.savedpost", "memory.backlog", "rolls.savedroll"),
        *(
            "characters.keptnpc",
            "limits.storage",
            "limits.window",
            "writing.sheetdraft",
            "moderation.report",
            "moderation.joinrequest",
        ),
    ],
    "devices, their key, and choices about push": [
        *("push.signingkey", "push.device", "push.campaignchoice", "push.quiethours"),
    ],
    "an import that is under way": ["imports.job"],
    "who chose what in a secret poll": ["polls.secretchoice"],
    "this site's own workings": [
        *(
            "accounts.policy",
            "accounts.signuplink",
            "admin.logentry",
            "auth.group",
            "auth.permission",
        ),
        *("contenttypes.contenttype", "notices.delivery", "notices.fresh"),
        *("upkeep.heartbeat", "upkeep.nightlybackup"),
    ],
}


def changeable() -> dict[tuple[str, str], models.Field[Any, Any]]:
    """The fields whose history travels, by the names that the ledger gives them."""
    return {
        (table.label.partition(".")[2], field.name): field
        for table in TRAVELS
        for field in table.columns.values()
    }
