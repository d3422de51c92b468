from allauth.account.models import EmailAddress
from django.conf import settings
from django.db import models
from django.utils import timezone

from pbp.campaigns.models import Campaign, Seat
from pbp.keys import long_key
from pbp.play.models import Wait
from pbp.threads.models import Post


class Fresh(models.Model):
    """A post that nobody has been told of yet. The sweep turns it into notices."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return "A new post"


class Notice(models.Model):
    """Points at something for one person. Its words are found when it is shown or sent."""

    class Kind(models.TextChoices):
        POST = "post"
        MOVE = "move"
        REMINDER = "reminder"
        TOLD = "told"

    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")
    # In place of a seat, for someone who has none there: they were declined, or removed.
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=8, choices=Kind)
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")
    wait = models.ForeignKey(Wait, models.CASCADE, null=True, related_name="+")
    text = models.CharField(max_length=300, blank=True)
    named = models.JSONField(null=True)  # the text's `naming.Spans`; none from release 0.1
    path = models.CharField(max_length=200, blank=True)  # within the campaign
    created = models.DateTimeField(db_index=True)
    seen = models.BooleanField(default=False)
    to_mail = models.BooleanField(default=False)  # until it is mailed or read
    to_push = models.BooleanField(default=False)  # until it is queued for their devices

    class Meta:
        indexes = [
            models.Index(fields=["seat"], condition=models.Q(seen=False), name="notice_unseen"),
            models.Index(fields=["seat"], condition=models.Q(to_mail=True), name="notice_to_mail"),
            models.Index(fields=["seat"], condition=models.Q(to_push=True), name="notice_to_push"),
        ]

    def __str__(self) -> str:
        return f"A {self.kind} notice"


class Delivery(models.Model):
    """What a channel has yet to send to one of its outlets. It holds no words.

    Its notice or post may have gone: with a constraint, queueing one could fail someone's move.
    """

    channel = models.CharField(max_length=20)
    outlet = models.PositiveBigIntegerField()  # an id, in the channel's table of outlets
    notice = models.ForeignKey(
        Notice, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    post = models.ForeignKey(
        Post, models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["channel", "outlet", "notice"], name="notice_once"),
            models.UniqueConstraint(fields=["channel", "outlet", "post"], name="post_once"),
        ]

    def __str__(self) -> str:
        return f"A delivery by {self.channel}"


class Outlet(models.Model):
    """Somewhere that notices are sent, by one sweep at a time."""

    not_before = models.DateTimeField(default=timezone.now)
    failures = models.PositiveIntegerField(default=0)  # in a row

    class Meta:
        abstract = True


class Mailbox(Outlet):
    class Mode(models.TextChoices):
        AT_ONCE = "once", "At once"
        DAILY = "daily", "A daily digest"
        OFF = "off", "No mail"

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    mode = models.CharField(max_length=5, choices=Mode, default=Mode.AT_ONCE)
    every_post = models.BooleanField(default=True)
    token = models.CharField(max_length=32, unique=True, default=long_key)  # for unsubscribing

    def __str__(self) -> str:
        return self.get_mode_display()


class AccountMail(Outlet):
    """A mail about an account, until it is sent. Its link is a secret that nothing may show."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    address = models.TextField()
    kind = models.CharField(max_length=100)  # the name of allauth's template
    key = models.TextField(blank=True)  # the one in its link
    subject = models.TextField()
    body = models.TextField()
    # Every try has the same Message-ID, so that a mail program can tell a repeat.
    message_id = models.CharField(max_length=32, default=long_key)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return "A mail about an account"


class Bounce(models.Model):
    """The mail server refused the last mail to an address, for good."""

    address = models.OneToOneField(
        EmailAddress, models.CASCADE, primary_key=True, related_name="bounce"
    )
    at = models.DateTimeField()
    of_address = models.BooleanField()  # and not merely of that one mail

    def __str__(self) -> str:
        return "A refused mail"


class Webhook(Outlet):
    """A campaign's Discord channel. Only a backup may carry its address."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="+")
    address = models.CharField(max_length=400)
    sent = models.PositiveBigIntegerField(default=0)  # the id of the last post that it was told of
    trouble = models.CharField(max_length=200, blank=True)
    stopped = models.BooleanField(default=False)
    # After a refused message, the posts up to this id go one at a time, to find the one at fault.
    singly_to = models.PositiveBigIntegerField(default=0)
    link_only = models.BooleanField(default=False)  # the next post's own words were refused
    refusal = models.CharField(max_length=200, blank=True)  # what became of the last refused post
    refused_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return "A Discord webhook"


class Ping(models.Model):
    """Someone's wish to be pinged in a campaign's Discord channel when it is their move."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    typed_id = models.CharField(max_length=20, blank=True)  # a connected account's comes first
    stopped = models.BooleanField(default=False)  # by a GM, and until one allows it again

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "campaign"], name="one_ping")]

    def __str__(self) -> str:
        return "A wish to be pinged"
