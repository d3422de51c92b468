from allauth.account import views as allauth
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone

from pbp.accounts.models import SignupLink, User
from pbp.actions.turns import absences
from pbp.limits import quota
from pbp.web import errors, responses
from pbp.web.accounts import first_admin, recent
from pbp.web.accounts.entry_forms import FirstAdmin
from pbp.web.accounts.forms import SettingsForm
from pbp.web.submissions import posted


@login_required
def settings(request: HttpRequest) -> HttpResponse:
    form = SettingsForm(posted(request), instance=get_object_or_404(User, pk=request.user.pk))
    if form.is_valid():
        absences.note(form.save().seats.all(), timezone.now())
        messages.success(request, "Your settings are saved.")
        return redirect("settings")
    context = {"form": form, "use": quota.use_of(form.instance.pk)}
    return responses.show(request, "accounts/settings.jinja", context, refused=form.is_bound)


@login_required
def set_password(request: HttpRequest) -> HttpResponse:
    if not (recent.signed_in(request).has_usable_password() or recent.is_proved(request)):
        return recent.ask_for_proof(request)
    view = allauth.PasswordSetView.as_view(success_url=reverse("mfa_index"))
    response: HttpResponse = view(request)
    return response


def make_first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not first_admin.opens(token):
        raise Http404
    promoting = request.POST.get("do") == "promote"
    if promoting and not request.user.is_authenticated:
        return redirect_to_login(request.path)
    form = FirstAdmin(posted(request))
    if promoting or form.is_valid():
        with transaction.atomic():
            if not first_admin.opens(token):
                raise Http404
            user = get_object_or_404(User, pk=request.user.pk) if promoting else form.save(request)
            user.is_staff = user.is_superuser = True
            user.save()
        login(request, user)
        if not promoting:
            recent.note_proof(request)
        messages.success(request, "You are this site's admin.")
        return redirect("home")
    return responses.show(
        request, "accounts/first_admin.jinja", {"form": form}, refused=form.is_bound
    )


def open_signup_link(request: HttpRequest, token: str) -> HttpResponse:
    if not SignupLink.live(token).exists():
        message = "This sign-up link has expired or been used. Ask the admin for a new one."
        return errors.error_page(request, message, 404)
    request.session[SignupLink.HELD] = token
    return redirect("account_signup")
