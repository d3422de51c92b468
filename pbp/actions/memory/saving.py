"""Bookmarking a post. It is private to the seat, so it makes no event."""

from games.refusal import Refusal
from pbp.access import Viewer
from pbp.access.memory import own_seat, saved_posts
from pbp.memory.models import MOST_SAVED, SavedPost
from pbp.threads.models import Post


def save(viewer: Viewer, post: Post) -> None:
    if (seat := own_seat(viewer)) is None:
        raise Refusal("Only members can keep bookmarks.")
    if post.state != Post.State.LIVE:
        raise Refusal("This post has been removed.")
    if saved_posts(viewer).exclude(post=post).count() >= MOST_SAVED:
        raise Refusal(f"The limit is {MOST_SAVED} bookmarks in a campaign. Remove one first.")
    SavedPost.objects.bulk_create([SavedPost(seat=seat, post=post)], ignore_conflicts=True)


def remove(viewer: Viewer, key: str) -> None:
    SavedPost.objects.filter(seat=own_seat(viewer), post__key=key).delete()
