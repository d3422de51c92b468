"""What an account stores, and making room."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from games.words import count
from pbp import markup
from pbp.accounts.models import User
from pbp.actions.accounts import making_room, private_notes
from pbp.campaigns.models import Seat
from pbp.limits import quota
from pbp.queries import storage
from pbp.web import responses

LISTED = 25
_ORDERS: dict[str, tuple[Any, str]] = {
    "largest": (F("size").desc(nulls_last=True), "pk"),
    "oldest": ("created", "pk"),
}


def _ticked(request: HttpRequest, name: str) -> list[str]:
    return [markup.normalise(each) for each in request.POST.getlist(name)[:LISTED]]


def _make_room(request: HttpRequest, user: User) -> None:
    # Where they still have a seat, the campaign's own page lets them read each draft first.
    left = user.seats.exclude(status=Seat.Status.ACTIVE)
    ticked = _ticked(request, "picture")
    pdfs = storage.pictures(user.pk).exclude(pdf_name="")
    kind = (
        "upload" if pdfs.filter(key__in=[each.partition("/")[2] for each in ticked]) else "picture"
    )
    if seats := list(left.filter(campaign__slug__in=_ticked(request, "drafts"))):
        for seat in seats:
            making_room.discard_drafts(seat)
        messages.success(request, "Those drafts are discarded.")
    elif private_notes.erase(user.pk, _ticked(request, "private_notes")):
        messages.success(request, "Those private notes are erased.")
    elif removed := making_room.remove_pictures(user.pk, ticked):
        messages.success(request, f"Removed {count(removed, kind)}.")
    elif ticked:
        which = "That upload has" if len(ticked) == 1 else "Those uploads have"
        messages.info(request, f"{which} already been removed.")
    else:
        messages.info(request, "Nothing was removed. Tick what you want to go.")


@login_required
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    user = get_object_or_404(User, pk=request.user.pk)
    if request.method == "POST":
        _make_room(request, user)
        return redirect(request.get_full_path())
    order = "oldest" if request.GET.get("order") == "oldest" else "largest"
    pictures = storage.pictures(user.pk).order_by(*_ORDERS[order])
    shown = Paginator(pictures, LISTED).get_page(request.GET.get("page"))
    context = {
        "use": quota.use_of(user.pk),
        "kinds": {label: quota.in_mb(size) for label, size in storage.by_kind(user.pk).items()},
        "drafts": storage.seats_with_drafts(user.pk, LISTED),
        "private_notes": storage.seats_with_private_notes(user.pk, LISTED),
        "page": shown,
        "order": order,
        "pictures": storage.uses(user.pk, list(shown)),
    }
    return responses.show(request, "accounts/storage.jinja", context)
