"""A whole design at once: a starting point, or a file."""

from __future__ import annotations

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from games.designing import Designer
from games.refusal import Refusal
from pbp.access import Viewer
from pbp.actions.campaigns.designing import choose_start, load_design
from pbp.queries import stopped_rolls
from pbp.state import stored
from pbp.web import responses
from pbp.web.gm.design import for_designers, outline_url, sample_of
from pbp.web.submissions import submission

_SALT = "a design’s file"


@for_designers
def starts(request: HttpRequest, viewer: Viewer, designer: Designer) -> HttpResponse:
    refusal = ""
    try:
        if request.method == "POST" or "start" in request.GET:
            return _replace(request, viewer, designer)
    except Refusal as error:
        refusal = error.message
    context = {"designer": designer, "refusal": refusal}
    return responses.show(request, "gm/design/starts.jinja", context, refused=bool(refusal))


def _content(request: HttpRequest, designer: Designer) -> bytes:
    """The file: as it is uploaded, or as the page that asks whether to load it carries it."""
    if file := request.FILES.get("file"):
        return bytes(file.read(designer.file_bytes + 1))
    try:
        return str(signing.loads(request.POST.get("carried", ""), salt=_SALT)).encode("latin-1")
    except signing.BadSignature:
        raise Refusal("Choose the file to load.") from None


def _replace(request: HttpRequest, viewer: Viewer, designer: Designer) -> HttpResponse:
    """At once if there is no design to lose, and otherwise when the GM has seen what changes."""
    start = request.POST.get("start") or request.GET.get("start", "")
    content = b"" if start else _content(request, designer)
    made = designer.started(start) if start else designer.loaded(content)
    same = stored(made.settings) == viewer.campaign.rules
    if request.method == "POST" and (same or not designer.begun or "agreed" in request.POST):
        by = submission(request, viewer)
        event = choose_start(by, start) if start else load_design(by, content)
        if designer.begun:
            messages.success(request, f"{event.summary or 'That is the design in use'}.")
        return redirect(outline_url(viewer))
    carried = signing.dumps(content.decode("latin-1"), salt=_SALT, compress=True)
    context = {
        "made": made,
        "stopped": stopped_rolls.warning(viewer, made),
        "sample": sample_of(viewer, designer, made),
        "start": next((each for each in designer.starts() if each.token == start), None),
        "carried": carried,
    }
    return responses.show(request, "gm/design/replace.jinja", context)


@for_designers
@require_safe
def file(request: HttpRequest, viewer: Viewer, designer: Designer) -> HttpResponse:
    saved_as = content_disposition_header(True, f"{viewer.campaign.slug}-design.json")
    headers = {"Content-Disposition": saved_as}
    return HttpResponse(designer.file(), "application/json; charset=utf-8", headers=headers)
