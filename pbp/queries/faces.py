"""NPCs' public faces: their addresses, and where they appeared."""

from __future__ import annotations

import hmac
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import Count, Max, Min

from games.words import name_order
from pbp import links
from pbp.access import Viewer
from pbp.access.faces import appearances, faces
from pbp.access.notebook import pages
from pbp.campaigns.models import Seat
from pbp.characters.models import Character
from pbp.faces.models import Appearance
from pbp.notebook.models import Page
from pbp.queries import squads
from pbp.queries.pages import html_of
from pbp.threads.models import Post


def _key(campaign_id: int, number: int) -> str:
    """Not the NPC's number, whose gaps would count those who are still to come."""
    message = f"face:{campaign_id}:{number}".encode()
    return hmac.digest(settings.SECRET_KEY.encode(), message, "sha256")[:8].hex()


def key_of(npc: Character) -> str:
    return _key(npc.campaign_id, npc.number)


def key_on_post(viewer: Viewer, speaker: Character | None) -> str:
    """Whoever sees the post has met its speaker. A GM is led to the sheet instead."""
    if speaker is None or viewer.reads_sheet(speaker) or speaker.face == Character.Face.CONCEALED:
        return ""
    return key_of(speaker)


def address(slug: str, npc: Character) -> str:
    return links.to("face", slug, key_of(npc))


def name_of(face: Any) -> str:
    """For a row of `access.faces.faces`."""
    return str(face.called)


def with_key(viewer: Viewer, key: str) -> Any | None:
    """Any member's key finds its squad."""
    npcs = Character.objects.filter(campaign=viewer.campaign, npc=True)
    for number, squad in npcs.values_list("number", "squad"):
        if _key(viewer.campaign.pk, number) == key:
            return faces(viewer).filter(**{"squad": squad} if squad else {"number": number}).first()
    return None


def known_to_the_table(viewer: Viewer) -> list[Any]:
    """By name. A GM gets those whom the whole table has met, and not every NPC."""
    found = faces(Viewer(viewer.campaign) if viewer.gm else viewer)
    return sorted(found, key=lambda face: (name_order(face.called), key_of(face)))


@dataclass(frozen=True)
class Seen:
    """An NPC's part in one thread."""

    title: str
    posts: int
    first: str  # the posts' keys
    latest: str
    when: datetime


def seen_in(viewer: Viewer, face: Character) -> list[Seen]:
    """The latest first."""
    spans = list(
        appearances(viewer)
        .filter(character=face)
        .values("post__thread", "post__thread__title")
        .annotate(first=Min("post"), latest=Max("post"), posts=Count("post", distinct=True))
        .order_by("-latest")
    )
    ends = [span[end] for span in spans for end in ("first", "latest")]
    posts = Post.objects.only("key", "created").in_bulk(ends)
    return [
        Seen(
            span["post__thread__title"],
            span["posts"],
            posts[span["first"]].key,
            posts[span["latest"]].key,
            posts[span["latest"]].created,
        )
        for span in spans
    ]


@dataclass(frozen=True)
class Standing:
    """For a GM: what the players have of an NPC."""

    npc: Character  # for a squad, its first member
    known_by: list[str]  # the players and readers who can look it up
    everyone: bool
    old_names: list[str]  # by which any of them still know it
    html: str  # its description


def standing(viewer: Viewer, member: Character) -> Standing:
    campaign, npc = viewer.campaign, squads.rows_of(member)[0]

    def called(seat: Seat | None) -> str:
        names = faces(Viewer(campaign, seat)).filter(pk=npc.pk).values_list("called", flat=True)
        return names.first() or ""

    names, known_by = {called(None)}, []
    everyone = any(names)
    if not everyone and npc.face != Character.Face.CONCEALED:
        met = Appearance.objects.filter(character=npc).exists()
        for seat in campaign.seats.order_by("number") if met else ():
            if seat.active and not seat.gm and (name := called(seat)):
                names.add(name)
                known_by.append(seat.name)
    old_names = sorted(names - {"", npc.squad or npc.name})
    return Standing(npc, known_by, everyone, old_names, description_of(viewer, npc)[1])


def description_of(viewer: Viewer, npc: Character) -> tuple[Page | None, str]:
    page = pages(viewer).filter(kind=Page.Kind.FACE, character=npc).first()
    return page, html_of(viewer, [page])[page.pk] if page else ""
