"""What the outline cuts a source into: sections, which hold text, code, rolls and each other."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from pbp.markup import tags
from pbp.markup.code import Code
from pbp.markup.tags import Tag

# The name of the section that a tag opens, where that is not its own.
SECTIONS = {"ul": "list", "ol": "list", "li": "*", "th": "td"}
HOLDS = {"list": "*", "table": "tr", "tr": "td"}
HOLDER = {part: holder for holder, part in HOLDS.items()}
PARTS = frozenset(HOLDER)
ASIDE = "(("


@dataclass(frozen=True, slots=True)
class Roll:
    typed: str
    tag: Tag
    body: str | None  # None if the tag has no partner


@dataclass(slots=True)
class Section:
    name: str
    tag: Tag | None = None
    quoted: int = 0  # how many ">" stand before the line on which it opens
    pieces: list[str | Code | Roll | Section] = field(default_factory=list)
    if_unclosed: str = ""  # the opener, if it is only text unless something closes it

    @property
    def secret(self) -> bool:
        return self.name in tags.SECRETS or self.name == tags.LANGUAGE


def whisper_outermost(section: Section) -> None:
    """A language that holds only a whisper is a whisper in that language, and is marked as one."""
    held = [each for each in section.pieces if not isinstance(each, str) or each.strip()]
    if section.name == tags.LANGUAGE and len(held) == 1:
        inner = held[0]
        if isinstance(inner, Section) and inner.name in tags.SECRETS:
            section.name, inner.name = inner.name, section.name
            section.tag, inner.tag = inner.tag, section.tag


def unquote_lines(text: str, depth: int) -> str:
    return re.sub(rf"\n(?:[ \t]*+> ?){{1,{depth}}}", "\n", text) if depth else text
