from __future__ import annotations

from django.conf import settings
from django.db import models
from django.utils import timezone

from games import missing
from games.core import AnyGame
from games.registry import GAMES
from pbp import links
from pbp.campaigns import colours
from pbp.keys import long_key, short_key


class Campaign(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active"
        PAUSED = "paused"
        ENDED = "ended"

    class Pace(models.IntegerChoices):
        BRISK = 12, "Twice a day"
        DAILY = 24, "Once a day"
        STEADY = 48, "Every two days"
        RELAXED = 84, "Twice a week"
        WEEKLY = 168, "Once a week"

    slug = models.SlugField(max_length=60, unique=True)
    name = models.CharField(max_length=100)
    game = models.CharField(max_length=30)
    # The package that the game last came from, to say what to install if it goes.
    game_package = models.CharField(max_length=100, blank=True, default="", db_default="")
    # Its game was found missing, and its deadlines are still to be restarted.
    stalled = models.BooleanField(default=False, db_default=False)
    pitch = models.TextField(blank=True, max_length=5000)
    colour = models.CharField(max_length=10, choices=colours.Colour, blank=True, default="")
    picture = models.CharField(max_length=32, blank=True, default="")  # an image's key
    public = models.BooleanField(default=False)
    recruiting = models.BooleanField(default=False)
    pace = models.PositiveIntegerField(choices=Pace, default=Pace.DAILY)  # hours for each step
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    signalled = models.BooleanField(default=False)  # paused by a member's anonymous signal
    approves_characters = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)

    session = models.PositiveIntegerField(default=1)
    begun = models.BooleanField(default=False)  # a die has been rolled or a test called
    rules = models.JSONField(default=dict)  # the game's settings
    shared = models.JSONField(default=dict)  # the game's campaign-wide state; may hold secrets
    procedure_count = models.PositiveIntegerField(default=0)
    log_id = models.CharField(max_length=32, unique=True, default=long_key)
    revision = models.PositiveBigIntegerField(default=0)  # counts changes that everyone sees
    languages = models.JSONField(default=list, blank=True)  # names, which only GMs read
    clocks = models.JSONField(default=dict, blank=True)  # games/clocks.py; some are hidden
    # The number of each scheduled post's thread, so that a thread's page needs no query for them.
    scheduled_in = models.JSONField(default=list, blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return self.url

    @property
    def url(self) -> str:
        return links.to("campaign", self.slug)

    @property
    def colour_shown(self) -> str:
        return colours.shown(self.colour, self.pk)

    @property
    def picture_url(self) -> str:
        return links.campaign_picture(self.slug, self.picture)

    @property
    def rulebook(self) -> AnyGame:
        """Kept until the settings are replaced, since a game may work much out from them."""
        game = GAMES.get(self.game) or missing.stand_in(self.game)
        kept = vars(self).get("_rulebook")
        if kept is None or kept[0] is not game or kept[1] is not self.rules:
            kept = vars(self)["_rulebook"] = game, self.rules, game.under(self.rules)
        bound: AnyGame = kept[2]
        return bound

    @property
    def game_missing(self) -> bool:
        return self.game not in GAMES

    @property
    def running(self) -> bool:
        """Whether its deadlines count. `running_campaign` asks the database the same."""
        return self.status == self.Status.ACTIVE and not (self.game_missing or self.stalled)

    @property
    def to_install(self) -> str:
        if self.game_package:
            return f"the package {self.game_package}"
        return f"the package that adds the game “{self.game}”"

    @property
    def needs_game(self) -> str:
        """Why a change is refused while its game is missing."""
        return (
            f"That needs {self.rulebook.name}, which is not installed, so nothing was changed. "
            f"Ask the site’s host to install {self.to_install}."
        )


def running_campaign() -> models.Q:
    """For rows that have a `campaign`."""
    active = Campaign.Status.ACTIVE
    return models.Q(
        campaign__status=active, campaign__game__in=list(GAMES), campaign__stalled=False
    )


class Seat(models.Model):
    """One person's place at one table. It outlives their leaving, since posts and rolls name it."""

    class Role(models.TextChoices):
        GM = "gm", "GM"
        CO_GM = "cogm", "Co-GM"
        PLAYER = "player", "Player"
        READER = "reader", "Reader"

    class Status(models.TextChoices):
        ACTIVE = "active"
        GONE = "gone"
        BANNED = "banned"

    class Briefing(models.TextChoices):
        """How the seat's backlog is put to it, as Since you were here."""

        NONE = ""
        FIRST = "first"  # before any thread that it opens
        OFFERED = "offered"  # on the campaign's page, and by a link above unread posts

    GM_ROLES = ("gm", "cogm")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="seats")
    number = models.PositiveIntegerField()
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="seats"
    )
    name = models.CharField(max_length=150)
    role = models.CharField(max_length=10, choices=Role)
    status = models.CharField(max_length=10, choices=Status, default=Status.ACTIVE)
    erased = models.BooleanField(default=False)  # with its account, so it is never handed on
    muted = models.BooleanField(default=False)
    away = models.BooleanField(default=False)  # as the game last took account of it
    roller = models.CharField(max_length=16, default=short_key)
    commitment = models.CharField(max_length=64, blank=True)
    revision = models.PositiveBigIntegerField(default=0)  # counts secret changes that it sees
    # These are here, and not in `memory`, so that a page knows them without a query.
    looked_in = models.DateTimeField(null=True, blank=True)  # to the hour; only GMs may see it
    briefing = models.CharField(
        max_length=7, choices=Briefing, blank=True, default="", db_default=""
    )
    # The id of the newest post when its latest backlog was found.
    briefed_to = models.PositiveBigIntegerField(default=0, db_default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "number"], name="seat_number"),
            models.UniqueConstraint(fields=["campaign", "user"], name="one_seat_each"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def active(self) -> bool:
        return self.status == "active"

    @property
    def gm(self) -> bool:
        return self.role in self.GM_ROLES

    @property
    def plays(self) -> bool:
        return self.role != "reader"


class Party(models.Model):
    """Characters who are together, and so share a turn count or a round."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="parties")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=60)
    state = models.JSONField(default=dict)

    class Meta:
        verbose_name_plural = "parties"
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="party_number")]

    def __str__(self) -> str:
        return self.name


class Invite(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    number = models.PositiveIntegerField()
    token = models.CharField(max_length=32, unique=True, default=long_key)
    role = models.CharField(max_length=10, choices=Seat.Role)
    # An invitation to take over a seat that has no account, such as an imported one.
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, blank=True, related_name="+")
    expires = models.DateTimeField()
    revoked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Invitation {self.number}"

    @property
    def url(self) -> str:
        return links.to("accept-invite", self.token)


class Event(models.Model):
    """One action, as the ledger recorded it. Only erasing an account ever changes one."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="events")
    key = models.CharField(max_length=16, default=short_key)
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")  # none: the site
    by_gm = models.BooleanField(default=False)
    verb = models.CharField(max_length=40)
    summary = models.TextField(blank=True)  # holds nothing that a GM may not read
    named = models.JSONField(null=True)  # the summary's `naming.Spans`; none from release 0.1
    at = models.DateTimeField()
    session = models.PositiveIntegerField()
    once = models.CharField(max_length=64, blank=True)
    result = models.CharField(max_length=64, blank=True)  # the key or number of what it made
    rolled = models.BooleanField(default=False)  # it wrote to the roll log
    added = models.PositiveIntegerField(null=True)  # bytes of new sheets, for its seat's quota

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "once"]),
            models.Index(fields=["campaign", "id"]),
            # The GM's log leaves out plain posts, which are most events.
            *(
                models.Index(fields=fields, condition=~models.Q(summary=""), name=name)
                for name, fields in {
                    "logged": ["campaign", "id"],
                    "logged_by_key": ["campaign", "key"],
                    "logged_by_verb": ["campaign", "verb", "id"],
                    "logged_by_seat": ["seat", "id"],
                }.items()
            ),
        ]

    def __str__(self) -> str:
        return self.summary or self.verb


class Change(models.Model):
    """One value that an event changed. Game state here can be secret even from the GMs."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="changes")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20)  # the model's name
    target = models.CharField(max_length=32)  # its number or key in the campaign
    field = models.CharField(max_length=30)
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)

    class Meta:
        indexes = [models.Index(fields=["campaign", "kind", "target", "id"])]

    def __str__(self) -> str:
        return f"{self.kind} {self.target}: {self.field}"
