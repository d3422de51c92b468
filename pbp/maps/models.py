import hashlib
import json
from collections.abc import Sequence
from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone

from pbp import files, links
from pbp.campaigns.models import Campaign, Seat
from pbp.characters.models import Character
from pbp.keys import long_key, short_key
from pbp.maps.geometry import Box, Grid
from pbp.threads.models import Thread
from pbp.writing.models import Image

MOST_MAPS = 200  # in a campaign
MOST_MARKERS = 200  # on a map, besides the players' characters
MOST_COVERS = 1000  # rectangles, of which a room that is uncovered makes about three
MOST_UNDONE = 10  # changes to the covers
LONGEST_NAME = 80


class Map(models.Model):
    """It belongs to the campaign, since a dungeon outlasts a thread."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="maps", db_index=False)
    key = models.CharField(max_length=16, default=short_key)
    name = models.CharField(max_length=LONGEST_NAME)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")  # who uploaded its picture
    # The original, for the GMs alone. None once its uploader has removed it to make room.
    image = models.OneToOneField(Image, models.SET_NULL, null=True, related_name="+")
    shown = models.BooleanField(default=False)  # to the readers of the threads that it is pinned to
    taken_down = models.BooleanField(default=False)  # by a moderator, whatever `shown` says
    covers = models.JSONField(default=list)  # as `geometry.repainted` gives them
    earlier_covers = models.JSONField(null=True)  # what Undo would put back, the latest last
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="map_key")]

    def __str__(self) -> str:
        return self.name

    @property
    def url(self) -> str:
        return links.to("map", self.campaign.slug, self.key)

    @property
    def is_open(self) -> bool:
        """Whether anyone but the GMs may see it."""
        return self.shown and not self.taken_down and self.image_id is not None

    @property
    def size(self) -> tuple[int, int]:
        return (self.image.width or 1, self.image.height or 1) if self.image else (1, 1)

    @property
    def grid(self) -> Grid:
        return Grid.over(*self.size)

    def edition(self, covers: Sequence[Box]) -> str:
        """Names its picture under these covers, and gives away neither."""
        named = json.dumps([self.image.key if self.image else "", covers])
        return hashlib.sha256(named.encode()).hexdigest()[:32]


class Pin(models.Model):
    thread = models.OneToOneField(Thread, models.CASCADE, related_name="+")
    map = models.ForeignKey(Map, models.CASCADE, related_name="pins")

    def __str__(self) -> str:
        return f"Map {self.map_id} in thread {self.thread_id}"


class Marker(models.Model):
    """A character, or with none a place."""

    map = models.ForeignKey(Map, models.CASCADE, related_name="markers", db_index=False)
    key = models.CharField(max_length=16, default=short_key)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")  # who added it
    character = models.ForeignKey(Character, models.CASCADE, null=True, related_name="+")
    label = models.CharField(max_length=LONGEST_NAME, blank=True)  # in place of a character's name
    page = models.CharField(max_length=200, blank=True)  # the name of a notebook page
    x = models.PositiveIntegerField()
    y = models.PositiveIntegerField()
    hidden = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["map", "key"], name="marker_key"),
            models.UniqueConstraint(fields=["map", "character"], name="one_marker_each"),
        ]

    def __str__(self) -> str:
        return self.label or (self.character.name if self.character else "")


class Rendering(models.Model):
    """A copy of a map's picture as it is sent, kept until the covers change."""

    image = models.ForeignKey(Image, models.CASCADE, related_name="+", db_index=False)
    edition = models.CharField(max_length=32)
    key = models.CharField(max_length=32, default=long_key)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")  # the original's uploader
    size = models.PositiveIntegerField()  # in bytes

    class Meta:
        constraints = [models.UniqueConstraint(fields=["image", "edition"], name="one_rendering")]

    def __str__(self) -> str:
        return f"Rendering {self.key}"

    @property
    def path(self) -> str:
        """Its name in the default storage."""
        return f"maps/{self.key}.webp"


@receiver(post_delete, sender=Rendering)
def _delete_file(instance: Rendering, **_: Any) -> None:
    path = instance.path
    transaction.on_commit(lambda: files.discard(path))
