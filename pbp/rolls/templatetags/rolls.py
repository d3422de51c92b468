from collections.abc import Sequence

from django import template
from django.utils.safestring import SafeString

from games.core import Rolled
from pbp.rolls import drawing

register = template.Library()
register.simple_tag(drawing.card, name="roll_card")


@register.simple_tag
def dice_of(rolled: Rolled | None, lenders: Sequence[str] = ()) -> SafeString:
    """A roll's dice alone, for a test's card."""
    if not rolled:
        return SafeString()
    return drawing.tray(drawing.scored(rolled.notation, rolled.faces).dice, tuple(lenders))
