"""A session lasts months, so changing how its account signs in needs fresh proof of who it is."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from pbp.accounts.models import User

PROVED_AT = "proved_at"  # in the session
SECONDS = 600
View = Callable[..., HttpResponse]


def signed_in(request: HttpRequest) -> User:
    """For a view behind `login_required`."""
    return cast(User, request.user)


def note_proof(request: HttpRequest) -> None:
    request.session[PROVED_AT] = time.time()


def is_proved(request: HttpRequest) -> bool:
    return bool(abs(time.time() - request.session.get(PROVED_AT, 0)) < SECONDS)


def ask_for_proof(request: HttpRequest) -> HttpResponse:
    return redirect_to_login(request.get_full_path(), "account_reauthenticate")


def proof_required(view: View) -> View:
    @login_required
    @never_cache
    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return view(request, *args, **kwargs) if is_proved(request) else ask_for_proof(request)

    return guarded
