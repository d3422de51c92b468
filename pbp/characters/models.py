from django.db import models

from pbp.campaigns.models import Campaign, Party, Seat


class Character(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending", "Awaiting the GM's approval"
        ACTIVE = "active", "In play"
        RETIRED = "retired", "Retired"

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

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="character_number")
        ]

    def __str__(self) -> str:
        return self.name
