from django.conf import settings
from django.db import models
from django.utils import timezone

from pbp.campaigns.models import Campaign, Seat
from pbp.keys import short_key
from pbp.threads.models import Post


class Report(models.Model):
    """A member's complaint about a post. Making one leaves no event, since GMs read those."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    key = models.CharField(max_length=16, db_index=True, default=short_key)
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    reporter = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    reason = models.TextField()
    quoted = models.TextField(blank=True)  # the post as its reporter saw it, whatever is edited
    for_host = models.BooleanField("concerns a GM", default=False)  # and so no GM may see it
    created = models.DateTimeField(default=timezone.now)
    open = models.BooleanField(default=True)
    outcome = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["post", "reporter", "for_host"],
                condition=models.Q(open=True),
                name="one_open_report",
            )
        ]
        indexes = [models.Index(fields=["for_host", "open"])]

    def __str__(self) -> str:
        return f"Report {self.key}"


class JoinRequest(models.Model):
    """Someone asks for a seat in a campaign that is recruiting."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    key = models.CharField(max_length=16, db_index=True, default=short_key)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    message = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    declined = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_request")]

    def __str__(self) -> str:
        return f"Request {self.key}"
