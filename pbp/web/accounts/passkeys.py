"""Adding, naming, removing and using passkeys."""

from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.utils import passthrough_next_redirect_url
from allauth.mfa.base.views import AuthenticateView
from allauth.mfa.models import Authenticator
from allauth.mfa.webauthn import views as allauth
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.generic import TemplateView

from pbp.accounts import ways_in
from pbp.web import responses
from pbp.web.accounts import recent, signing_in
from pbp.web.accounts import second_step_forms as forms
from pbp.web.submissions import posted


class _Challenges(TemplateView):
    """The script asks for its challenge at the tap, so that no other tab can have replaced it."""

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if get_adapter().is_ajax(request):
            return JsonResponse(self.get_context_data()["js_data"])
        return super().get(request, *args, **kwargs)


def _back_to(request: HttpRequest, page: str, form: Any = None) -> HttpResponse:
    for message in form.errors["credential"] if form else ():
        messages.error(request, message)
    return redirect(passthrough_next_redirect_url(request, reverse(page), "next"))


class _Add(_Challenges, allauth.AddWebAuthnView):  # type: ignore[misc]
    template_name = "mfa/add_passkey.jinja"
    form_class = forms.AddPasskey

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        """allauth drops the form that was refused, and would check its answer a second time."""
        context = super().get_context_data() | kwargs
        return context | {"ways": ways_in.of(recent.signed_in(self.request))}


class _SignIn(allauth.LoginWebAuthnView):  # type: ignore[misc]
    form_class = forms.PasskeySignIn

    def form_invalid(self, form: Any) -> HttpResponse:
        return _back_to(self.request, "account_login", form)


class _SecondStep(_Challenges, AuthenticateView):  # type: ignore[misc]
    template_name = "mfa/second_step.jinja"
    form_class = forms.Code
    webauthn_form_class = forms.PasskeyStep

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        who = self.stage.login.user  # type: ignore[attr-defined,unused-ignore]
        return super().get_context_data() | {"who": who, "ways": ways_in.of(who)}


class _Prove(_Challenges, allauth.ReauthenticateWebAuthnView):  # type: ignore[misc]
    form_class = forms.PasskeyProof

    def render_to_response(self, *args: Any, **kwargs: Any) -> HttpResponse:
        return _back_to(self.request, "account_reauthenticate")

    def form_invalid(self, form: Any) -> HttpResponse:
        return _back_to(self.request, "account_reauthenticate", form)

    def form_valid(self, form: Any) -> HttpResponse:
        form.save()
        recent.note_proof(self.request)
        return redirect(signing_in.after_proof(self.request))


add = recent.proof_required(_Add.as_view())
sign_in = _SignIn.as_view()
second_step = _SecondStep.as_view()
prove = never_cache(_Prove.as_view())


@recent.proof_required
def change(request: HttpRequest, number: int) -> HttpResponse:
    ways = ways_in.of(recent.signed_in(request))
    passkey: Authenticator | None = next((it for it in ways.passkeys if it.pk == number), None)
    if passkey is None:
        messages.info(request, "That passkey has been removed.")
        return redirect("mfa_index")
    only_way = not (ways.password or ways.by_discord or len(ways.passkeys) > 1)
    removing = "remove" in request.POST
    if removing and not only_way:
        remove = allauth.RemoveWebAuthnView.as_view(success_url=reverse("mfa_index"))
        response: HttpResponse = remove(request, pk=number)
        return response
    form = forms.RenamePasskey(None if removing else posted(request), instance=passkey)
    if form.is_valid():
        form.save()
        messages.success(request, "The passkey is renamed.")
        return redirect("mfa_index")
    context = {"form": form, "passkey": passkey, "ways": ways, "only_way": only_way}
    refused = request.method == "POST"
    return responses.show(request, "mfa/passkey.jinja", context, refused=refused)
