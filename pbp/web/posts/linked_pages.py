"""Noticing that a GM has just linked to a page which the post's readers cannot open."""

from django.http import HttpRequest

from pbp import access
from pbp.access import Viewer
from pbp.queries.showing import Offer, offers_for


def offers_after(request: HttpRequest, viewer: Viewer, key: str) -> list[Offer]:
    """For the post that this request writes. One with no link costs no query."""
    if not (viewer.gm and "[[" in request.POST.get("body", "")):
        return []
    post = access.posts(viewer).select_related("thread", "seat").filter(key=key).first()
    return offers_for(viewer, post) if post else []
