"""Finding a campaign, asking to join it, accepting an invitation, and leaving."""

from allauth.account.adapter import get_adapter
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import access, markup
from pbp.access import Viewer
from pbp.accounts.models import User
from pbp.actions.seats import invitations, joining, membership
from pbp.campaigns.models import Seat
from pbp.ledger import Submission
from pbp.moderation.models import JoinRequest
from pbp.web import cutting, errors, guards, responses
from pbp.web.campaigns.forms import JoinForm
from pbp.web.submissions import act_on_form, posted, submission

LISTED = 20


@guards.for_seats
def leave(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    refusal = ""
    if request.method == "POST":
        try:
            membership.leave(submission(request, viewer))
            messages.success(request, f"You have left {viewer.campaign.name}.")
            return redirect("home")
        except Refusal as refused:
            refusal = refused.message
    return responses.show(
        request, "campaigns/leave.jinja", {"refusal": refusal}, refused=bool(refusal)
    )


def _shut_out(request: HttpRequest) -> bool:
    """Whether this visitor is signed out, and could not sign up."""
    return not (request.user.is_authenticated or get_adapter().is_open_for_signup(request))


@require_safe
def recruiting(request: HttpRequest) -> HttpResponse:
    playing = Q(seats__role=Seat.Role.PLAYER, seats__status=Seat.Status.ACTIVE)
    campaigns = access.recruiting().annotate(players=Count("seats", playing)).order_by("-id")
    page = Paginator(campaigns, LISTED).get_page(request.GET.get("page"))
    pitched = [(listed, SafeString(markup.render_stored(listed.pitch))) for listed in page]
    cut = cutting.cut(request, pitched, lambda row: cutting.as_html(row[1]))
    context = {"page": page, "cut": cut, "shut_out": _shut_out(request)}
    return responses.show(request, "campaigns/recruiting.jinja", context)


def join(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = get_object_or_404(access.recruiting(), slug=slug)
    form, asked = JoinForm(posted(request)), None
    if user := User.objects.filter(pk=request.user.pk or 0).first():
        if access.seats_of(user.pk).filter(campaign=campaign).exists():
            return redirect(campaign)
        by = Submission(campaign)
        if act_on_form(form, lambda: joining.ask_to_join(by, user, form.cleaned_data["body"])):
            return redirect("join", slug)
        asked = JoinRequest.objects.filter(campaign=campaign, user=user).first()
    elif form.is_bound:
        return errors.signed_out(request)
    context = {"listed": campaign, "form": form, "asked": asked, "shut_out": _shut_out(request)}
    return responses.show(request, "campaigns/join.jinja", context, refused=form.is_bound)


def accept(request: HttpRequest, token: str) -> HttpResponse:
    invite = invitations.live().select_related("campaign").filter(token=token).first()
    if invite is None:
        message = (
            "This invitation has expired or been revoked, or only part of its link was copied. "
            "Ask the GM for a new link."
        )
        return errors.error_page(request, message, 404)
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
    return responses.show(request, "campaigns/invite.jinja", context, refused=bool(refusal))
