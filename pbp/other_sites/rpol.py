"""Saved pages of RolePlay onLine."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone

from selectolax.lexbor import LexborNode

from pbp.other_sites.body import ROOM_FOR_PARTS, Body
from pbp.other_sites.converting import Converter, Dialect
from pbp.other_sites.pages import Page, words
from pbp.other_sites.records import OldThread, Record

KEY, NAME = "rpol", "RPoL"
POSTS = "div.message:has(.messagebody)"

_DOUBT = (
    "RPoL shows a GM every private line, language and group's thread, and does not mark them all."
)
_DIALECT = Dialect(
    NAME,
    dropped=".systemmessage",
    quote="blockquote, .quote",
    spoiler="details, .spoiler",
    dice=".old-dice",
)
_COLOURS = {"red", "orange", "aqua", "blue", "darkblue", "green", "darkgreen", "brown", "purple"}
_COLOURS |= {"yellow", "pink"}
_HARMLESS = _COLOURS | {"helphover", "systemmessage", "quote", "spoiler", "small"}
_PRIVATE = re.compile(r"\b(?:(?:Private|Secret) to|Language) [^:\n]{1,300}:")
_ROLLED = re.compile(r"\d:\d\d, [^:]{1,30}: .{1,200} rolled .{1,200} using ")
_OFFSET = re.compile(r"\(GMT([+-](?:1[0-4]|\d)(?:\.\d+)?)\)")


def read(page: Page) -> Iterator[Record]:
    thread = _thread(page)
    if offset := _OFFSET.search(page.text("header .time")):
        page.zone = timezone(timedelta(hours=float(offset[1])))
    converter = Converter(_DIALECT, page.file, "https://rpol.net/")
    for post in page.tree.css(POSTS):
        content, body = post.css(".messagebody")[0], Body()
        number = page.number("^msg#$", content.id, "its messages' numbers")
        secrets = list(_secrets(content))
        _mark_looks(content)
        converter.write(body, content, secrets)
        author, time = words(post.css_first(".messageauthor")), _time(page, post)
        yield from body.posts(thread, str(number), number * ROOM_FOR_PARTS, author, "", time)


def _thread(page: Page) -> OldThread:
    """A post may link to other threads, so only the page's own links are asked."""
    link = page.attribute("a[href*='gi='][href*='ti=']:not(.messagebody a)", "href")
    game = page.number("[?&]gi=#", link, "which game it is")
    number = page.number("[?&]ti=#", link, "which thread it is")
    is_private = page.tree.css_first(".messageheader a[href*='priv=1'], #pagenav a[href*='priv=1']")
    title = page.text(".threadheader h1").removesuffix(".") or page.text("title")
    return OldThread(KEY, f"{game} {number}{' private' if is_private else ''}", title, _DOUBT)


def _time(page: Page, post: LexborNode) -> datetime:
    rolls = post.css_first(".messagedetails a[href*='timestamp=']")
    if exact := rolls and re.search(r"timestamp=([1-3][0-9]{9})\b", rolls.attributes["href"] or ""):
        return datetime.fromtimestamp(int(exact[1]), UTC)
    details = post.css_first(".authoringdetails")
    # Its children hold the character's own lines, which could look like a date.
    return page.time(None, details.text(deep=False, separator=" ").strip() if details else "")


def _secrets(content: LexborNode) -> Iterator[LexborNode]:
    """Whatever has a class that is not known to be harmless, and whatever follows a label."""
    for node in content.css("[class]"):
        classes = set((node.attributes["class"] or "").split())
        if node.mem_id != content.mem_id and classes - _HARMLESS:
            yield node
    after_a_label = False
    for child in content.iter(include_text=True):
        text = child.text() if child.is_element_node else child.text_content or ""
        if label := _PRIVATE.search(text):
            holds_its_line = child.is_element_node and text[label.end() :].strip()
            after_a_label = after_a_label or not holds_its_line
        if label or after_a_label:
            yield child


def _mark_looks(content: LexborNode) -> None:
    for span in content.css("span[class]"):
        if (name := span.attributes["class"]) in _COLOURS:
            span.attrs["color"] = name
            if _ROLLED.search(span.text(deep=False)):
                span.attrs["class"] = "old-dice"
