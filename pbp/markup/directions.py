"""Which side a list's bullets, a quote's bar and a table's first column stand on."""

from collections.abc import Iterator

from pbp.markup import scripts
from pbp.markup.tree import Block, Box, Element, Leaf, Line, Secret

_SIDED = ("</ul>", "</ol>", "</li>", "</blockquote>", "</table></div>")


def direct(blocks: list[Block], outer: str = "ltr") -> None:
    """Give `dir` to each box that needs it. Secrets have no say in what stands round them."""
    # A page guesses a post's direction from its first letter, so it may guess wrong for a box.
    mixed = any(map(scripts.has_right_to_left, _texts(blocks, titles=True)))
    _direct(blocks, "" if mixed else outer)


def _direct(blocks: list[Block], outer: str) -> None:
    for block in blocks:
        if isinstance(block, Line):
            _direct([item for item in block.items if isinstance(item, Secret)], outer)
        elif isinstance(block, Secret):
            own, inner = _direction(block.blocks) or outer, outer
            if own != outer and any(each.end.endswith(_SIDED) for each in block.wrappers):
                block.wrappers = (_facing(block.wrappers[0], own), *block.wrappers[1:])
                inner = own
            direct(block.blocks, inner)
        else:
            own = (block.element.end.endswith(_SIDED) and _direction(block.blocks)) or outer
            if own != outer:
                block.element = _facing(block.element, own)
            _direct(block.blocks, own)


def _facing(element: Element, direction: str) -> Element:
    return element._replace(start=element.start.replace(">", f' dir="{direction}">', 1))


def _direction(blocks: list[Block]) -> str:
    return next(filter(None, map(scripts.direction, _texts(blocks, titles=False))), "")


def _texts(blocks: list[Block], *, titles: bool) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Line):
            yield from (item.text for item in block.items if isinstance(item, Leaf))
        elif isinstance(block, Box):
            if titles:
                yield block.text
            yield from _texts(block.blocks, titles=titles)
