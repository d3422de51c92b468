from django.conf import settings
from django.db import models
from django.utils import timezone

from pbp.campaigns.models import Campaign, Seat
from pbp.keys import short_key
from pbp.maps.models import Map
from pbp.notebook.models import Page
from pbp.threads.models import Post


class Report(models.Model):
    """A member's complaint. Making one for the host leaves no event, since GMs read those."""

    class About(models.TextChoices):
        POST = "post"
        PAGE = "page"
        MAP = "map"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    key = models.CharField(max_length=16, db_index=True, default=short_key)
    about = models.CharField(max_length=4, choices=About, default=About.POST)
    post = models.ForeignKey(Post, models.CASCADE, null=True, related_name="+")
    # A report outlasts a page or a map, so that erasing one is no way out of it.
    page = models.ForeignKey(Page, models.SET_NULL, null=True, related_name="+")
    map = models.ForeignKey(Map, models.SET_NULL, null=True, related_name="+")
    writer = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")  # of either
    reporter = models.ForeignKey(Seat, models.CASCADE, related_name="+")
    reason = models.TextField()
    quoted = models.TextField(blank=True)  # as its reporter saw it, whatever is edited
    for_host = models.BooleanField("concerns a GM", default=False)  # and so no GM may see it
    created = models.DateTimeField(default=timezone.now)
    open = models.BooleanField(default=True)
    outcome = models.CharField(max_length=300, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=[about, "reporter", "for_host"], condition=models.Q(open=True), name=name
            )
            for about, name in {
                "post": "one_open_report",
                "page": "one_open_page_report",
                "map": "one_open_map_report",
            }.items()
        ]
        indexes = [models.Index(fields=["for_host", "open"])]

    def __str__(self) -> str:
        return f"Report {self.key}"

    @property
    def author(self) -> Seat | None:
        return self.post.seat if self.post else self.writer

    @property
    def state(self) -> str:
        """Of what it is about: "live", "deleted", "hidden" or "erased"."""
        if self.map:
            return "hidden" if self.map.taken_down else "live"
        text = self.post or self.page
        return text.state if text else "erased"


class JoinRequest(models.Model):
    """Someone asks for a seat in a campaign that is recruiting."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    key = models.CharField(max_length=16, db_index=True, default=short_key)
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    message = models.TextField(blank=True)
    created = models.DateTimeField(default=timezone.now)
    declined = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "user"], name="one_request")]

    def __str__(self) -> str:
        return f"Request {self.key}"
