"""The names that typing @ offers."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from pbp.access import Viewer
from pbp.queries import people
from pbp.web import guards


@guards.for_players
@require_safe
def names(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return JsonResponse(people.mentionable(viewer), safe=False)
