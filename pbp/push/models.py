from __future__ import annotations

from datetime import datetime
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.utils import timezone

from pbp.campaigns.models import Seat
from pbp.keys import short_key
from pbp.notices.models import Outlet


class SigningKey(models.Model):
    """Every subscription is tied to it. There is one row, which only a backup may carry."""

    private_pem = models.TextField()

    def __str__(self) -> str:
        return "The site's key for push"


class Device(Outlet):
    """A browser that takes pushes while it is signed in. Nothing may show its endpoint or keys."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    # Not a foreign key: a change of password moves the session to a new row.
    session_key = models.CharField(max_length=40, unique=True)
    key = models.CharField(max_length=16, default=short_key)
    name = models.CharField(max_length=60)
    added = models.DateTimeField(default=timezone.now)
    # Empty once its service has ended the subscription, until the browser renews it.
    endpoint = models.TextField(blank=True)
    p256dh = models.CharField(max_length=100, blank=True)
    auth = models.CharField(max_length=30, blank=True)
    buzzed = models.DateTimeField(null=True)  # when it last got a push that was not silent
    trouble = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return self.name


class CampaignChoice(models.Model):
    """What one campaign pushes to all of a person's devices. With no row, it is MINE."""

    class Level(models.TextChoices):
        MINE = "mine", "My moves, secrets and mentions"
        ALL = "all", "Those, and every post"
        NONE = "none", "Nothing"

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")
    level = models.CharField(max_length=4, choices=Level, default=Level.MINE)

    def __str__(self) -> str:
        return self.get_level_display()


class QuietHours(models.Model):
    """By the person's own clock. They pass midnight if they end earlier than they start."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    start = models.TimeField()
    end = models.TimeField()

    def __str__(self) -> str:
        return f"{self.start:%H:%M} to {self.end:%H:%M}"

    def cover(self, moment: datetime) -> bool:
        clock = moment.astimezone(ZoneInfo(self.user.time_zone)).time()
        if self.start < self.end:
            return self.start <= clock < self.end
        return clock >= self.start or clock < self.end
