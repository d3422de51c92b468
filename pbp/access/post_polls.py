"""Which polls on posts a viewer may see, vote in, add and close."""

from __future__ import annotations

from django.db.models import QuerySet

from pbp.access.seats import Viewer
from pbp.access.story import in_sight, is_author, may_edit_post
from pbp.polls.models import PostPoll
from pbp.threads.models import Post


def post_polls(viewer: Viewer) -> QuerySet[PostPoll]:
    """A poll goes down with its post."""
    return PostPoll.objects.filter(
        in_sight(viewer, "post__thread", None), viewer.admitted(), post__state=Post.State.LIVE
    )


def may_add(viewer: Viewer, post: Post) -> bool:
    own = is_author(viewer, post) and post.imported is None  # which may be removed, poll and all
    return viewer.plays and own and may_edit_post(viewer, post)


def may_close(viewer: Viewer, post_poll: PostPoll) -> bool:
    return viewer.gm or (viewer.plays and is_author(viewer, post_poll.post))


def knows_own_choice(viewer: Viewer) -> bool:
    """In a secret poll, which View as must not give away."""
    return viewer.seat is not None and not viewer.borrowed
