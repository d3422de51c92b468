"""The line or two of a post that concern one reader, for their notice."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

from pbp.queries.excerpts import WithoutSpoilers

BEFORE, LENGTH = 45, 140
_SENTENCE_END = re.compile(r"[.!?…][\"”’)]* |[。！？]")
_QUESTION = re.compile(r"[?？][\"”’)]*")


@dataclass
class Stretch:
    """The words of one part of a post, and the names that it mentions, by where each stands."""

    text: str
    mentions: dict[int, str] = field(default_factory=dict)


class _Reader(WithoutSpoilers):
    """Also drops secrets' labels and languages' marks, and notes mentions outside quotes."""

    def __init__(self) -> None:
        super().__init__()
        self.mentions: list[tuple[int, str]] = []  # how many pieces come before each, and its name
        self._next = ""  # the class of the element that the next words begin
        self._quotes = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        super().handle_starttag(tag, attrs)
        self._next = (dict(attrs).get("class") or "").partition(" ")[0]
        self._quotes += tag == "blockquote"

    def handle_endtag(self, tag: str) -> None:
        super().handle_endtag(tag)
        self._next = ""
        self._quotes -= tag == "blockquote"

    def handle_data(self, data: str) -> None:
        if self._next == "mention" and not self._quotes:
            self.mentions.append((len(self.pieces), data.removeprefix("@")))
        if self._next not in ("secret-to", "unknown-language"):
            super().handle_data(data)


def stretches(parts: Sequence[str]) -> list[Stretch]:
    """From the HTML of a whole post, since a spoiler can open in one part and close in another."""
    reader, found = _Reader(), []
    for html in parts:
        reader.feed(html)
        starts = [0]
        for piece in reader.pieces:
            starts.append(starts[-1] + len(piece))
        found.append(Stretch("".join(reader.pieces), {starts[n]: to for n, to in reader.mentions}))
        reader.pieces, reader.mentions = [], []
    return found


def cut(text: str, length: int = LENGTH) -> str:
    text = " ".join(text.split())
    if len(text) <= length:
        return text
    end = text.rfind(" ", length - 30, length)  # some scripts have no spaces
    return f"{text[: end if end > 0 else length - 1]}…"


def _from(text: str, at: int, before: int = BEFORE) -> str:
    """From a little before this place: the start of its sentence, if that is near."""
    lead = re.sub(r"\s+", " ", text[:at]).lstrip()
    if len(lead) > before:
        near = lead[-before:]
        ends = [found.end() for found in _SENTENCE_END.finditer(near)]
        lead = near[ends[-1] :] if ends else f"…{near[near.find(' ') + 1 :]}"
    return cut(lead + text[at:])


def round_mention(
    post: Sequence[Stretch], naming: Collection[int], is_me: Callable[[str], bool]
) -> str:
    """`naming` are the places in `post` of the parts that mention the reader."""
    found, start = [], 0
    for index, stretch in enumerate(post):
        if index in naming:
            found += [(start + at, name) for at, name in stretch.mentions.items()]
        start += len(stretch.text)
    # After a change of name none may fit, and then the first is the best guess.
    mine = next((at for at, name in found if is_me(name)), found[0][0] if found else 0)
    return _from("".join(stretch.text for stretch in post), mine)


def question(post: Sequence[Stretch], name: str) -> str:
    """What a post asks: where it last names who is asked, or its last question, or its end."""
    text = " ".join("".join(stretch.text for stretch in post).split())
    first_name = re.escape(name.partition(" ")[0])
    if named := list(re.finditer(rf"(?<!\w){first_name}(?!\w)", text)):
        return _from(text, named[-1].start())
    end = max((found.end() for found in _QUESTION.finditer(text)), default=len(text))
    return _from(text, max(end - 2, 0), LENGTH - BEFORE)
