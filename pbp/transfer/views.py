"""The GM's download of a campaign that has ended."""

import tempfile

from django.http import FileResponse, Http404, HttpRequest, HttpResponseBase
from django.views.decorators.http import require_POST

from pbp import ledger, web
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Seat
from pbp.ledger import Act
from pbp.play.scene import main_thread
from pbp.threads import posting
from pbp.transfer import archive, exporting


@ledger.upkeep
def take_export(act: Act) -> None:
    """An ended campaign can be taken up again, so the table must know what its GM has seen."""
    notice = f"{act.seat.name} downloaded the whole campaign, with all its secrets."
    posting.announce(act, main_thread(act.campaign), notice)
    act.done(notice)


@web.for_gms
@require_POST
def export(request: HttpRequest, viewer: Viewer) -> HttpResponseBase:
    campaign, seat = viewer.campaign, viewer.seat
    if campaign.status != Campaign.Status.ENDED or seat is None or seat.role != Seat.Role.GM:
        raise Http404
    take_export(web.submission(request, viewer))
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    with archive.writing(file, archive.EXPORT) as out:
        exporting.write(campaign, out)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{campaign.slug}.zip")
