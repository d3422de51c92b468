"""Which posts match, and what to show of each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from django.db.models import F, OuterRef, QuerySet, Subquery

from pbp import access
from pbp.access import Viewer
from pbp.queries.excerpts import Piece, excerpt
from pbp.search import index
from pbp.search.words import Term
from pbp.threads.models import Part

MOST_TERMS = 12
FEW = 500


@dataclass
class Result:
    key: str
    thread: str
    speaker: str
    created: datetime
    excerpt: list[Piece]


def searchable(viewer: Viewer) -> QuerySet[Part]:
    return access.parts(viewer).exclude(kind=Part.Kind.STUB)


def matches(parts: QuerySet[Part], terms: Sequence[Term]) -> list[int]:
    """The ids of the posts that hold every term, newest first.

    Terms may stand in different parts of a post: a miss would betray the secret between them.
    """
    # Given a join, either database may walk the campaign's posts and not start from the index.
    among_parts = Subquery(parts.filter(pk=OuterRef("pk")).values("pk"))
    posts: set[int] | None = None
    for term in terms[:MOST_TERMS]:
        found = Part.objects.filter(index.holding(term), pk=among_parts)
        if posts is not None and len(posts) <= FEW:
            found = found.filter(post__in=posts)
        ids = set(found.values_list("post_id", flat=True))
        posts = ids if posts is None else posts & ids
    return sorted(posts or (), reverse=True)


def results(viewer: Viewer, posts: Sequence[int], terms: Sequence[Term]) -> list[Result]:
    parts = searchable(viewer).filter(post__in=posts).order_by("-post_id", "id")
    rows = parts.values(
        "html",
        key=F("post__key"),
        title=F("post__thread__title"),
        speaker=F("post__speaker"),
        author=F("post__seat__name"),
        created=F("post__created"),
    )
    found = []
    for key, group in groupby(rows, lambda row: row["key"]):
        first, *rest = group
        html = "".join(row["html"] for row in (first, *rest))
        speaker = first["speaker"] or first["author"] or "The table"
        found.append(Result(key, first["title"], speaker, first["created"], excerpt(html, terms)))
    return found
