"""Reading a thread."""

import re
from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from pbp import access, web
from pbp.access import Viewer
from pbp.campaigns.models import Event
from pbp.play.cards import Desk
from pbp.play.scene import Scene
from pbp.prepared import prepared
from pbp.threads import actions, composer, drawing, reading
from pbp.threads.forms import ThreadForm
from pbp.threads.models import Post, Thread, page_of
from pbp.turns import asks

MOST_POLLED = 50
_EDITION = re.compile(r"\b([0-9A-Za-z]{1,16})\.([0-9a-f]{1,8})\b")


@prepared
def _thread(viewer: Viewer, number: int, placed: bool) -> QuerySet[Thread]:
    threads = reading.with_first_unread(viewer, placed=placed)
    return threads.select_related("party").filter(number=number)


def desk_for(viewer: Viewer, number: int, *, placed: bool = False) -> Desk:
    thread = web.only(_thread(viewer, number, placed))
    back = f"{viewer.campaign.url}t/{number}/?page=last#live"
    return Desk(viewer, Scene(viewer.campaign, thread), back)


def _page_asked(request: HttpRequest, desk: Desk) -> int:
    thread: Any = desk.scene.thread
    asked = request.GET.get("page", "").strip().lower()
    if asked.isascii() and asked.isdigit() and len(asked) < 10:
        return max(1, min(int(asked), int(thread.last_page)))
    if asked and asked != "last":
        raise Http404
    if not asked and desk.viewer.seat is None:
        return 1
    if not asked and thread.first_unread:
        return page_of(thread.first_unread_seq)
    return int(thread.last_page)


def page_context(desk: Desk, page: int) -> dict[str, Any]:
    viewer = desk.viewer
    thread: Any = desk.scene.thread
    posts = reading.on_page(viewer, thread, desk.scene.cast, page)
    reading.mark_read(viewer, thread, thread.first_unread, posts)
    near = {1, page - 1, page, page + 1, thread.last_page}
    return {
        "thread": thread,
        "desk": desk,
        "posts": drawing.articles(posts, viewer.campaign.url, thread.first_unread),
        "page": page,
        "pages": sorted(number for number in near if 1 <= number <= thread.last_page),
        "revision": viewer.revision,
        "readers": reading.readers(thread, desk.scene.cast),
        "asks": asks.shown(viewer, thread),
        "behind": bool(posts and thread.first_unread and thread.first_unread < posts[0].id),
    }


@web.for_readers
@require_safe
def thread(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    desk = desk_for(viewer, number, placed=not request.GET.get("page", "").strip())
    context = page_context(desk, _page_asked(request, desk))
    if request.GET.get("view") == "story":
        context["story"] = "&view=story"
    if not desk.barred:
        context["composer"] = composer.opened(desk, request.GET.get("quote", ""))
    return web.show(request, "threads/thread.html", context)


@web.for_readers
@require_safe
def poll(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    """The cards as they stand, the posts that have changed, and those after the one named."""
    if answer := web.unchanged(request, viewer):
        return answer
    desk = desk_for(viewer, number)
    thread: Any = desk.scene.thread
    ids: list[int] = []
    if "after" in request.GET:
        # Only a place to go on from: since the page showed it, it may have moved or become secret.
        key, anywhere = request.GET["after"], Post.objects.filter(thread__campaign=viewer.campaign)
        after = get_object_or_404(anywhere, key=key).pk if key.isalnum() else 0
        newer = access.posts(viewer, thread).filter(id__gt=after).order_by("id")
        ids = list(newer.values_list("id", flat=True)[:MOST_POLLED])
    posts = reading.shown(viewer, thread, desk.scene.cast, Q(post__in=ids))
    reading.mark_read(viewer, thread, thread.first_unread, posts)
    # With more to come, the page must not think itself up to date.
    revision = "" if len(ids) == MOST_POLLED else viewer.revision
    context = {"thread": thread, "desk": desk, "revision": revision}
    context["posts"] = drawing.articles(posts, viewer.campaign.url)
    if editions := dict(_EDITION.findall(request.GET.get("shown", ""))[-MOST_POLLED:]):
        older = reading.shown(viewer, thread, desk.scene.cast, Q(post__key__in=editions))
        context["corrections"] = drawing.corrections(editions, older, viewer.campaign.url)
    context["asks"] = asks.shown(viewer, thread)
    return web.show(request, "threads/_news.html", context)


@web.for_readers
@require_safe
def permalink(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return redirect(place_of(viewer, key))


@prepared
def _place(viewer: Viewer, key: str) -> QuerySet[Post, tuple[int, int]]:
    return access.posts(viewer).filter(key=key).values_list("thread__number", "seq")


def place_of(viewer: Viewer, key: str) -> str:
    number, seq = web.only(_place(viewer, key))
    return f"{viewer.campaign.url}t/{number}/?page={page_of(seq)}#p-{key}"


@web.for_seats
@require_POST
def mark_read(request: HttpRequest, viewer: Viewer, number: int | None = None) -> HttpResponse:
    """One thread, or with no number all of them."""
    threads = access.threads(viewer)
    if number is None:
        reading.catch_up(viewer, threads)
        return redirect(viewer.campaign)
    reading.catch_up(viewer, [get_object_or_404(threads, number=number)])
    return redirect(f"{viewer.campaign.url}t/{number}/?page=last")


@web.for_players
def start(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = ThreadForm(web.posted(request), viewer)
    by = web.submission(request, viewer)

    def begin() -> Event:
        data = form.cleaned_data
        party = data.get("party")
        return actions.start_thread(by, data["title"], data["kind"], party, form.audience())

    if event := web.attempt(form, begin):
        return redirect("thread", viewer.campaign.slug, event.result)
    return web.show(request, "threads/start.html", {"form": form}, refused=form.is_bound)
