"""Downloading one's data, and erasing one's account."""

from allauth.decorators import rate_limit
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.refusal import Refusal
from pbp import access
from pbp.accounts.models import User
from pbp.actions.accounts import erasing
from pbp.campaigns.models import Seat
from pbp.queries import own_data
from pbp.web import responses
from pbp.web.accounts import recent
from pbp.web.accounts.forms import EraseByNameForm, EraseForm
from pbp.web.submissions import posted


@login_required
@never_cache
@require_safe
def download(request: HttpRequest) -> StreamingHttpResponse:
    return StreamingHttpResponse(
        own_data.as_json(get_object_or_404(User, pk=request.user.pk)),
        content_type="application/json",
        headers={"Content-Disposition": 'attachment; filename="pbp-account.json"'},
    )


@login_required
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def erase(request: HttpRequest) -> HttpResponse:
    user = get_object_or_404(User, pk=request.user.pk)
    if not (user.has_usable_password() or recent.is_proved(request)):
        return recent.ask_for_proof(request)
    form = (EraseForm if user.has_usable_password() else EraseByNameForm)(posted(request), user)
    if form.is_valid():
        try:
            erasing.erase(user)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
        else:
            logout(request)
            messages.success(request, "Your account is erased.")
            return redirect("home")
    led = access.seats_of(user.pk).filter(role=Seat.Role.GM).select_related("campaign")
    context = {
        "form": form,
        "obstacle": erasing.obstacle(user),
        "led": [(seat.campaign, erasing.heir_of(seat)) for seat in led.order_by("pk")],
    }
    return responses.show(request, "accounts/erase.jinja", context, refused=form.is_bound)
