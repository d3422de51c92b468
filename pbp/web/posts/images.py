"""Uploading images and PDFs, and fetching images."""

from django.core.files.storage import default_storage
from django.forms import Form
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import access, files, links
from pbp.access import Viewer
from pbp.actions.posts import images, pictures
from pbp.characters.models import Character
from pbp.ledger import Submission
from pbp.web import errors, guards, responses
from pbp.web.not_now import mark_if_passing, not_now
from pbp.web.posts.forms import ImageForm, ImageOrPdfForm
from pbp.web.submissions import act_on_button, submission
from pbp.writing import pdfs, sizes
from pbp.writing.models import Image


@guards.for_readers
@require_safe
def fetch(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponseBase:
    image = get_object_or_404(Image, campaign=viewer.campaign, key=key, pdf_name="")
    if not access.may_fetch_image(viewer, image):
        raise Http404
    return _sent(request, image)


@require_safe
def campaign_picture(request: HttpRequest, slug: str, key: str) -> HttpResponseBase:
    """Outside the campaign's own addresses, since the list of recruiting games shows it too."""
    if image := access.campaign_picture(request.user.pk, slug, key):
        return _sent(request, image)
    raise Http404


def _sent(request: HttpRequest, image: Image) -> HttpResponseBase:
    try:
        file = default_storage.open(image.path)
    except (FileNotFoundError, files.Forbidden) as error:
        raise Http404 from error
    except files.Unavailable as fault:
        return not_now(request, fault)
    if not image.width:
        sizes.measure(image, file.read())
        file.seek(0)
    response = FileResponse(file, content_type="image/webp")
    response["Cache-Control"] = "private, max-age=86400"
    return response


def _receive(
    request: HttpRequest, viewer: Viewer, character: Character | None = None
) -> tuple[Form, Image | Refusal | None]:
    kind = ImageForm if character else ImageOrPdfForm
    form = kind(request.POST, request.FILES) if request.method == "POST" else kind()
    if form.is_valid():
        file = form.cleaned_data["image"]
        data = file.read(max(pictures.MAX_BYTES, pdfs.MAX_BYTES) + 1)
        try:
            # No token against repeats: it cannot tell one file from another.
            by = Submission(viewer.campaign, viewer.seat)
            if not character and pdfs.is_meant(file.name, file.content_type or "", data):
                return form, images.upload_pdf(by, data, file.name)
            return form, images.upload(by, data, portrait_of=character)
        except Refusal as refusal:
            form.add_error("image", refusal.message)
            return form, refusal
    return form, None


@guards.for_players
def upload(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form, outcome = _receive(request, viewer)
    image = outcome if isinstance(outcome, Image) else None
    address = links.to("image", viewer.campaign.slug, image.key) if image else ""
    link = ""
    if image and image.pdf_name:
        link = pdfs.link_markup(image.pdf_name, links.to("pdf", viewer.campaign.slug, image.key))
    if responses.is_htmx(request) and form.is_bound:
        if image:
            return HttpResponse(link or address, content_type="text/plain; charset=utf-8")
        message = str(form.errors["image"][0])
        return mark_if_passing(errors.error_page(request, message, 400), outcome)
    context = {"form": form, "address": address, "image": image, "link": link}
    page = responses.show(request, "posts/upload.jinja", context, refused=bool(form.errors))
    return mark_if_passing(page, outcome)


@guards.for_players
def portrait(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    character = get_object_or_404(access.characters(viewer), number=number)
    if not viewer.may_edit(character):
        raise Http404
    sheet = links.to("character", viewer.campaign.slug, number)
    if "remove" in request.POST:
        by = submission(request, viewer)
        return act_on_button(request, lambda: images.remove_portrait(by, character), sheet)
    form, outcome = _receive(request, viewer, character)
    if isinstance(outcome, Image):
        return responses.go(request, sheet)
    context = {"form": form, "character": character}
    return responses.show(request, "posts/portrait.jinja", context, refused=form.is_bound)
