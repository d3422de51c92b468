"""Reading a thread."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.db import OperationalError
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from pbp import access, links
from pbp.access import Viewer
from pbp.actions.memory import returning
from pbp.actions.threads import bookmarks, starting
from pbp.campaigns.models import Event
from pbp.queries import backlog, folds, portions
from pbp.queries.portions import Shows
from pbp.queries.posts import Shown, has_prose, id_before_page, readers
from pbp.queries.scene import Scene
from pbp.queries.threads import numbered_with_unread, place_of_post
from pbp.threads.models import Post, Thread, page_of
from pbp.web import guards, responses, visiting
from pbp.web.lookups import first_or_404, thread_or_404
from pbp.web.play.display import SceneDisplay
from pbp.web.submissions import act_on_form, posted, submission
from pbp.web.threads import composer, news
from pbp.web.threads.forms import ThreadForm

MOST_SEEN = 500
# A cookie, or a poll's parameter: static/js/reading.js will say which posts were on the screen.
REPORTS = "reports_reading"
_KEY = re.compile(r"\b[0-9A-Za-z]{1,16}\b")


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


def _portion_asked(display: SceneDisplay, page: int, query: Mapping[str, Any]) -> Shows:
    """Of a page that is cut: where the post that `at` names is, or the first unread, or its end."""
    viewer, scene = display.viewer, display.scene
    thread: Any = scene.thread
    asked, key = query.get("page", "").strip().lower(), query.get("at")
    unread = None if asked or key else thread.first_unread
    return portions.on_page(
        viewer,
        thread,
        scene.cast,
        page,
        lambda post: post.key == key or post.id == unread,
        or_last=asked == "last" if asked else viewer.seat is not None,
    )


def _story(display: SceneDisplay, page: int, shows: Shows) -> dict[str, Any]:
    thread = display.scene.thread
    near = {1, page - 1, page, page + 1, thread.last_page}
    return {
        "thread": thread,
        "display": display,
        "blocks": folds.blocks(display.viewer, display.scene, shows.posts),
        "page": page,
        "earlier": shows.earlier,
        "rest": shows.rest,
        "reaches_end": page == thread.last_page and not shows.rest,
        "pages": sorted(number for number in near if 1 <= number <= thread.last_page),
    }


def page_context(
    display: SceneDisplay, page: int, asked: Mapping[str, Any], *, mark: bool = True
) -> dict[str, Any]:
    """Call it before the scene's table is used, and the story's tests cost no query."""
    viewer = display.viewer
    thread: Any = display.scene.thread
    shows = _portion_asked(display, page, asked)
    posts = shows.posts
    marked = bookmarks.mark_read(viewer, thread, thread.first_unread, posts) if mark else []
    return _story(display, page, shows) | {
        "posts": posts,
        "marked": marked,
        "unread": _unread(thread, posts),
        "has_backlog": backlog.is_offered(viewer, thread),
        "revision": viewer.revision,
        "readers": readers(thread, display.scene.cast),
        "behind": bool(posts and thread.first_unread and thread.first_unread < posts[0].id),
    }


def _unread(thread: Any, posts: list[Shown]) -> tuple[str, int]:
    """The key of the first unread post, if it is on this page, and how many are new from there."""
    return next(
        ((post.key, thread.unread) for post in posts if post.id == thread.first_unread), ("", 0)
    )


@guards.for_readers
@require_safe
def thread(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    display = display_for(viewer, number, placed=not request.GET.get("page", "").strip())
    reports = REPORTS in request.COOKIES
    mark = not (reports or visiting.is_prefetch(request))
    context = page_context(display, _page_asked(request, display), request.GET, mark=mark)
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


def _page_named(request: HttpRequest, name: str, thread: Thread) -> int:
    asked = request.GET[name]
    if not (asked.isascii() and asked.isdigit() and len(asked) < 10):
        raise Http404
    return max(1, min(int(asked), thread.last_page))


def _id_named(request: HttpRequest, name: str, viewer: Viewer) -> int:
    """Only a place to go on from: since a page named the post, it may have moved or gone secret."""
    key = request.GET.get(name, "")
    anywhere = Post.objects.filter(thread__campaign=viewer.campaign).only("pk")
    return get_object_or_404(anywhere, key=key).pk if key.isalnum() else 0


def _last_shown(request: HttpRequest, display: SceneDisplay) -> int | None:
    """The id of the post that `after` names, or None if the page wants no later ones."""
    if "after" not in request.GET:
        return None
    viewer = display.viewer
    after = _id_named(request, "after", viewer)
    if not after and "page" in request.GET:  # a later page, with nothing on it for this reader
        return id_before_page(viewer, display.scene.thread, _page_asked(request, display))
    return after


def _next_page(request: HttpRequest, display: SceneDisplay) -> HttpResponse:
    """One more page or portion, to follow the posts that the reader has nearly finished."""
    viewer, scene = display.viewer, display.scene
    page = _page_named(request, "append", scene.thread)
    # The thread may have shrunk since the page before was drawn.
    exists = page == int(request.GET["append"])
    first, shows = _id_named(request, "at", viewer), Shows([])
    if exists:
        shows = portions.on_page(
            viewer, scene.thread, scene.cast, page, lambda post: post.id >= first, or_last=True
        )
    shows = replace(shows, posts=[post for post in shows.posts if post.id >= first])
    context = _story(display, page, shows) | {"story": request.GET.get("view") == "story"}
    return responses.show(request, "threads/_next_page.jinja", context)


@guards.for_readers
@require_safe
def poll(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    """The cards as they stand, and what has changed in the story or come after it."""
    if answer := responses.unchanged(request, viewer):
        return answer
    display = display_for(viewer, number)
    thread: Any = display.scene.thread
    if "append" in request.GET:
        return _next_page(request, display)
    if "through" in request.GET:
        page, named = _page_named(request, "through", thread), request.GET.get("blocks", "")
        at_end, rest = "end" in request.GET, _id_named(request, "rest", viewer)
        found = news.of_blocks(viewer, display.scene, named, page, at_end=at_end, rest=rest)
    else:
        after = _last_shown(request, display)
        found = news.of_posts(viewer, display.scene, request.GET.get("shown", ""), after)
    if REPORTS not in request.GET:
        added = [post for _, block in found.added for post in block.posts]
        changed = [post for block in found.changed for post in block.posts]
        bookmarks.mark_read(viewer, thread, thread.first_unread, added, changed)
    context = {
        "thread": thread,
        "display": display,
        "revision": "" if found.more else viewer.revision,
        "news": found,
    }
    return responses.show(request, "threads/_news.jinja", context)


@guards.for_readers
@require_safe
def permalink(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    place = place_of(viewer, key)
    if not has_prose(viewer, key):  # so it may be folded, and not every browser would open that
        place = place.replace("#", f"&open={key}#")
    if "poll" in request.GET:  # which is at the foot of a post that may be long
        place = place.replace("#p-", "#poll-")
    return redirect(place)


def place_of(viewer: Viewer, key: str) -> str:
    pk, number, seq = first_or_404(place_of_post(viewer, key))
    page = page_of(seq)
    at = f"&at={key}" if portions.is_past_a_cut(viewer, Thread(pk=pk), page, key) else ""
    return f"{links.to('thread', viewer.campaign.slug, number)}?page={page}{at}#p-{key}"


@guards.for_seats
@require_POST
def mark_read(request: HttpRequest, viewer: Viewer, number: int | None = None) -> HttpResponse:
    """One thread, or with no number all of them."""
    threads = access.threads(viewer)
    if number is None:
        bookmarks.catch_up(viewer, threads)
        returning.dismiss(viewer)
        return redirect(viewer.campaign)
    thread = get_object_or_404(threads, number=number)
    bookmarks.catch_up(viewer, [thread])
    if visiting.BRIEFED in request.GET:  # Skip to the latest
        keys = access.posts(viewer, thread).order_by("id").values_list("key", flat=True)
        if viewer.barred(thread) and (last := keys.last()):  # they have no reply box
            return redirect(place_of(viewer, last))
        return redirect(links.thread_end(viewer.campaign.slug, number))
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
