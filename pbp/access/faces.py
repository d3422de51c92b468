"""Which NPCs a viewer may look up, and by what name. Their sheets stay the GMs'."""

from __future__ import annotations

from typing import Any

from django.db.models import Case, Exists, F, Min, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce, NullIf

from pbp.access.seats import Viewer
from pbp.access.story import in_sight
from pbp.characters.models import Character
from pbp.faces.models import Appearance

Face = Character.Face
_NAME = Coalesce(NullIf("squad", Value("")), "name")


def appearances(viewer: Viewer) -> QuerySet[Appearance]:
    return Appearance.objects.filter(
        in_sight(viewer, "post__thread", None),
        viewer.admitted("post__audience"),
        viewer.unspared("post__"),
        Q(line=None) | viewer.admitted("line__audience"),
    )


def knows(viewer: Viewer, path: str = "") -> Q:
    """Whether a player may look up the NPC that `path` leads to, as "character__" does."""
    seen = Exists(appearances(viewer).filter(character=OuterRef(f"{path}pk")))
    shown, when_met = ((f"{path}face", each) for each in (Face.SHOWN, Face.WHEN_MET))
    return Q(shown) | Q(when_met, seen)


def faces(viewer: Viewer) -> QuerySet[Any]:
    """NPCs whom the viewer has met or been shown; for a GM, all. A squad is its first member.

    Each has `called`, the only name to show: a player learns a new one when it is next used.
    """
    npcs = Character.objects.filter(campaign=viewer.campaign, npc=True).defer("sheet", "orders")
    firsts = npcs.exclude(squad="").values("squad").annotate(first=Min("number")).values("first")
    npcs = npcs.filter(Q(squad="") | Q(number__in=firsts))
    if viewer.gm:
        return npcs.annotate(called=_NAME)
    seen = appearances(viewer).filter(character=OuterRef("pk"))
    latest = Subquery(seen.order_by("-post_id").values("name")[:1])
    called = Case(When(shown_as=_NAME, then=F("shown_as")), default=Coalesce(latest, "shown_as"))
    return npcs.filter(knows(viewer)).annotate(called=called)
