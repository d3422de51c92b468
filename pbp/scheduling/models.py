from django.db import models

from pbp.campaigns.models import Campaign, Seat
from pbp.characters.models import Character
from pbp.keys import short_key
from pbp.threads.models import Thread

MOST_SCHEDULED = 100  # in a campaign
LONGEST_REASON = 400


class ScheduledPost(models.Model):
    """A GM's text that waits for its time. It is no post until then, and is deleted when sent."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=16, default=short_key)
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")  # its author
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="+")
    speaker = models.CharField(max_length=80, blank=True)  # a one-off name
    source = models.TextField()
    ask_seats = models.JSONField(default=list)  # the numbers of those who are asked to answer it
    ask_hours = models.PositiveIntegerField(default=24)
    due = models.DateTimeField(db_index=True)
    held = models.CharField(max_length=LONGEST_REASON, blank=True)  # why it could not be sent
    version = models.PositiveIntegerField(default=0)  # rises with each edit

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="scheduled_key")]

    def __str__(self) -> str:
        return f"Scheduled post {self.key}"
