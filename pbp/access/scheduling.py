"""Who may see the posts that are scheduled."""

from django.db.models import QuerySet

from pbp.access.seats import Viewer
from pbp.scheduling.models import ScheduledPost


def scheduled_posts(viewer: Viewer) -> QuerySet[ScheduledPost]:
    """The GMs alone, and not even an author who is no longer one."""
    posts = ScheduledPost.objects.filter(viewer.admitted("thread__audience"))
    return posts.filter(campaign=viewer.campaign) if viewer.gm else posts.none()
