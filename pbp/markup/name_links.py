"""`[[Name]]`: a link that is stored by name, and looked up for whoever follows it."""

import re
import unicodedata
from collections.abc import Iterator
from html import escape
from urllib.parse import quote, unquote

from games.fields import fold, tidy
from pbp.markup import elements, tags
from pbp.markup.tree import Element

LONGEST_NAME = 200

_TYPED = re.compile(
    rf"\[\[(?P<name>(?>[^\[\]|\\\n\ufffc]|\\(?!\|)){{1,{LONGEST_NAME}}}+)"
    r"(?:\\?\|(?P<shown>[^\[\]|\n]{0,1000}+))?\]\]"
)
_STORED = re.compile(r'<a class="name-link" href="[^"?]*+\?name=([^"&]*+)"')
_UNTYPABLE = re.compile(r"[\[\]|`\\]")
# Roll20 rolls [[1d20+5]]. A capital D with no number before it is more likely a room, as in D4.
_DICE = re.compile(r"(?:\d++[dD](?:\d++|[%fF]|\b)|d(?:\d++|%))(?!.*[^\W\d_]{3})")
_DICE_WORDS = re.compile(r"(?<![^\W\d])(?:adv\b|dis\b|under(?= ?\d))", re.I)
_PLURALS = {"secrets", "whispers", "spoilers", "languages"}


def key(name: str) -> str:
    """What two names share if a link to one finds the other."""
    return fold(_UNTYPABLE.sub(" ", name))


def _needs_shown_words(name: str) -> bool:
    """Alone in brackets it is dice or a tag, as in [[1d20]] and [[b]]…[[/b]]."""
    tag = tags.TAG.fullmatch(f"[{name}]")
    dice = _DICE.match(_DICE_WORDS.sub(" ", name))
    return bool(dice or (tag and (tag["closing"] or tags.Tag.read(tag).known)))


def at(source: str, start: int, end: int) -> re.Match[str] | None:
    """The link that starts here. The brackets of `rows[[1]]` are no link."""
    before = source[max(start - 1, 0) : start]
    if (before.isascii() and before.isalnum()) or not (match := _TYPED.match(source, start, end)):
        return None
    name = match["name"].strip()
    if not any(unicodedata.category(sign).startswith(("L", "N", "So")) for sign in name):
        return None
    if "://" in name or name.startswith("www."):  # a wiki's link to the web
        return None
    return None if match["shown"] is None and _needs_shown_words(name) else match


def with_bars_escaped(source: str) -> str:
    """So that the bar in a link does not end a table's cell."""

    def escaped(link: re.Match[str]) -> str:
        return re.sub(r"\\?\|", r"\\|", link[0]) if at(source, *link.span()) else link[0]

    return _TYPED.sub(escaped, source)


def is_a_plural(source: str, tag: tags.Tag, start: int) -> bool:
    """[[Secrets]] is a name, though [secrets] is one letter from a tag that hides."""
    bare = tag.name in _PLURALS and not (tag.closing or tag.words) and tag.value is None
    link = _TYPED.match(source, start - 1) if bare and start else None
    return link is not None


def typed(name: str) -> str:
    """What to type for a link to this name."""
    name = tidy(_UNTYPABLE.sub(" ", name))
    return f"[[{name}|]]" if _needs_shown_words(name) else f"[[{name}]]"


def element(notebook: str, name: str) -> Element:
    address = f"{notebook}?name={quote(tidy(name), safe='')}"
    return elements.link(address)._replace(start=f'<a class="name-link" href="{escape(address)}">')


def names_in(html: str) -> Iterator[str]:
    """The names that stored HTML links to."""
    return map(unquote, _STORED.findall(html))
