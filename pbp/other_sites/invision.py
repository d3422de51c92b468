"""Saved pages of Invision Community 4 and 5."""

from collections.abc import Iterator

from pbp.other_sites.converting import Converter, Dialect
from pbp.other_sites.pages import SIGNED_IN, Page, in_order_of_time, post_body, words
from pbp.other_sites.records import LeftOut, OldThread, Record

KEY, NAME = "invision", "Invision Community"
POSTS = "article[id^=elComment_]"

_DIALECT = Dialect(
    NAME,
    dropped=".ipsSpoiler_header, [data-excludequote], [data-el=edited], .ipsQuote_citation i",
    folded=".ipsSpoiler_contents, .ipsQuote_contents, .ipsStyle_spoiler",
    spoiler="details, .ipsSpoiler, .ipsStyle_spoiler",
    title="summary, .ipsQuote_citation",
    dice="[class*=dice-roll], [class*=diceRoll], [class*=diceroll]",
)
_CONTENT = "[data-role=commentContent], .cPost_contentWrap > .ipsType_richText"
_WITHHELD = ".ipsModerated, [class*='--moderated'], a[href*='do=unhideComment']"
_AUTHORS = ("aside h3 a", "aside h3", ".ipsEntry__username", ".cAuthorPane_author")
_TIMES = (".ipsComment_meta time, .ipsEntry__date time", "time[datetime]:not(aside li time)")


def read(page: Page) -> Iterator[Record]:
    thread = _thread(page)
    converter = Converter(_DIALECT, page.file, page.address)
    for post in page.tree.css(POSTS):
        if not (content := post.css_first(_CONTENT)):
            yield LeftOut("posts with nothing to show")
            continue
        number = page.number("_#$", post.id, "its posts' numbers")
        author = next(filter(None, (words(post.css_first(each)) for each in _AUTHORS)), "")
        time = page.time(next(filter(None, map(post.css_first, _TIMES)), None))
        withheld = post.css_first(_WITHHELD) is not None
        body = post_body(converter, post, content, (), withheld=withheld)
        yield from body.posts(thread, str(number), in_order_of_time(time, number), author, "", time)


def _thread(page: Page) -> OldThread:
    number = page.number("/topic/#", page.address, "which topic it is")
    titles = ("h1.ipsType_pageTitle", "h1[data-ips-hook=title]", "h1", "title")
    title = next(filter(None, map(page.text, titles)), "")
    signed_out = page.tree.css_first("html[data-ips-guest], #elUserSignIn") and not (
        page.tree.css_first("#elUserLink, a[href*='/logout/']")
    )
    return OldThread(KEY, f"{page.site('topic/')} {number}", title, "" if signed_out else SIGNED_IN)
