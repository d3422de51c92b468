"""Asking Discord who someone is: the only calls to another site that a request makes."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.discord.views import DiscordOAuth2Adapter
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from django.http import HttpRequest

from games.fields import tidy

MOST_WAITING = 3  # each holds one of the server's threads
_places = threading.BoundedSemaphore(MOST_WAITING)


@contextmanager
def _calling() -> Iterator[None]:
    if not _places.acquire(blocking=False):
        raise OAuth2Error(f"{MOST_WAITING} other sign-ins are waiting for its answer")
    try:
        yield
    except (LookupError, TypeError, ValueError) as error:
        raise OAuth2Error(f"Its answer could not be read ({type(error).__name__})") from error
    finally:
        _places.release()


class Calls(DiscordOAuth2Adapter):  # type: ignore[misc]
    def get_access_token_data(self, *args: Any, **kwargs: Any) -> dict[str, str]:
        with _calling():
            return {"access_token": super().get_access_token_data(*args, **kwargs)["access_token"]}

    def complete_login(self, request: HttpRequest, app: Any, token: Any, **kwargs: Any) -> Any:
        """Of the profile, only the ID and the username go any further."""
        with _calling(), get_adapter().get_requests_session() as session:
            bearer = {"Authorization": f"Bearer {token.token}"}
            answer = session.get(self.profile_url, headers=bearer)
            answer.raise_for_status()
            profile = answer.json()
            if not re.fullmatch(r"[0-9]{1,20}", profile["id"]):
                raise ValueError
            kept = {"id": profile["id"], "username": tidy(profile["username"])[:40]}
        return self.get_provider().sociallogin_from_response(request, kept)
