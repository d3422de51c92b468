"""The notebook's list, a page, and deleting or restoring one."""

from __future__ import annotations

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from pbp import links
from pbp.access import Viewer
from pbp.access import notebook as access
from pbp.access.faces import faces
from pbp.actions.pages import removing
from pbp.notebook.models import Page
from pbp.queries import named, pages, recaps
from pbp.web import cutting, guards, responses
from pbp.web.notebook.readers import Readers
from pbp.web.pane import scene_of
from pbp.web.submissions import act_on_buttons, saying, submission

ROW = 300  # bytes round each page in the list


def page_or_404(viewer: Viewer, key: str) -> Page:
    """Even one that is deleted or hidden, for those who keep it."""
    found = get_object_or_404(access.kept_pages(viewer).select_related("seat"), key=key)
    found.campaign = viewer.campaign
    if found.kind == Page.Kind.FACE and (npc := faces(viewer).filter(pages=found).first()):
        found.name = npc.called  # to show: the ledger reads a page afresh before it is changed
    return found


def _size(page: Page) -> int:
    return ROW + cutting.as_html(page.name, page.folder)


@guards.for_readers
@require_safe
def notebook(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    removed = access.kept_pages(viewer).exclude(state=Page.State.LIVE)
    if "removed" in request.GET:
        gone = cutting.cut(request, removed.order_by("name", "key").iterator(), _size)
        return responses.show(request, "notebook/removed.jinja", {"cut": gone})
    listed = [(folder.name, page) for folder in pages.folders(viewer) for page in folder.pages]
    cut = cutting.cut(request, listed, lambda each: _size(each[1]))
    folders: dict[str, list[Page]] = {}
    for name, each in cut.items:
        folders.setdefault(name, []).append(each)
    context = {
        "folders": folders,
        "cut": cut,
        "may_write": access.may_write(viewer),
        "any_removed": removed.exists(),
    }
    return responses.show(request, "notebook/notebook.jinja", context)


def page_context(viewer: Viewer, page: Page) -> dict[str, Any]:
    """What `notebook/_page.jinja` is drawn from."""
    return {
        "page": page,
        "html": pages.html_of(viewer, [page])[page.pk],
        "edited": pages.newest_seen(viewer, page),
        "readers": Readers(viewer).words(page.readers),
        "namesakes": named.namesakes(viewer, page),
        "may": {
            "edit": access.may_edit_page(viewer, page),
            "delete": access.may_delete_page(viewer, page),
            "restore": access.may_restore_page(viewer, page),
            "purge": access.may_purge_page(viewer, page),
        },
        "scene": None,
    }


@guards.for_readers
@require_safe
def page(request: HttpRequest, viewer: Viewer, page: str) -> HttpResponse:
    context = page_context(viewer, page_or_404(viewer, page))
    context["scene"] = scene_of(request, viewer)
    context["neighbours"] = recaps.neighbours(viewer, context["page"])
    return responses.show(
        request, "notebook/page.jinja", context, partial="notebook_pane/_page.jinja"
    )


@guards.for_seats
@require_POST
def keep(request: HttpRequest, viewer: Viewer, page: str) -> HttpResponse:
    found, by = page_or_404(viewer, page), submission(request, viewer)
    if not access.keeps_page(viewer, found):
        raise Http404
    erased = f"“{found.name}” and its history are erased."
    buttons = {
        "delete": lambda: removing.delete_page(by, found),
        "restore": lambda: removing.restore_page(by, found),
        "purge": saying(request, erased, lambda: removing.purge_page(by, found)),
    }
    erasing = request.POST.get("do") == "purge"
    back = links.to("notebook", viewer.campaign.slug) if erasing else found.url
    return act_on_buttons(request, buttons, back)
