from django.conf import settings
from django.db import models

from pbp.campaigns.models import Campaign

DRAFT_PLACE = "p/notebook/private/"  # followed by the version that the draft grew from


class PrivateNote(models.Model):
    """One person's notes on a campaign. They are the account's, so no seat can pass them on."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", db_index=False)
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    source = models.TextField(blank=True)
    html = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0)
    saved = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "campaign"], name="one_private_note")
        ]

    def __str__(self) -> str:
        return "Private notes"
