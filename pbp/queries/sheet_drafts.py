"""A seat's characters in the making."""

from __future__ import annotations

from games import making
from pbp.access import Viewer
from pbp.campaigns.models import Campaign
from pbp.writing.models import SheetDraft


def sheet_drafts(viewer: Viewer) -> list[SheetDraft]:
    """The viewer's own, newest first. A GM who views as a player sees none."""
    if viewer.seat is None or viewer.borrowed:
        return []
    return list(SheetDraft.objects.filter(seat=viewer.seat).order_by("-saved", "-pk"))


def made_so_far(campaign: Campaign, draft: SheetDraft) -> making.Made:
    game = campaign.rulebook
    settings = game.settings_type.model_validate(campaign.rules)
    sheet = game.sheet_type.model_validate(draft.sheet)
    return making.made(game, settings, draft.name, sheet, draft.answers, npc=draft.npc)


def origin_of(campaign: Campaign, draft: SheetDraft) -> dict[str, str]:
    """What it began from. Its address says so too, for when it has no row, or has lost it."""
    names = [pregen.name for pregen in campaign.rulebook.pregens]
    origin = {"from": str(names.index(draft.name))} if draft.name in names else {}
    return origin | ({"npc": "1"} if draft.npc else {})
