"""A seat's drafts in one thread."""

from typing import Any

from django.db.models import Case, Q, QuerySet, TextField, Value, When
from django.db.models.lookups import LessThanOrEqual

from pbp.access import Viewer
from pbp.campaigns.models import Seat
from pbp.prepared import prepared
from pbp.queries.sizes import Bytes, total
from pbp.writing.models import Draft

MOST_STRAY = 100_000  # bytes of text left in the forms of moves that a thread's page shows


@prepared
def _in_thread(seat: Seat, number: int) -> QuerySet[Any]:
    own, box = Draft.objects.filter(seat=seat), Q(place=reply_box(number))
    stray = Q(place__startswith=f"t/{number}/") & ~box & ~Q(body="")
    few = LessThanOrEqual(total(own.filter(stray), Bytes("body")), MOST_STRAY)
    text = Case(When(box | Q(few), then="body"), default=Value(""), output_field=TextField())
    return own.filter(box | stray).defer("body").annotate(text=text).order_by("place")


def drafts_in_thread(viewer: Viewer, number: int) -> list[Draft]:
    """The reply box's draft, and any left in the forms of moves: empty, if those are too long."""
    found = _in_thread(viewer.seat, number) if viewer.seat and not viewer.borrowed else []
    for draft in found:
        draft.body = draft.text
    return found


def reply_box(number: int) -> str:
    return f"t/{number}/reply/"
