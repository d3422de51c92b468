"""The posts and pages since some point that whisper to a reader, mention them or quote them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from html import escape

from django.db.models import BooleanField, Exists, ExpressionWrapper, OuterRef, Q

from pbp import access, audience
from pbp.access import Viewer, notebook
from pbp.notebook.models import Page, PagePart
from pbp.queries import notices, passages
from pbp.queries.excerpts import WithoutSpoilers
from pbp.threads.models import Part, Post

MOST_SEARCHED = 2000  # of the latest posts
WHISPER, MENTION, QUOTE = "sent you a secret", "mentioned you", "quoted you"


@dataclass(frozen=True)
class Remark:
    key: str
    speaker: str
    did: str
    words: str
    route: str = "post"  # to which `key` leads


def found(viewer: Viewer, first: int, names: Iterable[str]) -> dict[int, str]:
    """What each did, by its id and newest first. A quote is known only by one of `names`."""
    posts = access.posts(viewer).filter(id__gte=first, imported=None)
    ids = list(posts.order_by("-id").values_list("id", flat=True)[:MOST_SEARCHED])
    quoting = Q(*(("html__contains", f"<cite>{escape(n)}</cite>") for n in names), _connector=Q.OR)
    parts = access.parts(viewer).filter(
        post__in=ids, post__state=Post.State.LIVE, kind=Part.Kind.PROSE
    )
    parts = parts.filter(quoting | Q(secret__isnull=False) | ~Q(mentions=[]))
    rows = parts.exclude(post__seat=viewer.seat).defer("html", "text", "words", "excerpt")
    did: dict[int, str] = {}
    for part in rows.annotate(quotes=ExpressionWrapper(quoting, BooleanField())).order_by("-post"):
        secrets, mentioned = notices.addressed(viewer, [part])
        deeds = {WHISPER: secrets, MENTION: mentioned, QUOTE: part.quotes}
        for deed, done in deeds.items():
            if done or did.get(part.post_id) == deed:
                did[part.post_id] = deed
                break
    return did


def in_pages(viewer: Viewer, since: datetime | None) -> list[Remark]:
    """One for each page or recap with a secret for the viewer that they could not read then."""
    if viewer.seat is None:
        return []
    known = Q(version__seat=viewer.seat)
    if since:
        known |= Q(version__created__lt=since) & viewer.admitted("version__page_audience")
    same = PagePart.objects.filter(page=OuterRef("page"), text=OuterRef("text"))
    parts = notebook.page_parts(viewer).filter(
        ~Exists(same.filter(known, viewer.admitted())),
        secret__isnull=False,
        page__kind__in=[Page.Kind.PAGE, Page.Kind.RECAP],
    )
    rows = parts.order_by("-version", "id").values_list(
        "page__key", "page__name", "audience", "excerpt"
    )
    words: dict[tuple[str, str], str] = {}
    for key, name, whom, excerpt in rows[:MOST_SEARCHED]:
        named = audience.seats(whom)
        if viewer.seat.number in named or len(named) == 1:  # its author alone: it is for the GMs
            words[key, name] = passages.cut(f"{words.get((key, name), '')} {excerpt}")
    return [Remark(*page, "has a secret for you", text, "page") for page, text in words.items()]


class _WithoutQuotes(WithoutSpoilers):
    quotes = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        super().handle_starttag(tag, attrs)
        self.quotes += tag == "blockquote"

    def handle_endtag(self, tag: str) -> None:
        super().handle_endtag(tag)
        self.quotes -= tag == "blockquote"

    def handle_data(self, data: str) -> None:
        if not self.quotes:
            super().handle_data(data)


def _answer(html: str) -> str:
    reader = _WithoutQuotes()
    reader.feed(html[: notices.LONGEST_READ])
    return passages.cut("".join(reader.pieces))


def worded(viewer: Viewer, did: dict[int, str]) -> list[Remark]:
    seen = notices.glimpses(viewer, did)
    words = notices.Passages(viewer, seen.values())
    return [
        Remark(
            seen[pk].post.key,
            seen[pk].speaker,
            deed,
            _answer(words.html_of(seen[pk])) if deed == QUOTE else words.of(seen[pk]),
        )
        for pk, deed in did.items()
        if pk in seen
    ]
