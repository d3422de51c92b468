from django.db import models


class Heartbeat(models.Model):
    """When the site last swept. There is one row."""

    at = models.DateTimeField()
    last_event = models.PositiveBigIntegerField(default=0)  # an id, which no clock can disorder
    # The seconds between the latest runs of `pbp tick`, if they are far apart, and the last's time.
    gaps = models.JSONField(default=list)
    gap_ended = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return "The heartbeat"


class NightlyBackup(models.Model):
    """The last nightly backup, and any attempt since. There is one row."""

    made = models.DateTimeField(null=True)
    path = models.TextField(blank=True)
    size = models.PositiveBigIntegerField(default=0)  # bytes
    missing = models.PositiveIntegerField(default=0)  # uploads that were not there to save

    attempts = models.PositiveIntegerField(default=0)  # begun since
    begun = models.DateTimeField(null=True)
    writer = models.CharField(max_length=32, blank=True)  # a key, until the attempt ends
    not_before = models.DateTimeField(null=True)
    trouble = models.CharField(max_length=500, blank=True)

    def __str__(self) -> str:
        return "The nightly backup"
