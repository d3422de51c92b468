"""Posts as one viewer reads them, and the first that they have not read."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import Any
from zlib import crc32

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils.safestring import SafeString

from pbp import access, audience
from pbp.access import Viewer
from pbp.campaigns.models import Seat
from pbp.prepared import prepared
from pbp.queries.cast import Cast
from pbp.rolls.models import Entry
from pbp.threads.models import PAGE, Bookmark, Part, Post, Thread
from pbp.writing.sizes import sized

_ASIDE = re.compile(r'(?:(?:<p>)?<(span|div) class="ooc">(?:(?!</\1>).)*+</\1>(?:</p>)?)++', re.S)


@dataclass
class Shown:
    """A post, holding only what its reader may see."""

    id: int
    key: str
    seq: int
    secret: bool
    author: Seat | None
    speaker: str
    portrait: str
    proxy: bool
    procedure: int | None
    created: datetime
    editors: list[str]  # for each edit that shows, the GM who made it, or nothing if the author did
    prose: SafeString = field(default_factory=SafeString)
    lines: SafeString = field(default_factory=SafeString)
    entries: list[Entry] = field(default_factory=list)
    runs_on: bool = False  # a small move that folds into the one before it

    @property
    def name(self) -> str:
        return self.speaker or (self.author.name if self.author else "The table")

    @property
    def edition(self) -> str:
        """Changes when what this reader sees of the post does, and only then."""
        dice = [(entry.n, entry.voided, entry.revealed) for entry in self.entries]
        return f"{crc32(f'{self.prose}{self.lines}{dice}{self.editors}{self.secret}'.encode()):x}"

    @property
    def aside(self) -> bool:
        """Whether it is all out of character, and so is left out of the story view."""
        return _ASIDE.fullmatch(self.prose) is not None

    @property
    def edited(self) -> str:
        gms = ", ".join(dict.fromkeys(filter(None, self.editors)))
        after = " after its roll" if self.entries else ""
        return f"Edited{after} by the GM, {gms}" if gms else f"Edited{after}"


_COLUMNS = [
    "post_id",
    "kind",
    "html",
    *(f"post__{name}" for name in ("key", "seq", "audience", "seat_id", "character_id")),
    *(f"post__{name}" for name in ("speaker", "proxy", "procedure", "created", "edits")),
]


def _parts(viewer: Viewer, thread: Thread, which: Q) -> QuerySet[Part, dict[str, Any]]:
    parts = access.parts(viewer, thread).filter(which).order_by("post_id", "id")
    rows: QuerySet[Part, dict[str, Any]] = parts.values(*_COLUMNS)
    return rows


@prepared
def _parts_between(
    viewer: Viewer, thread: Thread, first: int, last: int
) -> QuerySet[Part, dict[str, Any]]:
    return _parts(viewer, thread, Q(post__seq__range=(first, last)))


@prepared
def _entries(viewer: Viewer, posts: list[int]) -> QuerySet[Entry]:
    return access.unsealed_entries(viewer).filter(post__in=posts)


def shown(viewer: Viewer, thread: Thread, cast: Cast, which: Q) -> list[Shown]:
    """The thread's posts that match `which`, a filter on their parts."""
    return _joined(viewer, cast, _parts(viewer, thread, which))


def on_page(viewer: Viewer, thread: Thread, cast: Cast, number: int) -> list[Shown]:
    first = 0 if number == 1 else (number - 1) * PAGE + 1
    return _joined(viewer, cast, _parts_between(viewer, thread, first, number * PAGE))


def ids_after(viewer: Viewer, thread: Thread, post_id: int, most: int) -> list[int]:
    newer = access.posts(viewer, thread).filter(id__gt=post_id).order_by("id")
    return list(newer.values_list("id", flat=True)[:most])


def id_before_page(viewer: Viewer, thread: Thread, number: int) -> int:
    earlier = access.posts(viewer, thread).filter(seq__lte=(number - 1) * PAGE).order_by("id")
    return earlier.values_list("id", flat=True).last() or 0


def _joined(viewer: Viewer, cast: Cast, parts: Iterable[dict[str, Any]]) -> list[Shown]:
    portraits = {character.pk: character.portrait for character in cast.characters.values()}
    posts: dict[int, Shown] = {}
    for row in parts:
        post = posts.get(row["post_id"])
        if post is None:
            post = posts[row["post_id"]] = Shown(
                id=row["post_id"],
                key=row["post__key"],
                seq=row["post__seq"],
                secret=bool(row["post__audience"]),
                author=cast.seats.get(row["post__seat_id"]),
                speaker=row["post__speaker"],
                portrait=portraits.get(row["post__character_id"], ""),
                proxy=row["post__proxy"],
                procedure=row["post__procedure"],
                created=row["post__created"],
                editors=[e["gm"] for e in row["post__edits"] if viewer.sees(e["audience"])],
            )
        if row["kind"] == Part.Kind.LINE:
            post.lines += SafeString(row["html"])
        else:
            post.prose += SafeString(row["html"])
    # Sorted here, since ordering the query would tempt the database to walk the whole log.
    for entry in sorted(_entries(viewer, list(posts)) if posts else (), key=lambda each: each.n):
        posts[entry.post_id or 0].entries.append(entry)
    ordered = list(posts.values())
    texts = sized(viewer.campaign, [post.prose for post in ordered])
    for post, prose in zip(ordered, texts, strict=True):
        post.prose = prose
    for before, post in pairwise(ordered):
        same = post.procedure is not None and post.procedure == before.procedure
        post.runs_on = same and not post.prose
    return ordered


def readers(thread: Thread, cast: Cast) -> list[str]:
    """Who is in a private thread."""
    named = audience.seats(thread.audience)
    seats = cast.seats.values() if thread.audience else ()
    return sorted(seat.name for seat in seats if seat.active and (seat.gm or seat.number in named))


def with_first_unread(viewer: Viewer, *, placed: bool = False) -> QuerySet[Any]:
    """The viewer's threads, each with the id of their first unread post by someone else.

    `placed` adds that post's number in its thread.
    """
    threads = access.threads(viewer)
    if viewer.seat is None:
        return threads.annotate(first_unread=Value(0))
    read = Bookmark.objects.filter(seat=viewer.seat, thread=OuterRef(OuterRef("pk"))).values("read")
    unread = (
        Post.objects.filter(viewer.admitted(), viewer.unspared(), thread=OuterRef("pk"))
        .filter(id__gt=Coalesce(Subquery(read), 0))
        .exclude(seat=viewer.seat)
        .order_by("id")
    )
    if placed:
        threads = threads.annotate(first_unread_seq=Subquery(unread.values("seq")[:1]))
    return threads.annotate(first_unread=Subquery(unread.values("id")[:1]))


def next_unread(viewer: Viewer, thread: Thread, most: int) -> list[tuple[int, str]]:
    """The ids and keys of the first posts by others that a page shows past the bookmark."""
    bookmark = Bookmark.objects.filter(seat=viewer.seat, thread=thread)
    read = bookmark.values_list("read", flat=True).first() or 0
    shows = Exists(access.parts(viewer, thread).filter(post=OuterRef("pk")))
    unread = access.posts(viewer, thread).filter(shows, id__gt=read).exclude(seat=viewer.seat)
    return list(unread.order_by("id").values_list("id", "key")[:most])


def text_of(viewer: Viewer, post: Post, *, for_host: bool = True) -> str:
    """As the viewer sees it; for the GMs, without what is kept from them."""
    parts = access.parts(viewer).filter(post=post).order_by("id")
    if not for_host:
        parts = parts.filter(Q(audience=audience.EVERYONE) | Q(audience__contains=audience.GMS))
    return " ".join(parts.values_list("text", flat=True))
