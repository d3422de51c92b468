from django.db import models
from django.utils import timezone

from games.results import Role
from pbp.audience import NOBODY
from pbp.campaigns.models import Campaign, Event, Party, Seat
from pbp.characters.models import Character
from pbp.keys import short_key
from pbp.search.fields import WordsField

PAGE = 25
EXCERPT = 300


def page_of(seq: int) -> int:
    return max(1, -(-seq // PAGE))


def byline(speaker: str, member: str | None, imported: str | None) -> str:
    """Whose a post is, away from its thread. A name from another site may be a member's too."""
    if imported is not None and not member:
        return f"{speaker} (imported)"
    return speaker or member or ""


class Thread(models.Model):
    class Kind(models.TextChoices):
        SCENE = "scene", "In-character scene"
        TALK = "talk", "Out-of-character talk"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="threads")
    number = models.PositiveIntegerField()
    title = models.CharField(max_length=120)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.SCENE)
    party = models.ForeignKey(Party, models.CASCADE, related_name="threads")
    audience = models.TextField(blank=True)
    locked = models.BooleanField(default=False)
    pinned = models.BooleanField(default=False)
    archived = models.BooleanField(default=False)
    notes = models.TextField(blank=True, default="")  # the situation now, as the GM typed it
    notes_html = models.TextField(blank=True, default="")
    # Wholly secret posts move neither of these, since everyone sees them.
    length = models.PositiveIntegerField(default=0)
    active_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="thread_number")]

    def __str__(self) -> str:
        return self.title

    @property
    def last_page(self) -> int:
        return page_of(self.length)


class Post(models.Model):
    """Posts are in the order of their ids, which are never shown: a gap would betray a secret."""

    class State(models.TextChoices):
        LIVE = "live"
        DELETED = "deleted"
        HIDDEN = "hidden"

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="posts", db_index=False)
    key = models.CharField(max_length=16, db_index=True, default=short_key)
    # A wholly secret post shares the number of the public one before it, and so leaves no hole.
    seq = models.PositiveIntegerField()
    audience = models.TextField(blank=True)  # all who see any part of it
    spared = models.TextField(default=NOBODY)  # of those, who is not shown it, knowing better
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+", db_index=False)
    character = models.ForeignKey(Character, models.SET_NULL, null=True, related_name="+")
    speaker = models.CharField(max_length=80, blank=True)  # empty: the author as themself
    proxy = models.BooleanField(default=False)  # a GM acted for the character's player
    procedure = models.PositiveIntegerField(null=True)  # the number of the test that it moved
    # For each result that it changed in the table's sight: the procedure's number, the result's
    # place in its list, 1 if this decided it, and its last entry or 0. None from release 0.1.
    marks = models.JSONField(null=True)
    event = models.ForeignKey(Event, models.CASCADE, related_name="posts")
    source = models.TextField(blank=True)  # as typed, secrets and all
    # The GM who last wrote `source` in its author's place, and whose quota it counts towards.
    # An imported post always has one, since its `seat` can change.
    editor = models.ForeignKey(
        Seat, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    names = models.JSONField(default=dict)  # whom its secrets' names meant when it was sent
    # For each edit: its time (`at`), the `audience` who saw a change, and any `gm` who made it.
    edits = models.JSONField(default=list)
    state = models.CharField(max_length=10, choices=State, default=State.LIVE)
    created = models.DateTimeField()
    # For a post brought from another site, its author's name there. None for any other.
    imported = models.CharField(max_length=80, null=True)  # noqa: DJ001

    class Meta:
        indexes = [
            models.Index(fields=["thread", "seq"]),
            models.Index(fields=["thread", "id"]),
            models.Index(fields=["seat", "created"]),
            models.Index(  # the one-off names that search offers
                fields=["thread", "speaker"], condition=models.Q(character=None), name="post_names"
            ),
            models.Index(fields=["thread"], condition=~models.Q(audience=""), name="secret_posts"),
            models.Index(  # so that looking for unread posts reads no imported one
                fields=["thread", "id"], condition=models.Q(imported=None), name="written_here"
            ),
        ]

    def __str__(self) -> str:
        return f"Post {self.key}"

    @property
    def has_author(self) -> bool:
        """Someone wrote it, here or elsewhere, and not the site."""
        return self.seat_id is not None or self.imported is not None

    @property
    def byline(self) -> str:
        return byline(self.speaker, self.seat.name if self.seat else "", self.imported)


class Part(models.Model):
    """A piece of a post with one audience. A reader's post is the parts they may see, joined."""

    class Kind(models.TextChoices):
        PROSE = "prose"
        LINE = "line"  # mechanics, which no edit touches
        STUB = "stub"  # stands for prose that was deleted or hidden

    post = models.ForeignKey(Post, models.CASCADE, related_name="parts")
    kind = models.CharField(max_length=5, choices=Kind, default=Kind.PROSE)
    # What a line is to a reader. Empty from release 0.1: see queries/old_lines.py.
    role = models.CharField(
        max_length=7, choices=[(each.value, each.value) for each in Role], blank=True, default=""
    )
    audience = models.TextField(blank=True)
    revision = models.PositiveIntegerField(default=0)
    current = models.BooleanField(default=True)
    editor = models.ForeignKey(  # as a post's
        Seat, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    html = models.TextField()
    text = models.TextField(blank=True)
    words = WordsField(blank=True, default="", editable=False)
    excerpt = models.CharField(max_length=EXCERPT, blank=True)  # without spoilers
    secret = models.PositiveIntegerField(null=True)  # which of the post's secrets it belongs to
    within = models.JSONField(default=list)  # the secrets round that one
    # Its secret is said aloud in a language, and so to nobody in particular. None in older rows.
    spoken = models.BooleanField(null=True)
    mentions = models.JSONField(default=list)  # seat numbers
    characters = models.JSONField(default=list)  # numbers: a secret is to them, a line about them
    named = models.JSONField(null=True)  # a line's `naming.Spans`; none from release 0.1

    def __str__(self) -> str:
        return f"A part of post {self.post_id}"

    def save_wording(self) -> None:
        """Store a change made in place, with no new version, and bring the search index along."""
        self.excerpt = self.excerpt[:EXCERPT]
        self.save(update_fields=["html", "text", "words", "excerpt", "named"])


class Bookmark(models.Model):
    """How far a seat has read in a thread, with nothing skipped."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="bookmarks")
    read = models.PositiveBigIntegerField()  # a post's id

    class Meta:
        constraints = [models.UniqueConstraint(fields=["seat", "thread"], name="one_bookmark")]

    def __str__(self) -> str:
        return f"Read to {self.read}"
