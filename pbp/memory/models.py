from django.db import models
from django.utils import timezone

from pbp.campaigns.models import Seat
from pbp.threads.models import Post

MOST_SAVED = 500  # by one seat


class SavedPost(models.Model):
    """What a member calls a bookmark. `threads.Bookmark` is how far they have read."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+", db_index=False)
    post = models.ForeignKey(Post, models.CASCADE, related_name="+")
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "post"], name="saved_once")]

    def __str__(self) -> str:
        return "A bookmark"


class Backlog(models.Model):
    """Where a seat's latest backlog began, which reading on does not move."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")
    first = models.ForeignKey(Post, models.CASCADE, related_name="+")
    since = models.DateTimeField(null=True)  # none for a newcomer, who was never here
    found = models.DateTimeField()

    def __str__(self) -> str:
        return "A backlog"
