"""A saved page, and what the readers of all such pages need of one."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo

from selectolax.lexbor import LexborNode

from games.refusal import Refusal
from pbp.other_sites import hiding, literal, times, weighing
from pbp.other_sites.body import PARAGRAPH, ROOM_FOR_PARTS, SECRET, Body
from pbp.other_sites.converting import Converter
from pbp.other_sites.files import File
from pbp.other_sites.records import LeftOut

SIGNED_IN = (
    "A page saved while signed in does not say who else could read the thread, "
    "and a forum's add-ons can hide text without marking it."
)
_SITE = r"https?://(?:www\.)?([^?#]*?)/(?:index\.php|viewtopic\.php|{})"


class Page:
    def __init__(self, file: File, zone: tzinfo) -> None:
        self.file = file
        self.zone = zone
        with file.open() as opened:
            self.tree = weighing.parse(opened.read(weighing.LARGEST_PAGE + 1), file.name)
        self.address = self.attribute("link[rel=canonical]", "href") or self.attribute(
            "meta[property='og:url']", "content"
        )
        self._guessed_times = 0

    def attribute(self, selector: str, name: str) -> str:
        node = self.tree.css_first(selector)
        return (node and node.attributes.get(name)) or ""

    def text(self, selector: str) -> str:
        return words(self.tree.css_first(selector))

    def lacks(self, what: str) -> Refusal:
        return Refusal(
            f"{self.file.name} does not show {what}. Save the thread's own page again, "
            "in the site's standard theme if it has several."
        )

    def number(self, pattern: str, text: str | None, what: str) -> int:
        """`pattern` holds `#` where the number stands."""
        if found := re.search(pattern.replace("#", r"([0-9]{1,12})(?![0-9])"), text or ""):
            return int(found[1])
        raise self.lacks(what)

    def site(self, threads: str) -> str:
        """The forum's address: what comes before its script, or before the pattern `threads`."""
        if found := re.match(_SITE.format(threads), self.address, re.I):
            return found[1].lower()[:150]
        raise self.lacks("its own address")

    def time(self, stamp: LexborNode | None, text: str = "", advice: str = "") -> datetime:
        """From a `time` element if there is one, or else from printed text."""
        exact = stamp and times.stamped(stamp.attributes.get("datetime") or "", self.zone)
        text = text or words(stamp)
        if found := exact or times.printed(text, self.zone):
            return found
        if found := times.relative(text, self.zone, self.file.saved):
            self._guessed_times += 1
            return found
        raise Refusal(
            f"{self.file.name} has a post dated “{text[:60]}”, which cannot be read for certain. "
            + (advice or "A date such as “26 May 2019 16:43” was expected.")
        )

    def remarks(self) -> Iterator[LeftOut]:
        if unread := self.tree.text().count("\ufffd"):
            what = "letters in an encoding that their page does not name (save it as “Complete”)"
            yield LeftOut(what, unread)
        if self._guessed_times:
            what = "exact dates of posts marked “Today” or the like (counted from the file's date)"
            yield LeftOut(what, self._guessed_times)


def words(node: LexborNode | None) -> str:
    return literal.name(node.text()) if node else ""


def in_order_of_time(time: datetime, number: int) -> int:
    """A copied post has a new number and its old time, and its forum shows it by time."""
    return (int(time.timestamp()) << 18 | number % 2**18) * ROOM_FOR_PARTS


def post_body(
    converter: Converter,
    post: LexborNode,
    content: LexborNode,
    attachments: Iterable[LexborNode],
    *,
    withheld: bool,
) -> Body:
    """`withheld` is for a post that only moderators saw."""
    body, holder = Body(), content
    while holder.mem_id != post.mem_id and holder.parent:
        holder = holder.parent
        withheld = withheld or hiding.is_unseen(holder.attributes)
    with body.inside(SECRET, when=withheld or hiding.is_named_private(post.attributes)):
        converter.write(body, content)
        # Nothing says which part of a post its attachments belong to.
        with body.inside(SECRET, when=body.has_secret):
            for attachment in attachments:
                body.gap(PARAGRAPH)
                converter.write(body, attachment)
    return body
