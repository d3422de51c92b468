from datetime import timedelta

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils import timezone
from django.views.decorators.http import require_safe

from games.core import Place
from pbp import access, web
from pbp.access import Viewer
from pbp.accounts.models import User
from pbp.campaigns import actions, invitations
from pbp.campaigns.forms import SettingsForm, StartForm
from pbp.campaigns.models import Campaign, Seat
from pbp.play import cards
from pbp.play.scene import Scene, main_thread
from pbp.threads import reading
from pbp.threads.models import Thread
from pbp.turns import agenda

RESENT_WITHIN = timedelta(minutes=10)


@login_required
def start(request: HttpRequest) -> HttpResponse:
    form = StartForm(web.posted(request))
    if not form.is_valid():
        return web.show(request, "campaigns/start.html", {"form": form}, refused=form.is_bound)
    user = get_object_or_404(User, pk=request.user.pk)
    # There is no campaign yet for the ledger to lock, so the account stands in for it.
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)
        resent = user.seats.filter(
            role=Seat.Role.GM,
            campaign__created__gt=timezone.now() - RESENT_WITHIN,
            **{f"campaign__{name}": value for name, value in form.cleaned_data.items()},
        ).first()
        return redirect(resent.campaign if resent else actions.start(user, **form.cleaned_data))


@web.for_readers
@require_safe
def front(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    threads = list(reading.with_first_unread(viewer).order_by("-pinned", "-active_at", "number"))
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
        "turns": agenda.turns(viewer),
        "now": now,
        "away": [seat for seat in seats if viewer.seat and seat.user and seat.user.is_away(now)],
        "unread": any(thread.first_unread for thread in threads),
        "split": len({character.party_id for character in characters}) > 1,
    }
    return web.show(request, "campaigns/front.html", context)


@web.for_gms
def settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    initial = {name: getattr(campaign, name) for name in SettingsForm.base_fields}
    form = SettingsForm(web.posted(request), initial=initial)
    by = web.submission(request, viewer)
    if web.attempt(form, lambda: actions.configure(by, form.cleaned_data)):
        messages.success(request, "The campaign’s settings are saved.")
        return redirect(campaign)
    return web.unchanged(request, viewer) or web.show(
        request,
        "campaigns/settings.html",
        {"form": form},
        partial="moderation/_status.html",
        refused=form.is_bound,
    )


@web.for_gms
@require_safe
def rules(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if answer := web.unchanged(request, viewer):
        return answer
    scene = Scene(viewer.campaign, main_thread(viewer.campaign))
    context = {"buttons": cards.Desk(viewer, scene, request.path).buttons(Place.SETTINGS)}
    return web.show(request, "campaigns/rules.html", context, partial="campaigns/_rules.html")
