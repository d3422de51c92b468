"""The tags and filters of a game's Django templates. Each draws the site's own macro."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django import template
from django.template import Context, engines
from django.urls import resolve
from django.utils.safestring import SafeString

from games.core import Rolled
from pbp.access import Viewer
from pbp.queries.gm_queue import queued
from pbp.rolls.models import Entry
from pbp.threads.models import Post
from pbp.web.gm import tabs
from pbp.web.play.display import Buttons
from pbp.web.play.forms import Bound
from pbp.web.templating import filters

register = template.Library()
register.filter(filters.percent)
register.filter(filters.prose)
register.simple_tag(queued)


def _macro(file: str, name: str, *args: object) -> SafeString:
    jinja: Any = engines["jinja2"]
    return SafeString(getattr(jinja.env.get_template(f"macros/{file}.jinja").module, name)(*args))


def _slug(campaign_url: str) -> str:
    return str(resolve(campaign_url).kwargs["slug"])


@register.simple_tag
def icon(name: str) -> SafeString:
    return _macro("page", "icon", name)


@register.simple_tag
def portrait(campaign_url: str, name: str, image: str = "") -> SafeString:
    return _macro("page", "portrait", _slug(campaign_url) if image else "", name, image)


@register.filter
def when(moment: datetime) -> SafeString:
    return _macro("page", "when", moment)


@register.simple_tag(takes_context=True)
def form_tokens(context: Context) -> SafeString:
    return _macro("forms", "form_tokens", context.get("csrf_token", ""))


@register.filter
def controls(items: Iterable[Bound]) -> SafeString:
    return _macro("fields", "controls", items)


@register.simple_tag(takes_context=True)
def offers(context: Context, buttons: Buttons) -> SafeString:
    return _macro("buttons", "offers", buttons, context["csrf_token"])


@register.simple_tag
def attachments(buttons: Buttons) -> SafeString:
    return _macro("buttons", "attachments", buttons)


@register.simple_tag
def dice_of(rolled: Rolled | None, lenders: Sequence[str] = ()) -> SafeString:
    return _macro("dice", "dice_of", rolled, lenders)


@register.simple_tag
def roll_card(entry: Entry, campaign_url: str) -> SafeString:
    return _macro("dice", "roll_card", entry, _slug(campaign_url))


@register.simple_tag
def roll_menu_items(viewer: Viewer, post: Post) -> SafeString:
    return _macro("dice", "roll_menu_items", viewer, post)


@register.simple_tag(takes_context=True)
def gm_pages(context: Context) -> list[tabs.Link]:
    return tabs.gm_pages(context["request"], context["viewer"])
