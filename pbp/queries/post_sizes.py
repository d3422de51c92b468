"""About how many bytes a post takes on a page. Only what its reader may see counts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import Case, OuterRef, QuerySet, TextField, Value, When
from django.db.models.functions import Cast, Length, Replace
from django.db.models.lookups import LessThanOrEqual

from pbp import access
from pbp.access import Viewer
from pbp.polls.models import PostPoll
from pbp.prepared import prepared
from pbp.queries.sizes import PAGE_BYTES, Bytes, total
from pbp.reactions.models import Reaction
from pbp.rolls.models import Entry
from pbp.threads.models import Part, Post, Thread

POST = 3000  # more than a heading takes, so that a page has at most 500 posts
DIE = 250  # it is drawn twice: in its result, and on its card
POLL = 12_000  # with ten options as long as they can be
REACTION = 400
ROW = 200  # of a part, while it is being read


class Sized(NamedTuple):
    id: int
    key: str
    seq: int
    size: int


def entry_size() -> Any:
    """Of a roll as it is drawn. Its captions hold a comma for each die, and a few for each roll."""
    captions = Cast("captions", TextField())
    commas = Length(captions) - Length(Replace(captions, Value(",")))
    return commas * DIE + Bytes("body") * 4


def _size(viewer: Viewer, more_a_part: Any = 0) -> Any:
    own = {"post": OuterRef("pk")}
    parts = Part.objects.filter(viewer.admitted(), current=True, **own)
    copies = Case(When(kind=Part.Kind.LINE, then=2), default=1)  # a fold repeats its news
    dice = total(Entry.objects.filter(viewer.admitted(), **own), entry_size())
    under = total(PostPoll.objects.filter(viewer.admitted(), **own), Value(POLL))
    reactions = total(Reaction.objects.filter(post__audience="", **own), Value(REACTION))
    return total(parts, Bytes("html") * copies + more_a_part) + dice + under + reactions + POST


def _rows(viewer: Viewer, posts: QuerySet[Post]) -> QuerySet[Any, Any]:
    return posts.annotate(size=_size(viewer)).order_by("id").values_list(*Sized._fields)


def of(viewer: Viewer, posts: QuerySet[Post]) -> list[Sized]:
    return [Sized(*row) for row in _rows(viewer, posts)]


def each_of(viewer: Viewer, posts: QuerySet[Post]) -> Iterator[tuple[int, int, int]]:
    """The thread's id, the post's id and its size, for more posts than fit in memory."""
    return _rows(viewer, posts).values_list("thread", "id", "size").iterator()


@prepared
def _between(viewer: Viewer, thread: Thread, first: int, last: int) -> QuerySet[Any, Any]:
    return _rows(viewer, access.posts(viewer, thread).filter(seq__range=(first, last)))


def between(viewer: Viewer, thread: Thread, first: int, last: int) -> list[Sized]:
    """Of the posts with these numbers in their thread."""
    return [Sized(*row) for row in _between(viewer, thread, first, last)]


def are_small(viewer: Viewer, posts: QuerySet[Post]) -> LessThanOrEqual[Any]:
    """A filter: they fit one page, and one query can fetch each of their parts with its post.

    The count of parts and the edits tell of secrets, so this must never decide what is shown.
    """
    return LessThanOrEqual(total(posts, _size(viewer, Bytes(OuterRef("edits")) + ROW)), PAGE_BYTES)
