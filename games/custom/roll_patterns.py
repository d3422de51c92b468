"""Reads a design's roll: a sum in which a `{name}` or a `(formula)` may stand for any number."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NoReturn

from games import dice
from games.custom import formulas, limits
from games.fields import fold
from games.refusal import Refusal

Slot = int | str  # a number, or the formula that gives it

EXAMPLE = "1d20+{Agility}"
_FIRST_MARK = 0xE000  # while a roll is read, each formula is one private-use character
_MARKS = re.compile("[\ue000-\uf8ff]")
_OTHER_GAMES = re.compile(r"\b(?:Ob|[Tt]org|Torchbearer|pool|ofcourse|[0-9]+D\b)")
_SIGNS = str.maketrans({"×": "*", "≥": ">=", "≤": "<="})


def _compiled(pattern: str) -> re.Pattern[str]:
    """In these patterns a space is optional, and N stands for a number or a formula."""
    return re.compile(pattern.replace(" ", " ?").replace("N", "(?:[0-9]+|[\ue000-\uf8ff])"))


_SLOT = _compiled("N")
_TERM = _compiled(
    r" (?P<sign>[+-])? (?:(?P<count>N)? d (?P<sides>N|%|f)(?P<explodes> !)?(?P<rerolls>(?: ro N)*)"
    r"(?: (?P<rule>[kd] [hl]|cs [<>] =) (?P<number>N))?|(?P<flat>N))(?: \* (?P<times>N))?"
)
_LAST_WORD = _compiled(
    r" (?:(?P<edge>adv(?:antage)?|dis(?:adv(?:antage)?)?)|(?P<aim>dc|under) (?P<target>N))"
)


@dataclass(frozen=True, slots=True)
class Part:
    """One term: some dice, or with no sides a plain number."""

    sign: int
    count: Slot
    sides: Slot | None = None
    fudge: bool = False
    explodes: bool = False
    rerolls: tuple[Slot, ...] = ()
    rule: str = ""  # kh, kl, dh, dl, cs>= or cs<=
    number: Slot = 0  # the rule's
    times: Slot = 1


@dataclass(frozen=True, slots=True)
class Pattern:
    parts: tuple[Part, ...]
    target: Slot | None = None
    under: bool = False
    label: str = ""


@lru_cache(maxsize=4096)
def read(text: str) -> Pattern:
    if len(text) > limits.FORMULA:
        raise Refusal(f"A roll can be {limits.FORMULA} characters; this is {len(text):,}.")
    plain, found, label = _lifted(text)

    def slot(word: str) -> Slot:
        return int(word) if word.isdigit() else found[ord(word) - _FIRST_MARK]

    parts: list[Part] = []
    at = 0
    while (match := _TERM.match(plain, at)) and (match["sign"] or not parts):
        part = Part(
            -1 if match["sign"] == "-" else 1,
            slot(match["flat"] or match["count"] or "1"),
            times=slot(match["times"] or "1"),
        )
        if sides := match["sides"]:
            part = replace(
                part,
                sides={"%": 100, "f": 3}.get(sides) or slot(sides),
                fudge=sides == "f",
                explodes=bool(match["explodes"]),
                rerolls=tuple(map(slot, _SLOT.findall(match["rerolls"]))),
                rule=(match["rule"] or "").replace(" ", ""),
                number=slot(match["number"] or "0"),
            )
        parts.append(part)
        at = match.end()
    pattern = Pattern(tuple(parts), label=label)
    while parts and (match := _LAST_WORD.match(plain, at)):
        if match["aim"] and pattern.target is None:
            pattern = replace(pattern, target=slot(match["target"]), under=match["aim"] == "under")
        elif match["edge"] and (d20 := _lone_d20(pattern)):
            rule = "kl" if match["edge"].startswith("dis") else "kh"
            two = replace(d20, count=2, rule=rule, number=1)
            pattern = replace(pattern, parts=tuple(two if p is d20 else p for p in pattern.parts))
        else:
            break
        at = match.end()
    if at < len(plain) or not parts:
        _refuse(plain)
    return pattern


def _lone_d20(pattern: Pattern) -> Part | None:
    d20s = [part for part in pattern.parts if (part.count, part.sides) == (1, 20)]
    return d20s[0] if len(d20s) == 1 and not (d20s[0].explodes or d20s[0].rule) else None


def _lifted(text: str) -> tuple[str, list[str], str]:
    """The roll with a mark for each formula, those formulas, and the label after any #."""
    plain, label, depth = "", "", 0
    found: list[str] = []
    words = re.findall(rf"{formulas.HOLE.pattern.replace('(', '(?:')}|(?i:min|max) *\(|.", text)
    for place, word in enumerate(words):
        named = bool(formulas.HOLE.fullmatch(word))
        opens, closes = fold(word).endswith("("), fold(word) == ")"
        if word == "#" and not depth:
            label = "".join(words[place + 1 :]).strip()
            break
        if depth:
            found[-1] += word
        elif named or opens:
            plain += chr(_FIRST_MARK + len(found))
            found.append(word)
        else:
            plain += _MARKS.sub("?", word)
        depth = max(0, depth + opens - closes)
    for formula in found:
        formulas.parse(formula)
    return fold(plain).translate(_SIGNS).removesuffix(".").rstrip(), found, label


def _refuse(plain: str) -> NoReturn:
    for word in re.findall("([a-z]+) ?[\ue000-\uf8ff]", plain):
        formulas.check_not_a_function(word)
    if "{" in plain or "}" in plain:
        raise Refusal("Each { needs its }, round a field’s name, as in {Strength}.")
    if re.search("[0-9\ue000-\uf8ff] ?[\ue000-\uf8ff]|[\ue000-\uf8ff] ?[0-9]", plain):
        raise Refusal(f"Two numbers stand side by side. Put a sign between them, as in {EXAMPLE}.")
    if "/" in plain or re.search(r"[+*-] ?[+-]|\*[^+-]*\*", plain):
        raise Refusal("Put a formula in brackets, as in 1d20+({Strength} / 2).")
    if name := re.search(r"[+-] ?(?!d ?(?:[0-9%\ue000-\uf8ff]|f\b))([^\W\d]{2,})", plain):
        raise Refusal(f"Cannot read “{name[1]}”. A field’s name goes in braces, as in {EXAMPLE}.")
    usual = f"A sheet’s roll is a sum of dice, such as {EXAMPLE} or {{Prowl}}d6kh1."
    try:
        dice.parse(_MARKS.sub("2", plain))  # which knows the usual mistakes
    except Refusal as refusal:
        said = re.split(r"(?<=\.) ", refusal.message)
        ours = [sentence for sentence in said if not _OTHER_GAMES.search(sentence)]
        raise Refusal(" ".join(ours if ours == said else [*ours, usual])) from None
    raise Refusal(usual)
