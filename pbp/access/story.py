"""Which threads, posts and parts a viewer may see, and which posts they may change."""

from __future__ import annotations

from django.db.models import (
    Q,
    QuerySet,
)

from pbp.access.seats import Viewer
from pbp.campaigns.verbs import Verb
from pbp.threads.models import Part, Post, Thread


def threads(viewer: Viewer) -> QuerySet[Thread]:
    return Thread.objects.filter(viewer.admitted(), campaign=viewer.campaign)


def in_sight(viewer: Viewer, path: str, thread: Thread | None) -> Q:
    """Within any thread that the viewer may read, or within this one if they may read it."""
    readable = Q((f"{path}__campaign", viewer.campaign)) & viewer.admitted(f"{path}__audience")
    return readable if thread is None else readable & Q((path, thread))


def posts(viewer: Viewer, thread: Thread | None = None) -> QuerySet[Post]:
    return Post.objects.filter(
        in_sight(viewer, "thread", thread), viewer.admitted(), viewer.unspared()
    )


def parts(viewer: Viewer, thread: Thread | None = None) -> QuerySet[Part]:
    return Part.objects.filter(
        in_sight(viewer, "post__thread", thread),
        viewer.admitted(),
        viewer.unspared("post__"),
        current=True,
    )


def versions(viewer: Viewer) -> QuerySet[Part]:
    """Prose, past and present. What was deleted or hidden is left to its author and the GMs."""
    prose = Part.objects.filter(
        in_sight(viewer, "post__thread", None), viewer.admitted(), kind=Part.Kind.PROSE
    )
    own = Q(post__seat=viewer.seat) if viewer.seat else Q()
    return prose if viewer.gm else prose.filter(Q(post__state=Post.State.LIVE) | own)


def is_author(viewer: Viewer, post: Post) -> bool:
    return viewer.seat is not None and post.seat_id == viewer.seat.pk


def may_edit_post(viewer: Viewer, post: Post) -> bool:
    has_text = post.state == Post.State.LIVE and bool(post.source.strip())
    if not (has_text and post.has_author and (viewer.gm or is_author(viewer, post))):
        return False
    if viewer.gm or post.imported is None:
        return True
    # Its source holds its secrets, which claiming an imported post does not grant.
    return not post.parts.filter(current=True).exclude(viewer.admitted()).exists()


def may_restore_post(viewer: Viewer, post: Post) -> bool:
    if post.state == Post.State.HIDDEN:
        hidings = viewer.campaign.events.filter(verb=Verb.HIDE_POST, result=post.key).order_by("id")
        # What the host hid, only the host restores.
        return viewer.gm and hidings.values_list("seat", flat=True).last() is not None
    disowned = post.imported is not None and post.seat_id is None and viewer.gm
    return post.state == Post.State.DELETED and (disowned or is_author(viewer, post))
