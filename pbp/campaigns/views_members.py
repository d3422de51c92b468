"""Who sits at the table: seats and invitations."""

from functools import partial
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from games.refusal import Refusal
from pbp import access, web
from pbp.access import Viewer
from pbp.accounts.models import User
from pbp.campaigns import actions, invitations
from pbp.campaigns.forms import GIVEN_ROLES, InviteForm, RoleForm
from pbp.ledger import Submission
from pbp.moderation import seats
from pbp.moderation.buttons import answers, pressed
from pbp.pages import errors

CLAIM_DAYS = 7
THIS_COMPUTER = {"127.0.0.1", "localhost", "::1"}


def _members_url(viewer: Viewer) -> str:
    return reverse("members", args=[viewer.campaign.slug])


@web.for_gms
def members(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form, by = InviteForm(web.posted(request)), web.submission(request, viewer)
    if form.is_bound:
        return web.press(request, lambda: invitations.invite(by, **answers(form)), request.path)
    if answer := web.unchanged(request, viewer):
        return answer
    everyone = list(viewer.campaign.seats.order_by("number"))
    site = request.build_absolute_uri("/").rstrip("/")
    context = {
        "form": form,
        "seats": everyone,
        "any_gone": not all(seat.active for seat in everyone),
        "invites": invitations.live().filter(campaign=viewer.campaign).order_by("-number"),
        "site": site,
        "only_here": urlsplit(site).hostname in THIS_COMPUTER,
    }
    return web.show(request, "campaigns/members.html", context, partial="campaigns/_members.html")


@web.for_gms
def member(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    seat = get_object_or_404(viewer.campaign.seats, number=number)
    if request.method == "POST":
        by = web.submission(request, viewer)
        buttons = {
            "mute": partial(seats.mute, by, seat, True),
            "unmute": partial(seats.mute, by, seat, False),
            "remove": partial(seats.remove, by, seat),
            "ban": partial(seats.remove, by, seat, ban=True),
            "lift": partial(seats.lift_ban, by, seat),
            "hand-over": partial(seats.hand_over, by, seat),
            "invite": partial(invitations.invite, by, seat.role, CLAIM_DAYS, seat),
        }
        return pressed(request, buttons, _members_url(viewer))
    if answer := web.unchanged(request, viewer):
        return answer
    outranked = viewer.seat is not None and seats.outranks(viewer.seat, seat)
    context = {"seat": seat, "outranked": outranked, "roles": GIVEN_ROLES}
    context["characters"] = access.characters(viewer).filter(seat=seat).order_by("number")
    return web.show(request, "moderation/member.html", context, partial="moderation/_member.html")


@web.for_gms
@require_POST
def revoke(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    invite = get_object_or_404(viewer.campaign.invites, number=number)
    by = web.submission(request, viewer)
    return web.press(request, lambda: invitations.revoke(by, invite), _members_url(viewer))


@web.for_gms
@require_POST
def change_role(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    seat = get_object_or_404(viewer.campaign.seats, number=number)
    change = partial(actions.change_role, web.submission(request, viewer), seat)
    form = RoleForm(request.POST)
    return web.press(request, lambda: change(**answers(form)), _members_url(viewer))


def accept(request: HttpRequest, token: str) -> HttpResponse:
    invite = invitations.live().select_related("campaign").filter(token=token).first()
    if invite is None:
        message = (
            "This invitation has expired or been revoked, or only part of its link was copied. "
            "Ask the GM for a new link."
        )
        return errors.kept(request, message, 404)
    refusal = ""
    if request.user.pk is None:
        request.session[invitations.HELD] = token
    elif access.seats_of(request.user.pk).filter(campaign=invite.campaign).exists():
        return redirect(invite.campaign)
    elif request.method == "POST":
        try:
            user = User.objects.get(pk=request.user.pk)
            invitations.accept(Submission(invite.campaign), invite, user)
            return redirect(invite.campaign)
        except Refusal as refused:
            refusal = refused.message
    context = {"invite": invite, "refusal": refusal}
    return web.show(request, "campaigns/invite.html", context, refused=bool(refusal))
