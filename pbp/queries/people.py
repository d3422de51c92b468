"""The seats and characters that a post can name in a secret or a mention."""

from __future__ import annotations

from django.db.models import QuerySet

from pbp import access, markup
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Seat
from pbp.characters.models import Character
from pbp.prepared import prepared
from pbp.threads.models import Post


@prepared
def _seated(viewer: Viewer) -> QuerySet[Seat, tuple[int, str, int]]:
    seats = Seat.objects.filter(campaign=viewer.campaign, status=Seat.Status.ACTIVE)
    return seats.values_list("pk", "name", "number")


@prepared
def _known(viewer: Viewer) -> QuerySet[Character, tuple[str, int | None, int]]:
    return access.characters(viewer).values_list("name", "seat", "number")


def nameable(viewer: Viewer) -> list[markup.Person]:
    seats = _seated(viewer)
    numbers: dict[int | None, int] = {pk: number for pk, _, number in seats}
    return [
        *(markup.Person(name, number) for _, name, number in seats),
        *(markup.Person(name, numbers.get(seat), number) for name, seat, number in _known(viewer)),
    ]


def pinned(post: Post) -> dict[str, markup.Person]:
    """Whom its secrets' names meant when it was sent."""
    return {name: markup.Person(**person) for name, person in post.names.items()}


def names_a_speaker(campaign: Campaign, name: str) -> bool:
    """Whether a character has this name, or anyone has posted under it."""
    spoken = Post.objects.filter(thread__campaign=campaign, speaker=name)
    return campaign.characters.filter(name=name).exists() or spoken.exists()
