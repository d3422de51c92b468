"""The GM's download of a campaign that has ended."""

import tempfile

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST

from pbp import files
from pbp.access import Viewer
from pbp.actions.campaigns.transfers import take_export
from pbp.campaigns.models import Campaign, Seat
from pbp.transfer import archive, exporting
from pbp.web import guards
from pbp.web.not_now import not_now
from pbp.web.submissions import submission


@guards.for_gms
@require_POST
def export(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    campaign, seat = viewer.campaign, viewer.seat
    if campaign.status != Campaign.Status.ENDED or seat is None or seat.role != Seat.Role.GM:
        raise Http404
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    try:
        if image := campaign.images.first():
            files.check_reachable(image.path)  # before the table is told of a download
        take_export(submission(request, viewer))
        with archive.writing(file, archive.EXPORT) as out:
            exporting.write(campaign, out)
    except files.Unavailable as fault:
        file.close()
        return not_now(request, fault)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{campaign.slug}.zip")
