"""allauth's forms, in the site's own words."""

from typing import Any

from allauth.account import forms as allauth
from allauth.socialaccount import forms as social
from django import forms
from django.conf import settings

from pbp.accounts import addresses, names, ways_in
from pbp.web.accounts import resets

_NEW = "At least 8 characters, and not a common password."
_NEW_TWICE = {"password1": ("New password", _NEW), "password2": ("New password again", "")}


class Worded(forms.Form):
    words: dict[str, tuple[str, str]] = {}  # each field's label and hint

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for name, (label, hint) in self.words.items():
            self.fields[name].label, self.fields[name].help_text = label, hint
            self.fields[name].widget.attrs.pop("placeholder", None)


def _free(address: str, but_for: int = 0) -> str:
    if addresses.is_taken(address, but_for=but_for):
        raise forms.ValidationError("Another account has this address.", code="email_taken")
    return address


class Login(Worded, allauth.LoginForm):  # type: ignore[misc]
    words = {"login": ("Username or e-mail address", ""), "password": ("Password", "")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].widget.attrs |= {"autocomplete": "username", "autocapitalize": "none"}

    def clean_login(self) -> str:
        typed: str = super().clean_login()
        return names.existing(typed) or typed


class _NewAccount(Worded):
    under_policy = True  # the host's, on who may sign up
    words = {
        "username": ("Username", "Other players see it. It can have no spaces."),
        "email": ("E-mail address (optional)", "For notices, and for a forgotten password."),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs |= {"maxlength": names.LONGEST}
        if not settings.MAIL:
            self.fields["email"].help_text = "You can sign in with it. This site sends no mail."

    def clean_email(self) -> str:
        return _free(super().clean_email())  # type: ignore[misc]


class Signup(_NewAccount, allauth.SignupForm):  # type: ignore[misc]
    words = {**_NewAccount.words, "password1": ("Password", _NEW)}


class FirstAdmin(Signup):
    under_policy = False


class DiscordSignup(_NewAccount, social.SignupForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["email"].help_text = "For notices, and to get in without Discord."
        if not settings.MAIL:
            # With no mail and no password, an address would be good for nothing.
            self.fields["email"].widget, self.fields["email"].disabled = forms.HiddenInput(), True


class AddEmail(Worded, allauth.AddEmailForm):  # type: ignore[misc]
    words = {"email": ("New address", "")}

    def clean_email(self) -> str:
        return _free(super().clean_email(), self.user.pk)


class ChangePassword(Worded, allauth.ChangePasswordForm):  # type: ignore[misc]
    words = {"oldpassword": ("Present password", ""), **_NEW_TWICE}


class SetPassword(Worded, allauth.SetPasswordForm):  # type: ignore[misc]
    words = _NEW_TWICE


class Reauthenticate(Worded, allauth.ReauthenticateForm):  # type: ignore[misc]
    words = {"password": ("Your password", "")}


class ResetToken(allauth.UserTokenForm):  # type: ignore[misc]
    token_generator = resets.EitherToken()


class ResetPassword(Worded, allauth.ResetPasswordForm):  # type: ignore[misc]
    words = {"email": ("E-mail address", "")}


class ResetPasswordFromKey(Worded, allauth.ResetPasswordKeyForm):  # type: ignore[misc]
    words = _NEW_TWICE

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        by_an_admin = self.user and resets.is_an_admins(self.user, self.temp_key)
        self.also_removes = ways_in.of(self.user).beside_the_password if by_an_admin else ""

    def save(self) -> None:
        super().save()
        if self.also_removes:
            ways_in.remove_all_but_the_password(self.user)
