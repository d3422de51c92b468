"""The site's addresses, from the names of its routes."""

from functools import cache, lru_cache
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.urls import reverse

_BLANK = 7_777_777_777  # every route's converters accept it


@cache
def _pattern(name: str, count: int) -> str:
    return reverse(name, args=[_BLANK] * count).replace("%", "%%").replace(str(_BLANK), "%s")


@lru_cache(maxsize=2048)
def to(name: str, *args: int | str) -> str:
    """Django's `reverse`, done once for each route: a page has too many links to do it for each."""
    return _pattern(name, len(args)) % tuple(quote(str(each), safe="") for each in args)


def thread_end(slug: str, number: int) -> str:
    """The reply box, under a thread's last post."""
    return f"{to('thread', slug, number)}?page=last#composer"


def my_move(slug: str, number: int, card: int | None, *, unread: bool) -> str:
    """The first unread post, or with none the reply box. `card` is the test whose move it opens."""
    chosen = f"card={card}" if card else ""
    query = chosen if unread else f"page=last&{chosen}".rstrip("&")
    address = f"{to('thread', slug, number)}?{query}".rstrip("?")
    return f"{address}#{'unread' if unread else 'composer'}"


def my_move_later(slug: str, number: int, card: int | None) -> str:
    """Leads to `my_move`, by what is unread when it is followed."""
    return to("my-move", slug, number) + (f"?card={card}" if card else "")


def campaign_picture(slug: str, key: str) -> str:
    """Empty if it has none."""
    return key and to("campaign-picture", slug, key)


def image_prefix(slug: str) -> str:
    """How the addresses of a campaign's images begin."""
    return to("image", slug, "key").removesuffix("key/")


def named(slug: str) -> str:
    """Where a `[[Name]]` leads, once `?name=` is added."""
    return to("named", slug)


def site() -> str:
    """What makes an address whole, outside a request."""
    return settings.SITE_URL or "http://127.0.0.1:8000"


def ascii_site() -> str:
    """`site`, for a header."""
    url = urlsplit(site())
    host, colon, port = url.netloc.partition(":")
    return f"{url.scheme}://{host.encode('idna').decode()}{colon}{port}"
