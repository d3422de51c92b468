"""When to offer notifications: just after a move, until the offer is answered on that device."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from pbp import access
from pbp.access import Viewer

ANSWERED = "push_answered"  # in the session, since Safari soon forgets what a script stores
JUST_NOW = timedelta(minutes=5)


def is_due(request: HttpRequest, viewer: Viewer) -> bool:
    if not settings.PUSH_SERVICES or viewer.borrowed or request.session.get(ANSWERED):
        return False
    lately = timezone.now() - JUST_NOW
    return access.posts(viewer).filter(seat=viewer.seat, created__gt=lately).exists()
