"""A post's shape, arranged so that taking out any secret leaves nothing empty behind.

"Public" here means public within the enclosing secret, or the post if there is none.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from pbp.markup.people import Audience

SPACE, BREAK = " ", "<br>"


class Element(NamedTuple):
    start: str
    end: str
    serial: int = 0  # tells apart two links to one address, which would otherwise run together

    @classmethod
    def of(cls, name: str, attributes: str = "") -> Element:
        return cls(f"<{name} {attributes}>" if attributes else f"<{name}>", f"</{name}>")


Styles = tuple[Element, ...]
PARAGRAPH = Element.of("p")
BARE = Element("", "")
ITEM = Element.of("li")
CELL = Element.of("td")
SPOILER = Element.of("span", 'class="spoiler" tabindex="0"')
ASIDE = Element.of("span", 'class="ooc"')
ASIDE_BOX = Element.of("div", 'class="ooc"')


@dataclass(frozen=True, slots=True, eq=False)
class Marker:
    """A list item's number or bullet. The secrets that make up one item share one."""

    typed: str


@dataclass(slots=True)
class Leaf:
    html: str
    text: str
    styles: Styles = ()
    gap: str = ""  # what parts it from the thing before: nothing, SPACE or BREAK
    mention: int | None = None
    image: str | None = None


@dataclass(slots=True)
class Secret:
    audience: Audience
    blocks: list[Block]
    styles: Styles = ()
    gap: str = ""
    wrappers: Styles = ()  # boxes that hold nothing public, and so belong to the secret
    marker: Marker | None = None

    @property
    def fits_in_line(self) -> bool:
        return not self.wrappers and is_one_paragraph(self.blocks)


@dataclass(slots=True)
class Line:
    """A paragraph or heading. At least one of its items is a Leaf."""

    element: Element
    items: list[Leaf | Secret]
    styles: Styles = ()


@dataclass(slots=True)
class Box:
    element: Element
    blocks: list[Block] = field(default_factory=list)
    styles: Styles = ()
    text: str = ""  # words in the element itself, such as a title
    marker: Marker | None = None


Block = Line | Box | Secret


def stronger(gap: str, other: str) -> str:
    return max(gap, other, key=len)


def has_public(blocks: list[Block]) -> bool:
    return any(not isinstance(block, Secret) for block in blocks)


def is_one_paragraph(blocks: list[Block]) -> bool:
    public = [block for block in blocks if not isinstance(block, Secret)]
    return len(public) == 1 and isinstance(public[0], Line) and public[0].element == PARAGRAPH


def lines(element: Element, items: list[Leaf | Block]) -> list[Block]:
    """One paragraph's items as blocks: it is cut wherever a box stands in it."""
    if len(items) == 1 and isinstance(items[0], Leaf):
        return [Line(element, [items[0]])]
    blocks: list[Block] = []
    for _, group in groupby(items, lambda item: isinstance(item, (Line, Box))):
        run = list(group)
        blocks += [item for item in run if isinstance(item, (Line, Box))]
        blocks += _line(element, [item for item in run if isinstance(item, (Leaf, Secret))])
    return blocks


def _line(element: Element, items: list[Leaf | Secret]) -> list[Block]:
    """Secrets stand outside the paragraph if they are all of it, or are blocks at its ends."""
    leaves = [index for index, item in enumerate(items) if isinstance(item, Leaf)]
    secrets = {index: item for index, item in enumerate(items) if isinstance(item, Secret)}
    if not leaves:
        return list(secrets.values())
    wide = [index for index, secret in secrets.items() if not secret.fits_in_line]
    start = max((index + 1 for index in wide if index < leaves[0]), default=0)
    stop = min((index for index in wide if index > leaves[-1]), default=len(items))
    return [
        *(secrets[index] for index in range(start)),
        Line(element, items[start:stop]),
        *(secrets[index] for index in range(stop, len(items))),
    ]


def boxed(element: Element, blocks: list[Block], text: str = "") -> list[Block]:
    """A box round the blocks; but if all are secret, a copy of the box inside each secret."""
    if has_public(blocks):
        return [Box(element, tight(blocks) if element in (ITEM, CELL) else blocks, text=text)]
    for block in blocks:
        if isinstance(block, Secret):
            block.wrappers = (element, *block.wrappers)
    return blocks


def row(blocks: list[Block]) -> list[Block]:
    """A table's row. If its cells hold only secrets, it belongs to them."""
    if not any(isinstance(cell, Box) and has_public(cell.blocks) for cell in blocks):
        blocks = [
            each
            for cell in blocks
            for each in (boxed(cell.element, cell.blocks) if isinstance(cell, Box) else [cell])
        ]
    return boxed(Element.of("tr"), blocks)


def tight(blocks: list[Block]) -> list[Block]:
    """The only paragraph of a list item or table cell needs no element of its own."""
    found = [block for block in blocks if isinstance(block, Line)]
    if len(found) == 1 and found[0].element == PARAGRAPH:
        found[0].element = BARE
    return blocks
