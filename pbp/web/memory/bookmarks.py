"""A member's bookmarks: the list, and the button that adds or removes one."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.refusal import Refusal
from pbp import links
from pbp.access import Viewer
from pbp.access.memory import saved_posts
from pbp.actions.memory import saving
from pbp.queries import notices
from pbp.web import errors, guards, responses
from pbp.web.lookups import post_or_404

ON_A_PAGE = 25


@guards.for_seats
def bookmarks(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if request.method == "POST":
        return _press(request, viewer)
    saved = saved_posts(viewer).order_by("-id").values_list("post", flat=True)
    page = Paginator(saved, ON_A_PAGE).get_page(request.GET.get("page"))
    seen = notices.with_results(viewer, notices.glimpses(viewer, page))
    context = {"page": page, "saved": [seen[pk] for pk in page if pk in seen]}
    return responses.show(request, "memory/bookmarks.jinja", context)


def _press(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """The button says which way it goes, so pressing it twice, or in a stale tab, is harmless."""
    key, do = request.POST.get("post", ""), request.POST.get("do")
    if not key.isalnum() or do not in ("add", "remove"):
        return errors.error_page(request, "This page has no such button. Reload it.", 400)
    back = responses.back_to(request, viewer, links.to("post", viewer.campaign.slug, key))
    try:
        if do == "add":
            saving.save(viewer, post_or_404(viewer, key))
        else:
            saving.remove(viewer, key)
    except Refusal as refusal:
        if responses.is_htmx(request):
            return errors.error_page(request, refusal.message, 409)
        messages.error(request, refusal.message)
        return redirect(back)
    if responses.is_htmx(request):
        context = {"key": key, "bookmarked": do == "add"}
        return responses.show(request, "memory/_bookmark.jinja", context)
    return redirect(back)
