"""What `pbp check` tries of signing in with Discord."""

from http import HTTPStatus

from allauth.socialaccount.adapter import get_adapter
from django.conf import settings

from games.refusal import Refusal
from pbp import links
from pbp.commands.trials import SECONDS, Doubt
from pbp.web.accounts.discord_calls import Calls


def trial() -> str:
    """Asks for a token for the application itself, which takes only its ID and secret."""
    if not settings.DISCORD_SIGN_IN:
        return ""
    redirect = f"Its redirects must include {links.site()}{links.to('discord_callback')}"
    try:
        with get_adapter().get_requests_session() as session:
            status = session.post(
                Calls.access_token_url,
                data={"grant_type": "client_credentials", "scope": "identify"},
                auth=(settings.DISCORD_CLIENT_ID, settings.DISCORD_CLIENT_SECRET),
                timeout=SECONDS,
            ).status_code
    except OSError as error:
        raise Doubt(
            f"Discord did not answer, so the application was not tried. {redirect}"
        ) from error
    if status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNAUTHORIZED):
        raise Refusal(
            "Discord does not accept PBP_DISCORD_CLIENT_ID with PBP_DISCORD_CLIENT_SECRET. "
            "Copy both again from the application’s OAuth2 page."
        )
    if status != HTTPStatus.OK:
        raise Doubt(f"Discord answered {status}, so the application was not tried. {redirect}")
    return f"Discord accepts the application. {redirect}"
