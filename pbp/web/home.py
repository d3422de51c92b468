"""My games, the welcome page and the health check."""

import logging

from allauth.account.adapter import get_adapter
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_safe

from pbp.queries import agenda

logger = logging.getLogger(__name__)


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        welcoming = get_adapter().is_open_for_signup(request)
        return render(request, "welcome.jinja", {"welcoming": welcoming})
    now = timezone.now()
    games, turns = agenda.games_of(request.user.pk)
    context = {"games": games, "turns": turns, "now": now, "away": request.user.is_away(now)}
    return render(request, "home.jinja", context)


@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except Error as error:
        logger.error("The database could not be used: %s", str(error).partition("\n")[0])
        return HttpResponse("The database does not answer.\n", "text/plain", 503)
    return HttpResponse("ok\n", content_type="text/plain")
