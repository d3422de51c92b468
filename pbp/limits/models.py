from django.conf import settings
from django.db import models

from pbp.accounts.models import User


class Window(models.Model):
    """When an account last did one kind of thing: as many times as its rate allows, at most."""

    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False
    )
    rate = models.CharField(max_length=20)
    times = models.JSONField(default=list)  # in seconds since 1970

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "rate"], name="one_window")]

    def __str__(self) -> str:
        return f"Recent {self.rate}"


class Storage(User):
    """Accounts, as the admin's list of who stores what."""

    class Meta:
        proxy = True
        verbose_name = verbose_name_plural = "storage"
