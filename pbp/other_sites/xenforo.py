"""Saved pages of XenForo 2."""

from collections.abc import Iterator

from pbp.other_sites.converting import Converter, Dialect
from pbp.other_sites.pages import SIGNED_IN, Page, in_order_of_time, post_body, words
from pbp.other_sites.records import LeftOut, OldThread, Record

KEY, NAME = "xenforo", "XenForo"
POSTS = "article.message--post, article.message--article"

_DIALECT = Dialect(
    NAME,
    dropped=(
        ".bbCodeBlock-expandLink, .bbCodeBlock-shrinkLink, .bbCodeBlock--code > .bbCodeBlock-title,"
        ".js-unfurl-figure, .js-unfurl-desc, .js-unfurl-favicon, .bbCodeSpoiler-button i,"
        ".file-meta, .file-typeIcon, .message-attachments > h4"
    ),
    folded=".bbCodeSpoiler-content",
    quote="blockquote, .bbCodeBlock--quote",
    spoiler="details, .bbCodeSpoiler",
    inline_spoiler=".bbCodeInlineSpoiler",
    title="summary, .bbCodeSpoiler-button, .bbCodeBlock--quote > .bbCodeBlock-title",
    dice=".dice_outer, .bbCodeBlock--dice",
)
# An author's own details may hold a time too: when they joined.
_TIMES = (".message-attribution time", "header time", "time.u-dt", "header a")
_WITHHELD = ".messageNotice--moderated, .messageNotice--deleted, .message--deleted, .is-deleted"


def read(page: Page) -> Iterator[Record]:
    thread = _thread(page)
    converter = Converter(_DIALECT, page.file, page.address)
    for post in page.tree.css(POSTS):
        if not (content := post.css_first(".message-body .bbWrapper")):
            yield LeftOut("posts with nothing to show")
            continue
        number = page.number("post-#", post.id, "its posts' numbers")
        author = post.attributes.get("data-author") or words(post.css_first(".message-name"))
        time = page.time(next(filter(None, map(post.css_first, _TIMES)), None))
        withheld = post.css_first(_WITHHELD) is not None
        extras = post.css(".message-attachments, .dice_outer:not(.bbWrapper *)")
        body = post_body(converter, post, content, extras, withheld=withheld)
        yield from body.posts(thread, str(number), in_order_of_time(time, number), author, "", time)


def _thread(page: Page) -> OldThread:
    number = page.number(r"threads/(?:[^/]*\.)?#(?:/|$)", page.address, "which thread it is")
    for label in page.tree.css("h1.p-title-value .label"):
        label.insert_after(" ")
    title = page.text("h1.p-title-value") or page.text("title")
    signed_out = page.tree.css_first("html[data-logged-in=false], .p-navgroup--guest")
    key = f"{page.site('threads/')} {number}"
    return OldThread(KEY, key, title, "" if signed_out else SIGNED_IN)
