"""A poll on a post. In the code, "poll" alone is an open page's request for news."""

from datetime import timedelta

from django.db import models

from pbp.campaigns.models import Campaign, Seat
from pbp.keys import short_key
from pbp.threads.models import Post

FEWEST_OPTIONS, MOST_OPTIONS = 2, 10
LONGEST_QUESTION, LONGEST_OPTION = 200, 100
MOST_OPEN = 10  # of one seat's: a limit for the campaign would count those that are whispered
TIME_TO_MEND = timedelta(minutes=5)  # after the last vote, which may have been a slip
FEWEST_COUNTED = 3  # secret votes: of two, each voter can take away their own


class PostPoll(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    post = models.OneToOneField(Post, models.CASCADE, related_name="post_poll")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")  # the post's author
    key = models.CharField(max_length=16, db_index=True, default=short_key)
    question = models.CharField(max_length=LONGEST_QUESTION)
    options = models.JSONField(default=list)
    secret = models.BooleanField(default=False)
    made_for = models.TextField(blank=True)  # who could read the post when the poll was added
    audience = models.TextField(blank=True)  # who sees it now, within the thread's
    hours = models.PositiveIntegerField()
    open = models.BooleanField(default=True)
    # None once it is closed, and while its post is down or its thread is locked or archived.
    deadline = models.DateTimeField(null=True, db_index=True)
    # Votes for each option. Empty while a secret poll has so few that they would give one away.
    tallies = models.JSONField(default=list)
    result = models.ForeignKey(Post, models.SET_NULL, null=True, related_name="+")  # its line

    def __str__(self) -> str:
        return f"Poll {self.key}"


class Vote(models.Model):
    post_poll = models.ForeignKey(PostPoll, models.CASCADE, related_name="votes", db_index=False)
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    option = models.PositiveSmallIntegerField(null=True)  # its place; none in a secret poll

    class Meta:
        constraints = [models.UniqueConstraint(fields=["post_poll", "seat"], name="one_vote_each")]

    def __str__(self) -> str:
        return "A vote"


class SecretChoice(models.Model):
    """Kept only until the poll closes, so that its voter can change it. No export holds it."""

    post_poll = models.ForeignKey(PostPoll, models.CASCADE, related_name="choices")
    # None if it came with an import, or its account was erased.
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")
    option = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return "A secret choice"
