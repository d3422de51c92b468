"""allauth's forms for passkeys and codes, in the site's own words."""

import re
import unicodedata
from typing import Any

from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.totp.forms import ActivateTOTPForm
from allauth.mfa.webauthn import forms as webauthn
from django import forms

from pbp.accounts import ways_in
from pbp.web.fields import LineField

MOST_PASSKEYS = 20
_LONGEST_ANSWER = 20_000  # characters; a real one has about 1,000
_NO_ANSWER = "Your browser sent no passkey. Passkeys need JavaScript."
_UNKNOWN = "That passkey was not accepted. It may have been removed. Try again, or use another way."


class CodeField(forms.CharField):
    widget = forms.TextInput(
        {"autocomplete": "one-time-code", "inputmode": "numeric", "spellcheck": "false"}
    )

    def to_python(self, value: Any) -> str:
        """Apps and our own list show a code in groups."""
        return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", str(value or "")[:100]))


class Code(AuthenticateForm):  # type: ignore[misc]
    code = CodeField(label="Code")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # With only passkeys, a keyboard would cover the button that they want.
        typing = self.is_bound or ways_in.of(self.user).app is not None
        self.fields["code"].widget.attrs["autofocus"] = typing


class SetUpApp(ActivateTOTPForm):  # type: ignore[misc]
    code = CodeField(label="The code that the app shows")

    def __init__(self, data: Any = None, **kwargs: Any) -> None:
        """allauth makes a new key for an unbound form, but a phone may reload the page when its
        owner comes back from the app."""
        super().__init__(data=data or {}, **kwargs)
        self.is_bound = data is not None


class AnswerField(forms.JSONField):
    """What the browser made with a passkey."""

    widget = forms.HiddenInput
    default_error_messages = {"required": _NO_ANSWER, "invalid": _NO_ANSWER}

    def to_python(self, value: Any) -> Any:
        answer = super().to_python(value) if len(value or "") <= _LONGEST_ANSWER else None
        return answer if isinstance(answer, dict) and "response" in answer else None


def _reworded(error: forms.ValidationError, words: str) -> forms.ValidationError:
    """allauth calls every failure of a passkey an incorrect code."""
    return forms.ValidationError(words) if error.code == "incorrect_code" else error


class _UsesPasskey(forms.Form):
    credential = AnswerField()

    def clean_credential(self) -> Any:
        try:
            return super().clean_credential()  # type: ignore[misc]
        except forms.ValidationError as error:
            raise _reworded(error, _UNKNOWN) from None


class PasskeySignIn(_UsesPasskey, webauthn.LoginWebAuthnForm):  # type: ignore[misc]
    pass


class PasskeyStep(_UsesPasskey, webauthn.AuthenticateWebAuthnForm):  # type: ignore[misc]
    pass


class PasskeyProof(_UsesPasskey, webauthn.ReauthenticateWebAuthnForm):  # type: ignore[misc]
    pass


def _name(*, required: bool) -> LineField:
    hint = "To tell it from others, such as “My phone”."
    return LineField(label="Name", help_text=hint, max_length=60, required=required)


class AddPasskey(webauthn.AddWebAuthnForm):  # type: ignore[misc]
    name = _name(required=False)
    credential = AnswerField()
    # Every passkey signs in by itself, so each must be unlocked by a PIN, a finger or a face.
    passwordless = forms.BooleanField(initial=True, disabled=True, widget=forms.HiddenInput)

    def clean(self) -> Any:
        if len(ways_in.of(self.user).passkeys) >= MOST_PASSKEYS:
            raise forms.ValidationError(f"You can have {MOST_PASSKEYS} passkeys. Remove one first.")
        try:
            return super().clean()
        except forms.ValidationError as error:
            raise _reworded(error, "That passkey could not be added. Try again.") from None


class RenamePasskey(webauthn.EditWebAuthnForm):  # type: ignore[misc]
    name = _name(required=True)
