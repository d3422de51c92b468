"""Signing in with Discord, and connecting it to an account."""

from functools import wraps
from typing import Any

from allauth.account.utils import get_next_redirect_url, passthrough_next_redirect_url
from allauth.decorators import rate_limit
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.views import SignupView
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.views.decorators.cache import never_cache

from pbp.accounts import ways_in
from pbp.web import responses
from pbp.web.accounts import recent, signing_in
from pbp.web.accounts.discord_adapter import CONNECT, PROVE, SIGN_IN
from pbp.web.accounts.entry_forms import DiscordSignup


def _if_set_up(view: recent.View) -> recent.View:
    @never_cache
    @wraps(view)
    def absent_otherwise(request: HttpRequest) -> HttpResponse:
        if not settings.DISCORD_SIGN_IN:
            raise Http404
        return view(request)

    return absent_otherwise


def _go(request: HttpRequest, purpose: str, then: str | None) -> HttpResponse:
    """Not by allauth's view, which lets the address ask for more scopes."""
    provider = get_adapter().get_provider(request, "discord")
    response: HttpResponse = provider.redirect(request, purpose, then)
    return response


@_if_set_up
@rate_limit(action="login")  # type: ignore[untyped-decorator]
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.method != "POST" or request.user.is_authenticated:
        return redirect(passthrough_next_redirect_url(request, reverse("account_login"), "next"))
    return _go(request, SIGN_IN, get_next_redirect_url(request))


@_if_set_up
def callback(request: HttpRequest) -> HttpResponse:
    """Imported here, so that a site without Discord never loads its HTTP client."""
    from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView

    from pbp.web.accounts.discord_calls import Calls

    response: HttpResponse = OAuth2CallbackView.adapter_view(Calls)(request)
    return response


@_if_set_up
@login_required
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def prove(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return redirect("account_reauthenticate")
    return _go(request, PROVE, signing_in.after_proof(request))


@_if_set_up
@login_required
@rate_limit(action="login")  # type: ignore[untyped-decorator]
def connection(request: HttpRequest) -> HttpResponse:
    ways, asked = ways_in.of(recent.signed_in(request)), request.POST.get("do")
    if asked and not recent.is_proved(request):
        return recent.ask_for_proof(request)
    if asked == "connect" and not ways.discord:
        return _go(request, CONNECT, get_next_redirect_url(request))
    # A passkey is not enough to be left with: it goes with a phone, or with the site's name.
    refused = asked == "disconnect" and not ways.password
    if asked == "disconnect" and ways.discord and not refused:
        ways.discord.delete()
        messages.success(request, "Discord is disconnected.")
    if asked and not refused:
        return redirect(request.get_full_path())
    context = {"ways": ways, "refused": refused}
    return responses.show(request, "socialaccount/connection.jinja", context, refused=refused)


class _SignUp(SignupView):  # type: ignore[misc]
    form_class = DiscordSignup

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """Someone who has an account after all is led to connect it, then on to where they were."""
        connect = reverse("socialaccount_connections")
        if then := self.sociallogin.state.get("next"):
            connect += f"?{urlencode({'next': then})}"
        return {**super().get_context_data(**kwargs), "connect": connect}

    def get_authenticated_redirect_url(self) -> str:
        return self.sociallogin.state.get("next") or reverse("home")


sign_up = _if_set_up(rate_limit(action="signup")(_SignUp.as_view()))
