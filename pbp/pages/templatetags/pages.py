"""Tags that every template has."""

from datetime import datetime

from django import template
from django.utils.safestring import SafeString

from pbp import markup
from pbp.pages import drawing

register = template.Library()
register.simple_tag(drawing.icon, name="icon")
register.simple_tag(drawing.portrait)


@register.simple_tag(takes_context=True)
def form_tokens(context: template.Context) -> SafeString:
    return drawing.form_tokens(str(context.get("csrf_token", "")))


@register.filter
def when(moment: datetime) -> SafeString:
    return drawing.Clock().when(moment)


@register.filter
def percent(chance: float) -> str:
    """Never rounds a real chance to certainty."""
    text = f"{chance * 100:.1f}".removesuffix(".0")
    if text == "0" and chance > 0:
        return "under 0.1%"
    return "over 99.9%" if text == "100" and chance < 1 - 1e-12 else f"{text}%"


@register.filter
def prose(text: str) -> SafeString:
    """Markdown that was checked for secrets and rolls when it was saved."""
    return SafeString(markup.render(text))
