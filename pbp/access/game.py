"""Which sheets, rolls, tests and waits a viewer may see."""

from __future__ import annotations

from django.db.models import (
    QuerySet,
)

from pbp import audience
from pbp.access.seats import Viewer
from pbp.access.story import in_sight
from pbp.campaigns.models import Change
from pbp.characters.models import Character, KeptNpc
from pbp.play.models import Procedure, Wait
from pbp.rolls.models import Entry
from pbp.threads.models import Thread


def characters(viewer: Viewer) -> QuerySet[Character]:
    """Those whose sheets the viewer may read."""
    everyone = Character.objects.filter(campaign=viewer.campaign)
    return everyone if viewer.gm else everyone.filter(npc=False)


def library(user_id: int | None, game: str = "") -> QuerySet[KeptNpc]:
    """An account's own, which nobody else ever sees."""
    kept = KeptNpc.objects.filter(user=user_id)
    return kept.filter(game=game) if game else kept


def sheet_changes(viewer: Viewer, character: Character) -> QuerySet[Change]:
    changes = Change.objects.filter(
        campaign=viewer.campaign, kind="character", target=str(character.number), field="sheet"
    )
    return changes if viewer.gm or not character.npc else changes.none()


def entries(viewer: Viewer) -> QuerySet[Entry]:
    """Every entry, for its header. The rest of one is only for whom `viewer.sees` its audience."""
    return Entry.objects.filter(campaign=viewer.campaign)


def unsealed_entries(viewer: Viewer) -> QuerySet[Entry]:
    return entries(viewer).filter(viewer.admitted())


def procedures(viewer: Viewer) -> QuerySet[Procedure]:
    return Procedure.objects.filter(
        in_sight(viewer, "thread", None), campaign=viewer.campaign, open=True
    )


def waits(viewer: Viewer, thread: Thread | None = None) -> QuerySet[Wait]:
    standing = Wait.objects.exclude(viewer.admitted("answered"))
    return standing.filter(in_sight(viewer, "thread", thread), viewer.admitted())


def possible_waits(viewer: Viewer) -> QuerySet[Wait]:
    """Without its game no move can be made, though a post can still be answered."""
    every = waits(viewer)
    return every.filter(procedure__isnull=True) if viewer.campaign.game_missing else every


def is_revealable(viewer: Viewer, entry: Entry) -> bool:
    """Only the game reveals what is sealed from the GMs, such as a hand of cards."""
    return viewer.sees(entry.audience) and audience.GMS in entry.audience


def may_reveal_roll(viewer: Viewer, entry: Entry) -> bool:
    own = viewer.plays and viewer.seat is not None and viewer.seat.roller == entry.roller
    return (viewer.gm or own) and not viewer.borrowed and is_revealable(viewer, entry)
