"""The page that lists one's ways of signing in, and the one that asks for fresh proof."""

from allauth.account.utils import get_next_redirect_url
from allauth.decorators import rate_limit
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_safe

from pbp.accounts import sealing, ways_in
from pbp.web import responses
from pbp.web.accounts import recent
from pbp.web.accounts.entry_forms import Reauthenticate
from pbp.web.submissions import posted


@login_required
@never_cache
@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    ways = ways_in.of(recent.signed_in(request))
    sealed = (ways.app, "secret"), (ways.recovery_codes, "seed")
    unreadable = [row for row, name in sealed if row and not sealing.opens(row.data[name])]
    codes = ways.recovery_codes
    left = len(codes.wrap().get_unused_codes()) if codes and codes not in unreadable else 0
    context = {"ways": ways, "codes_left": left, "unreadable": unreadable}
    return responses.show(request, "mfa/index.jinja", context)


def after_proof(request: HttpRequest) -> str:
    return get_next_redirect_url(request) or reverse("mfa_index")


@login_required
@never_cache
@sensitive_post_parameters()
@rate_limit(action="reauthenticate")  # type: ignore[untyped-decorator]
def prove(request: HttpRequest) -> HttpResponse:
    """In place of allauth's, which has no way for someone who only has Discord."""
    user = recent.signed_in(request)
    form = Reauthenticate(posted(request), user=user)
    if form.is_valid():
        recent.note_proof(request)
        return redirect(after_proof(request))
    context = {"form": form, "ways": ways_in.of(user), "next": after_proof(request)}
    return responses.show(request, "account/reauthenticate.jinja", context, refused=form.is_bound)
