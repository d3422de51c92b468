"""The seats and characters that a post can name in a secret or a mention."""

from __future__ import annotations

import re

from django.db.models import QuerySet

from games.words import name_order
from pbp import access, markup
from pbp.access import Viewer
from pbp.campaigns.models import Campaign, Seat
from pbp.characters.models import Character
from pbp.markup.people import Roster
from pbp.prepared import prepared
from pbp.threads.models import Post

# What markup would take for formatting before it looked for a name.
_FORMATTING = re.compile(r"^\W|[*`~|\[\]<>\\]|\b_|_\b|\(\(|&\S+;")


@prepared
def _seated(viewer: Viewer) -> QuerySet[Seat, tuple[int, str, int, str]]:
    seats = Seat.objects.filter(campaign=viewer.campaign, status=Seat.Status.ACTIVE)
    return seats.values_list("pk", "name", "number", "role")


@prepared
def _known(viewer: Viewer) -> QuerySet[Character, tuple[str, int | None, int]]:
    return access.characters(viewer).values_list("name", "seat", "number")


def nameable(viewer: Viewer) -> list[markup.Person]:
    seats = _seated(viewer)
    numbers: dict[int | None, int] = {pk: number for pk, _, number, _ in seats}
    return [
        *(markup.Person(name, number, gm=role == Seat.Role.GM) for _, name, number, role in seats),
        *(markup.Person(name, numbers.get(seat), number) for name, seat, number in _known(viewer)),
    ]


def mentionable(viewer: Viewer) -> list[str]:
    """What to type after @ for each: players' characters, then accounts, then anyone else.

    A name that would not be read whole gives way to its first word, if that means the same person.
    """
    everyone = nameable(viewer)
    roster, found = Roster(everyone, {}), []
    gone = access.characters(viewer).filter(npc=True, status=Character.Status.RETIRED)
    retired = set(gone.values_list("number", flat=True)) if viewer.gm else set()
    offered = (person for person in everyone if person.character not in retired)
    by_name = sorted(offered, key=lambda p: name_order(p.name))
    for person in sorted(by_name, key=lambda p: (p.seat is None, p.character is None)):
        for name in (person.name, person.name.partition(" ")[0].rstrip(",;")):
            read = None if _FORMATTING.search(name) else roster.mention(name, 0)
            if read and (read[0].seat, read[1]) == (person.seat, len(name)):
                found.append(name)
                break
    return list(dict.fromkeys(found))


def pinned(post: Post) -> dict[str, markup.Person]:
    """Whom its secrets' names meant when it was sent."""
    return {name: markup.Person(**person) for name, person in post.names.items()}


def names_a_speaker(campaign: Campaign, name: str) -> bool:
    """Whether a character has this name, or anyone has posted under it."""
    spoken = Post.objects.filter(thread__campaign=campaign, speaker=name)
    return campaign.characters.filter(name=name).exists() or spoken.exists()
