"""What every page is given."""

from django.conf import settings
from django.http import HttpRequest


def table(request: HttpRequest) -> dict[str, object]:
    viewer = getattr(request, "viewer", None)
    return {
        "viewer": viewer,
        "campaign": viewer.campaign if viewer else None,
        "tab": request.path.split("/")[3] if viewer else None,
        "sends_mail": settings.MAIL,
        "discord_sign_in": settings.DISCORD_SIGN_IN,
        "poll_seconds": settings.POLL_SECONDS,
    }
