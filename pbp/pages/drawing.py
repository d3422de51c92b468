"""Small pieces of HTML that templates and code both use."""

from datetime import datetime
from functools import cache
from html import escape

from django.templatetags.static import static
from django.utils import timezone
from django.utils.safestring import SafeString

from pbp.keys import long_key


class Clock:
    """Times in the reader's zone."""

    def __init__(self) -> None:
        self._zone, self._year = timezone.get_current_timezone(), timezone.now().year

    def when(self, moment: datetime) -> SafeString:
        local = moment.astimezone(self._zone)
        year = "" if local.year == self._year else " %Y"
        words = local.strftime(f"%a {local.day} %b{year}, %H:%M")
        return SafeString(f'<time datetime="{local.isoformat(timespec="seconds")}">{words}</time>')


def form_tokens(csrf_token: str) -> SafeString:
    """The hidden fields of a form that changes something: against forgery, and against repeats."""
    return SafeString(
        f'<input type="hidden" name="csrfmiddlewaretoken" value="{escape(csrf_token)}">'
        f'<input type="hidden" name="once" value="{long_key()}">'
    )


@cache
def icon(name: str) -> SafeString:
    place = escape(f"{static('vendor/lucide/icons.svg')}#{name}")
    return SafeString(f'<svg class="icon" aria-hidden="true"><use href="{place}"></use></svg>')


def portrait(campaign_url: str, name: str, image: str = "") -> SafeString:
    if image:
        source = escape(f"{campaign_url}i/{image}/")
        return SafeString(
            f'<img class="portrait" src="{source}" alt="" width="44" height="44" loading="lazy">'
        )
    hue, initial = sum(map(ord, name)) % 6, escape(name[:1].upper())
    return SafeString(f'<span class="portrait hue-{hue}" aria-hidden="true">{initial}</span>')
