"""With no mail, nobody can confirm an address, so the first account to give one keeps it."""

from allauth.account.models import EmailAddress
from django.conf import settings

from pbp.accounts.models import User


def is_taken(address: str, *, but_for: int = 0) -> bool:
    """With mail, allauth lets an unconfirmed address be contested, and the confirmation decides."""
    if settings.MAIL or not address:
        return False
    listed = EmailAddress.objects.filter(email__iexact=address).exclude(user=but_for)
    # `createsuperuser` stores an address on the account alone, and as it was typed.
    bare = User.objects.filter(email__iexact=address).exclude(pk=but_for)
    return bool(listed.exists() or bare.exists())
