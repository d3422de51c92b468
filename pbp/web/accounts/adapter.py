from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from django.conf import settings
from django.contrib import messages
from django.contrib.sites.shortcuts import get_current_site
from django.db import transaction
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import reverse

from pbp.accounts import names
from pbp.accounts.models import Policy, SignupLink, User
from pbp.actions.seats import invitations
from pbp.channels import account_mail
from pbp.web.accounts import recent

_MISMATCH = "That name or address and that password do not match."
_SAID = {
    "email_confirmation_failed": "Another account has already confirmed {email}.",
    "email_confirmed": "{email} is confirmed.",
    "email_deleted": "{email} is removed.",
    "logged_in": "",
    "logged_out": "",
    "password_changed": "Your password is changed.",
    "password_set": "Your password is set.",
    "recovery_codes_generated": "",
    "totp_activated": "Your authenticator app is set up.",
    "totp_deactivated": "Your authenticator app is removed.",
    "webauthn_added": "Your passkey is added.",
    "webauthn_removed": "The passkey is removed. You can delete it from your device too.",
}


class Accounts(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = {
        **DefaultAccountAdapter.error_messages,
        "email_password_mismatch": _MISMATCH,
        "username_password_mismatch": _MISMATCH,
        "email_taken": "Another account has this address.",
        "enter_current_password": "That is not your present password.",
        "incorrect_password": "That is not your password.",
        "rate_limited": "Too many failed tries. Wait five minutes, then try again.",
        "too_many_login_attempts": "Too many failed tries. Wait five minutes, then try again.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return (
            Policy.current().signup == Policy.Signup.OPEN
            or invitations.live().filter(token=request.session.get(invitations.HELD, "")).exists()
            or SignupLink.live(request.session.get(SignupLink.HELD, "")).exists()
        )

    def clean_username(self, username: str, shallow: bool = False) -> str:
        return names.new(username)

    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        super().save_user(request, user, form, commit=False)  # hashing is too slow for the lock
        with transaction.atomic():
            # Of several who send their forms at once with one link, only one deletes it.
            spent, _ = SignupLink.live(request.session.get(SignupLink.HELD, "")).delete()
            if form.under_policy and not (spent or self.is_open_for_signup(request)):
                closed = TemplateResponse(request, "account/signup_closed.jinja")
                raise ImmediateHttpResponse(closed.render())
            user.save()
        request.session.pop(SignupLink.HELD, None)
        return user

    def login(self, request: HttpRequest, user: User) -> None:
        """allauth calls this after the last step."""
        super().login(request, user)
        recent.note_proof(request)

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        pages = "account_reauthenticate", "mfa_reauthenticate_webauthn"
        return [{"id": name, "description": name, "url": reverse(name)} for name in pages]

    def add_message(
        self,
        request: HttpRequest,
        level: int,
        message_template: str | None = None,
        message_context: dict[str, Any] | None = None,
        **kwargs: Any,
    ) -> None:
        name = (message_template or "").rpartition("/")[2].removesuffix(".txt")
        if name == "email_confirmation_sent":
            return  # `send_mail` knows whether one was queued
        if name not in _SAID:
            super().add_message(request, level, message_template, message_context, **kwargs)
        elif _SAID[name]:
            messages.add_message(request, level, _SAID[name].format(**message_context or {}))

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        if not settings.MAIL:
            return
        site = {"request": self.request, "current_site": get_current_site(self.request)}
        message = self.render_mail(template_prefix, email, {**site, "email": email, **context})
        kind = template_prefix.rpartition("/")[2]
        account_mail.queue(message, kind, context.get("user"), context.get("key", ""))
        if kind.startswith(account_mail.CONFIRMATION):
            self.request.link_queued = True
            messages.info(self.request, f"A link to confirm {email} is on its way there.")
