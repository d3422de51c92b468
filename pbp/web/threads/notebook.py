"""The notebook, as a pane of a scene's side."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from pbp.access import Viewer
from pbp.access.notebook import may_write
from pbp.access.private_notes import has_private_notes
from pbp.queries import notebook_pane
from pbp.web import guards, responses
from pbp.web.lookups import thread_or_404


@guards.for_readers
@require_safe
def contents(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    """With `?folder=`, every page of that folder."""
    scene = thread_or_404(viewer, number)
    context: dict[str, object] = {"scene": scene, "folder": None}
    if "folder" in request.GET:
        context["folder"] = notebook_pane.whole_folder(viewer, request.GET["folder"])
    else:
        shelves, people = notebook_pane.shelves(viewer), notebook_pane.people(viewer, scene)
        context |= {
            "shelves": shelves[: notebook_pane.MOST_FOLDERS],
            "is_cut": len(shelves) > notebook_pane.MOST_FOLDERS,
            "people": people[: notebook_pane.MOST_PEOPLE],
            "met": len(people),
            "recaps": notebook_pane.recaps(viewer),
            "has_notes": has_private_notes(viewer),
            "may_write": may_write(viewer) and not viewer.borrowed,
        }
    page, partial = "notebook_pane/contents.jinja", "notebook_pane/_contents.jinja"
    return responses.show(request, page, context, partial=partial)
