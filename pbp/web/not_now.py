"""The answer to a request that was sound, but found the site too busy or its bucket down."""

from django.http import HttpRequest, HttpResponse

from games.refusal import Refusal
from pbp import files
from pbp.actions.posts import pictures
from pbp.web import errors


def mark_if_passing(response: HttpResponse, outcome: object) -> HttpResponse:
    """A script sends an upload again by itself if the wait is short."""
    if isinstance(outcome, (pictures.Busy, files.Unavailable)):
        response.status_code = 503
        response["Retry-After"] = "3" if isinstance(outcome, pictures.Busy) else "60"
        response["Cache-Control"] = "no-store"
    return response


def not_now(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    return mark_if_passing(errors.error_page(request, refusal.message, 503), refusal)
