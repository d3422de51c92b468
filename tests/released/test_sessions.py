from datetime import timedelta

from django.contrib.sessions.models import Session
from django.core import signing
from django.test import Client
from django.utils import timezone


def test_a_session_from_the_first_release_is_still_signed_in(table):
    """Its salt holds a class's name, and its data a backend's path."""
    user = table.player1.user
    data = {
        "_auth_user_id": str(user.pk),
        "_auth_user_backend": "pbp.accounts.backends.Users",
        "_auth_user_hash": user.get_session_auth_hash(),
    }
    session = Session.objects.create(
        session_key="a" * 32,
        session_data=signing.dumps(
            data, salt="django.contrib.sessions.SessionStore", compress=True
        ),
        expire_date=timezone.now() + timedelta(days=1),
    )
    client = Client()
    client.cookies["sessionid"] = session.session_key
    assert "Barrow" in client.get("/").text
