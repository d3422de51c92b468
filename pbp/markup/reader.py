"""The second pass: read each section of the outline as Markdown, and build the tree."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import count
from typing import NamedTuple

from markdown_it.token import Token

from games.refusal import Refusal
from pbp.markup import (
    doubts,
    elements,
    habits,
    lists,
    markdown,
    name_links,
    pairing,
    rolls,
    tags,
    tree,
)
from pbp.markup.code import Code
from pbp.markup.languages import MARK, Phrasebook
from pbp.markup.limits import check_depth
from pbp.markup.markdown import SLOT
from pbp.markup.people import Audience, Person, Roster
from pbp.markup.scripts import SPACED_LETTER
from pbp.markup.sections import ASIDE, PARTS, Roll, Section, unquote_lines
from pbp.markup.tags import Tag
from pbp.markup.tree import BARE, BREAK, PARAGRAPH, SPACE, Block, Box, Element, Leaf, Line, Secret

_NESTS = {"blockquote", "ul", "ol"}
_AT = re.compile(rf"(?<!{SPACED_LETTER})(?<!@)@(?=\w)")
_ONLY_SLOTS = re.compile(rf"(?>{SLOT}\d++{SLOT})*+")
_IN_LINE = {"ooc": tree.ASIDE, ASIDE: tree.ASIDE, "ispoiler": tree.SPOILER}


@dataclass(slots=True)
class Post:
    """What the sections of one post share."""

    roster: Roster
    images: str
    opened: set[str]
    stored: bool = False  # it was accepted once, so no later rule may refuse it
    rolls: list[rolls.RollTag] = field(default_factory=list)
    secrets: count[int] = field(default_factory=count)
    languages: Phrasebook | None = None
    speeches: list[Audience] = field(default_factory=list)
    notebook: str = ""  # the address that looks up a name


class Place(NamedTuple):
    """What a section stands inside."""

    depth: int = 0
    quoted: bool = False
    linked: bool = False
    audience: Audience | None = None


class Reader:
    """Reads one section. Styles are a set of switches, which mends any nesting of them."""

    def __init__(self, post: Post, section: Section, place: Place) -> None:
        self._post = post
        self._place = place
        self._slots: list[Code | Roll | Section] = []
        self._boxes: list[tuple[Token, list[Block]]] = []
        self._nests: list[str] = []
        self._switches: list[tuple[str, Element]] = []
        self._styles: tree.Styles = ()
        self._items: list[Leaf | Block] = []
        self._gap = ""
        self._bars: dict[int, bool] = {}
        self._bare: set[int] = set()
        self._shown_as_typed = 0
        self._source = "".join(self._slot(piece, section.quoted) for piece in section.pieces)

    def _slot(self, piece: str | Code | Roll | Section, quoted: int) -> str:
        if isinstance(piece, str):
            return habits.breakable(unquote_lines(piece, quoted))
        self._slots.append(piece)
        return f"{SLOT}{len(self._slots) - 1}{SLOT}"

    def blocks(self) -> list[Block]:
        self._check_depth()
        if markdown.ONLY_WORDS.fullmatch(self._source) or _ONLY_SLOTS.fullmatch(self._source):
            self._text(self._source)
            return lists.join(tree.lines(PARAGRAPH, self._items))
        tokens = markdown.tokens(self._source)
        inline = [child for token in tokens for child in token.children or ()]
        self._bare = pairing.bare_styles(inline)
        self._bars, in_doubt = pairing.bars(inline)
        if in_doubt and not self._post.stored:
            raise doubts.not_a_spoiler("||")
        blocks: list[Block] = []
        for token in tokens:
            if token.nesting > 0:
                self._boxes.append((token, blocks))
                blocks = []
                if token.tag in _NESTS:
                    self._nests.append(token.tag)
                    self._check_depth()
            elif token.nesting < 0:
                opener, outer = self._boxes.pop()
                outer += self._close(opener, blocks)
                blocks = outer
            elif token.type == "hr":
                blocks.append(Box(Element("<hr>", "")))
            else:
                blocks += self._inline(token)
        return lists.join(blocks)

    def _check_depth(self) -> None:
        # More marks nest now than did when some posts were stored.
        check_depth(self._here().depth // (2 if self._post.stored else 1))

    def _close(self, opener: Token, blocks: list[Block]) -> list[Block]:
        if opener.type in ("paragraph_open", "heading_open"):
            return blocks
        if opener.tag in _NESTS:
            self._nests.pop()
        if opener.tag in ("td", "th"):
            return [Box(elements.block(opener), tree.tight(blocks))]
        if opener.tag == "tr":
            return tree.row(blocks)
        if opener.tag == "li":
            return lists.item(opener.info or opener.markup, lists.join(blocks))
        if opener.tag in ("ul", "ol"):
            return lists.whole(opener.tag, blocks)
        return tree.boxed(elements.block(opener), lists.join(blocks))

    def _here(self) -> Place:
        place = self._place
        return Place(
            place.depth + len(self._nests) + len(self._switches),
            place.quoted or "blockquote" in self._nests,
            place.linked or any(style.end == "</a>" for style in self._styles),
            place.audience,
        )

    def _inline(self, parent: Token) -> list[Block]:
        self._items, self._gap = [], ""
        for token in parent.children or ():
            self._token(token)
        opener = self._boxes[-1][0]
        heading = opener.type == "heading_open"
        return tree.lines(elements.block(opener) if heading else PARAGRAPH, self._items)

    def _token(self, token: Token) -> None:
        if token.type == "text":
            self._text(token.content)
        elif token.type in ("softbreak", "hardbreak"):
            self._gap = BREAK
        elif id(token) in self._bare:
            self._words(token.meta["tag"].typed)
        elif token.type == "tag":
            self._tag(token.meta["tag"])
        elif token.type == "bars":
            self._spoiler_bars(token)
        elif token.type == "picture":
            self._picture(token.meta["address"], token.content)
        elif token.type == "address":
            self._link(token.meta["address"], token.content)
        elif token.type == "name_link":
            self._name_link(token)
        elif token.type == "name_link_end":
            self._end_name_link(token)
        elif token.type == "link_open":
            self._on("<a", elements.link(token.meta["address"], token.meta["title"]))
        elif token.nesting > 0:
            self._on(f"<{token.tag}", Element.of(token.tag))
        else:
            self._off(f"<{token.tag}")

    def _name_link(self, token: Token) -> None:
        if self._post.notebook and not self._here().linked:
            self._on("[[", name_links.element(self._post.notebook, token.content))
        else:
            self._words(token.meta["opener"])

    def _end_name_link(self, token: Token) -> None:
        if any(name == "[[" for name, _ in self._switches):
            self._words(token.content)
            self._off("[[")
        else:
            self._words("]]")

    def _on(self, name: str, style: Element) -> None:
        if style.end == "</a>" and self._here().linked:
            style = BARE
        self._switches.append((name, style))
        self._restyle()
        self._check_depth()

    def _off(self, name: str) -> bool:
        for index in reversed(range(len(self._switches))):
            if self._switches[index][0] == name:
                del self._switches[index]
                self._restyle()
                return True
        return False

    def _restyle(self) -> None:
        self._styles = tuple(dict.fromkeys(style for _, style in self._switches if style != BARE))

    def _tag(self, tag: Tag) -> None:
        if tag.name == "hr":
            self._items += [] if tag.closing else [Box(Element("<hr>", ""))]
        elif not tag.closing and (style := elements.style(tag)):
            self._on(tag.name, style)
        elif not tag.closing:
            self._shown_as_typed += 1
            self._words(tag.typed)
        elif not self._off(tag.name) and (
            self._shown_as_typed or tag.name not in self._post.opened
        ):
            self._words(tag.typed)

    def _spoiler_bars(self, token: Token) -> None:
        if id(token) not in self._bars:
            self._words("||")
        elif self._bars[id(token)]:
            self._on("||", tree.SPOILER)
        else:
            self._off("||")

    def _add(self, item: Leaf | Block) -> None:
        item.styles = self._styles + item.styles
        if isinstance(item, (Leaf, Secret)):
            item.gap, self._gap = tree.stronger(self._gap, item.gap), ""
        self._items.append(item)

    def _text(self, text: str) -> None:
        for index, piece in enumerate(text.split(SLOT)):
            if index % 2:
                self._fill(self._slots[int(piece)])
            elif piece:
                self._mentions(piece)

    def _mentions(self, text: str) -> None:
        done = 0
        for at in _AT.finditer(text):
            if found := self._post.roster.mention(text, at.end()):
                self._words(text[done : at.start()])
                person, done = found
                name = text[at.start() : done]
                seat = None if self._here().quoted else person.seat
                self._add(Leaf(f'<span class="mention">{escape(name)}</span>', name, mention=seat))
        self._words(text[done:])

    def _words(self, text: str) -> None:
        words = text.strip(" \t")
        if text.startswith((" ", "\t")):
            self._gap = self._gap or SPACE
        if words:
            self._add(Leaf(escape(words), words))
            self._gap = SPACE if text.endswith((" ", "\t")) else ""

    def _link(self, target: str, text: str) -> None:
        styles = () if self._here().linked else (elements.link(target),)
        self._add(Leaf(escape(text), text, styles))

    def _picture(self, target: str, description: str) -> None:
        prefix = self._post.images
        if prefix and (ours := re.fullmatch(rf"{re.escape(prefix)}([a-z0-9]+)/", target)):
            alt = escape(description or "Image")
            html = f'<img src="{escape(target)}" alt="{alt}" loading="lazy">'
            styles = () if self._here().linked else (elements.link(target),)
            self._add(Leaf(html, description, styles, image=ours[1]))
        else:
            self._link(target, description or target)

    def _fill(self, piece: Code | Roll | Section) -> None:
        if isinstance(piece, Roll):
            self._roll(piece)
        elif isinstance(piece, Section):
            self._section(piece)
        elif piece.block:
            start = f'<pre tabindex="0"><code>{escape(piece.text)}'
            self._add(Box(Element(start, "</code></pre>"), text=piece.text))
        else:
            self._add(Leaf(f"<code>{escape(piece.text)}</code>", piece.text))

    def _audience(self, people: Sequence[Person], language: str = "") -> Audience:
        return Audience.of(next(self._post.secrets), people, self._place.audience, language)

    def _roll(self, roll: Roll) -> None:
        sealed = roll.body is not None and roll.tag.is_sealed
        audience = self._audience([]) if sealed else self._place.audience
        if self._here().quoted or not (tag := self._roll_tag(roll, audience)):
            leaf = Leaf(escape(roll.typed), roll.typed)
        else:
            self._post.rolls.append(tag)
            if not self._post.stored:
                rolls.check(self._post.rolls)
            text = f"{tag.label}: {tag.notation}" if tag.label else tag.notation
            leaf = Leaf(f'<span class="roll-tag">{escape(text)}</span>', text)
        self._add(Secret(audience, [Line(PARAGRAPH, [leaf])]) if sealed and audience else leaf)

    def _roll_tag(self, roll: Roll, audience: Audience | None) -> rolls.RollTag | None:
        try:
            return rolls.read(roll, audience.seats if audience else None)
        except Refusal:
            if self._post.stored:  # it stood in what was then a quote, such as a line with >!
                return None
            raise

    def _section(self, section: Section) -> None:
        here, tag = self._here(), section.tag
        audience = here.audience
        if section.name == tags.LANGUAGE and tag and self._post.languages:
            language = self._post.languages.find(tag.argument, tag.typed)
            audience = self._audience(language.knowers, language.name)
        elif section.secret and tag:
            audience = self._audience(self._post.roster.recipients(tag.value or "", tag.typed))
        depth = here.depth + (section.name not in PARTS)
        place = Place(depth, here.quoted or section.name == "quote", here.linked, audience)
        blocks = Reader(self._post, section, place).blocks()
        if section.secret and audience:
            if audience.language and tree.has_public(blocks):
                self._post.speeches.append(audience)
                self._add(Leaf(MARK, ""))
            blocks = [Secret(audience, blocks)] if tree.has_public(blocks) else blocks
        elif section.name in _IN_LINE and tree.is_one_paragraph(blocks):
            self._in_line(blocks, section)
            return
        elif section.name == "tr":
            blocks = tree.row(blocks)
        elif section.name == "td" and tag:  # it keeps its column even if empty
            blocks = [Box(Element.of(tag.name), tree.tight(blocks))]
        else:
            argument = elements.argument(tag)
            title = argument if section.name == "quote" or section.name in tags.SPOILERS else ""
            blocks = tree.boxed(elements.container(section.name, argument), blocks, title)
        for block in blocks:
            self._add(block)

    def _in_line(self, blocks: list[Block], section: Section) -> None:
        style = _IN_LINE[section.name]
        first, last = section.pieces[0], section.pieces[-1]
        if isinstance(first, str) and first[0].isspace():
            self._gap = self._gap or SPACE
        for block in blocks:
            styles = (style, *block.styles) if isinstance(block, Line) else (style,)
            for item in block.items if isinstance(block, Line) else [block]:
                item.styles = styles + item.styles
                self._add(item)
        if isinstance(last, str) and last[-1].isspace():
            self._gap = SPACE
