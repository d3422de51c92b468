"""Which pages of the notebook a viewer may see, and which they may change."""

from __future__ import annotations

from django.db.models import Q, QuerySet

from pbp.access.faces import knows
from pbp.access.seats import Viewer
from pbp.campaigns.models import Campaign, Event
from pbp.campaigns.verbs import Verb
from pbp.notebook.models import Page, PagePart, PageVersion


def _plays_its_character(viewer: Viewer, path: str) -> Q:
    if not viewer.plays:
        return Q()
    return Q((f"{path}kind", Page.Kind.NOTES), (f"{path}character__seat", viewer.seat))


def page_in_sight(viewer: Viewer, path: str = "", *, removed: bool = False) -> Q:
    """`pages`, as a filter. `path` leads to the page, as "page__" does.

    `removed` adds the deleted and hidden pages that the viewer keeps.
    """
    admitted = viewer.admitted(f"{path}audience") | _plays_its_character(viewer, path)
    found = Q((f"{path}campaign", viewer.campaign)) & admitted
    if not viewer.gm:
        found &= ~Q((f"{path}kind", Page.Kind.FACE)) | knows(viewer, f"{path}character__")
    if removed and viewer.gm:
        return found
    state = Q((f"{path}state", Page.State.LIVE))
    if removed and viewer.seat:
        state |= Q((f"{path}seat", viewer.seat)) | _plays_its_character(viewer, path)
    return found & state


def pages(viewer: Viewer) -> QuerySet[Page]:
    """Live ones, of every kind."""
    return Page.objects.filter(page_in_sight(viewer))


def kept_pages(viewer: Viewer) -> QuerySet[Page]:
    """With what was deleted or hidden, which is left to its author and the GMs."""
    return Page.objects.filter(page_in_sight(viewer, removed=True))


def page_parts(viewer: Viewer, *, removed: bool = False) -> QuerySet[PagePart]:
    """The text of `pages` as it now stands."""
    in_sight = page_in_sight(viewer, "page__", removed=removed)
    return PagePart.objects.filter(in_sight, viewer.admitted(), current=True)


def page_versions(viewer: Viewer) -> QuerySet[PageVersion]:
    """Those that were a change to this viewer. A `source` holds secrets that they may not see."""
    in_sight = page_in_sight(viewer, "page__", removed=True)
    return PageVersion.objects.filter(in_sight, viewer.admitted())


def parts_ever(viewer: Viewer) -> QuerySet[PagePart]:
    """The text of `kept_pages`, past and present."""
    return PagePart.objects.filter(
        page_in_sight(viewer, "page__", removed=True),
        viewer.admitted(),
        Q(current=True) | viewer.admitted("version__audience"),
    )


def sees_page(viewer: Viewer, page: Page) -> bool:
    """Whether its audience admits the viewer, whatever its state."""
    return viewer.sees(page.audience) or (page.kind == Page.Kind.NOTES and keeps_page(viewer, page))


def keeps_page(viewer: Viewer, page: Page) -> bool:
    """Its author or a GM, who name it, choose its readers, delete it and restore it."""
    if viewer.seat is None or viewer.gm:
        return viewer.gm
    if page.kind == Page.Kind.NOTES:
        return page.character is not None and viewer.owns(page.character)
    return page.seat_id == viewer.seat.pk and viewer.sees(page.audience)


def may_write(viewer: Viewer) -> bool:
    if viewer.seat is None or viewer.campaign.status == Campaign.Status.ENDED:
        return False
    return viewer.gm or (viewer.plays and not viewer.seat.muted)


def may_start_page(viewer: Viewer, page: Page) -> bool:
    """For one that is not yet saved."""
    if page.kind == Page.Kind.NOTES:
        return may_write(viewer) and keeps_page(viewer, page)
    return may_write(viewer) and (viewer.gm or page.kind == Page.Kind.PAGE)


def may_edit_page(viewer: Viewer, page: Page) -> bool:
    if page.state != Page.State.LIVE or not may_write(viewer):
        return False
    return keeps_page(viewer, page) or (page.players_edit and sees_page(viewer, page))


def may_delete_page(viewer: Viewer, page: Page) -> bool:
    """A character's notes are emptied instead, since they outlast any one player."""
    live = page.state == Page.State.LIVE
    return live and page.kind != Page.Kind.NOTES and keeps_page(viewer, page)


def may_restore_page(viewer: Viewer, page: Page) -> bool:
    if page.state == Page.State.HIDDEN:
        return viewer.gm and not hidden_by_host(page)
    return page.state == Page.State.DELETED and keeps_page(viewer, page)


def hidden_by_host(page: Page) -> bool:
    """What the host hid, only the host restores."""
    hidings = Event.objects.filter(campaign=page.campaign_id, verb=Verb.HIDE_PAGE, result=page.key)
    # The log's index by verb holds only events with a summary.
    by_gm = hidings.exclude(summary="").order_by("id").values_list("by_gm", flat=True)
    return page.state == Page.State.HIDDEN and by_gm.last() is False


def may_purge_page(viewer: Viewer, page: Page) -> bool:
    """A player may not erase what they know that others wrote."""
    if page.state == Page.State.LIVE or not keeps_page(viewer, page):
        return False
    others = page_versions(viewer).filter(page=page).exclude(seat=viewer.seat)
    return viewer.gm or not others.exists()
