"""A seat's drafts in one thread."""

from django.db.models import Q, QuerySet

from pbp.access import Viewer
from pbp.campaigns.models import Seat
from pbp.prepared import prepared
from pbp.writing.models import Draft


@prepared
def _in_thread(seat: Seat, number: int) -> QuerySet[Draft]:
    wanted = Q(place=reply_box(number)) | Q(place__startswith=f"t/{number}/") & ~Q(body="")
    return Draft.objects.filter(wanted, seat=seat).order_by("place")


def drafts_in_thread(viewer: Viewer, number: int) -> list[Draft]:
    """The reply box's draft, and any text left in the forms of moves."""
    return _in_thread(viewer.seat, number) if viewer.seat and not viewer.borrowed else []


def reply_box(number: int) -> str:
    return f"t/{number}/reply/"
