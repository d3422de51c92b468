"""What the site does with Discord's answer."""

import logging
from typing import Any, NoReturn

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from allauth.socialaccount.providers.base import AuthError
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from pbp.accounts.models import User
from pbp.web.accounts import recent

log = logging.getLogger(__name__)

# Why someone went to Discord, and the page that they went from.
SIGN_IN, CONNECT, PROVE = "login", "connect", "prove"
_STARTS = {
    SIGN_IN: "account_login",
    CONNECT: "socialaccount_connections",
    PROVE: "account_reauthenticate",
}
_STATUS = {"cancelled": 200, "stale": 400, "unanswered": 503}  # any other is a conflict


def stop(request: HttpRequest, cause: str, state: dict[str, Any]) -> NoReturn:
    """Answers with the page that explains `cause`, and leads back to where they started."""
    usual = CONNECT if request.user.is_authenticated else SIGN_IN
    back = reverse(_STARTS[state.get("process", usual)])
    if state.get("next"):
        back += f"?{urlencode({'next': state['next']})}"
    context, status = {"cause": cause, "back": back}, _STATUS.get(cause, 409)
    page = render(request, "socialaccount/stopped.jinja", context, status=status)
    raise ImmediateHttpResponse(page)


def _connect(request: HttpRequest, login: SocialLogin) -> None:
    user, identity = recent.signed_in(request), login.account
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        others = SocialAccount.objects.filter(user=user).exclude(uid=identity.uid).exists()
        if not others:
            identity, _ = SocialAccount.objects.get_or_create(
                provider=identity.provider,
                uid=identity.uid,
                defaults={"user": user, "extra_data": identity.extra_data},
            )
    if others:
        stop(request, "has_another", login.state)
    if identity.user_id != user.pk:
        stop(request, "taken", login.state)
    messages.success(request, "Discord is connected.")


class Discord(DefaultSocialAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultSocialAccountAdapter.error_messages,
        "email_taken": "Another account has this address. If it is yours, sign in to it, "
        "and connect %s in its settings.",
    }

    def authenticate_by_email(self, sociallogin: SocialLogin) -> None:
        """An address never decides whose account it is."""

    def populate_user(self, request: HttpRequest, sociallogin: SocialLogin, data: Any) -> Any:
        sociallogin.user.username = data["username"]  # a suggestion, for the sign-up form
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        sociallogin.token = None  # or it would wait in the session during a sign-up
        state = sociallogin.state
        if state["process"] == SIGN_IN:
            return
        if not request.user.is_authenticated:
            stop(request, "stale", {})
        if state["process"] == CONNECT:
            _connect(request, sociallogin)
        elif sociallogin.user.pk == request.user.pk:
            recent.note_proof(request)
        else:
            stop(request, "not_yours", state)
        raise ImmediateHttpResponse(redirect(state.get("next") or "socialaccount_connections"))

    def save_user(self, request: HttpRequest, sociallogin: SocialLogin, form: Any = None) -> Any:
        """All or nothing, since another tab or browser may have signed up with the same one."""
        try:
            with transaction.atomic():
                return super().save_user(request, sociallogin, form)
        except IntegrityError:
            stop(request, "signed_up", sociallogin.state)

    def on_authentication_error(
        self,
        request: HttpRequest,
        provider: Any,
        error: str | None = None,
        exception: Exception | None = None,
        extra_context: Any = None,
    ) -> None:
        state = extra_context.get("state")
        if state is None:
            stop(request, "stale", {})
        if error == AuthError.CANCELLED:
            stop(request, "cancelled", state)
        log.warning("A sign-in with Discord failed: %.300r", exception or request.GET.get("error"))
        stop(request, "unanswered", state)
