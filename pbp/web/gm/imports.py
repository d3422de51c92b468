"""Bringing a game from another site: the upload, its preview and its progress."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Count, Min
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils import timezone
from django.views.decorators.http import require_POST
from pydantic import NonNegativeInt, TypeAdapter, ValidationError

from games.refusal import Refusal
from pbp import links, markup
from pbp.access import Viewer
from pbp.actions.imports import jobs, uploading
from pbp.actions.imports.uploading import PIECE_BYTES, Listed
from pbp.campaigns.models import Seat
from pbp.imports.models import Job
from pbp.limits import quota
from pbp.transfer.old_games.preview import Preview
from pbp.web import errors, guards, responses
from pbp.web.accounts.forms import ZoneField
from pbp.web.not_now import mark_if_passing
from pbp.web.submissions import answers, posted, submission

LISTED = 200  # imports
_LISTING = TypeAdapter(list[tuple[str, NonNegativeInt, int]])


class UploadForm(forms.Form):
    zone = ZoneField(label="The time zone of the saved pages", required=False)

    def __init__(self, data: Any) -> None:
        super().__init__(data, initial={"zone": timezone.get_current_timezone_name()})
        self.fields["zone"].help_text = "It is used only for times that name no zone."

    def begin(self, seat: Seat, listed: Sequence[Listed]) -> Job:
        zone = answers(self)["zone"] or self.initial["zone"]
        named = [each._replace(path=markup.normalise(each.path)) for each in listed]
        return uploading.begin(seat, named, zone)


def _seat(viewer: Viewer) -> Seat:
    if viewer.seat is None:
        raise Http404
    return viewer.seat


def _in_pieces(files: Sequence[UploadedFile[bytes]]) -> Iterator[bytes]:
    piece = b""
    for file in files:
        while more := file.read(PIECE_BYTES - len(piece)):
            piece += more
            if len(piece) == PIECE_BYTES:
                yield piece
                piece = b""
    yield piece


def _receive_whole(seat: Seat, form: UploadForm, files: Sequence[UploadedFile[bytes]]) -> None:
    job = form.begin(seat, [Listed(file.name or "", file.size or 0) for file in files])
    for number, piece in enumerate(_in_pieces(files)):
        uploading.add_piece(seat, job.key, number * PIECE_BYTES, piece)


@guards.for_gms
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, seat = viewer.campaign, _seat(viewer)
    form, refusal = UploadForm(posted(request)), ""
    if form.is_bound:
        try:
            _receive_whole(seat, form, request.FILES.getlist("files"))
            return redirect("imports", campaign.slug)
        except Refusal as error:
            refusal = error.message
    job = Job.objects.filter(campaign=campaign).select_related("seat").defer("files").first()
    if responses.is_htmx(request) and "step" in request.GET:
        if job is None or _step(job) != request.GET["step"]:
            return responses.go(request, _after(viewer, job, request.GET.get("of", "")))
        return responses.show(
            request, "gm/imports/_progress.jinja", {"job": job, "step": _step(job)}
        )
    ready = job and job.state == Job.State.READY
    use = quota.use_of(seat.user_id or 0)
    context = {
        "form": form,
        "refusal": refusal,
        "job": job,
        "step": job and _step(job),
        "sent": job and 100 * uploading.received(job) // max(job.size, 1),
        "preview": Preview.model_validate(job.preview) if job and ready else None,
        "room": use.quota_mb * quota.MB
        - use.stored
        + (job.size if job and job.seat == seat else 0),
        "in_mb": quota.in_mb,
        "imports": campaign.imports.filter(job=None)
        .annotate(title=Min("threads__thread__title"), many=Count("threads"))
        .order_by("-pk")[:LISTED],
    }
    return responses.show(request, "gm/imports/index.jinja", context, refused=bool(refusal))


def _step(job: Job) -> str:
    """A page that shows another step is loaded afresh."""
    return "stopped" if job.trouble else job.state


def _after(viewer: Viewer, job: Job | None, key: str) -> str:
    """An import that has just finished leads to its own page."""
    slug = viewer.campaign.slug
    finished = job is None and key.isalnum() and viewer.campaign.imports.filter(key=key).exists()
    return links.to("import", slug, key) if finished else links.to("imports", slug)


def _standing(job: Job) -> HttpResponse:
    wanted = job.state == Job.State.SENDING
    start = uploading.received(job)
    return JsonResponse({"job": job.key, "from": start, "to": start + PIECE_BYTES * wanted})


@guards.for_gms
@require_POST
def send(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """For the script. It lists its files, then sends whichever piece each answer asks for."""
    seat, start = _seat(viewer), request.POST.get("from", "")
    try:
        if (piece := request.FILES.get("piece")) and start.isdecimal() and len(start) < 20:
            content = piece.read(PIECE_BYTES + 1)
            key = request.POST.get("job", "")
            return _standing(uploading.add_piece(seat, key, int(start), content))
        listing = _LISTING.validate_json(request.POST.get("listing", ""))
        return _standing(UploadForm(request.POST).begin(seat, [Listed(*each) for each in listing]))
    except ValidationError:
        return errors.error_page(request, "The site could not read that list of files.", 400)
    except Refusal as refusal:
        return mark_if_passing(errors.error_page(request, refusal.message, 409), refusal)


@guards.for_gms
@require_POST
def decide(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign, key = viewer.campaign, markup.normalise(request.POST.get("job", ""))
    by = submission(request, viewer)
    buttons: dict[str, Callable[[], object]] = {
        "confirm": lambda: jobs.confirm(by, key, checked="checked" in request.POST),
        "again": lambda: jobs.try_again(campaign, key),
        "discard": lambda: jobs.discard(campaign, key, stored=False),
        "stop": lambda: jobs.discard(campaign, key, stored=True),
    }
    if (press := buttons.get(request.POST.get("do", ""))) is None:
        return errors.error_page(request, "This page has no such button. Reload it.", 400)
    try:
        press()
    except Refusal as refusal:
        messages.error(request, refusal.message)
    return redirect("imports", campaign.slug)
