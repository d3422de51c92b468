"""The first pass: cut the source into code, rolls, secrets and other containers.

This alone decides what is secret. Each container's text is later read as Markdown on its own, so
nothing typed inside a secret can change what stands outside it.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from games.refusal import Refusal
from pbp.markup import tags
from pbp.markup.code import TILDES, Code, Ends, code, is_apostrophe
from pbp.markup.limits import MAX_SECRETS, check_depth, refuse, shown
from pbp.markup.people import Roster
from pbp.markup.tags import Tag

_SECRET = rf"\[\s*+(/?)\s*+(?:{'|'.join(sorted(tags.SECRETS))})\s*+"
_SECRET_TAG = re.compile(rf"{_SECRET}[=\]]", re.I)
_TOKEN = re.compile(
    rf"(?P<escape>\\[\\`])|(?P<ticks>`+)|{TILDES}|(?P<tag>\\?{tags.PATTERN})"
    rf"|(?P<broken>{_SECRET}=)"
    r"|(?P<misbracketed>[<{(]/(?P<meant>private|whisper|secret|gm)[>})])"
    r"|(?P<aside>(?<![\w(\\])\(\((?!\d++\s*+[-+*/]))|(?P<aside_end>\)\)(?!\)))",
    re.I | re.M,
)
_ROLL_BODY = re.compile(r"([^\[]*+)\[\s*+/\s*+(?:roll|dice)\s*+\]", re.I)
_LINK_ADDRESS = re.compile(r"\((?:https?://|/)", re.I)
_LINE_PREFIX = re.compile(r"(?:[ \t>]|[-+*] |\d{1,9}[.)] ){0,80}")
_HIDES_ELSEWHERE = {"dm", "pm", "to", "hide", "hidden", "notes", "gms", "gmonly", "gmnote"}
_FILLER = re.compile(r"^[-_:, ]*+(?:(?:to|for) |only$)?", re.I)  # [whisper to Bob], [GM only]
_AS_TEXT = "To show a tag as text, put it between `backticks`."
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

    @property
    def secret(self) -> bool:
        return self.name in tags.SECRETS


def unquote_lines(text: str, depth: int) -> str:
    return re.sub(rf"\n(?:[ \t]*+> ?){{1,{depth}}}", "\n", text) if depth else text


def _not_a_tag(typed: str, meant: str) -> Refusal:
    return refuse(
        f"{shown(typed)} is not a tag, so everyone would see what it holds. "
        f"For a secret, write [{meant}=Name]…[/{meant}]. {_AS_TEXT}"
    )


class Outline:
    def __init__(self, source: str, roster: Roster) -> None:
        self.root = Section("")
        self.opened: set[str] = set()  # a closing tag with no opener anywhere is shown as typed
        self.secrets = 0
        self._source = source
        self._roster = roster
        self._ends = Ends(source)
        self._stack = [self.root]
        self._taken = 0
        self._tag_end = 0
        position = 0
        while match := _TOKEN.search(source, position):
            position = max(self._read(match) or match.end(), self._taken)
        self._take(len(source), len(source))
        if secret := self._open_secret():
            raise refuse(
                f"{shown(secret.typed)} is never closed, so nothing was posted. "
                f"End the secret with [/{secret.name}]. {_AS_TEXT}"
            )
        self._close_to(1)

    def _read(self, match: re.Match[str]) -> int | None:
        """Act on one token; gives a place to read on from, if that is not the token's end."""
        start, end = match.span()
        if match["tag"]:
            self._tag(match)
            return match.end("name")
        if match["ticks"] and not is_apostrophe(self._source, start, end):
            self._code(match["ticks"], start, end)
        elif match["tildes"]:
            self._code(match["tildes"], match.start("tildes"), match.end("tildes"))
        elif match["broken"]:
            raise refuse(
                f"The secret tag that starts {shown(self._source[start : end + 20])} has no "
                "closing ] on its line."
            )
        elif match["misbracketed"]:
            raise _not_a_tag(match[0], match["meant"].lower())
        elif match["aside"] and self._find(ASIDE) is None:
            if start == self._tag_end or self._source[start - 1] != "]":  # not f[1]((x))
                self._open(Section(ASIDE), start, end)
        elif match["aside_end"] and self._stack[-1].name == ASIDE:
            self._take(start, end)
            self._stack.pop()
        return None

    def _take(self, start: int, end: int) -> None:
        """Keep the text before `start`, and step over the markup that runs to `end`."""
        if start > self._taken:
            self._stack[-1].pieces.append(self._source[self._taken : start])
        self._taken = end

    def _add(self, piece: Code | Roll | Section, start: int, end: int) -> None:
        self._take(start, end)
        self._stack[-1].pieces.append(piece)

    def _quote_depth(self, position: int) -> int:
        line = self._source.rfind("\n", 0, position) + 1
        prefix = _LINE_PREFIX.match(self._source, line, position)
        return prefix[0].count(">") if prefix else 0

    def _open(self, section: Section, start: int, end: int) -> None:
        section.quoted = self._quote_depth(start)
        self._add(section, start, end)
        self._stack.append(section)
        check_depth(sum(each.name not in ("", "*", ASIDE) for each in self._stack))

    def _find(self, name: str) -> int | None:
        """The innermost open section of this name. A tag in a secret cannot reach out of it."""
        for level in range(len(self._stack) - 1, 0, -1):
            if self._stack[level].name == name:
                return level
            if self._stack[level].secret:
                break
        return None

    def _close_to(self, level: int) -> None:
        while len(self._stack) > level:
            section = self._stack.pop()
            if section.name == ASIDE:  # never closed, so only brackets
                self._stack[-1].pieces[-1:] = [ASIDE, *section.pieces]

    def _open_secret(self) -> Tag | None:
        return next((each.tag for each in reversed(self._stack) if each.secret), None)

    def _code(self, opener: str, start: int, end: int) -> None:
        if not (closer := self._ends.after(opener, end)):
            return
        inner = self._source[end : closer[0]]
        if opener in ("`", "``") and "\n" in inner:
            return
        slashes = _SECRET_TAG.findall(inner)
        if slashes and opener.startswith("~"):
            raise refuse(
                "Text between two lines of ~~~ is code, where everyone would see this secret. "
                "Use --- for a scene break, or ``` for code."
            )
        if slashes[:2] == ["/", ""] and self._open_secret():
            raise refuse("Code starts in one secret and ends in another. Look for a stray `.")
        inner = unquote_lines(inner, self._quote_depth(start))
        typed = self._source[start : closer[1]]
        self._add(code(typed, inner, fence=opener != "[code]"), start, closer[1])

    def _tag(self, match: re.Match[str]) -> None:
        tag, (start, end) = Tag.read(match), match.span()
        if tag.known:
            self._tag_end = end
        if tag.value is None and not tag.closing and _LINK_ADDRESS.match(self._source, end):
            return
        if tag.name in tags.SECRETS and (tag.known or tag.closing):
            self._secret(tag, start, end)
        elif tag.name not in tags.ROLLS and not tag.known:
            self._check_not_meant_as_secret(tag)
        elif tag.typed.startswith("\\"):
            return
        elif tag.name in tags.ROLLS:
            self._roll(tag, start, end)
        elif tag.closing:
            self._closing(tag, start, end)
        else:
            self._opening(tag, start, end)

    def _opening(self, tag: Tag, start: int, end: int) -> None:
        self.opened.add(tag.name)
        if tag.name == "code":
            self._code("[code]", start, end)
        elif tag.name in tags.CONTAINERS:
            self._open(Section(tag.name, tag), start, end)
            self._keep_in_item(end)
        elif tag.name == "*" and any(each.name == "list" for each in self._stack):
            self._take(start, start)
            if (level := self._find("list")) is None:  # an item that is itself the secret
                self._open(Section("list"), start, start)
            else:
                self._close_to(level + 1)
            self._open(Section("*", tag), start, end)

    def _closing(self, tag: Tag, start: int, end: int) -> None:
        if tag.name in self.opened and (tag.name in tags.CONTAINERS or tag.name == "*"):
            self._take(start, end)
            if level := self._find(tag.name):
                self._close_to(level)
                self._keep_in_item(end)

    def _keep_in_item(self, position: int) -> None:
        """A list holds only items, so text with no [*] before it gets one."""
        if self._stack[-1].name == "list":
            self._open(Section("*"), position, position)

    def _secret(self, tag: Tag, start: int, end: int) -> None:
        if not tag.closing:
            self.secrets += 1
            if self.secrets > MAX_SECRETS:
                raise refuse(f"A post can hold {MAX_SECRETS:,} secrets.")
            self.opened |= tags.KNOWN  # what others see must not depend on what it opens
            self._open(Section(tag.name, tag), start, end)
            return
        opener = self._open_secret()
        if opener is None:
            raise refuse(
                f"{shown(tag.typed)} closes a secret that was never opened. Check that it starts "
                f"with [{tag.name}] or [{tag.name}=Name]. {_AS_TEXT}"
            )
        if opener.name != tag.name:
            raise refuse(
                f"{shown(opener.typed)} is closed by {shown(tag.typed)}. "
                f"End it with [/{opener.name}]."
            )
        self._take(start, end)
        self._close_to(self._find(tag.name) or 1)

    def _roll(self, tag: Tag, start: int, end: int) -> None:
        body = None if tag.closing else _ROLL_BODY.match(self._source, end)
        if body:
            self._add(Roll(self._source[start : body.end()], tag, body[1]), start, body.end())
        elif tag.known or re.search(r"\d|^secret$", tag.words, re.I):  # not [dice clatter]
            self._add(Roll(tag.typed, tag, None), start, end)

    def _check_not_meant_as_secret(self, tag: Tag) -> None:
        meant = tag.name if tag.name in tags.SECRETS else tags.misspelt_secret(tag.name)
        if tag.value is not None:
            suspect = bool(meant) or self._roster.names_anyone(tag.value)
        else:
            names = _FILLER.sub("", tag.words)
            suspect = bool(meant) and (not names or self._roster.names_anyone(names))
        if suspect or (tag.closing and tag.name in _HIDES_ELSEWHERE):
            raise _not_a_tag(tag.typed, meant or "private")
