"""A page's history, and going back to one of its versions."""

from __future__ import annotations

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import audience, links
from pbp.access import Viewer
from pbp.access import notebook as access
from pbp.actions.pages import writing
from pbp.queries import page_history
from pbp.queries.page_sources import Source
from pbp.queries.pages import newest_seen
from pbp.web import guards, responses
from pbp.web.notebook.readers import Readers
from pbp.web.notebook.views import page_or_404
from pbp.web.submissions import submission

VERSIONS = 15  # on one page of history


@guards.for_readers
@require_safe
def history(request: HttpRequest, viewer: Viewer, page: str) -> HttpResponse:
    found = page_or_404(viewer, page)
    paginator = Paginator(page_history.versions_of(viewer, found), VERSIONS)
    versions = paginator.get_page(request.GET.get("page"))
    context = {
        "page": found,
        "versions": versions,
        "entries": page_history.entries(viewer, found, list(versions)),
        "readers": Readers(viewer),
    }
    return responses.show(request, "notebook/history.jinja", context)


@guards.for_readers
def version(request: HttpRequest, viewer: Viewer, page: str, version: str) -> HttpResponse:
    found = page_or_404(viewer, page)
    old = get_object_or_404(access.page_versions(viewer), page=found, key=version)
    may_edit = access.may_edit_page(viewer, found)
    in_editor = f"{links.to('edit-page', viewer.campaign.slug, page)}?from={version}"
    # Text that had fewer readers than the page has now is looked over before they get it.
    wider = not audience.covers(old.page_audience, found.audience)
    if request.method == "POST":
        if not may_edit:
            raise Http404
        if wider:
            return responses.go(request, in_editor)
        edit = writing.Edit(
            Source(viewer, old).text, base=request.POST.get("base"), restoring=version
        )
        try:
            writing.save(submission(request, viewer), found, edit)
        except Refusal:  # the editor says why, when they save there
            return responses.go(request, in_editor)
        messages.success(
            request, "That version is restored. The one it replaced is in the history."
        )
        return responses.go(request, found.url)
    context = {
        "page": found,
        "version": old,
        "html": page_history.html_at(viewer, old),
        "newest": newest_seen(viewer, found),
        "may_edit": may_edit,
        "in_editor": in_editor if wider else "",
    }
    return responses.show(request, "notebook/version.jinja", context)
