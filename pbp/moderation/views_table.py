"""What any member can do: report a post, pause the scene, leave; and asking to join."""

from contextlib import suppress

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import access, web
from pbp.access import Viewer
from pbp.accounts.models import User
from pbp.campaigns.models import Seat
from pbp.ledger import Submission
from pbp.moderation import joining, pausing, reports, seats
from pbp.moderation.forms import JoinForm, ReportForm
from pbp.moderation.models import JoinRequest
from pbp.pages import errors

LISTED = 20


@web.for_seats
def report(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    post = get_object_or_404(access.posts(viewer).select_related("seat"), key=key)
    form, about_gm = ReportForm(web.posted(request)), reports.concerns_a_gm(post)
    if about_gm:
        del form.fields["for_host"]
    if form.is_valid():
        reason, for_host = form.cleaned_data["body"], form.cleaned_data.get("for_host", True)
        try:
            reports.send(web.submission(request, viewer), post, reason, for_host=for_host)
            messages.success(request, "Your report is sent.")
            return redirect(viewer.campaign)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    context = {"post": post, "form": form, "about_gm": about_gm}
    context["text"] = reports.words_of(viewer, post)
    return web.show(request, "moderation/report.html", context, refused=form.is_bound)


@web.for_players
def pause(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if request.method != "POST":
        return web.show(request, "moderation/pause.html", {})
    with suppress(Refusal):  # play has already stopped, as the next page says
        pausing.signal(viewer.campaign)
    return redirect(viewer.campaign)


@web.for_seats
def leave(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    refusal = ""
    if request.method == "POST":
        try:
            seats.leave(web.submission(request, viewer))
            messages.success(request, f"You have left {viewer.campaign.name}.")
            return redirect("home")
        except Refusal as refused:
            refusal = refused.message
    return web.show(request, "moderation/leave.html", {"refusal": refusal}, refused=bool(refusal))


@require_safe
def recruiting(request: HttpRequest) -> HttpResponse:
    playing = Q(seats__role=Seat.Role.PLAYER, seats__status=Seat.Status.ACTIVE)
    campaigns = access.recruiting().annotate(players=Count("seats", playing)).order_by("-id")
    page = Paginator(campaigns, LISTED).get_page(request.GET.get("page"))
    return web.show(request, "moderation/recruiting.html", {"page": page})


def join(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = get_object_or_404(access.recruiting(), slug=slug)
    form, asked = JoinForm(web.posted(request)), None
    if user := User.objects.filter(pk=request.user.pk or 0).first():
        if access.seats_of(user.pk).filter(campaign=campaign).exists():
            return redirect(campaign)
        by = Submission(campaign)
        if web.attempt(form, lambda: joining.ask_to_join(by, user, form.cleaned_data["body"])):
            return redirect("join", slug)
        asked = JoinRequest.objects.filter(campaign=campaign, user=user).first()
    elif form.is_bound:
        return errors.signed_out(request)
    context = {"listed": campaign, "form": form, "asked": asked}
    return web.show(request, "moderation/join.html", context, refused=form.is_bound)
