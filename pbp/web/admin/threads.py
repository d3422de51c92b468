from typing import Any

from django.contrib import admin
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import Exact
from django.http import HttpRequest

from pbp import audience
from pbp.access import Viewer
from pbp.actions.posts import removing
from pbp.campaigns.models import Event
from pbp.campaigns.verbs import Verb
from pbp.ledger import Submission
from pbp.queries.posts import text_of
from pbp.threads.models import Post, Thread
from pbp.web.admin.read_only import ReadOnly, Task


@admin.register(Thread)
class ThreadAdmin(ReadOnly):
    shown = Q(audience=audience.EVERYONE)
    list_display = ["title", "campaign", "kind", "length", "active_at"]
    list_filter = ["kind", "locked", "archived"]
    list_select_related = ["campaign"]
    search_fields = ["title", "campaign__slug"]
    search_help_text = "A thread’s title, or a campaign’s slug."


def hide(request: HttpRequest, post: Post, reason: str) -> str:
    removing.hide_post(Submission(post.thread.campaign), post, reason)
    return "The post is hidden."


def _restore(request: HttpRequest, post: Post) -> str:
    removing.restore_post(Submission(post.thread.campaign), post)
    return "The post is restored."


HIDE = Task(
    "hide",
    "Hide the post",
    "Its text gives way to your reason, which the table sees. Its rolls stay.",
    hide,
    lambda post: post.state == Post.State.LIVE,
    question="Reason",
)
RESTORE = Task(
    "restore",
    "Restore the post",
    "Its text shows again, to those who could read it.",
    _restore,
    lambda post: post.state == Post.State.HIDDEN,
)


def _known_to_host() -> Q:
    """Public posts, and any that the host has hidden, which nobody else can restore."""
    hidings = Event.objects.filter(
        campaign=OuterRef("thread__campaign"), verb=Verb.HIDE_POST, result=OuterRef("key")
    )
    # The log's index by verb holds only events with a summary.
    by_gm = Subquery(hidings.exclude(summary="").order_by("-id").values("by_gm")[:1])
    public = Q(audience=audience.EVERYONE, thread__audience=audience.EVERYONE)
    return public | Q(state=Post.State.HIDDEN) & Q(Exact(by_gm, False))


def is_restorable(post: Post) -> bool:
    return Post.objects.filter(_known_to_host(), pk=post.pk, state=Post.State.HIDDEN).exists()


@admin.register(Post)
class PostAdmin(ReadOnly):
    shown = _known_to_host()
    list_display = ["key", "place", "seat", "state", "created"]
    list_filter = ["thread__kind", "state"]
    list_select_related = ["thread", "seat"]
    search_fields = ["key__exact"]
    search_help_text = "A post’s link, or its key."
    details = ["public_text"]
    tasks = [HIDE, RESTORE]

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Any], search_term: str
    ) -> tuple[QuerySet[Any], bool]:
        key = search_term.strip().rstrip("/").rpartition("/")[2].rpartition("#p-")[2]
        return (queryset.filter(key=key) if key else queryset), False

    @admin.display(description="Thread")
    def place(self, post: Post) -> str:
        return "A private thread" if post.thread.audience else post.thread.title

    def public_text(self, post: Post) -> str:
        return text_of(Viewer(post.thread.campaign), post)
