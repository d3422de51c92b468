"""Finding the session and its user, as every request does, by prepared queries."""

from __future__ import annotations

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.dispatch import Signal
from django.utils import timezone

from pbp.accounts.models import User
from pbp.prepared import prepared

session_key_changed = Signal()  # with the `old` key and the `new`, as on a change of password


@prepared
def _user(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)


@prepared
def _session(key: str) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key)


class Users(AuthenticationBackend):  # type: ignore[misc]
    def get_user(self, user_id: int) -> User | None:
        return next(iter(_user(user_id)), None)


class SessionStore(db.SessionStore):
    def cycle_key(self) -> None:
        old = self.session_key
        super().cycle_key()
        session_key_changed.send(SessionStore, old=old, new=self.session_key)

    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        for session in _session(key) if key.isascii() and key.isalnum() else ():
            if session.expire_date > timezone.now():
                return session
        self._session_key = None
        return None
