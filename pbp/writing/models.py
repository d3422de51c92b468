from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from games.fields import tidy
from games.sections import DETAILS, NAME
from pbp import files
from pbp.campaigns.models import Campaign, Seat
from pbp.keys import long_key
from pbp.threads.models import Part
from pbp.writing import pdfs


class Image(models.Model):
    """An uploaded picture, or with a `pdf_name` a PDF, which is kept and guarded the same way."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="images", db_index=False)
    key = models.CharField(max_length=32, default=long_key)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")  # who uploaded it
    created = models.DateTimeField(default=timezone.now)
    # In pixels; 0 for an upload of an earlier release, until it is first shown.
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    size = models.PositiveIntegerField(null=True)  # in bytes; none until the sweep measures it
    pdf_name = models.CharField(max_length=pdfs.MAX_NAME, blank=True, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="image_key")]
        indexes = [models.Index(fields=["id"], condition=models.Q(size=None), name="unmeasured")]

    def __str__(self) -> str:
        return f"Image {self.key}"

    @property
    def path(self) -> str:
        """Its name in the default storage."""
        if self.pdf_name:
            return f"pdfs/{self.campaign_id}/{self.key}.pdf"
        return f"images/{self.campaign_id}/{self.key}.webp"


@receiver(post_delete, sender=Image)
def _delete_file(instance: Image, **_: Any) -> None:
    path = instance.path
    transaction.on_commit(lambda: files.discard(path))


class Placement(models.Model):
    """An upload that a part of a post shows or links to, whose readers may therefore fetch it."""

    image = models.ForeignKey(Image, models.CASCADE, related_name="+")
    part = models.ForeignKey(Part, models.CASCADE, related_name="placements")

    def __str__(self) -> str:
        return f"Image {self.image_id} in part {self.part_id}"


class Draft(models.Model):
    """Unsent text, which only its seat ever reads. Sending empties it and raises its version."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+", db_index=False)
    place = models.CharField(max_length=120)  # its form's address within the campaign
    body = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0)
    writer = models.CharField(max_length=32, blank=True)  # the open page that saved it last
    count = models.PositiveIntegerField(default=0)  # which of that page's saves it was
    sent = models.CharField(max_length=64, blank=True)  # a digest of the last text sent from here
    key = models.CharField(max_length=32, blank=True)  # names its text, on every device showing it
    saved = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "place"], name="one_draft")]

    def __str__(self) -> str:
        return f"A draft for {self.place}"


class SheetDraft(models.Model):
    """A character in the making, which only its seat ever reads. See `games/making.py`."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=32)
    npc = models.BooleanField(default=False)
    name = models.CharField(max_length=80, blank=True)  # these two are what it began from
    sheet = models.JSONField()
    answers = models.JSONField(default=dict)  # by step: those that were changed, as typed
    pages = models.JSONField(default=dict)  # by step: the open page that saved it last
    step = models.CharField(max_length=120, blank=True)  # where to go on from
    saved = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "key"], name="one_sheet_draft")]

    def __str__(self) -> str:
        return f"A character's draft, {self.key}"

    @property
    def title(self) -> str:
        typed = self.answers.get(DETAILS, {}).get(NAME, [self.name])
        return tidy("".join(typed))[:80] or ("A new NPC" if self.npc else "A new character")
