"""Usernames address secrets, so no two may differ only in case or in the form of a letter."""

import re

from django.core.exceptions import ValidationError
from django.db.models import Q

from games.fields import INVISIBLE, fold, normalized
from pbp.accounts.models import User

LONGEST = 40


def existing(typed: str) -> str | None:
    """The account's own spelling. SQLite folds the case of ASCII letters only."""
    key = fold(typed)
    near = User.objects.filter(Q(username__iexact=key) | Q(username__regex="[^ -~]"))
    return next((n for n in near.values_list("username", flat=True) if fold(n) == key), None)


def new(typed: str) -> str:
    name = normalized("NFKC", INVISIBLE.sub("", typed)).strip()
    if len(name) > LONGEST:
        raise ValidationError(f"A username has at most {LONGEST} characters.")
    if not re.fullmatch(r"[\w.+-]+", name):
        raise ValidationError("Use letters, digits and . _ + - only, with no spaces.")
    if existing(name):
        raise ValidationError("Someone already has that name.")
    return name
