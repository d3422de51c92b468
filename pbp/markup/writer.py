"""The last pass: write the tree as HTML, cut wherever the audience changes.

A secret's HTML ends with the same elements open as when it began, so any secret can be left out.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from html import escape
from itertools import accumulate

import nh3

from pbp.markup.elements import container
from pbp.markup.languages import SPEECH
from pbp.markup.limits import MAX_HTML, too_much_html
from pbp.markup.people import Audience
from pbp.markup.tree import (
    ASIDE,
    ASIDE_BOX,
    SPACE,
    SPOILER,
    Block,
    Box,
    Element,
    Leaf,
    Line,
    Secret,
    Styles,
)

_CUT = "<!---->"
_LABEL = '<span class="secret-to">Secret'
_LANGUAGE_LABEL = '<span class="secret-to">In '
_SHARED = ", who has shared it"
_TO_THE_GM = re.compile(f"({_LABEL} for [^<]*the GM)({_SHARED})?(?=: </span>)")
_IN_LINE = Element.of("span", 'class="secret"')
_SPEECH_IN_LINE = Element.of("span", SPEECH)
_STRUCK = Element.of("s")
_CLOSING_PUNCTUATION = tuple(".,;:!?)…”")
TAGS = {
    *("p", "br", "hr", "div", "span", "blockquote", "cite", "details", "summary", "pre"),
    *("code", "strong", "em", "u", "s", "sub", "sup", "a", "img", "ul", "ol", "li"),
    *("h3", "h4", "h5", "h6", "table", "thead", "tbody", "tr", "th", "td"),
}
ATTRIBUTES = {
    "*": {"class", "dir", "tabindex"},
    "a": {"href", "title"},
    "img": {"src", "alt", "loading"},
    "ol": {"start", "type"},
    "li": {"value"},
}
# All text is escaped as it is written; this is a second guard.
CLEANER = nh3.Cleaner(
    tags=TAGS,
    attributes=ATTRIBUTES,
    url_schemes={"http", "https", "mailto"},
    link_rel="nofollow noopener noreferrer",
    strip_comments=False,
)


@dataclass(frozen=True, slots=True)
class Part:
    """A stretch of a post with one audience. A reader gets the parts they may see, joined."""

    html: str
    text: str
    excerpt: str
    seats: frozenset[int] | None = None  # None is public
    characters: frozenset[int] = frozenset()
    secret: int | None = None
    mentions: frozenset[int] = frozenset()
    images: tuple[str, ...] = ()
    within: tuple[int, ...] = ()  # the secrets round this one; it must not be shown without them
    in_character: bool = True  # false if it says nothing but asides, and what they quote
    spoken: bool = False  # in a language, and within no other secret


class _Voice(Enum):
    OWN = auto()
    ASIDE = auto()
    QUOTED = auto()


@dataclass(slots=True)
class _Stretch:
    audience: Audience | None
    html: list[str] = field(default_factory=list)
    text: list[str] = field(default_factory=list)
    excerpt: list[str] = field(default_factory=list)
    leaves: list[Leaf] = field(default_factory=list)
    voices: set[_Voice] = field(default_factory=set)

    def part(self, html: str, with_asides: set[Audience | None]) -> Part:
        to = self.audience
        only_quotes = _Voice.QUOTED in self.voices and with_asides.isdisjoint({None, to})
        return Part(
            html,
            " ".join("".join(self.text).split()),
            " ".join("".join(self.excerpt).split()),
            to.seats if to else None,
            to.characters if to else frozenset(),
            to.index if to else None,
            frozenset(leaf.mention for leaf in self.leaves if leaf.mention is not None),
            tuple(dict.fromkeys(leaf.image for leaf in self.leaves if leaf.image)),
            to.within if to else (),
            _Voice.OWN in self.voices or only_quotes,
            bool(to and to.language and not to.within),
        )


def revealed(html: str) -> str:
    """A secret part's HTML, labelled as one that the GM has since shown to everyone."""
    label = '<span class="secret-to revealed">Revealed; it was '
    html = _TO_THE_GM.sub(r"\1", html)
    return html.replace(_LABEL, f"{label}secret").replace(_LANGUAGE_LABEL, f"{label}in ")


def shared(html: str) -> str:
    """A secret part's HTML, labelled as one that the GM has shown to someone else."""
    return _TO_THE_GM.sub(rf"\1{_SHARED}", html)


def is_shared(html: str) -> bool:
    return any(mark for _, mark in _TO_THE_GM.findall(html))


def _label(audience: Audience) -> str:
    if audience.language:
        return f"{_LANGUAGE_LABEL}{escape(audience.language)}: </span>"
    names = escape(", ".join(audience.names))
    return f"{_LABEL} for {names} and the GM: </span>" if names else f"{_LABEL} for the GM: </span>"


def _shared(first: Styles, second: Styles) -> int:
    """How many elements the two start with in common."""
    if first == second:
        return len(first)
    pairs = enumerate(zip(first, second, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(first), len(second)))


def _carried(gaps: Iterable[str]) -> list[str]:
    """A secret that touches another needs a space of its own, for those who see only it."""

    def carry(earlier: str, gap: str) -> str:
        return gap or (earlier and SPACE)

    return list(accumulate(gaps, carry))


def _folds(element: Element) -> bool:
    return element.end == "</details>"


class _Writer:
    def __init__(self) -> None:
        self.stretches: list[_Stretch] = []
        self._audience: Audience | None = None
        self._open: Styles = ()  # the paragraph being written, and the styles open in it
        self._folded = 0
        self._voice = _Voice.OWN
        self._size = 0

    def _write(self, html: str, text: str = "") -> None:
        if not html:
            return
        self._size += len(html)
        if self._size > 2 * MAX_HTML:  # early, and loosely: cleaning it will change its size
            raise too_much_html(MAX_HTML)
        if not self.stretches or self.stretches[-1].audience is not self._audience:
            self.stretches.append(_Stretch(self._audience))
        stretch = self.stretches[-1]
        stretch.html.append(html)
        if text:
            stretch.text.append(text)
            stretch.excerpt.append(" " if self._folded or SPOILER in self._open else text)

    def _said(self, styles: Styles) -> None:
        """Note whose words were just written."""
        aside = self._voice is _Voice.OWN and ASIDE in styles
        self.stretches[-1].voices.add(_Voice.ASIDE if aside else self._voice)

    def _inside(self, boxes: Styles, blocks: list[Block], styles: Styles) -> None:
        """The outermost quote or aside decides whose words they are."""
        outer = self._voice
        for box in boxes:
            if self._voice is _Voice.OWN and box.end == "</blockquote>":
                self._voice = _Voice.QUOTED
            elif self._voice is _Voice.OWN and box == ASIDE_BOX:
                self._voice = _Voice.ASIDE
        self.blocks(blocks, styles)
        self._voice = outer

    def _reach(self, styles: Styles) -> None:
        if styles == self._open:
            return
        keep = _shared(self._open, styles)
        ends = [element.end for element in reversed(self._open[keep:])]
        # What is struck out is no part of the word beside it: ~~5~~3 is not 53.
        apart = not keep or (_STRUCK in styles) != (_STRUCK in self._open)
        self._write("".join(ends + [element.start for element in styles[keep:]]), " " * apart)
        self._open = styles

    def blocks(self, blocks: list[Block], styles: Styles) -> None:
        for block in blocks:
            if isinstance(block, Line):
                self._line(block.items, (block.element, *styles, *block.styles))
                self._reach(())
            elif isinstance(block, Box):
                self._box(block, styles + block.styles)
            else:
                self._secret(block, styles, in_line=False)

    def _box(self, box: Box, styles: Styles) -> None:
        if SPOILER in styles and box.text:  # a style cannot cover code or a title
            styles = tuple(style for style in styles if style != SPOILER)
            box = Box(container("spoiler", ""), [replace(box, styles=())])
        hidden = SPOILER in styles
        self._folded += hidden
        self._write(box.element.start, f" {box.text} ")
        self._folded += _folds(box.element)
        if box.element.end in ("", "</code></pre>"):  # a rule and code hold no blocks
            self._said(styles)
        self._inside((box.element,), box.blocks, styles)
        self._folded -= _folds(box.element) + hidden
        self._write(box.element.end, " ")

    def _line(self, items: list[Leaf | Secret], base: Styles) -> None:
        secrets: list[Secret] = []
        first = True
        for item in items:
            if isinstance(item, Secret):
                secrets.append(item)
                continue
            styles = base + item.styles
            ends_an_aside = ASIDE in self._open and not item.gap and item.text in (".", ",")
            self._reach(base if first else styles[: _shared(self._open, styles)])
            if secrets:
                self._between(secrets, item, base, first=first)
            elif not first:
                self._write(item.gap, " ")
            self._reach(styles)
            self._write(item.html, item.text)
            self._said((ASIDE,) if ends_an_aside else styles)
            if item.image or item.mention is not None:
                self.stretches[-1].leaves.append(item)
            secrets, first = [], False
        if secrets:
            self._reach(base)
            for secret, gap in zip(secrets, _carried(each.gap for each in secrets), strict=True):
                self._secret(secret, base, before=gap)

    def _between(self, secrets: list[Secret], leaf: Leaf, base: Styles, *, first: bool) -> None:
        """Of the gaps round these secrets the public keeps one; the rest go with the secrets."""
        gaps = [*(secret.gap for secret in secrets), leaf.gap]
        kept = gaps.index(max(gaps, key=len))
        if first:
            kept = -1
        elif gaps[kept] == SPACE and not leaf.gap and leaf.text.startswith(_CLOSING_PUNCTUATION):
            kept = len(secrets)
        before, after = _carried(gaps), _carried(reversed(gaps))[::-1]
        for index, secret in enumerate(secrets):
            if index == kept:
                self._write(gaps[index], " ")
            if index < kept:
                self._secret(secret, base, before=before[index])
            else:
                self._secret(secret, base, after=after[index + 1])
        if kept == len(secrets):
            self._write(leaf.gap, " ")

    def _secret(
        self, secret: Secret, base: Styles, before: str = "", after: str = "", in_line: bool = True
    ) -> None:
        outer, was_open = self._audience, self._open
        self._audience = secret.audience
        if in_line and secret.fits_in_line:
            self._write(before)
            self._secret_in_line(secret, base + secret.styles)
            self._reach(was_open)
            self._write(after)
        else:
            self._reach(())
            self._secret_block(secret, (base[1:] if in_line else base) + secret.styles)
            self._reach(was_open)
        self._audience = outer

    def _secret_in_line(self, secret: Secret, base: Styles) -> None:
        wrapper = _SPEECH_IN_LINE if secret.audience.language else _IN_LINE
        for block in secret.blocks:
            if isinstance(block, Line):
                self._reach((*base, wrapper))
                self._write(_label(secret.audience))
                self._line(block.items, (*base, wrapper, *block.styles))
                self._reach(base)
            elif isinstance(block, Secret):
                self._secret(block, base)

    def _secret_block(self, secret: Secret, styles: Styles) -> None:
        folds = sum(map(_folds, secret.wrappers))
        self._write("".join(wrapper.start for wrapper in secret.wrappers))
        start = f"<div {SPEECH}>" if secret.audience.language else '<div class="secret">'
        self._write(start + _label(secret.audience))
        self._folded += folds
        styles = tuple(style for style in styles if style not in (_IN_LINE, _SPEECH_IN_LINE))
        self._inside(secret.wrappers, secret.blocks, styles)
        self._folded -= folds
        self._write("</div>" + "".join(wrapper.end for wrapper in reversed(secret.wrappers)))


def write(blocks: list[Block]) -> tuple[Part, ...]:
    writer = _Writer()
    writer.blocks(blocks, ())
    if not writer.stretches:
        return ()
    whole = CLEANER.clean(_CUT.join("".join(stretch.html) for stretch in writer.stretches))
    pieces = whole.split(_CUT)
    if sum(len(html.encode()) for html in pieces) > MAX_HTML:
        raise too_much_html(MAX_HTML)
    pairs = zip(writer.stretches, pieces, strict=True)
    with_asides = {each.audience for each in writer.stretches if _Voice.ASIDE in each.voices}
    return tuple(stretch.part(html, with_asides) for stretch, html in pairs)
