"""The HTML that each piece of markup stands for."""

import re
from html import escape
from itertools import count

from markdown_it.token import Token

from pbp.markup import lists, palette, tags
from pbp.markup.addresses import address, mail_address
from pbp.markup.tree import ASIDE_BOX, BARE, ITEM, Element

_SIMPLE = {"b": "strong", "i": "em", "u": "u", "s": "s", "sub": "sub", "sup": "sup"}
_HEADINGS = {"h1": "h3", "h2": "h4", "h3": "h5", "h4": "h6", "h5": "h6", "h6": "h6"}
_TABLE = Element('<div class="scroll" tabindex="0"><table>', "</table></div>")
# XenForo adds ", post: 12, member: 3" to the name, vBulletin ";12", and phpBB " post_id=12 time=…".
_AFTER_THE_NAME = re.compile(
    r", ?(?:post|member|convMessage): ?\d|;\d++$| (?:post_id|time|user_id|msg_id)="
)
_PHPBB_WITH_NO_NAME = ("post_id", "time", "user_id", "msg_id")
_serials = count(1)


def link(target: str, title: str | None = None) -> Element:
    titled = f' title="{escape(title)}"' if title else ""
    return Element.of("a", f'href="{escape(target)}"{titled}')._replace(serial=next(_serials))


def style(tag: tags.Tag) -> Element | None:
    """BARE for a tag that changes nothing, and None for one that must be shown as typed."""
    if tag.name in _SIMPLE:
        return Element.of(_SIMPLE[tag.name])
    if tag.name in ("url", "email"):
        target = (address if tag.name == "url" else mail_address)(tag.argument)
        return link(target) if target else None
    if tag.name == "font":
        return BARE
    name = (palette.colour if tag.name == "color" else palette.size)(tag.argument)
    return Element.of("span", f'class="{name}"') if name else BARE


def argument(tag: tags.Tag | None) -> str:
    """What a container's tag says of it: a name, a title, a side or a first number."""
    if tag is None:
        return ""
    if tag.name == "quote":
        if tag.words in _PHPBB_WITH_NO_NAME:
            return ""
        whole_in_quotes = tag.argument != tag.value
        name = _AFTER_THE_NAME.split(tag.argument, maxsplit=1)[0]
        return name if whole_in_quotes else tags.unquoted(name)
    return tag.argument or ("1" if tag.name == "ol" else "")


def container(name: str, argument: str) -> Element:
    if name == "quote":
        cite = f"<cite>{escape(argument)}</cite>" if argument else ""
        return Element(f"<blockquote>{cite}", "</blockquote>")
    if name in tags.SPOILERS:
        title = escape(argument or "Spoiler")
        return Element(f'<details class="spoiler"><summary>{title}</summary>', "</details>")
    if name == "list":
        if argument in ("a", "A", "i", "I"):
            return Element.of("ol", f'type="{argument}"')
        numbered = re.fullmatch("[0-9]{1,9}", argument)
        return lists.numbered_from(int(argument)) if numbered else Element.of("ul")
    if name == "table":  # a browser would add the body, perhaps inside a secret first row
        return Element(_TABLE.start + "<tbody>", "</tbody>" + _TABLE.end)
    if name in tags.TABLE_PARTS:
        return Element.of(name)
    if name == "*":
        return ITEM
    if name == "align" or name in tags.ALIGNMENTS:
        side = (argument or name).casefold().replace("centre", "center")
        return Element.of("div", f'class="align-{side if side in tags.ALIGNMENTS else "left"}"')
    return ASIDE_BOX


def block(token: Token) -> Element:
    if token.tag == "table":
        return _TABLE
    if "style" in token.attrs:
        side = str(token.attrs["style"]).removeprefix("text-align:")
        return Element.of(token.tag, f'class="align-{side}"')
    return Element.of(_HEADINGS.get(token.tag, token.tag))
