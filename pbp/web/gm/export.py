"""The GM's download of a campaign that has ended."""

import tempfile

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST

from pbp.access import Viewer
from pbp.actions.campaigns.transfers import take_export
from pbp.campaigns.models import Campaign, Seat
from pbp.transfer import archive, exporting
from pbp.web import guards
from pbp.web.submissions import submission


@guards.for_gms
@require_POST
def export(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    campaign, seat = viewer.campaign, viewer.seat
    if campaign.status != Campaign.Status.ENDED or seat is None or seat.role != Seat.Role.GM:
        raise Http404
    take_export(submission(request, viewer))
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with archive.writing(file, archive.EXPORT) as out:
        exporting.write(campaign, out)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{campaign.slug}.zip")
