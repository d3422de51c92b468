"""Reading and editing one's private notes, on their own page or in a scene's side."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import SafeString
from django.views.decorators.http import require_http_methods

from games.refusal import Refusal
from pbp import markup
from pbp.access import Viewer
from pbp.access.private_notes import has_private_notes, private_notes
from pbp.actions.accounts import private_notes as saving
from pbp.actions.posts import drafts
from pbp.campaigns.models import Seat
from pbp.private_notes.models import DRAFT_PLACE, PrivateNote
from pbp.web import guards, responses
from pbp.web.pane import scene_of
from pbp.web.submissions import clear_draft
from pbp.writing.models import Draft
from pbp.writing.sizes import sized

SAVED = "Saved."
MERGED = (
    "Saved, together with what you wrote in another tab or on another device. "
    "Where both changed the same words, both wordings are kept."
)


def _number(request: HttpRequest, name: str) -> int:
    sent = request.POST.get(name, "")
    return int(sent) if sent.isascii() and sent.isdigit() and len(sent) < 10 else 0


def _show(
    request: HttpRequest, viewer: Viewer, *, said: str = "", problem: str = ""
) -> HttpResponse:
    note = private_notes(viewer).first() or PrivateNote()
    # A draft is of one version, so that restoring it never writes over a later one.
    version = _number(request, "version") if problem else note.version
    place = f"{DRAFT_PLACE}{version}"
    unsaved = Draft.objects.filter(seat=viewer.seat, place__startswith=DRAFT_PLACE).exclude(body="")
    opened = request.method != "POST" and ("edit" in request.GET or not note.source)
    context = {
        "note": note,
        "html": sized(viewer.campaign, [SafeString(note.html)])[0],
        "editing": bool(problem) or opened,
        "body": markup.normalise(request.POST["body"]) if problem else note.source,
        "base": markup.normalise(request.POST.get("base", "")) if problem else note.source,
        "version": version,
        "place": place,
        "unsaved": unsaved.defer("body").order_by("saved"),
        "said": said,
        "problem": problem,
        "scene": scene_of(request, viewer),
    }
    page, partial = "private_notes/notes.jinja", "private_notes/_notes.jinja"
    return responses.show(request, page, context, partial=partial, refused=bool(problem))


def _act(request: HttpRequest, viewer: Viewer, seat: Seat) -> str:
    place = f"{DRAFT_PLACE}{_number(request, 'version')}"
    if "discard" in request.POST:
        drafts.discard(seat, place, _number(request, "discard"))
        return "The unsaved changes are discarded."
    if "body" not in request.POST:
        return "Nothing was changed."
    joined = saving.save(seat, request.POST["body"], request.POST.get("base", ""))
    clear_draft(request, viewer, place)
    return MERGED if joined else SAVED


@guards.for_seats
@require_http_methods(["GET", "HEAD", "POST"])
def notes(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if viewer.seat is None or not has_private_notes(viewer):
        raise Http404
    if request.method != "POST":
        return _show(request, viewer)
    try:
        said = _act(request, viewer, viewer.seat)
    except Refusal as refusal:
        return _show(request, viewer, problem=refusal.message)
    if responses.is_htmx(request):
        return _show(request, viewer, said=said)
    messages.success(request, said)
    return redirect(request.path)
