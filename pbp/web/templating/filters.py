"""Small functions that templates call."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from django.http import HttpRequest
from django.utils import timezone
from django.utils.safestring import SafeString
from markupsafe import escape

from games.fields import Option
from pbp import markup

HUES = 6  # the classes hue-0 to hue-5 in site.css


def iso(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


def day_and_time(moment: datetime) -> str:
    """Such as "Fri 3 May, 18:05". The year is given only if it is not this one."""
    year = "" if moment.year == datetime.now(UTC).year else " %Y"
    return moment.strftime(f"%a {moment.day} %b{year}, %H:%M")


def recent_time(moment: datetime) -> str:
    """As short as its age allows: "18:05", "Fri 18:05", "3 May" or "3 May 2024"."""
    today = datetime.now(moment.tzinfo).date()
    days = (today - moment.date()).days
    if 0 <= days < 7:
        return moment.strftime("%a %H:%M" if days else "%H:%M")
    return moment.strftime(f"{moment.day} %b" + ("" if moment.year == today.year else " %Y"))


def days_ago(moment: datetime) -> str:
    """No finer than a day."""
    days = (timezone.now().astimezone(moment.tzinfo).date() - moment.date()).days
    if days < 2:
        return "yesterday" if days == 1 else "today"
    if days < 14:
        return f"{days} days ago"
    return f"{days // 7} weeks ago" if days < 61 else f"{days // 30} months ago"


def hue(name: str) -> int:
    return sum(map(ord, name)) % HUES


def percent(chance: float) -> str:
    """Never rounds a real chance to certainty."""
    text = f"{chance * 100:.1f}".removesuffix(".0")
    if text == "0" and chance > 0:
        return "under 0.1%"
    return "over 99.9%" if text == "100" and chance < 1 - 1e-12 else f"{text}%"


def prose(text: str) -> SafeString:
    """Markdown that was checked for secrets and rolls when it was saved."""
    return SafeString(markup.render_stored(text))


def options(choices: Iterable[Option], chosen: Collection[str]) -> SafeString:
    """Inside a `<select>`. A template's loop would take several times as long over hundreds."""
    tags = []
    for each in choices:
        state = " disabled" if each.blocked else " selected" if each.value in chosen else ""
        value = each.value if each.value.isalnum() else escape(each.value)
        label = f"{each.label} ({each.blocked})" if each.blocked else each.label
        tags.append(f'<option value="{value}"{state}>{escape(label)!s}</option>')
    return SafeString("".join(tags))


def numbered_options(names: Iterable[tuple[int, str]], chosen: str) -> SafeString:
    """As `options`, for names by their numbers."""
    tags = [
        f'<option value="{n}"{" selected" if str(n) == chosen else ""}>{escape(name)!s}</option>'
        for n, name in names
    ]
    return SafeString("".join(tags))


def querystring(request: HttpRequest, **changes: object) -> str:
    """The request's own, with these names set, or left out if they are None."""
    query = request.GET.copy()
    for name, value in changes.items():
        if value is None:
            query.pop(name, None)
        else:
            query[name] = str(value)
    return f"?{query.urlencode()}" if query or request.GET else ""
