"""The limit on the player characters who are in play in one party."""

from __future__ import annotations

from games.refusal import Refusal
from games.roster import MOST_IN_PARTY
from pbp.campaigns.models import Party
from pbp.characters.models import Character


def check(party: Party, joining: int) -> None:
    """Before they come into play there. A party stored past the limit can do all but grow."""
    if joining <= 0:
        return
    size = joining + party.characters.filter(npc=False, status=Character.Status.ACTIVE).count()
    if size > MOST_IN_PARTY:
        raise Refusal(
            f"A party can have {MOST_IN_PARTY} player characters in play, and this would give "
            f"“{party}” {size:,}. A GM can retire some, or move them to another party."
        )
