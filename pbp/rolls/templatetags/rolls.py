from collections.abc import Sequence

from django import template
from django.utils.safestring import SafeString

from games.core import Rolled
from pbp import access
from pbp.access import Viewer
from pbp.rolls import actions, drawing
from pbp.threads.models import Post

register = template.Library()
register.simple_tag(drawing.card, name="roll_card")


@register.simple_tag
def dice_of(rolled: Rolled | None, lenders: Sequence[str] = ()) -> SafeString:
    """A roll's dice alone, for a test's card."""
    if not rolled:
        return SafeString()
    return drawing.tray(drawing.scored(rolled.notation, rolled.faces).dice, tuple(lenders))


@register.inclusion_tag("rolls/_menu_items.html")
def roll_menu_items(viewer: Viewer, post: Post) -> dict[str, object]:
    entry = access.unsealed_entries(viewer).filter(post=post).first()
    return {
        "url": entry and f"{viewer.campaign.url}rolls/{entry.n}/",
        "may_reveal": entry and actions.may_reveal(viewer, entry),
        "may_void": entry and viewer.gm and not entry.voided,
    }
