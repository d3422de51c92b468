"""The link by which an admin lets someone back in. Unlike a mailed one, it ends other ways in."""

from allauth.account.forms import EmailAwarePasswordResetTokenGenerator, default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.urls import reverse

from pbp.accounts import ways_in
from pbp.accounts.models import User


class _AdminsTokens(EmailAwarePasswordResetTokenGenerator):  # type: ignore[misc]
    key_salt = "pbp: an admin's reset"


_admins = _AdminsTokens()


def link(user: User) -> str:
    key = [user_pk_to_url_str(user), _admins.make_token(user)]
    return reverse("account_reset_password_from_key", args=key)


def warning(user: User) -> str:
    """What the admin should know before handing the link over."""
    lost = ways_in.of(user).beside_the_password
    return lost and f"Using it also removes {user.username}’s {lost}, so be sure who is asking."


def is_an_admins(user: User, token: str) -> bool:
    return bool(_admins.check_token(user, token))


class EitherToken:
    def check_token(self, user: User, token: str) -> bool:
        return is_an_admins(user, token) or bool(default_token_generator.check_token(user, token))
