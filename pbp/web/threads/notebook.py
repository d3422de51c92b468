"""The notebook, as a pane of a scene's side."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from pbp.access import Viewer
from pbp.web import guards, responses
from pbp.web.lookups import thread_or_404


@guards.for_readers
@require_safe
def contents(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    context = {"scene": thread_or_404(viewer, number)}
    return responses.show(
        request, "notebook_pane/contents.jinja", context, partial="notebook_pane/_contents.jinja"
    )
