from django.conf import settings
from django.db import models

from pbp.campaigns.models import Campaign, Party, Seat
from pbp.keys import short_key

MOST_CHARACTERS = 2000  # in a campaign
LONGEST_SQUAD_NAME = 70  # which leaves room for a member's number


class Character(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", "Awaiting the GM's approval"
        ACTIVE = "active", "In play"
        RETIRED = "retired", "Retired"

    class Face(models.TextChoices):
        """Who may look an NPC up."""

        WHEN_MET = "met", "Those who have met them"
        SHOWN = "shown", "The whole table"
        CONCEALED = "concealed", "Only the GMs"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=80)
    npc = models.BooleanField(default=False)
    seat = models.ForeignKey(
        Seat, models.SET_NULL, null=True, blank=True, related_name="characters"
    )
    party = models.ForeignKey(Party, models.CASCADE, related_name="characters")
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    sheet = models.JSONField()
    version = models.PositiveIntegerField(default=1)  # rises with each change to the sheet
    orders = models.JSONField(default=list, blank=True)
    portrait = models.CharField(max_length=32, blank=True)  # an image's key
    # A squad is the NPCs who have its name here. Each is called by it, and a number.
    squad = models.CharField(max_length=LONGEST_SQUAD_NAME, blank=True, default="")
    cut = models.BooleanField(default=False)  # from its squad's head count, and so retired
    face = models.CharField(max_length=10, choices=Face, default=Face.WHEN_MET)
    shown_as = models.CharField(max_length=80, blank=True, default="")  # as the GM last named it
    languages = models.JSONField(default=list, blank=True)  # the names of those that they know

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="character_number")
        ]

    def __str__(self) -> str:
        return self.name


class KeptNpc(models.Model):
    """An entry in a GM's library. It is the account's own, and tied to no campaign."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="library")
    key = models.CharField(max_length=16, default=short_key, unique=True)
    game = models.CharField(max_length=30)
    name = models.CharField(max_length=80)
    sheet = models.JSONField()
    orders = models.JSONField(default=list, blank=True)
    head_count = models.PositiveIntegerField(default=1)  # above 1 for a squad
    portrait = models.TextField(blank=True)  # a WebP file in base64, to outlast its campaign

    def __str__(self) -> str:
        return f"{self.name} ×{self.head_count}" if self.head_count > 1 else self.name
