"""The authenticator app, and recovery codes."""

from typing import Any

from allauth.mfa.recovery_codes.views import GenerateRecoveryCodesView
from allauth.mfa.totp.views import ActivateTOTPView, DeactivateTOTPView
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.safestring import SafeString

from pbp.accounts import ways_in
from pbp.web import responses
from pbp.web.accounts import recent
from pbp.web.accounts.second_step_forms import SetUpApp


def _in_fours(text: str) -> str:
    return " ".join(text[at : at + 4] for at in range(0, len(text), 4))


class _SetUp(ActivateTOTPView):  # type: ignore[misc]
    template_name = "mfa/set_up_app.jinja"
    form_class = SetUpApp

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context: dict[str, Any] = super().get_context_data(**kwargs)
        key = _in_fours(context["form"].secret)
        return context | {"qr_code": SafeString(context["totp_svg"]), "key": key}


@recent.proof_required
def set_up_app(request: HttpRequest) -> HttpResponse:
    ways = ways_in.of(recent.signed_in(request))
    if ways.app:  # the form was sent twice
        return redirect("mfa_view_recovery_codes" if request.method == "POST" else "mfa_index")
    response: HttpResponse = _SetUp.as_view()(request)
    return response


@recent.proof_required
def remove_app(request: HttpRequest) -> HttpResponse:
    ways = ways_in.of(recent.signed_in(request))
    if not ways.app:
        return redirect("mfa_index")
    page = {"template_name": "mfa/remove_app.jinja", "extra_context": {"ways": ways}}
    response: HttpResponse = DeactivateTOTPView.as_view(**page)(request)
    return response


def _unused(ways: ways_in.WaysIn) -> list[str]:
    try:
        codes = ways.recovery_codes.wrap().get_unused_codes() if ways.recovery_codes else []
    except ValidationError:  # the site's key has changed
        return []
    return [_in_fours(code) for code in codes]


@recent.proof_required
def recovery_codes(request: HttpRequest) -> HttpResponse:
    ways = ways_in.of(recent.signed_in(request))
    if not ways.second_step:
        return redirect("mfa_index")
    # The form names the set that it replaces, so a stale tab cannot void codes just written down.
    present = str(ways.recovery_codes.pk) if ways.recovery_codes else "none"
    if request.method == "POST":
        if request.POST.get("replace") == present:
            GenerateRecoveryCodesView.as_view()(request)
            messages.success(request, "These codes are new. The old ones no longer work.")
        return redirect("mfa_view_recovery_codes")
    context = {"codes": _unused(ways), "present": present}
    return responses.show(request, "mfa/recovery_codes.jinja", context)


@recent.proof_required
def download(request: HttpRequest) -> HttpResponse:
    user = recent.signed_in(request)
    codes = _unused(ways_in.of(user))
    if not codes:
        return redirect("mfa_view_recovery_codes")
    heading = f"Recovery codes for {user.username} at {request.get_host()}. Each works once."
    return HttpResponse(
        "\n".join([heading, "", *codes, ""]),
        content_type="text/plain; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="pbp-recovery-codes.txt"'},
    )
