"""A post's secrets, and those that a character's new player cannot yet read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from django.db.models.functions import Left

from pbp import access, audience
from pbp.access import Viewer
from pbp.campaigns.models import Seat
from pbp.characters.models import Character
from pbp.threads.models import Part, Post, Thread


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


def withheld(character: Character) -> list[list[int]]:
    """The secrets sent to a character that its present player cannot read, by their parts' ids."""
    if character.seat is None:
        return []
    parts = (
        Part.objects.filter(post__thread__campaign=character.campaign_id, current=True)
        .filter(secret__isnull=False)
        .exclude(audience=audience.EVERYONE)
        .exclude(audience__contains=f",{character.seat.number},")
        .values_list("pk", "post", "secret", "characters")
    )
    found = defaultdict(list)
    for pk, post, secret, characters in parts.order_by("id").iterator():
        if character.number in characters:
            found[post, secret].append(pk)
    return list(found.values())


def openings(secrets: Sequence[list[int]], length: int) -> list[tuple[Post, str]]:
    """The post and the first words of each of these `withheld` secrets."""
    parts = Part.objects.only("post").annotate(opening=Left("text", length))
    found = parts.in_bulk([pk for ids in secrets for pk in ids[:length]])
    posts = Post.objects.select_related("thread").only("key", "created", "thread__title")
    of = posts.in_bulk({part.post_id for part in found.values()})
    return [
        (of[found[ids[0]].post_id], " ".join(found[pk].opening for pk in ids[:length]))
        for ids in secrets
    ]


def grantable(viewer: Viewer, post: Post) -> list[Seat]:
    """The players to whom one of an imported post's secrets can be shown, even in advance."""
    if post.imported is None:
        return []
    players = viewer.campaign.seats.filter(status=Seat.Status.ACTIVE, role=Seat.Role.PLAYER)
    return list(players.order_by("number"))


def shared_imported(viewer: Viewer, thread: Thread) -> list[str]:
    """The keys of its imported posts that have a secret for the viewer."""
    posts = access.posts(viewer).filter(thread=thread, state=Post.State.LIVE).exclude(imported=None)
    parts = Part.objects.filter(post__in=posts, current=True)
    parts = parts.exclude(audience__in=[audience.EVERYONE, audience.GMS])
    found = parts.order_by("post", "pk").values_list("post__key", "audience")
    return list(dict.fromkeys(key for key, who in found if viewer.sees(who)))
