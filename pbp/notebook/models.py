from django.db import models

from pbp import audience, links
from pbp.campaigns.models import Campaign, Seat
from pbp.characters.models import Character
from pbp.keys import short_key
from pbp.search.fields import WordsField
from pbp.threads.models import EXCERPT
from pbp.writing.models import Image

LONGEST_NAME = 120
LONGEST_FOLDER = 60


class Page(models.Model):
    """Its id and its versions' numbers are never shown: a gap would betray a secret."""

    class Kind(models.TextChoices):
        PAGE = "page"
        RECAP = "recap"  # of a session
        FACE = "face"  # an NPC's public description
        NOTES = "notes"  # a character's, for whoever plays it now and the GMs

    class State(models.TextChoices):
        LIVE = "live"
        DELETED = "deleted"
        HIDDEN = "hidden"  # by a moderator

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pages", db_index=False)
    key = models.CharField(max_length=16, default=short_key)
    kind = models.CharField(max_length=5, choices=Kind, default=Kind.PAGE)
    name = models.CharField(max_length=LONGEST_NAME)
    folder = models.CharField(max_length=LONGEST_FOLDER, blank=True)
    audience = models.TextField(blank=True)  # a character's notes have the GMs here: see `readers`
    players_edit = models.BooleanField(default=False)
    state = models.CharField(max_length=10, choices=State, default=State.LIVE)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")  # who started it
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="pages")
    session = models.PositiveIntegerField(null=True)
    version = models.PositiveIntegerField(default=0)  # the number of the newest

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="page_key"),
            models.UniqueConstraint(
                fields=["campaign", "session"], condition=models.Q(kind="recap"), name="one_recap"
            ),
            models.UniqueConstraint(fields=["character", "kind"], name="one_page_of_a_kind"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def url(self) -> str:
        return links.to("page", self.campaign.slug, self.key)

    @property
    def readers(self) -> str:
        """Its audience as things stand, with the present player of a character's notes."""
        if self.kind == self.Kind.NOTES and self.character and self.character.seat:
            return audience.of([self.character.seat.number])
        return self.audience

    @property
    def watchers(self) -> str:
        """Whose open pages refresh when it changes. A face may be of someone not yet met."""
        return audience.GMS if self.kind == self.Kind.FACE else self.readers


class PageVersion(models.Model):
    """The whole of a page, as one save left it."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    key = models.CharField(max_length=16, default=short_key)
    # Who could read the page then and saw it change. To anyone else this version does not exist.
    audience = models.TextField(blank=True)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")  # who saved it
    created = models.DateTimeField()
    source = models.TextField(blank=True)  # as typed, secrets and all
    names = models.JSONField(default=dict)  # the names in its secrets' tags, for their labels
    secrets = models.JSONField(default=list)  # an `ownership.Secret` for each, in the order typed
    # Bytes for its seat's quota, without the secrets that were hidden from that seat.
    size = models.PositiveIntegerField(default=0)
    # The page's own, at the time.
    name = models.CharField(max_length=LONGEST_NAME)
    folder = models.CharField(max_length=LONGEST_FOLDER, blank=True)
    page_audience = models.TextField(blank=True)
    players_edit = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["page", "number"], name="page_version")]

    def __str__(self) -> str:
        return f"Version {self.key}"


class PagePart(models.Model):
    """A piece of a version with one audience. A reader's page is the parts they may see, joined."""

    page = models.ForeignKey(Page, models.CASCADE, related_name="parts", db_index=False)
    version = models.ForeignKey(PageVersion, models.CASCADE, related_name="parts")
    audience = models.TextField(blank=True)  # within the page's
    current = models.BooleanField(default=True)  # of the newest version, even on a deleted page
    html = models.TextField()
    text = models.TextField(blank=True)
    words = WordsField(blank=True, default="", editable=False)
    excerpt = models.CharField(max_length=EXCERPT, blank=True)  # without spoilers
    secret = models.PositiveIntegerField(null=True)  # which of the version's secrets it belongs to
    mentions = models.JSONField(default=list)  # seat numbers

    class Meta:
        indexes = [models.Index(fields=["page", "current"])]

    def __str__(self) -> str:
        return f"A part of page {self.page_id}"

    def save_wording(self) -> None:
        """Store a change made in place, with no new version."""
        self.excerpt = self.excerpt[:EXCERPT]
        self.save(update_fields=["html", "text", "words", "excerpt"])


class PagePlacement(models.Model):
    """An image shown in a part of a page, whose readers may therefore fetch it."""

    image = models.ForeignKey(Image, models.CASCADE, related_name="+")
    part = models.ForeignKey(PagePart, models.CASCADE, related_name="placements")

    def __str__(self) -> str:
        return f"Image {self.image_id} in page part {self.part_id}"
