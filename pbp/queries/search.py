"""Which posts match, and what to show of each."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from django.db.models import Exists, F, Min, OuterRef, QuerySet, Subquery
from django.db.models.functions import Left

from games.fields import fold
from pbp import access
from pbp.access import Viewer
from pbp.access.story import in_sight
from pbp.queries.excerpts import Piece, excerpt
from pbp.search import index, passages
from pbp.search.words import Term
from pbp.threads.models import Part, Post, byline

MOST_TERMS = 12
FEW = 500
LONGEST_READ = 200_000  # of HTML, for an excerpt: twenty huge posts would take many seconds
_UNFINISHED = re.compile(r"<[^<>]*+$|&[#\w]*+$")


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

    A post with secrets is read as these parts would be if the others had never been typed.
    """
    # Given a join, either database may walk the campaign's posts and not start from the index.
    readable = Part.objects.filter(pk=Subquery(parts.filter(pk=OuterRef("pk")).values("pk")))
    is_split = Exists(Part.objects.filter(post=OuterRef("post"), current=True).exclude(secret=None))
    posts: set[int] | None = None
    for term in terms[:MOST_TERMS]:
        among = readable if posts is None or len(posts) > FEW else readable.filter(post__in=posts)
        found: set[int] = set()
        doubtful: set[int] = set()
        hits = among.filter(index.holding(term)).annotate(split=is_split)
        for post, kind, split in hits.values_list("post_id", "kind", "split"):
            (doubtful if split and kind == Part.Kind.PROSE else found).add(post)
        if marks := passages.cut_marks(term):
            # As a filter, `is_split` would have PostgreSQL start from a scan for secrets.
            cut = among.filter(index.holding_any(marks)).annotate(split=is_split)
            doubtful.update(post for post, split in cut.values_list("post_id", "split") if split)
        doubtful = doubtful if posts is None else doubtful & posts
        found.update(_holding(readable, sorted(doubtful - found), term))
        posts = found if posts is None else posts & found
    return sorted(posts or (), reverse=True)


def _holding(parts: QuerySet[Part], posts: list[int], term: Term) -> Iterator[int]:
    for start in range(0, len(posts), FEW):
        prose = parts.filter(post__in=posts[start : start + FEW], kind=Part.Kind.PROSE)
        rows = prose.order_by("post_id", "id").values_list("post_id", *passages.Piece._fields)
        for post, group in groupby(rows.iterator(chunk_size=10), lambda row: row[0]):
            if term.spaced in passages.passage(passages.Piece(*row[1:]) for row in group):
                yield post


def every_post(parts: QuerySet[Part]) -> list[int]:
    """What a filter with no words finds: the ids of these parts' posts, newest first."""
    return list(parts.order_by("-post_id").values_list("post_id", flat=True).distinct())


def other_names(viewer: Viewer) -> list[list[str]]:
    """The names on posts that the viewer can read, but on no sheet that they can.

    Those are one-off names, and to a player NPCs too. Each comes with all its spellings.
    """
    named = access.posts(viewer).filter(speaker__gt="", state=Post.State.LIVE)
    unread = viewer.campaign.characters.exclude(pk__in=access.characters(viewer))
    # Apart, each starts from an index. Together they would walk every post of the campaign.
    npcs = named.filter(character__in=list(unread.values_list("pk", flat=True)))
    found = {*_one_off_names(viewer, named), *npcs.values_list("speaker", flat=True).distinct()}
    spellings = defaultdict(list)
    for name in sorted(found):
        spellings[fold(name)].append(name)
    return [spellings[key] for key in sorted(spellings)]


def _one_off_names(viewer: Viewer, named: QuerySet[Post]) -> set[str]:
    """An import puts one on every post, so a name's first post in a thread is tried first."""
    every = Post.objects.filter(in_sight(viewer, "thread", None), character=None, speaker__gt="")
    firsts = every.values("thread", "speaker").annotate(first=Min("id")).values("first")
    readable = Exists(named.filter(pk=OuterRef("pk")))
    rows = set(Post.objects.filter(pk__in=firsts).values_list("speaker", readable))
    found = {name for name, is_readable in rows if is_readable}
    if doubtful := {name for name, _ in rows} - found:
        rest = named.filter(character=None, speaker__in=doubtful)
        found.update(rest.values_list("speaker", flat=True).distinct())
    return found


def start_of(parts: Iterable[str]) -> str:
    """As much of some parts' HTML as is read for an excerpt."""
    html = "".join(parts)
    return _UNFINISHED.sub("", html[:LONGEST_READ]) if len(html) > LONGEST_READ else html


def results(viewer: Viewer, posts: Sequence[int], terms: Sequence[Term]) -> list[Result]:
    parts = searchable(viewer).filter(post__in=posts).order_by("-post_id", "id")
    rows = parts.values(
        start=Left("html", LONGEST_READ + 1),
        key=F("post__key"),
        title=F("post__thread__title"),
        speaker=F("post__speaker"),
        author=F("post__seat__name"),
        imported=F("post__imported"),
        created=F("post__created"),
    )
    found = []
    for key, group in groupby(rows, lambda row: row["key"]):
        first, *rest = group
        html = start_of(row["start"] for row in (first, *rest))
        speaker = byline(first["speaker"], first["author"], first["imported"]) or "The table"
        found.append(Result(key, first["title"], speaker, first["created"], excerpt(html, terms)))
    return found
