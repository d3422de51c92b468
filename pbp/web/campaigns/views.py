from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import access
from pbp.access import Viewer
from pbp.accounts.models import User
from pbp.actions.campaigns import configuring, pausing
from pbp.actions.seats import invitations
from pbp.campaigns.models import Campaign, Seat
from pbp.limits import quota, rates
from pbp.queries import agenda
from pbp.queries.threads import listed_with_lengths
from pbp.threads.models import Thread
from pbp.web import guards, responses
from pbp.web.campaigns.forms import StartForm
from pbp.web.memory import recaps, since
from pbp.web.submissions import posted

RESENT_WITHIN = timedelta(minutes=10)


@login_required
def start(request: HttpRequest) -> HttpResponse:
    form = StartForm(posted(request))
    if form.is_valid():
        try:
            campaign = _start_once(request.user.pk, form.cleaned_data)
            designer = campaign.rulebook.designer
            if designer and not designer.begun:
                return redirect("design-starts", campaign.slug)
            return redirect(campaign)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    return responses.show(request, "campaigns/start.jinja", {"form": form}, refused=form.is_bound)


@transaction.atomic
def _start_once(user_id: int | None, details: dict[str, Any]) -> Campaign:
    # There is no campaign yet for the ledger to lock, so the account stands in for it.
    user = get_object_or_404(User.objects.select_for_update(), pk=user_id)
    now = timezone.now()
    resent = user.seats.filter(
        role=Seat.Role.GM,
        campaign__created__range=(now - RESENT_WITHIN, now + RESENT_WITHIN),
        **{f"campaign__{name}": value for name, value in details.items()},
    ).first()
    if resent:
        return resent.campaign
    quota.check_room(user.pk, 1)
    rates.spend(user.pk, rates.CAMPAIGNS)
    return configuring.start(user, **details)


@guards.for_readers
@require_safe
def front(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    threads = listed_with_lengths(viewer)
    characters = list(
        access.characters(viewer).filter(npc=False).select_related("party").order_by("number")
    )
    seated = viewer.campaign.seats.filter(status=Seat.Status.ACTIVE)
    seats, now = seated.select_related("user").order_by("number"), timezone.now()
    context = {
        "threads": [thread for thread in threads if not thread.archived],
        "archived": [thread for thread in threads if thread.archived],
        "characters": characters,
        "seats": seats,
        "needs_character": viewer.plays and not viewer.gm and not any(map(viewer.owns, characters)),
        "playing": viewer.plays and viewer.campaign.status != Campaign.Status.ENDED,
        "opened": any(thread.length for thread in threads if thread.kind == Thread.Kind.SCENE),
        "invited": invitations.live().filter(campaign=viewer.campaign).exists,  # asked if needed
        "turns": agenda.turns(viewer, {thread.number: thread.unread for thread in threads}),
        "now": now,
        "away": [seat for seat in seats if viewer.seat and seat.user and seat.user.is_away(now)],
        "unread": any(thread.first_unread for thread in threads),
        "split": len({character.party_id for character in characters}) > 1,
    }
    context |= since.on_front_page(viewer, threads) | recaps.on_front_page(viewer)
    return responses.show(request, "campaigns/front.jinja", context)


@guards.for_players
def pause(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if request.method != "POST":
        return responses.show(request, "campaigns/pause.jinja", {})
    with suppress(Refusal):  # play has already stopped, as the next page says
        pausing.signal(viewer.campaign)
    return redirect(viewer.campaign)
