"""Signing in with Discord, and connecting it to an account."""

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect


def connection(request: HttpRequest) -> HttpResponse:
    if not settings.DISCORD_SIGN_IN:
        raise Http404
    return redirect("settings")
