"""Saved pages of Gamers' Plane."""

from collections.abc import Iterator
from datetime import UTC

from selectolax.lexbor import LexborNode

from pbp.other_sites.body import PARAGRAPH, ROOM_FOR_PARTS, Body
from pbp.other_sites.converting import Converter, Dialect
from pbp.other_sites.pages import Page, words
from pbp.other_sites.records import OldThread, Record

KEY, NAME = "gamers_plane", "Gamers' Plane"
POSTS = ".postBlock[data-postid]"

_DOUBT = "A page of Gamers' Plane does not say which players could read its forum."
_NOTES = ".note, .private"
_DIALECT = Dialect(
    NAME,
    dropped=(
        ".postHeader, .postActions, .editInfoDiv, .rolls > h4, .oocText > div:first-child,"
        ".snippetBBCode, .abilityBBCode, .formBlockBBCode, .style, .createSheet, .ability_notesLink"
    ),
    # Only some of a hidden roll's parts are marked. A note that runs on into the next cell or
    # item is cut short by the browser, and what follows is not marked at all.
    secret=(
        f"{_NOTES}, .roll:has(.hidden), button:has(.eyeIcon.hidden), .pollQuestionResults,"
        f"table:has({_NOTES}), ul:has({_NOTES}), ol:has({_NOTES})"
    ),
    folded=".spoiler > .hidden",
    quote=".quote",
    spoiler=".spoiler",
    title=".spoiler > .tag, .quote > .quotee",
    ooc=".oocText",
    dice=".roll",
)
_THREAD = {"input[name=threadID]": "value", ".keepUnread": "data-threadid", "#forumSub": "href"}


def read(page: Page) -> Iterator[Record]:
    marks = " ".join(page.attribute(*place) for place in _THREAD.items())
    number = page.number("#", marks, "which thread it is")
    thread = OldThread(KEY, str(number), page.text("h1.headerbar") or page.text("title"), _DOUBT)
    # The site prints UTC, and its scripts then turn that into the reader's time.
    if not page.tree.css_first(".ng-scope"):
        page.zone = UTC
    converter = Converter(_DIALECT, page.file, "https://gamersplane.com/")
    for post in page.tree.css(POSTS):
        number = page.number("^#$", post.attributes["data-postid"], "its posts' numbers")
        time = page.time(None, words(post.css_first(".postedOn")))
        author, speaker = post.css_first(".posterName .username"), post.css_first(".charName")
        order = number * ROOM_FOR_PARTS
        body = _body(converter, post)
        yield from body.posts(thread, str(number), order, words(author), words(speaker), time)


def _body(converter: Converter, post: LexborNode) -> Body:
    """Rolls and cards follow `.post`, and so does its own text after tags that cross."""
    body = Body()
    for card in post.css(".cardWindow img, img.cardBack"):
        card.replace_with(f" {card.attributes.get('alt') or ''} ")
    for content in post.css(".postBody")[:1] or post.css(".post, .rolls"):
        body.gap(PARAGRAPH)
        converter.write(body, content)
    return body
