"""Seats and invitations."""

from functools import partial
from urllib.parse import urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from pbp import access, links
from pbp.access import Viewer
from pbp.actions.seats import claims, invitations, membership
from pbp.queries.cast import left_by
from pbp.web import guards, responses
from pbp.web.gm.forms import GIVEN_ROLES, InviteForm, RoleForm
from pbp.web.submissions import act_on_button, act_on_buttons, answers, posted, submission

CLAIM_DAYS = 7
THIS_COMPUTER = {"127.0.0.1", "localhost", "::1"}


def _members_url(viewer: Viewer) -> str:
    return links.to("members", viewer.campaign.slug)


@guards.for_gms
def members(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form, by = InviteForm(posted(request)), submission(request, viewer)
    if form.is_bound:
        return act_on_button(request, lambda: invitations.invite(by, **answers(form)), request.path)
    if answer := responses.unchanged(request, viewer):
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
    return responses.show(request, "gm/members.jinja", context, partial="gm/_members.jinja")


@guards.for_gms
def member(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    seat = get_object_or_404(viewer.campaign.seats, number=number)
    if request.method == "POST":
        by = submission(request, viewer)
        buttons = {
            "mute": partial(membership.mute, by, seat, True),
            "unmute": partial(membership.mute, by, seat, False),
            "remove": partial(membership.remove, by, seat),
            "ban": partial(membership.remove, by, seat, ban=True),
            "lift": partial(membership.lift_ban, by, seat),
            "hand-over": partial(membership.hand_over, by, seat),
            "go-on": partial(claims.go_on_without, by, seat, True),
            "wait": partial(claims.go_on_without, by, seat, False),
            "invite": partial(invitations.invite, by, seat.role, CLAIM_DAYS, seat),
        }
        return act_on_buttons(request, buttons, _members_url(viewer))
    if answer := responses.unchanged(request, viewer):
        return answer
    outranked = viewer.seat is not None and access.outranks(viewer.seat, seat)
    context = {"seat": seat, "outranked": outranked, "roles": GIVEN_ROLES}
    context["can_be_gm"] = membership.can_be_gm(seat)
    context["left"] = left_by(seat) if seat.erased else []
    context["characters"] = access.characters(viewer).filter(seat=seat).order_by("number")
    return responses.show(request, "gm/member.jinja", context, partial="gm/_member.jinja")


@guards.for_gms
@require_POST
def revoke(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    invite = get_object_or_404(viewer.campaign.invites, number=number)
    by = submission(request, viewer)
    return act_on_button(request, lambda: invitations.revoke(by, invite), _members_url(viewer))


@guards.for_gms
@require_POST
def change_role(request: HttpRequest, viewer: Viewer, number: int) -> HttpResponse:
    seat = get_object_or_404(viewer.campaign.seats, number=number)
    change = partial(membership.change_role, submission(request, viewer), seat)
    form = RoleForm(request.POST)
    return act_on_button(request, lambda: change(**answers(form)), _members_url(viewer))
