from __future__ import annotations

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from pbp.keys import long_key


class User(AbstractUser):
    time_zone = models.CharField(max_length=64, default="UTC")
    has_notices = models.BooleanField(default=False)  # here, so that the top bar costs no query
    away_from = models.DateField(null=True, blank=True)
    away_until = models.DateField(null=True, blank=True)
    quota_mb = models.PositiveIntegerField(null=True, blank=True)  # in place of the site's

    def is_away(self, now: datetime) -> bool:
        return is_away(self.away_from, self.away_until, self.time_zone, now)


def is_away(first: date | None, last: date | None, time_zone: str, now: datetime) -> bool:
    """Both days count, by the person's own calendar."""
    if first is None or last is None:
        return False
    return first <= now.astimezone(ZoneInfo(time_zone)).date() <= last


class Policy(models.Model):
    """The host's choices. There is one row."""

    class Signup(models.TextChoices):
        OPEN = "open", "Anyone may sign up"
        INVITATION = "invitation", "By invitation only"

    signup = models.CharField("sign-up", max_length=12, choices=Signup, default=Signup.OPEN)

    class Meta:
        verbose_name = verbose_name_plural = "sign-up policy"

    def __str__(self) -> str:
        return self.get_signup_display()

    @classmethod
    def current(cls) -> Policy:
        return cls.objects.first() or cls(pk=1)


def _in_two_weeks() -> datetime:
    return timezone.now() + timedelta(weeks=2)


class SignupLink(models.Model):
    """Lets one person sign up on a site that is by invitation only. It goes when it is used."""

    HELD = "signup_link"  # in the session

    note = models.CharField("who it is for", max_length=100)
    token = models.CharField(max_length=32, unique=True, default=long_key)
    expires = models.DateTimeField(default=_in_two_weeks)

    class Meta:
        verbose_name = "sign-up link"

    def __str__(self) -> str:
        return self.note

    @classmethod
    def live(cls, token: str) -> models.QuerySet[SignupLink]:
        return cls.objects.filter(token=token, expires__gt=timezone.now())
