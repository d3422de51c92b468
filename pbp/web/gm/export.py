"""The GM's download of a campaign that has ended."""

import tempfile

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST

from games.words import count
from pbp import files
from pbp.access import Viewer
from pbp.actions.campaigns.transfers import take_export
from pbp.campaigns.models import Campaign, Seat
from pbp.transfer import archive, exporting
from pbp.web import guards, responses
from pbp.web.not_now import not_now
from pbp.web.submissions import submission


@guards.for_gms
@require_POST
def export(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    campaign, seat = viewer.campaign, viewer.seat
    if campaign.status != Campaign.Status.ENDED or seat is None or seat.role != Seat.Role.GM:
        raise Http404
    agreed = request.POST.get("without", "")
    without = int(agreed) if agreed.isascii() and agreed.isdigit() and len(agreed) < 10 else 0
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        # Before the table is told of a download.
        lost = [image for image in campaign.images.all() if not files.exists(image.path)]
        missing = len(lost)
        if missing <= without:
            take_export(submission(request, viewer))
            with archive.writing(file, archive.EXPORT) as out:
                missing = exporting.write(campaign, out)
    except files.Unavailable as fault:
        file.close()
        return not_now(request, fault)
    if missing > without:
        file.close()
        all_pictures = sum(not image.pdf_name for image in lost) == missing
        kind = "picture" if all_pictures else "upload"
        context = {"missing": missing, "pictures": count(missing, kind), "kind": kind}
        return responses.show(request, "gm/export_lacks.jinja", context, refused=True)
    file.seek(0)
    name = f"{campaign.slug}-incomplete.zip" if missing else f"{campaign.slug}.zip"
    return FileResponse(file, as_attachment=True, filename=name)
