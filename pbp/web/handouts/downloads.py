"""Sending an uploaded PDF."""

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from pbp import access, files
from pbp.access import Viewer
from pbp.web import guards
from pbp.web.not_now import not_now
from pbp.writing import pdfs
from pbp.writing.models import Image


@guards.for_readers
@require_safe
def download(request: HttpRequest, viewer: Viewer, pdf: str) -> HttpResponseBase:
    """Only ever as a download: a PDF can hold scripts, which must not run as this site."""
    upload = get_object_or_404(
        Image.objects.exclude(pdf_name=""), campaign=viewer.campaign, key=pdf
    )
    if not access.may_fetch_image(viewer, upload):
        raise Http404
    try:
        file = default_storage.open(upload.path)
    except (FileNotFoundError, files.Forbidden) as error:
        raise Http404 from error
    except files.Unavailable as fault:
        return not_now(request, fault)
    return FileResponse(
        file,
        as_attachment=True,
        filename=pdfs.safe_name(upload.pdf_name),
        content_type=pdfs.TYPE,
        headers={"X-Content-Type-Options": "nosniff"},
    )
