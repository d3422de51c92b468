from django.db import models

from pbp.campaigns.models import Campaign, Seat
from pbp.threads.models import Post

MOST_SAVED = 50  # rolls, by one seat
LONGEST_NAME = 60


class Log(models.Model):
    """A campaign's signing key and the end of its chain. Only a backup may carry the key."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    private_key = models.CharField(max_length=64)
    length = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"A log of {self.length} entries"


class Seed(models.Model):
    """The secret behind a seat's pending commitment. Only a backup may carry it."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")
    secret = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "An unused seed"


class Entry(models.Model):
    """The signed fields, `n` to `body`, never change."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    n = models.PositiveIntegerField()
    prev = models.CharField(max_length=64)
    time = models.CharField(max_length=20)
    kind = models.CharField(max_length=6)
    roller = models.CharField(max_length=16)
    next = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)
    sig = models.CharField(max_length=128)
    body = models.TextField()

    audience = models.TextField(blank=True)  # who may read the body
    post = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="entries")
    parent = models.PositiveIntegerField(null=True)  # the `n` that it follows up
    voided = models.BooleanField(default=False)
    revealed = models.BooleanField(default=False)  # it was secret at first
    # The token of the form that was sent, by which a browser knows a roll for its own.
    form = models.CharField(max_length=64, blank=True, default="")
    withheld = models.BooleanField(default=False)  # the host sealed it from everyone, for good
    # For each roll's card: its whole chain's `faces`, its `working` and its `lenders`.
    captions = models.JSONField(default=list)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["campaign", "n"], name="entry_number")]
        # Each starts with the campaign, or SQLite would rather scan all of a campaign's entries.
        indexes = [
            models.Index(fields=["campaign", "post"]),
            models.Index(fields=["campaign", "next", "n"]),
            models.Index(fields=["campaign", "parent", "n"]),
            models.Index(fields=["campaign", "kind", "n"]),
        ]

    def __str__(self) -> str:
        return f"Entry {self.n}"


class SavedRoll(models.Model):
    """A roll that a seat keeps at hand. Nobody else sees it."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+", db_index=False)
    name = models.CharField(max_length=LONGEST_NAME)
    notation = models.CharField(max_length=200)
    secret = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "name"], name="saved_roll_name")]

    def __str__(self) -> str:
        return "A saved roll"

    @property
    def label(self) -> str:
        """One that was saved with no name goes by its notation, and has no label."""
        return "" if self.name == self.notation[:LONGEST_NAME] else self.name

    @property
    def tag(self) -> str:
        label = f'="{self.label}"' if self.label else ""
        return f"[roll{' secret' if self.secret else ''}{label}]{self.notation}[/roll]"
