from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from pbp import files
from pbp.campaigns.models import Campaign, Seat
from pbp.characters.models import Character
from pbp.keys import long_key, short_key
from pbp.threads.models import Post, Thread
from pbp.writing.models import Image

MOST_POSTS = 200_000  # in one import
MOST_NAMES = 2_000
LONGEST_NAME = 80
PIECES = "imports/"  # the folder of the storage that holds uploads until they are imported


class Import(models.Model):
    """The posts that one upload added to a campaign, which can be removed together."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="imports")
    key = models.CharField(max_length=16, default=short_key)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")  # whose quota it counts to
    created = models.DateTimeField()
    sites = models.CharField(max_length=200)  # in words
    length = models.PositiveIntegerField(default=0)  # how many posts
    whole = models.BooleanField(default=False)  # it was not stopped part of the way
    left_out = models.JSONField(default=dict)  # how many of each thing

    def __str__(self) -> str:
        return f"An import from {self.sites}"


class ImportedThread(models.Model):
    """Where an import put the posts of one thread of another site."""

    part_of = models.ForeignKey(Import, models.CASCADE, related_name="threads")
    old_id = models.CharField(max_length=32, db_index=True)  # a digest of its site and its id
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Thread {self.thread_id} of import {self.part_of_id}"


class ImportedName(models.Model):
    """An author, speaking as one character or as themself.

    Each import has its own, so that nobody's agreement covers posts that were brought later.
    """

    class State(models.TextChoices):
        UNCLAIMED = "unclaimed"
        ASKED = "asked"
        DECLINED = "declined"
        AGREED = "agreed"

    part_of = models.ForeignKey(Import, models.CASCADE, related_name="names")
    key = models.CharField(max_length=16, default=short_key)
    author = models.CharField(max_length=LONGEST_NAME)
    speaker = models.CharField(max_length=LONGEST_NAME, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.UNCLAIMED)
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="+")
    applied = models.BooleanField(default=True)  # its posts say what it does

    class Meta:
        indexes = [models.Index(fields=["id"], condition=models.Q(applied=False), name="unapplied")]

    def __str__(self) -> str:
        return label(self.author, self.speaker)

    def on_posts(self) -> dict[str, Any]:
        """The columns of its posts. Until someone agrees, it is like a one-off name."""
        agreed = self.state == self.State.AGREED
        character = self.character if agreed else None
        own = character.name if character else "" if agreed else self.author
        return {
            "imported": self.author,
            "seat_id": self.seat_id if agreed else None,
            "character_id": character.pk if character else None,
            "speaker": self.speaker or own,
        }


def label(author: str, speaker: str) -> str:
    return f"{author}, as {speaker}" if speaker not in ("", author) else author


class ImportedPost(models.Model):
    """Where a post came from."""

    post = models.OneToOneField(Post, models.CASCADE, related_name="+")
    origin = models.ForeignKey(ImportedThread, models.CASCADE, related_name="+", db_index=False)
    name = models.ForeignKey(ImportedName, models.CASCADE, related_name="posts")
    old_id = models.CharField(max_length=32)  # a digest
    order = models.PositiveBigIntegerField()  # its place in the other site's thread

    class Meta:
        constraints = [models.UniqueConstraint(fields=["origin", "old_id"], name="imported_once")]

    def __str__(self) -> str:
        return f"The origin of post {self.post_id}"


class ImportedPicture(models.Model):
    part_of = models.ForeignKey(Import, models.CASCADE, related_name="pictures")
    image = models.OneToOneField(Image, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"Image {self.image_id} of import {self.part_of_id}"


class Job(models.Model):
    """An import or a removal that is under way, with all that another process needs to go on."""

    class State(models.TextChoices):
        SENDING = "sending"
        READING = "reading"
        READY = "ready"  # its preview waits for a GM
        STORING = "storing"
        ORDERING = "ordering"
        REMOVING = "removing"

    WAITING = (State.SENDING, State.READY)  # for a GM

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    key = models.CharField(max_length=32, default=long_key)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    state = models.CharField(max_length=10, choices=State)
    target = models.OneToOneField(Import, models.CASCADE, null=True, related_name="job")
    zone = models.CharField(max_length=64, default="UTC")
    # The upload is its files end to end, cut into pieces. A command's job has neither.
    files = models.JSONField(default=list)  # the path, size and time of each
    pieces = models.JSONField(default=list)  # their names in the storage
    size = models.PositiveBigIntegerField(default=0)  # bytes
    preview = models.JSONField(default=dict)
    checked = models.BooleanField(default=False)  # a GM says that it holds no unmarked secret
    gapped = models.JSONField(default=list)  # the ids of threads whose posts need numbering
    doing = models.CharField(max_length=60, blank=True)
    percent = models.PositiveIntegerField(default=0)
    trouble = models.TextField(blank=True)  # why it has stopped
    worker = models.CharField(max_length=32, blank=True)  # names whoever has the lease
    attempts = models.PositiveIntegerField(default=0)  # since it last got anywhere
    # When the sweep takes it up: at once, as a lease ends, or when it counts as abandoned.
    due = models.DateTimeField()

    def __str__(self) -> str:
        return f"An import that is {self.state}"

    @property
    def waits_for_gm(self) -> bool:
        return bool(self.trouble) or self.state in self.WAITING


def discard_pieces(job: Job) -> None:
    """Once the transaction is committed."""
    names = list(job.pieces)

    def discard() -> None:
        for name in names:
            files.discard(name)

    transaction.on_commit(discard)


@receiver(post_delete, sender=Job)
def _delete_pieces(instance: Job, **_: Any) -> None:
    discard_pieces(instance)
