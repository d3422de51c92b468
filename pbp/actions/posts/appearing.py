"""Recording which NPCs appear in a new post."""

from __future__ import annotations

from collections.abc import Sequence

from django.db.models import Q

from pbp.faces.appearances import HEAD_COUNT, Troupe
from pbp.faces.models import Appearance
from pbp.ledger import Act
from pbp.threads.models import Part, Post


def record(act: Act, post: Post, lines: Sequence[Part]) -> None:
    speaker = post.character.number if post.character and post.character.npc else None
    numbers = {number for line in lines for number in line.characters}
    numbers |= {speaker} if speaker else set()
    counted = any(HEAD_COUNT in line.text for line in lines)
    if not (numbers or counted):
        return
    everyone = act.campaign.characters
    squads = Q() if counted else Q(squad__in=everyone.filter(number__in=numbers).values("squad"))
    troupe = Troupe(everyone.filter(Q(number__in=numbers) | (squads & ~Q(squad=""))))
    spoke = {troupe.columns(troupe.npcs[speaker])} if speaker else set()
    # One line for each audience is enough, and none where they spoke.
    found: dict[tuple[int, str, str], Part | None] = {(*each, ""): None for each in spoke}
    for line in lines:
        for each in troupe.named_in(line.text, line.characters, by_gm=act.viewer.gm) - spoke:
            found.setdefault((*each, line.audience), line)
    Appearance.objects.bulk_create(
        Appearance(character_id=character, name=name, post=post, line=line)
        for (character, name, _), line in found.items()
    )
