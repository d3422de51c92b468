"""What a person may see in all of their campaigns at once."""

from __future__ import annotations

from typing import Any, TypeVar

from django.db.models import (
    Exists,
    F,
    Func,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    TextField,
)
from django.db.models.functions import Coalesce
from django.db.models.lookups import Exact

from pbp import audience
from pbp.access.seats import seats_of
from pbp.campaigns.models import Seat
from pbp.characters.models import Character
from pbp.moderation.models import JoinRequest, Report
from pbp.play.models import Wait
from pbp.threads.models import Bookmark, Post, Thread

Row = TypeVar("Row", Wait, Thread)
MOST_COUNTED = 99  # unread posts in a thread; one more stands for any number


def _in_games_of(user_id: int, rows: QuerySet[Row]) -> QuerySet[Row]:
    """Rows from all of a person's campaigns, each with their seat there and its two marks."""
    seated = rows.filter(campaign__seats__user=user_id, campaign__seats__status=Seat.Status.ACTIVE)
    # Written as SQL, since building them from expressions took longer than the query.
    own = "(',' || %(expressions)s || ',')"
    gm = f"(CASE WHEN %(expressions)s IN {Seat.GM_ROLES} THEN '{audience.GMS}' ELSE 'none' END)"
    return seated.alias(
        my_seat=F("campaign__seats"),
        own_mark=Func("campaign__seats__number", template=own, output_field=TextField()),
        gm_mark=Func("campaign__seats__role", template=gm, output_field=TextField()),
    )


def _marked(field: str, ref: type[F] = F) -> Q:
    """`Viewer.admitted`, for the marks that `_in_games_of` gives each row."""
    own, gm = (Q((f"{field}__contains", ref(mark))) for mark in ("own_mark", "gm_mark"))
    return Q((field, audience.EVERYONE)) | own | gm


def waits_everywhere(user_id: int) -> QuerySet[Wait]:
    """`waits`, in all of a person's campaigns at once."""
    return _in_games_of(user_id, Wait.objects.all()).filter(
        _marked("thread__audience"), _marked("audience"), ~_marked("answered")
    )


def queues_everywhere(user_id: int) -> QuerySet[Seat]:
    """A person's seats as GM whose `reports`, `join_requests` or `pending_characters` hold any."""
    here = Q(campaign=OuterRef("campaign"))
    reported = Report.objects.filter(here, for_host=False, open=True)
    reported = reported.alias(by=Coalesce("post__seat", "writer", 0, output_field=IntegerField()))
    return seats_of(user_id).filter(
        Exists(reported.exclude(by=OuterRef("pk")))
        | Exists(JoinRequest.objects.filter(here, declined=False))
        | Exists(Character.objects.filter(here, status=Character.Status.PENDING)),
        role__in=Seat.GM_ROLES,
    )


def counted(posts: QuerySet[Post]) -> Subquery:
    """How many there are, without reading on through a backlog of thousands."""
    template = "(SELECT COUNT(*) FROM (%(subquery)s) counted)"
    return Subquery(posts.values("id")[: MOST_COUNTED + 1], IntegerField(), template=template)


def unread_everywhere(user_id: int) -> QuerySet[Any]:
    """The threads in which a person can see posts by others past their bookmark: `unread` many."""
    read = Bookmark.objects.filter(seat=OuterRef("my_seat"), thread=OuterRef("pk")).values("read")
    unread = Post.objects.filter(
        _marked("audience", OuterRef),
        ~_marked("spared", OuterRef),
        thread=OuterRef("pk"),
        id__gt=OuterRef("read"),
        imported=None,
    ).filter(Q(seat=None) | ~Q(Exact(F("seat"), OuterRef("my_seat"))))
    threads = _in_games_of(user_id, Thread.objects.filter(archived=False))
    threads = threads.alias(read=Coalesce(Subquery(read), 0))
    return threads.filter(_marked("audience"), Exists(unread)).annotate(unread=counted(unread))
