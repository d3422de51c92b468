"""A post's secrets, and those that a character's new player cannot yet read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from pbp import audience
from pbp.characters.models import Character
from pbp.threads.models import Part, Post


def by_secret(parts: Iterable[Part]) -> dict[int, list[Part]]:
    """The parts of each secret, outer secrets first."""
    found = defaultdict(list)
    for part in parts:
        if part.secret is not None:
            found[part.secret].append(part)
    return dict(sorted(found.items()))


def secrets_of(post: Post) -> dict[int, list[Part]]:
    return by_secret(post.parts.filter(current=True).order_by("id"))


def inside_another(secrets: dict[int, list[Part]], index: int) -> bool:
    """A nested secret's HTML makes sense only within those round it."""
    return any(secrets[outer][0].audience for outer in secrets[index][0].within if outer in secrets)


def withheld(character: Character) -> list[list[Part]]:
    """The secrets that were sent to a character, and that its present player cannot read."""
    if character.seat is None:
        return []
    parts = (
        Part.objects.filter(post__thread__campaign=character.campaign_id, current=True)
        .filter(secret__isnull=False)
        .exclude(audience=audience.EVERYONE)
        .exclude(audience__contains=f",{character.seat.number},")
        .select_related("post__thread")
        .defer("post__source")
    )
    found = defaultdict(list)
    for part in parts.order_by("id"):
        if character.number in part.characters:
            found[part.post_id, part.secret].append(part)
    return list(found.values())
