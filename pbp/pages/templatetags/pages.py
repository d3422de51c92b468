"""Tags that every template has."""

from datetime import datetime
from functools import cache

from django import template
from django.templatetags.static import static
from django.utils import timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString

from pbp import markup
from pbp.keys import long_key

register = template.Library()


@register.simple_tag(takes_context=True)
def form_tokens(context: template.Context) -> SafeString:
    """The hidden fields of a form that changes something: against forgery, and against repeats."""
    return format_html(
        '<input type="hidden" name="csrfmiddlewaretoken" value="{}">'
        '<input type="hidden" name="once" value="{}">',
        context.get("csrf_token", ""),
        long_key(),
    )


@cache
def _icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"></use></svg>',
        static("vendor/lucide/icons.svg"),
        name,
    )


@register.simple_tag
def icon(name: str) -> SafeString:
    return _icon(name)


@register.filter
def when(moment: datetime) -> SafeString:
    """A time in the reader's zone."""
    local = moment.astimezone(timezone.get_current_timezone())
    year = "" if local.year == timezone.now().year else f" {local.year}"
    return SafeString(
        f'<time datetime="{local.isoformat(timespec="seconds")}">'
        f"{local:%a} {local.day} {local:%b}{year}, {local:%H:%M}</time>"
    )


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


@register.simple_tag
def portrait(campaign_url: str, name: str, image: str = "") -> SafeString:
    if image:
        return format_html(
            '<img class="portrait" src="{}i/{}/" alt="" width="44" height="44" loading="lazy">',
            campaign_url,
            image,
        )
    return format_html(
        '<span class="portrait hue-{}" aria-hidden="true">{}</span>',
        sum(map(ord, name)) % 6,
        name[:1].upper(),
    )
