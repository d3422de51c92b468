"""Reading a thread."""

import re
from contextlib import suppress
from typing import Any

from django.db import OperationalError
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from pbp import access, links
from pbp.access import Viewer
from pbp.actions.threads import bookmarks, starting
from pbp.campaigns.models import Event
from pbp.queries.posts import Shown, id_before_page, ids_after, on_page, readers, shown
from pbp.queries.scene import Scene
from pbp.queries.threads import numbered_with_unread, place_of_post
from pbp.threads.models import Post, page_of
from pbp.web import guards, responses
from pbp.web.lookups import first_or_404, thread_or_404
from pbp.web.play.display import SceneDisplay
from pbp.web.submissions import act_on_form, posted, submission
from pbp.web.threads import composer
from pbp.web.threads.forms import ThreadForm

MOST_POLLED = 50
MOST_SEEN = 500
# A cookie, or a poll's parameter: static/js/reading.js will say which posts were on the screen.
REPORTS = "reports_reading"
_KEY = re.compile(r"\b[0-9A-Za-z]{1,16}\b")
_EDITION = re.compile(r"\b([0-9A-Za-z]{1,16})\.([0-9a-f]{1,8})\b")


def display_for(viewer: Viewer, number: int, *, placed: bool = False) -> SceneDisplay:
    thread = first_or_404(numbered_with_unread(viewer, number, placed))
    back = links.thread_end(viewer.campaign.slug, number)
    return SceneDisplay(viewer, Scene(viewer.campaign, thread), back)


def _page_asked(request: HttpRequest, display: SceneDisplay) -> int:
    thread: Any = display.scene.thread
    asked = request.GET.get("page", "").strip().lower()
    if asked.isascii() and asked.isdigit() and len(asked) < 10:
        return max(1, min(int(asked), int(thread.last_page)))
    if asked and asked != "last":
        raise Http404
    if not asked and display.viewer.seat is None:
        return 1
    if not asked and thread.first_unread:
        return page_of(thread.first_unread_seq)
    return int(thread.last_page)


def page_context(display: SceneDisplay, page: int, *, mark: bool = True) -> dict[str, Any]:
    viewer = display.viewer
    thread: Any = display.scene.thread
    posts = on_page(viewer, thread, display.scene.cast, page)
    marked = bookmarks.mark_read(viewer, thread, thread.first_unread, posts) if mark else []
    near = {1, page - 1, page, page + 1, thread.last_page}
    return {
        "thread": thread,
        "display": display,
        "posts": posts,
        "marked": marked,
        "page": page,
        "pages": sorted(number for number in near if 1 <= number <= thread.last_page),
        "revision": viewer.revision,
        "readers": readers(thread, display.scene.cast),
        "behind": bool(posts and thread.first_unread and thread.first_unread < posts[0].id),
    }


@guards.for_readers
@require_safe
def thread(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    display = display_for(viewer, number, placed=not request.GET.get("page", "").strip())
    reports = REPORTS in request.COOKIES
    context = page_context(display, _page_asked(request, display), mark=not reports)
    context |= {
        "story": request.GET.get("view") == "story",
        "composer": None if display.barred else composer.opened(display, request.GET),
        "preview": None,
    }
    if viewer.seat:
        get_token(request)  # the report needs it, even from a page that has no form
    response = responses.show(request, "threads/thread.jinja", context)
    if reports:  # only a script sets it again, so it does not outlast turning scripts off
        response.delete_cookie(REPORTS)
    return response


def _corrections(display: SceneDisplay, on_the_page: str) -> tuple[list[Shown], list[str]]:
    """Of the posts that a page names, with their editions: those changed, and those gone."""
    editions = dict(_EDITION.findall(on_the_page)[-MOST_POLLED:])
    if not editions:
        return [], []
    scene = display.scene
    now = shown(display.viewer, scene.thread, scene.cast, Q(post__key__in=editions))
    keys = {post.key for post in now}
    changed = [post for post in now if post.edition != editions[post.key]]
    return changed, [key for key in editions if key not in keys]


@guards.for_readers
@require_safe
def poll(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    """The cards as they stand, the posts that have changed, and those after the one named."""
    if answer := responses.unchanged(request, viewer):
        return answer
    display = display_for(viewer, number)
    thread: Any = display.scene.thread
    ids: list[int] = []
    if "after" in request.GET:
        # Only a place to go on from: since the page showed it, it may have moved or become secret.
        key, anywhere = request.GET["after"], Post.objects.filter(thread__campaign=viewer.campaign)
        after = get_object_or_404(anywhere, key=key).pk if key.isalnum() else 0
        if not after and "page" in request.GET:  # a later page, with nothing on it for this reader
            after = id_before_page(viewer, thread, _page_asked(request, display))
        ids = ids_after(viewer, thread, after, MOST_POLLED)
    posts = shown(viewer, thread, display.scene.cast, Q(post__in=ids))
    # With more to come, the page must not think itself up to date.
    revision = "" if len(ids) == MOST_POLLED else viewer.revision
    changed, gone = _corrections(display, request.GET.get("shown", ""))
    if REPORTS not in request.GET:
        bookmarks.mark_read(viewer, thread, thread.first_unread, posts, changed)
    context = {
        "thread": thread,
        "display": display,
        "revision": revision,
        "posts": posts,
        "changed": changed,
        "gone": gone,
    }
    return responses.show(request, "threads/_news.jinja", context)


@guards.for_readers
@require_safe
def permalink(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return redirect(place_of(viewer, key))


def place_of(viewer: Viewer, key: str) -> str:
    number, seq = first_or_404(place_of_post(viewer, key))
    return f"{links.to('thread', viewer.campaign.slug, number)}?page={page_of(seq)}#p-{key}"


@guards.for_seats
@require_POST
def mark_read(request: HttpRequest, viewer: Viewer, number: int | None = None) -> HttpResponse:
    """One thread, or with no number all of them."""
    threads = access.threads(viewer)
    if number is None:
        bookmarks.catch_up(viewer, threads)
        return redirect(viewer.campaign)
    bookmarks.catch_up(viewer, [get_object_or_404(threads, number=number)])
    return redirect(f"{links.to('thread', viewer.campaign.slug, number)}?page=last")


@guards.for_seats
@require_POST
def mark_seen(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    """A page's report of what has been on the screen."""
    thread = thread_or_404(viewer, number)
    marked, keys, new = (
        _KEY.findall(request.POST.get(name, ""))[:MOST_SEEN] for name in ("marked", "seen", "new")
    )
    with suppress(OperationalError):  # a full disk must not stop people reading
        if marked:
            bookmarks.take_back(viewer, thread, marked[0], marked[-1])
        bookmarks.mark_seen(viewer, thread, set(keys), new)
    return HttpResponse(status=204)


@guards.for_players
def start(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = ThreadForm(posted(request), viewer)
    by = submission(request, viewer)

    def begin() -> Event:
        data = form.cleaned_data
        party = data.get("party")
        return starting.start_thread(by, data["title"], data["kind"], party, form.audience())

    if event := act_on_form(form, begin):
        return redirect("thread", viewer.campaign.slug, event.result)
    return responses.show(request, "threads/start.jinja", {"form": form}, refused=form.is_bound)
