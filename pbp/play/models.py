from django.db import models

from pbp.audience import NOBODY
from pbp.campaigns.models import Campaign, Seat
from pbp.threads.models import Post, Thread

_OPEN = models.Q(open=True)


class Procedure(models.Model):
    """A test, conflict, blow or trade: the stored state of one of a game's machines."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="procedures")
    kind = models.CharField(max_length=30)
    state = models.JSONField(null=True)  # may hold secrets, even from the GMs
    version = models.PositiveIntegerField(default=0)
    open = models.BooleanField(default=True)
    stage = models.CharField(max_length=200, blank=True)
    deadline = models.DateTimeField(null=True)
    shifted = models.BigIntegerField(default=0)  # microseconds that downtime has added, in all
    overdue = models.BooleanField(default=False)  # the deadline has been dealt with

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="procedure_number")
        ]
        # Partial, since SQLite uses no index on a column to answer a bare `WHERE open`.
        indexes = [
            models.Index(fields=["campaign", "number"], condition=_OPEN, name="open_in_campaign"),
            models.Index(fields=["thread"], condition=_OPEN, name="open_in_thread"),
            models.Index(fields=["deadline"], condition=_OPEN, name="open_by_deadline"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.number}"


class Wait(models.Model):
    """Someone's move: a procedure's step, an answer to a post or a vote. It goes when they move."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")  # none: the GMs
    procedure = models.ForeignKey(Procedure, models.CASCADE, null=True, related_name="waits")
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")
    vote = models.BooleanField(default=False)  # in the post's poll, and so not an ask
    audience = models.TextField(blank=True)  # within the thread's
    who = models.CharField(max_length=150)  # "Brisa", "The GM"
    what = models.CharField(max_length=300)  # "roll Scout"
    deadline = models.DateTimeField(null=True)
    announced = models.BooleanField(default=False)
    # Who knows of a secret answer. To everyone else the wait must seem to stand.
    answered = models.TextField(default=NOBODY)
    reminded = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.who} to {self.what}"
