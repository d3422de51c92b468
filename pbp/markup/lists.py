"""Lists keep the numbers and signs that were typed, with no gap where a secret item stands."""

import re
from collections.abc import Sequence
from itertools import pairwise

from pbp.markup.tree import ITEM, Block, Box, Element, Marker, Secret, boxed

_UNMARKED = Element.of("li", 'class="unmarked"')


def item(typed: str, blocks: list[Block]) -> list[Block]:
    """`typed` is its number, its bullet, or the whole marker of an item in a list with ranges."""
    marker, blocks = Marker(typed), boxed(ITEM, blocks)
    for block in blocks:
        if isinstance(block, (Box, Secret)):
            block.marker = marker
    return blocks


def whole(name: str, items: list[Block]) -> list[Block]:
    element = _mark(name, items)
    if any(isinstance(each, Box) for each in items):
        return [Box(element, items)]
    counts = name == "ul" or _has_ranges(items) or counts_up(_numbers(items))
    for secret in items:  # each gets a list of its own
        if isinstance(secret, Secret):
            own = element if counts else _mark(name, [secret])
            secret.wrappers, secret.marker = (own, *secret.wrappers), None
    return items


def counts_up(numbers: Sequence[int]) -> bool:
    """Whether a browser's own numbering is what was meant."""
    return set(numbers) == {1} or all(b == a + 1 for a, b in pairwise(numbers))


def numbered_from(start: int, highest: int = 0) -> Element:
    attributes = [f'start="{start}"'] * (start != 1) + ['class="wide"'] * (max(start, highest) > 99)
    return Element.of("ol", " ".join(attributes))


def _marked(items: Sequence[Block]) -> list[tuple[Box | Secret, Marker]]:
    return [
        (each, each.marker) for each in items if isinstance(each, (Box, Secret)) and each.marker
    ]


def _numbers(items: Sequence[Block]) -> list[int]:
    markers = dict.fromkeys(marker for _, marker in _marked(items))
    return [int(re.split(r"\D", marker.typed, maxsplit=1)[0]) for marker in markers]


def _has_ranges(items: Sequence[Block]) -> bool:
    return not all(marker.typed.isdigit() for _, marker in _marked(items))


def _mark(name: str, items: list[Block]) -> Element:
    """Settle how each item is marked, and give the element for the list."""
    public: list[Block] = [each for each in items if isinstance(each, Box)]
    if name == "ul":
        signed = any(marker.typed == "+" for _, marker in _marked(public))
        for each, marker in _marked(items):
            shown = marker.typed == "+" or (signed and marker.typed == "-")
            _set(each, _showing(marker.typed) if shown else ITEM)
        return Element.of("ul")
    if _has_ranges(items):
        for each, marker in _marked(items):
            _set(each, _showing(marker.typed + "." * marker.typed.isdigit()))
        return Element.of("ol", 'class="ranges"')
    numbers, seen = _numbers(items), _numbers(public or items)
    if not numbers:
        return Element.of("ol")
    in_order = counts_up(numbers)
    seen_in_order = in_order or counts_up(seen)
    for each, marker in _marked(items):
        if not seen_in_order:
            _set(each, Element.of("li", f'value="{int(marker.typed)}"'))
        elif not in_order and isinstance(each, Secret):  # it must not move the others' numbers
            _set(each, _showing(f"{marker.typed}."))
        else:
            _set(each, ITEM)
    return numbered_from(numbers[0] if in_order else seen[0], max(seen))


def _showing(sign: str) -> Element:
    return Element(f'{_UNMARKED.start}<span class="sign">{sign} </span>', "</li>")


def _set(each: Box | Secret, element: Element) -> None:
    if isinstance(each, Secret):
        each.wrappers = (element, *each.wrappers[1:])
    else:
        each.element = element


def join(blocks: list[Block]) -> list[Block]:
    """Two lists are one if only secrets stand between them, or only a change of sign."""
    if len(blocks) < 2:
        return blocks
    joined: list[Block] = []
    between: list[Block] = []
    grown: dict[int, Box] = {}
    for block in blocks:
        if isinstance(block, Secret):
            between.append(block)
            continue
        last = joined[-1] if joined else None
        if isinstance(last, Box) and isinstance(block, Box) and _runs_on(last, between, block):
            last.blocks += boxed(_UNMARKED, between) + block.blocks
            grown[len(joined)] = last
        else:
            joined += [*between, block]
        between = []
    for box in grown.values():
        if all(each.marker for each in box.blocks if isinstance(each, Box)):
            box.element = _mark(box.element.end.strip("</>"), box.blocks)
    return joined + between


def _runs_on(first: Box, between: list[Block], second: Box) -> bool:
    if first.element.end != second.element.end or first.element.end not in ("</ul>", "</ol>"):
        return False
    ends = _marked([first.blocks[-1], second.blocks[0]])
    return bool(between) or {marker.typed for _, marker in ends} == {"+", "-"}
