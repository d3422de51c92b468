"""The first pass: cut the source into code, rolls, secrets and other containers.

This alone decides what is secret. Each container's text is later read as Markdown on its own, so
nothing typed inside a secret can change what stands outside it.
"""

from __future__ import annotations

import re
from functools import cached_property

from games.refusal import Refusal
from pbp.markup import doubts, name_links, tags
from pbp.markup.code import TILDES, Code, Ends, code, is_apostrophe
from pbp.markup.doubts import AS_TEXT
from pbp.markup.languages import Phrasebook
from pbp.markup.limits import MAX_SECRETS, MAX_SECTIONS, check_depth, refuse, shown
from pbp.markup.people import Roster
from pbp.markup.scripts import SPACED_LETTER
from pbp.markup.sections import (
    ASIDE,
    HOLDER,
    HOLDS,
    PARTS,
    SECTIONS,
    Roll,
    Section,
    unquote_lines,
    whisper_outermost,
)
from pbp.markup.tags import Tag

_SECRET = rf"\[\s*+(/?)\s*+(?:{'|'.join(sorted(tags.SECRETS))})\s*+"
_SECRET_TAG = re.compile(rf"{_SECRET}[=\]]", re.I)
_HIDING = "|".join(sorted({*tags.SECRETS, tags.LANGUAGE}))
_HIDING_TAG = re.compile(rf"\[\s*+(/?)\s*+(?:{_HIDING})\s*+[=\]]", re.I)
_MAY_HIDE = re.compile(_HIDING, re.I)
_TOKEN = re.compile(
    rf"(?P<escape>\\[\\`])|(?P<ticks>`+)|{TILDES}|(?P<tag>\\?{tags.PATTERN})"
    rf"|(?P<broken>{_SECRET}=)"
    r"|(?P<unfinished>(?<!\\)\[\s*+(?P<titled>quote|i?spoiler|roll|dice|language)(?: secret)?\s*+=)"
    r"|(?P<misbracketed>[<{(]/(?P<meant>private|whisper|secret|gm|i?spoiler|language)[>})])"
    r"|(?P<fold>(?<!\\)>!(?!<|\[[^\[\]]*+\]\())|(?P<fold_end>!(?=<))"
    rf"|(?P<aside>(?<!{SPACED_LETTER})(?<![(\\])\(\((?!\d++\s*+[-+*/]))"
    r"|(?P<aside_end>\)\)(?!\)))",
    re.I | re.M,
)
_ROLL_BODY = re.compile(r"([^\[]*+)\[\s*+/\s*+(?:roll|dice)\s*+\]", re.I)
_LINK_ADDRESS = re.compile(r"\((?:https?://|/)", re.I)
_LINE_PREFIX = re.compile(r"(?:[ \t>]|[-+*] |\d{1,9}[.)] ){0,80}")
_ENDS_A_WORD = re.compile(r"(?<=[\w.:<=>-])")  # as the > of "<sighs>!" does
_FOLD_ENDS_SOON = re.compile(r"(?>[^\n>!\[]|!(?!<))*+!<(?![a-z])", re.I)
_BEFORE_NO_TEXT = re.compile(r"[^\S\n]|[.,;:!?)’”]|\Z")
_FIRST_PART = re.compile(r"\s*+\[\s*+(?:\*|li\b|t[rdh]\b)", re.I)
_CLOSER = re.compile(r"\[\s*+/\s*+(\w++)\s*+\]")


class Outline:
    """A `lenient` one reads as the first release did, and so accepts whatever that stored.

    With no `languages`, a language tag hides nothing, as in that release.
    A `veiled` one reads as if it held a secret, since its writer may not know whether it does.
    """

    def __init__(
        self,
        source: str,
        roster: Roster,
        languages: Phrasebook | None,
        *,
        lenient: bool = False,
        veiled: bool = False,
    ) -> None:
        self.root = Section("")
        # A closing tag with no opener anywhere is shown as typed.
        self.opened: set[str] = set(tags.KNOWN) if veiled else set()
        self.secrets = 0
        self.hidden: list[int] = []  # where each secret's tags and each sealed roll stand
        self.stray_roll = False  # there is half a roll tag, and no quote that could excuse it
        self._lenient = lenient
        self._sections = 0
        self._source = source
        self._roster = roster
        self._languages = languages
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
                f"End the secret with [/{secret.name}]. {AS_TEXT}"
            )
        self._close_to(1)

    def _read(self, match: re.Match[str]) -> int | None:
        """Act on one token; gives a place to read on from, if that is not the token's end."""
        start, end = match.span()
        if match["tag"]:
            self._tag(match)
            return match.end("name")
        if match["unfinished"]:
            self._unfinished(match)
        elif match["ticks"] and not is_apostrophe(self._source, start, end):
            self._code(match["ticks"], start, end)
        elif match["tildes"]:
            self._code(match["tildes"], match.start("tildes"), match.end("tildes"))
        elif match["broken"]:
            raise refuse(
                f"The secret tag that starts {shown(self._source[start : end + 20])} has no "
                "closing ] on its line."
            )
        elif match["misbracketed"]:
            self._misbracketed(match)
        elif match["fold"] and not self._lenient:
            self._fold(start, end)
        elif match["fold_end"]:
            self._fold_end(start)
        elif match["aside"] and self._find(ASIDE) is None:
            if start == self._tag_end or self._source[start - 1] != "]":  # not f[1]((x))
                self._open(Section(ASIDE, if_unclosed=ASIDE), start, end)
        elif match["aside_end"] and self._stack[-1].name == ASIDE:
            self._take(start, end)
            self._stack.pop()
        return None

    def _unfinished(self, match: re.Match[str]) -> None:
        """A tag with no ] before the next [ or the end of its line."""
        name = match["titled"].casefold()
        if not self._lenient and (titled := tags.TITLED.match(self._source, match.start())):
            self._tag(titled)
        elif name == "language":
            self._doubt(doubts.not_a_language(match[0]), *match.span())
        elif name in tags.SPOILERS:
            self._doubt(doubts.not_a_spoiler(match[0]), *match.span())

    def _misbracketed(self, match: re.Match[str]) -> None:
        meant = match["meant"].casefold()
        if meant in tags.SECRETS:
            raise doubts.not_a_secret(match[0], meant)
        doubt = doubts.not_a_language if meant == "language" else doubts.not_a_spoiler
        self._doubt(doubt(match[0]), *match.span())

    def _doubt(self, refusal: Refusal, start: int, end: int) -> None:
        """A stored tag that is now refused becomes code, so that a quote of it can be sent."""
        if not self._lenient:
            raise refusal
        if "`" not in (typed := self._source[start:end]):
            self._add(Code(f"[code]{typed}[/code]", typed, block=False), start, end)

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
        self._sections += end > start
        if self._sections > MAX_SECTIONS and not self._lenient:
            raise refuse(
                f"A post can have {MAX_SECTIONS:,} quotes, asides, spoilers, secrets, "
                "[*] items and table cells in all."
            )
        section.quoted = self._quote_depth(start)
        self._add(section, start, end)
        self._stack.append(section)
        if section.name not in PARTS:
            check_depth(sum(each.name not in ("", ASIDE, *PARTS) for each in self._stack))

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
            if section.if_unclosed:
                self._stack[-1].pieces[-1:] = [section.if_unclosed, *section.pieces]
            elif section.name == "ispoiler" and not section.tag:
                raise doubts.not_a_spoiler(">!")

    def _open_secret(self) -> Tag | None:
        return next((each.tag for each in reversed(self._stack) if each.secret), None)

    def _code(self, opener: str, start: int, end: int) -> None:
        closer = self._ends.after(opener, end)
        if not closer and not self._lenient:
            closer = self._ends.longer_fence(opener, end)
        if not closer:
            return
        inner = self._source[end : closer[0]]
        if opener in ("`", "``") and "\n" in inner:
            return
        hiding = _SECRET_TAG if self._lenient and not self._languages else _HIDING_TAG
        slashes = hiding.findall(inner)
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
        spoken = self._languages and tag.name == tags.LANGUAGE and (tag.closing or not tag.words)
        if spoken or (tag.name in tags.SECRETS and (tag.known or tag.closing)):
            self._secret(tag, start, end)
        elif tag.name not in tags.ROLLS and not tag.known:
            self._unknown(tag, start, end)
        elif tag.typed.startswith("\\") or (self._lenient and tag.name in tags.ADDED):
            return
        elif tag.name in tags.ROLLS:
            self._roll(tag, start, end)
        elif tag.closing:
            self._closing(tag, start, end)
        else:
            self._opening(tag, start, end)

    def _unknown(self, tag: Tag, start: int, end: int) -> None:
        if name_links.is_a_plural(self._source, tag, start):
            return
        if refusal := doubts.about(tag):
            self._doubt(refusal, start, end)
        else:
            doubts.check_not_meant_as_secret(tag, self._roster)
            if self._languages:
                doubts.check_not_meant_as_language(tag, self._languages)

    def _opening(self, tag: Tag, start: int, end: int) -> None:
        if tag.name in tags.ADDED:  # [table=Bob] could be a try at a secret
            doubts.check_not_meant_as_secret(tag, self._roster)
        name = SECTIONS.get(tag.name, tag.name)
        in_doubt = self._may_be_a_word(tag, end)
        if in_doubt and self._last_closers.get(tag.name, 0) < end:
            return
        if name in PARTS:
            self._part(name, tag, start, end)
            return
        self.opened.add(name)
        if name == "code":
            self._code("[code]", start, end)
        elif tag.name in tags.CONTAINERS:
            is_alignment = in_doubt and name not in HOLDS
            self._open(
                Section(name, tag, if_unclosed=tag.typed if is_alignment else ""), start, end
            )
            self._keep_in_part(end)

    def _may_be_a_word(self, tag: Tag, end: int) -> bool:
        """As in "take the [left] door". Such a tag is markup only if something closes it."""
        if tag.name in ("ul", "ol", "table"):
            return not _FIRST_PART.match(self._source, end)
        is_alignment = tag.name in tags.ALIGNMENTS or tag.name == "align"
        return is_alignment and not self._lenient and bool(_BEFORE_NO_TEXT.match(self._source, end))

    @cached_property
    def _last_closers(self) -> dict[str, int]:
        found = _CLOSER.finditer(self._source)
        return {tags.proper_name(match[1]): match.start() for match in found}

    def _part(self, name: str, tag: Tag, start: int, end: int) -> None:
        """An item, a row or a cell. Outside any list or table it is only text."""
        holder = HOLDER[name]
        outermost = HOLDER.get(holder, holder)
        if all(each.name != outermost for each in self._stack):
            return
        self.opened.add(name)
        self._take(start, start)
        if self._find(holder) is None:  # a part that is itself the secret
            self._open(Section(outermost), start, start)
            self._keep_in_part(start)
        self._close_to((self._find(holder) or 0) + 1)
        self._open(Section(name, tag), start, end)
        self._keep_in_part(end)

    def _closing(self, tag: Tag, start: int, end: int) -> None:
        name = SECTIONS.get(tag.name, tag.name)
        level = self._find(name)
        if name in tags.SPOILERS and not level and not self._lenient:
            raise doubts.not_a_spoiler(tag.typed)
        if name in self.opened and (tag.name in tags.CONTAINERS or name in PARTS):
            self._take(start, end)
            if level:
                self._stack[level].if_unclosed = ""
                self._close_to(level)
                self._keep_in_part(end)
        elif name in tags.SPOILERS:
            self._doubt(doubts.not_a_spoiler(tag.typed), start, end)

    def _keep_in_part(self, position: int) -> None:
        """A list holds only items and a table only cells, so text that is in none gets one."""
        while part := HOLDS.get(self._stack[-1].name):
            self._open(Section(part), position, position)

    def _fold(self, start: int, end: int) -> None:
        if not _ENDS_A_WORD.match(self._source, start) or _FOLD_ENDS_SOON.match(self._source, end):
            self._open(Section("ispoiler"), start, end)

    def _fold_end(self, start: int) -> None:
        if (level := self._find("ispoiler")) and not self._stack[level].tag:
            self._take(start, start + 2)
            self._close_to(level + 1)
            self._stack.pop()

    def _secret(self, tag: Tag, start: int, end: int) -> None:
        self.hidden.append(start)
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
                f"with [{tag.name}] or [{tag.name}=Name]. {AS_TEXT}"
            )
        if opener.name != tag.name:
            raise refuse(
                f"{shown(opener.typed)} is closed by {shown(tag.typed)}. "
                f"End it with [/{opener.name}]."
            )
        self._take(start, end)
        level = self._find(tag.name) or 1
        closed = self._stack[level]
        self._close_to(level)
        whisper_outermost(closed)

    def _roll(self, tag: Tag, start: int, end: int) -> None:
        body = None if tag.closing else _ROLL_BODY.match(self._source, end)
        if body:
            self._add(Roll(self._source[start : body.end()], tag, body[1]), start, body.end())
            self.hidden += [start] * tag.is_sealed
        elif tag.known or re.search(r"\d|^secret$", tag.words, re.I):  # not [dice clatter]
            self._add(Roll(tag.typed, tag, None), start, end)
            self.stray_roll = self.stray_roll or not self._may_be_quoted(start)

    def _may_be_quoted(self, position: int) -> bool:
        line = self._source.rfind("\n", 0, position) + 1
        marked = self._source.find(">", line, position) >= 0
        return marked or any(each.name == "quote" or each.quoted for each in self._stack)


def outline(
    source: str, roster: Roster, languages: Phrasebook | None, *, veiled: bool = False
) -> Outline:
    """Today's reading, if it finds the secrets that the first release would have found.

    Nothing records which release stored a source, so the two must never disagree over one.
    """
    found = Outline(source, roster, languages, veiled=veiled)
    if _MAY_HIDE.search(source):
        try:
            first = Outline(source, roster, languages, lenient=True)
        except Refusal:
            return found
        if first.hidden != found.hidden and not first.stray_roll:
            raise refuse(
                "It is unclear whether a secret here is inside code or a title. End code with as "
                "many backticks as began it, and keep secret tags out of titles."
            )
    return found


def stored_outline(source: str, roster: Roster, languages: Phrasebook | None) -> Outline:
    try:
        return outline(source, roster, languages)
    except Refusal:
        return Outline(source, roster, languages, lenient=True)
