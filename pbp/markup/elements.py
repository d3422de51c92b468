"""The HTML that each piece of markup stands for."""

from html import escape

from markdown_it.token import Token

from pbp.markup import palette, tags
from pbp.markup.markdown import address
from pbp.markup.tree import ASIDE_BOX, BARE, ITEM, Element

_SIMPLE = {"b": "strong", "i": "em", "u": "u", "s": "s", "sub": "sub", "sup": "sup"}
_HEADINGS = {"h1": "h3", "h2": "h4", "h3": "h5", "h4": "h6", "h5": "h6", "h6": "h6"}


def link(target: str, title: str | None = None) -> Element:
    titled = f' title="{escape(title)}"' if title else ""
    return Element.of("a", f'href="{escape(target)}"{titled}')


def style(tag: tags.Tag) -> Element | None:
    """BARE for a tag that changes nothing, and None for one that must be shown as typed."""
    if tag.name in _SIMPLE:
        return Element.of(_SIMPLE[tag.name])
    if tag.name == "url":
        return link(target) if (target := address(tag.argument)) else None
    if tag.name == "font":
        return BARE
    name = (palette.colour if tag.name == "color" else palette.size)(tag.argument)
    return Element.of("span", f'class="{name}"') if name else BARE


def container(name: str, argument: str) -> Element:
    if name == "quote":
        cite = f"<cite>{escape(argument)}</cite>" if argument else ""
        return Element(f"<blockquote>{cite}", "</blockquote>")
    if name == "spoiler":
        title = escape(argument or "Spoiler")
        return Element(f'<details class="spoiler"><summary>{title}</summary>', "</details>")
    if name == "list":
        if argument in ("a", "A", "i", "I"):
            return Element.of("ol", f'type="{argument}"')
        return Element.of("ol" if argument.isdigit() else "ul")
    if name == "*":
        return ITEM
    if name == "align" or name in tags.ALIGNMENTS:
        side = (argument or name).casefold().replace("centre", "center")
        return Element.of("div", f'class="align-{side if side in tags.ALIGNMENTS else "left"}"')
    return ASIDE_BOX


def block(token: Token) -> Element:
    if token.tag == "table":
        return Element('<div class="scroll" tabindex="0"><table>', "</table></div>")
    if "start" in token.attrs:
        return Element.of("ol", f'start="{token.attrs["start"]}"')
    if "style" in token.attrs:
        side = str(token.attrs["style"]).removeprefix("text-align:")
        return Element.of(token.tag, f'class="align-{side}"')
    return Element.of(_HEADINGS.get(token.tag, token.tag))
