"""Who may react to a post."""

from __future__ import annotations

from pbp.access.seats import Viewer
from pbp.campaigns.models import Campaign


def barred(viewer: Viewer, *, locked: bool, archived: bool) -> str:
    """Why the viewer may not react in such a thread; empty if they may. Readers may."""
    if viewer.seat is None:
        return "Only those at the table can react."
    if viewer.campaign.status == Campaign.Status.ENDED:
        return "This campaign has ended."
    if archived:
        return "This thread is archived."
    if viewer.gm:
        return ""
    if viewer.seat.muted:
        return "The GM has muted you in this campaign."
    return "The GM has locked this thread." if locked else ""
