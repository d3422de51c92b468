"""How one account can sign in."""

from __future__ import annotations

from dataclasses import dataclass

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.conf import settings

from games.words import listed
from pbp.accounts.models import User


@dataclass(frozen=True)
class WaysIn:
    password: bool
    discord: SocialAccount | None
    passkeys: list[Authenticator]
    app: Authenticator | None
    recovery_codes: Authenticator | None

    @property
    def by_discord(self) -> bool:
        """A connection outlives the host's set-up, but then lets nobody in."""
        return settings.DISCORD_SIGN_IN and self.discord is not None

    @property
    def second_step(self) -> bool:
        return bool(self.passkeys or self.app)

    @property
    def beside_the_password(self) -> str:
        """In words, or empty."""
        held = ["passkeys", "authenticator app", "recovery codes"] if self.second_step else []
        held += ["Discord connection"] if self.discord else []
        return listed(held) if held else ""


def of(user: User) -> WaysIn:
    held = list(Authenticator.objects.filter(user=user).order_by("pk"))
    by_type = {each.type: each for each in held}
    return WaysIn(
        password=user.has_usable_password(),
        discord=SocialAccount.objects.filter(user=user, provider="discord").first(),
        passkeys=[each for each in held if each.type == Authenticator.Type.WEBAUTHN],
        app=by_type.get(Authenticator.Type.TOTP),
        recovery_codes=by_type.get(Authenticator.Type.RECOVERY_CODES),
    )


def remove_all_but_the_password(user: User) -> None:
    """A lost phone may hold any of them, since it is signed in to Discord too."""
    Authenticator.objects.filter(user=user).delete()
    SocialAccount.objects.filter(user=user).delete()
