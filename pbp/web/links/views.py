from __future__ import annotations

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_safe

from pbp.access import Viewer
from pbp.queries.named import lookup
from pbp.web import guards, responses


@guards.for_readers
@require_safe
def named(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Where every `[[Name]]` leads."""
    answer = lookup(viewer, request.GET.get("name", ""))
    if len(answer.found) == 1:
        return HttpResponseRedirect(answer.found[0].address)
    return responses.show(request, "links/named.jinja", {"lookup": answer})
