"""Parses HTML, unless its tree would take too long to build or too much memory to hold."""

import re

from selectolax.lexbor import LexborHTMLParser

from games.refusal import Refusal

LARGEST_PAGE = 8 * 2**20
MOST_NODES = 200_000  # tags and attributes, by which memory goes more than by bytes
DEEPEST = 1000  # the parser's time grows with the square of the depth

_TAG = re.compile(rb"<(/?)([a-z][a-z\d-]{0,30}+)[^<>]*+(?<!/)>", re.I)
_NO_END = set(b"br img hr input meta link source wbr col area base embed param track".split())
_OPTIONAL_END = set(b"p li dt dd tr td th option".split())
# One of these that is left open is made again in every block that follows.
_STYLES = set(b"b big code em font i nobr s small strike strong tt u".split())


def parse(html: bytes, name: str, *, is_page: bool = True) -> LexborHTMLParser:
    """A page declares its encoding. Anything else is UTF-8."""
    nodes = html.count(b"<") + html.count(b"=")
    if len(html) > LARGEST_PAGE or nodes > MOST_NODES or nodes + _remade(html, name) > MOST_NODES:
        raise Refusal(
            f"{name} is too large for one page: the limits are 8 MB, and {MOST_NODES:,} tags and "
            "attributes. Save the thread as several pages."
        )
    return LexborHTMLParser(html, encoding=is_page)


def _remade(html: bytes, name: str) -> int:
    """About how many elements the parser would add. It also checks the depth."""
    stack: list[bytes] = []
    styles = remade = 0
    for match in _TAG.finditer(html):
        closing, tag = match[1], match[2].lower()
        if tag in _STYLES:
            styles = max(styles + (-1 if closing else 1), 0)
        elif tag in _NO_END:
            continue
        else:
            remade += styles // 4  # a few strays are usual, and cost little
        if closing and tag in stack:
            del stack[-1 - stack[::-1].index(tag) :]
        elif not closing and tag not in _OPTIONAL_END:
            stack.append(tag)
            if len(stack) > DEEPEST:
                raise Refusal(f"{name} is nested over {DEEPEST:,} deep, as no forum's page is.")
    return remade
