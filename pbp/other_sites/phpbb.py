"""Saved pages of phpBB 3, in prosilver or a theme made from it."""

from collections.abc import Iterator

from selectolax.lexbor import LexborNode

from pbp.other_sites.body import ROOM_FOR_PARTS
from pbp.other_sites.converting import Converter, Dialect
from pbp.other_sites.pages import SIGNED_IN, Page, post_body, words
from pbp.other_sites.records import LeftOut, OldThread, Record

KEY, NAME = "phpbb", "phpBB"
POSTS = "div.post[id^=p]:has(p.author)"

_DIALECT = Dialect(
    NAME,
    dropped=(
        ".codebox > p, .codebox > dt, .attachbox > dt, .spoilbtn, .spoiler-status,"
        "cite > .responsive-hide"
    ),
    folded=".spoilcontent, .spoiler-body, .spoiler_content",
    spoiler="details, div.spoiler, .spoilwrapper",
    inline_spoiler="span.spoiler",
    title="summary, cite",
    dice=".dicebox, .dice-roll, .phpbbstudio-dice",
)
_TITLE = "h2.topic-title a, #page-body h2 a[href*=viewtopic], h2 a[href*=viewtopic]"
_WITHHELD = ".unapproved, .deleted, [name^='action[approve'], [name^='action[restore']"
_DATE_ADVICE = (
    "In the forum's User Control Panel, under Board preferences, set the date format "
    "to Y-m-d H:i, and save the page again."
)


def read(page: Page) -> Iterator[Record]:
    thread = _thread(page)
    converter = Converter(_DIALECT, page.file, page.address)
    for post in page.tree.css(POSTS):
        content, byline = post.css_first(".content"), post.css("p.author")[0]
        if not content:
            yield LeftOut("posts with nothing to show")
            continue
        number = page.number("^p#$", post.id, "its posts' numbers")
        author = byline.css_first("strong, .username, .username-coloured")
        time = page.time(byline.css_first("time"), _date(byline, author), _DATE_ADVICE)
        name = words(author or post.css_first(".postprofile [class^=username]"))
        withheld = post.css_first(_WITHHELD) is not None
        body = post_body(converter, post, content, post.css(".attachbox"), withheld=withheld)
        yield from body.posts(thread, str(number), number * ROOM_FOR_PARTS, name, "", time)


def _date(byline: LexborNode, author: LexborNode | None) -> str:
    """What follows the name, which could itself look like a date."""
    text = words(byline)
    return text.partition(words(author) or "»")[2].rpartition("»")[2].strip() or text


def _thread(page: Page) -> OldThread:
    link = f"{page.address} {page.attribute(_TITLE, 'href')}"
    number = page.number("[?&]t=#", link, "which topic it is")
    # phpBB 3.0 does not give its address. Its titles start with the board's name.
    site = page.site("[^/]*$") if page.address else page.text("title").partition("•")[0].strip()
    signed_out = page.tree.css_first("a[href*='mode=login']") and not page.tree.css_first(
        "a[href*='mode=logout']"
    )
    title = page.text(_TITLE) or page.text("title")
    return OldThread(KEY, f"{site[:150]} {number}", title, "" if signed_out else SIGNED_IN)
