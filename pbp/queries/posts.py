"""Posts as one viewer reads them, and the first that they have not read."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any
from zlib import crc32

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils.safestring import SafeString

from games.results import Role
from pbp import access, audience
from pbp.access import Viewer
from pbp.campaigns.models import Seat
from pbp.prepared import prepared
from pbp.queries import faces, old_lines, post_polls, reactions
from pbp.queries.cast import Cast
from pbp.queries.post_sizes import are_small
from pbp.queries.reactions import Reacted
from pbp.rolls.models import Entry
from pbp.threads.models import PAGE, Bookmark, Part, Post, Thread
from pbp.writing.sizes import sized

_ASIDE = re.compile(r'(?>(?:<p>)?<(span|div) class="ooc">(?>(?!</\1>).)*+</\1>(?:</p>)?)++', re.S)


@dataclass(frozen=True, slots=True)
class Said:
    """A line of mechanics."""

    role: Role
    html: SafeString
    text: str
    secret: bool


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
    character: int | None  # the speaker's number, if this reader may open their sheet
    face: str  # or else the key of an NPC's face, unless the GM has concealed it
    proxy: bool
    procedure: int | None
    marks: list[list[int]] | None  # see `Post.marks`
    created: datetime
    editors: list[str]  # for each edit that shows, the GM who made it, or nothing if the author did
    imported: str | None = None  # see `Post.imported`
    prose: SafeString = field(default_factory=SafeString)
    said: list[Said] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    moved: bool = False  # it is mechanics, so any dice are the game's and no roll tag's
    post_poll: post_polls.PollCard | None = None
    reactions: tuple[Reacted, ...] = ()

    @property
    def lines(self) -> SafeString:
        return SafeString("".join(line.html for line in self.said))

    @property
    def procedures(self) -> set[int]:
        """The numbers of the tests that it moved."""
        return {mark[0] for mark in self.marks or ()} | (
            {self.procedure} if self.procedure else set()
        )

    @property
    def name(self) -> str:
        return self.speaker or (self.author.name if self.author else "The table")

    @property
    def origin(self) -> str:
        """What the heading of an imported post says. An unclaimed name may be a member's too."""
        if self.author:
            return f"{self.author.name} · Imported" if self.speaker else "Imported"
        by = "" if self.imported == self.speaker else f"{self.imported} · "
        return f"{by}Imported, unclaimed"

    @cached_property
    def edition(self) -> str:
        """Changes when what this reader sees of the post does, and only then."""
        dice = [(entry.n, entry.voided, entry.revealed) for entry in self.entries]
        told = f"{self.prose}{self.lines}{dice}{self.editors}{self.secret}"
        under = f"{self.post_poll or ''}{self.reactions or ''}"
        under += "" if self.imported is None else f"{self.name}{self.origin}"
        return f"{crc32((told + under).encode()):x}"

    @property
    def aside(self) -> bool:
        """Whether it is all out of character, and so is left out of the story view."""
        return _ASIDE.fullmatch(self.prose) is not None

    @property
    def edited(self) -> str:
        gms = ", ".join(dict.fromkeys(filter(None, self.editors)))
        after = " after its roll" if self.entries else ""
        by = "by the GM," if self.imported is None else "by"  # or by whoever claimed it
        return f"Edited{after} {by} {gms}" if gms else f"Edited{after}"


_OF_PART = ["post_id", "kind", "html", "role", "audience"]
_OF_POST = [
    *("key", "seq", "audience", "seat_id", "character_id"),
    *("speaker", "proxy", "procedure", "marks", "created", "edits", "imported"),
]
_THROUGH_PART = [f"post__{name}" for name in _OF_POST]


def _under(viewer: Viewer, path: str) -> dict[str, Any]:
    """A post's poll and reactions come with it, since a thread's page has no query to spare."""
    return post_polls.columns(viewer, path) | reactions.columns(path)


def _parts(parts: QuerySet[Part], *more: str) -> QuerySet[Part, dict[str, Any]]:
    sentence = Case(When(kind=Part.Kind.LINE, then="text"))
    rows: QuerySet[Part, dict[str, Any]] = parts.values(*_OF_PART, *more, sentence=sentence)
    return rows.order_by("post_id", "id")


@prepared
def _small_parts_between(
    viewer: Viewer, thread: Thread, first: int, last: int
) -> QuerySet[Part, dict[str, Any]]:
    small = are_small(viewer, access.posts(viewer, thread).filter(seq__range=(first, last)))
    parts = access.parts(viewer, thread).filter(small, post__seq__range=(first, last))
    under = _under(viewer, "post__")
    return _parts(parts.annotate(**under), *_THROUGH_PART, *under)


@prepared
def _entries(viewer: Viewer, posts: list[int]) -> QuerySet[Entry]:
    return access.unsealed_entries(viewer).filter(post__in=posts)


def shown(viewer: Viewer, thread: Thread | None, cast: Cast, which: Q) -> list[Shown]:
    """The posts that match `which`, a filter on their parts. With no thread, from any."""
    parts = access.parts(viewer, thread).filter(which)
    # Apart from their parts, since a post can have thousands of those, and of edits.
    under = _under(viewer, "")
    whole = Post.objects.filter(pk__in=parts.values("post")).annotate(**under)
    headings, names = whole.values_list("pk", *_OF_POST, *under), [*_THROUGH_PART, *under]
    posts = {pk: dict(zip(names, row, strict=True)) for pk, *row in headings}
    rows = _parts(parts).iterator()
    return _joined(viewer, cast, (r | posts[r["post_id"]] for r in rows if r["post_id"] in posts))


def numbers_on(first: int, last: int) -> tuple[int, int]:
    """The lowest and the highest number that a post on these pages can have."""
    return 0 if first == 1 else (first - 1) * PAGE + 1, last * PAGE


def on_small_pages(
    viewer: Viewer, thread: Thread, cast: Cast, first: int, last: int
) -> list[Shown]:
    """The posts of these pages, or none if they may have to be cut: see `portions.py`."""
    return _joined(viewer, cast, _small_parts_between(viewer, thread, *numbers_on(first, last)))


def ids_after(viewer: Viewer, thread: Thread, post_id: int, most: int) -> list[int]:
    newer = access.posts(viewer, thread).filter(id__gt=post_id).order_by("id")
    return list(newer.values_list("id", flat=True)[:most])


def has_prose(viewer: Viewer, key: str) -> bool:
    return access.parts(viewer).filter(post__key=key).exclude(kind=Part.Kind.LINE).exists()


def id_before_page(viewer: Viewer, thread: Thread, number: int) -> int:
    earlier = access.posts(viewer, thread).filter(seq__lte=(number - 1) * PAGE).order_by("id")
    return earlier.values_list("id", flat=True).last() or 0


def _joined(viewer: Viewer, cast: Cast, parts: Iterable[dict[str, Any]]) -> list[Shown]:
    posts: dict[int, Shown] = {}
    pieces: dict[int, list[str]] = defaultdict(list)
    reacted: dict[int, tuple[dict[str, Any], set[str]]] = {}  # a row, and its parts' audiences
    for row in parts:
        post = posts.get(row["post_id"])
        if post is None:
            who = cast.characters.with_pk(row["post__character_id"])
            post = posts[row["post_id"]] = Shown(
                id=row["post_id"],
                key=row["post__key"],
                seq=row["post__seq"],
                secret=bool(row["post__audience"]),
                author=cast.seats.get(row["post__seat_id"]),
                speaker=row["post__speaker"],
                portrait=who.portrait if who else "",
                character=who.number if who and viewer.reads_sheet(who) else None,
                face=faces.key_on_post(viewer, who),
                proxy=row["post__proxy"],
                procedure=row["post__procedure"],
                marks=row["post__marks"],
                created=row["post__created"],
                editors=[e["gm"] for e in row["post__edits"] if viewer.sees(e["audience"])],
                imported=row["post__imported"],
                post_poll=post_polls.of_row(viewer, cast, row),
            )
        if row["reacted"]:
            reacted.setdefault(post.id, (row, set()))[1].add(row["audience"])
        if row["kind"] == Part.Kind.LINE:
            post.moved = True
            if row["html"]:
                _add_line(viewer, post, row)
        else:
            pieces[post.id].append(row["html"])
    for pk, (row, read) in reacted.items():
        posts[pk].reactions = reactions.of_row(viewer, cast, row, read)
    # Sorted here, since ordering the query would tempt the database to walk the whole log.
    for entry in sorted(_entries(viewer, list(posts)) if posts else (), key=lambda each: each.n):
        posts[entry.post_id or 0].entries.append(entry)
    ordered = list(posts.values())
    texts = sized(viewer.campaign, [SafeString("".join(pieces[pk])) for pk in posts])
    for post, prose in zip(ordered, texts, strict=True):
        post.prose = prose
    return ordered


def _add_line(viewer: Viewer, post: Shown, row: dict[str, Any]) -> None:
    text = row["sentence"]
    role = Role(row["role"] or old_lines.role_of(viewer.campaign.rulebook, text))
    line = Said(role, SafeString(row["html"]), text, bool(row["audience"]))
    last = post.said[-1] if post.said else None
    if last and last.role is role is Role.VERDICT and line.secret and not last.secret:
        post.said.pop()  # the secret copy says all that the public one does
    post.said.append(line)


def readers(thread: Thread, cast: Cast) -> list[str]:
    """Who is in a private thread."""
    named = audience.seats(thread.audience)
    seats = cast.seats.values() if thread.audience else ()
    return sorted(seat.name for seat in seats if seat.active and (seat.gm or seat.number in named))


def with_first_unread(viewer: Viewer, *, placed: bool = False) -> QuerySet[Any]:
    """The viewer's threads, each with the id of their first unread post by someone else.

    An imported post is never unread. `placed` adds that post's number in its thread.
    """
    threads = access.threads(viewer)
    if viewer.seat is None:
        return threads.annotate(first_unread=Value(0))
    read = Bookmark.objects.filter(seat=viewer.seat, thread=OuterRef(OuterRef("pk"))).values("read")
    unread = (
        Post.objects.filter(viewer.admitted(), viewer.unspared(), thread=OuterRef("pk"))
        .filter(id__gt=Coalesce(Subquery(read), 0), imported=None)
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
    unread = access.posts(viewer, thread).filter(shows, id__gt=read, imported=None)
    unread = unread.exclude(seat=viewer.seat)
    return list(unread.order_by("id").values_list("id", "key")[:most])


def text_of(viewer: Viewer, post: Post, *, for_host: bool = True) -> str:
    """As the viewer sees it; for the GMs, without what is kept from them."""
    parts = access.parts(viewer).filter(post=post).order_by("id")
    if not for_host:
        parts = parts.filter(Q(audience=audience.EVERYONE) | Q(audience__contains=audience.GMS))
    return " ".join(parts.values_list("text", flat=True)) + post_polls.text_of(viewer, post)
