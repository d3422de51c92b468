"""What can be done with a post once it is sent."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from pbp import access, web
from pbp.access import Viewer


@web.for_readers
@require_safe
def menu(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = get_object_or_404(access.posts(viewer).select_related("thread"), key=key)
    context = {"post": post, "url": f"{viewer.campaign.url}p/{key}/"}
    return web.show(request, "writing/menu.html", context, partial="writing/_menu.html")
