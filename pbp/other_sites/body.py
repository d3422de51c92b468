"""Writes a post's body in our markup, within markup's limits, whatever it is given."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime

from pbp.markup import MAX_LENGTH, normalise
from pbp.other_sites import literal
from pbp.other_sites.records import LeftOut, OldPicture, OldPost, OldThread, Record

SECRET = "gm"
SPACE, LINE, PARAGRAPH = " ", "\n", "\n\n"
ROOM_FOR_PARTS = 4096  # between the `order`s of two posts
DEEPEST = 14  # under markup's 20, which leaves room for a secret and for what escaping adds

# One budget stands for all of markup's limits: characters, sections, list items and HTML.
_BUDGET = MAX_LENGTH * 9 // 10
_TAG_COST, _MARKER_COST, _PICTURE_COST = 16, 10, 400
_PIECE = re.compile(r".{1,2000}(?:\s|\Z)|.{1,2000}", re.S)
_CODE_PIECE = re.compile(r".{1,8000}(?:\n|\Z)|.{1,8000}", re.S)
_MARKER = re.compile(r"(?:[-+*]|\d[.)])[ \t]")
_BARE_ADDRESS = re.compile(
    r"(https?://(?:[^\s<>()\[\]\"|]|\([^\s<>()]*+\)){1,2000}(?<![.,;:!?'*~`”’]))"
)
_GAPS = ("", SPACE, LINE, PARAGRAPH)
_HOLDER = {"li": "list", "tr": "table", "td": "tr", "th": "tr"}
_BLOCKS = {"quote", "spoiler", "list", "table", "center", "right", *_HOLDER}
_ONCE = {SECRET, "url", "b", "i", "u", "s", "ooc", "ispoiler"}


@dataclass(slots=True)
class _Tag:
    name: str
    opener: str


class Body:
    """A tag is written only once it holds something. Past the budget, a new part begins."""

    def __init__(self) -> None:
        self.has_secret = False
        self.left_out: list[LeftOut] = []
        self._parts: list[list[str | OldPicture]] = [[]]
        self._asked: list[_Tag | None] = []  # None for a tag that was dropped
        self._open: list[_Tag] = []
        self._written = 0  # how many of the open tags stand in the current part
        self._gap = ""
        self._spent = 0
        self._at_start = True  # of the post or of a block, where a gap shows nothing

    def open(self, name: str, value: str = "") -> None:
        """`value` must be fit for a tag: see `literal`."""
        if not self._allows(name):
            self.gap(SPACE if name in ("td", "th") else LINE if name in _BLOCKS else "")
            self._asked.append(None)
            if value and name in ("quote", "spoiler"):
                self.text(f"{value}\n")
            return
        tag = _Tag(name, f'[{name}="{value}"]' if value else f"[{name}]")
        self._asked.append(tag)
        self._open.append(tag)
        if name in ("td", "th"):  # an empty cell keeps its column
            self._write("")

    def _allows(self, name: str) -> bool:
        names = [tag.name for tag in self._open]
        if name in _HOLDER:
            return [each for each in names if each != SECRET][-1:] == [_HOLDER[name]]
        if name in _ONCE and name in names:
            return False
        return name in (SECRET, "ispoiler") or len(names) < DEEPEST

    def close(self) -> None:
        if not (tag := self._asked.pop()):
            return
        self._open.pop()
        if self._written > len(self._open):
            self._written -= 1
            self._parts[-1].append(f"[/{tag.name}]")
            self._at_start = False
            if tag.name in _BLOCKS:
                self._gap = "" if tag.name in _HOLDER else LINE

    @contextmanager
    def inside(self, name: str, value: str = "", *, when: bool = True) -> Iterator[None]:
        if when:
            self.open(name, value)
        yield
        if when:
            self.close()

    def gap(self, gap: str) -> None:
        self._gap = max(self._gap, gap, key=_GAPS.index)

    def line_break(self) -> None:
        self._gap = PARAGRAPH if LINE in self._gap else LINE

    def text(self, text: str) -> None:
        """Line ends are kept, and web addresses become links."""
        for number, line in enumerate(normalise(text).split("\n")):
            if number:
                self.line_break()
            if "://" not in line or any(tag.name == "url" for tag in self._open):
                self._words(line)
                continue
            for index, piece in enumerate(_BARE_ADDRESS.split(line)):
                if index % 2:
                    self.link(piece)
                else:
                    self._words(piece)

    def _words(self, line: str) -> None:
        for piece in _PIECE.findall(line):
            if piece[0].isspace():
                self.gap(SPACE)
            if words := piece.strip():
                self._write(literal.escaped(words))
                self._gap = SPACE if piece[-1].isspace() else ""

    def link(self, address: str, words: str = "") -> None:
        target = literal.address(address)
        if not words and target == address:
            self._write(f"[url]{target}[/url]")
            return
        with self.inside("url", target, when=bool(target)):
            self._words(literal.name(words) or literal.without_session(address))

    def code(self, text: str, *, block: bool) -> None:
        for piece in _CODE_PIECE.findall(normalise(text).strip("\n")):
            if not piece.strip() or not literal.can_be_code(piece):
                self.gap(LINE if block else "")
                self.text(piece)
                self.gap(LINE if block else "")
            elif block or "\n" in piece:
                self._write(f"[code]\n{piece}\n[/code]")
            else:
                self._write(f"[code]{piece}[/code]")

    def rule(self) -> None:
        self.gap(LINE)
        self._write("[hr]")
        self.gap(LINE)

    def picture(self, picture: OldPicture) -> None:
        self._write(picture)

    def _write(self, piece: str | OldPicture) -> None:
        if isinstance(piece, str):
            cost = len(piece) + _MARKER_COST * len(_MARKER.findall(piece))
        else:
            cost = _PICTURE_COST + len(piece.otherwise)
        # A style's HTML is repeated in each paragraph and block that it spans.
        styles = [tag for tag in self._open[: self._written] if tag.name not in _BLOCKS]
        if self._gap == PARAGRAPH or self._written < len(self._open):
            cost += sum(len(tag.opener) for tag in styles)
        if self._spent + cost + self._cost_of_opening() > _BUDGET and self._parts[-1]:
            self._parts[-1] += [f"[/{tag.name}]" for tag in self._open[: self._written][::-1]]
            self._parts.append([])
            self._written, self._spent, self._at_start = 0, 0, True
        gap = "" if self._at_start else self._gap
        self._spent += cost + self._cost_of_opening() + len(gap)
        waiting = self._open[self._written :]
        self.has_secret |= any(tag.name == SECRET for tag in waiting)
        self._parts[-1] += [gap, *(tag.opener for tag in waiting), piece]
        self._written, self._gap, self._at_start = len(self._open), "", piece == ""

    def _cost_of_opening(self) -> int:
        return sum(len(tag.opener) + _TAG_COST for tag in self._open[self._written :])

    def parts(self) -> list[tuple[str | OldPicture, ...]]:
        return [_joined(part) for part in self._parts if part]

    def posts(
        self, thread: OldThread, key: str, order: int, author: str, speaker: str, time: datetime
    ) -> Iterator[Record]:
        """One post, or several in a row if it is too long for one."""
        parts = self.parts()
        author, speaker = literal.name(author) or "Unknown", literal.name(speaker)
        for number, part in enumerate(parts):
            part_key = f"{key}.{number + 1}" if number else key
            yield OldPost(thread, part_key, order + number, author, speaker, time, part)
        yield from self.left_out
        if not parts:
            yield LeftOut("posts with nothing to show")


def _joined(pieces: list[str | OldPicture]) -> tuple[str | OldPicture, ...]:
    joined: list[str | OldPicture] = []
    run: list[str] = []
    for piece in pieces:
        if isinstance(piece, str):
            run.append(piece)
        else:
            joined += ["".join(run), piece]
            run = []
    return tuple(piece for piece in (*joined, "".join(run)) if piece)
