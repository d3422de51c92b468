"""Ordinary dice, added up: `2d6+1`, `4d6kh3`, `3d6!`, `4dF`, `6d10cs>=8`, `1d20+5 dc15`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from games.dice.roll import Notation, Result, Thrown, Tray, added_up, plural, verdict

_SMALL = (
    *("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety", "a hundred")


def _spelt(count: int) -> str:
    """In figures it would run into the sides, as in 4 6-sided dice."""
    if count > 100:
        return str(count)
    tens, ones = divmod(count, 10)
    return _SMALL[count] if tens < 2 else _TENS[tens - 2] + (f"-{_SMALL[ones]}" if ones else "")


class Addend(NamedTuple):
    """One part of a roll's working. Its text has no sign."""

    value: int
    text: str
    negative: bool


@dataclass(frozen=True, slots=True)
class Term:
    """Some dice, or with no sides a plain number."""

    sign: int
    count: int
    sides: int = 0
    fudge: bool = False
    explodes: bool = False
    keep: int = 0
    lowest: bool = False  # the end that is kept, or dropped
    drop: int = 0
    rerolls: tuple[int, ...] = ()
    at_least: int | None = None  # cs>=
    at_most: int | None = None  # cs<=
    times: int | None = None

    def __str__(self) -> str:
        if not self.sides:
            return str(self.count)
        end = "l" if self.lowest else "h"
        parts = [
            f"{self.count}d{'F' if self.fudge else self.sides}",
            "!" if self.explodes else "",
            *(f"ro{face}" for face in self.rerolls),
            f"k{end}{self.keep}" if self.keep else "",
            f"d{end}{self.drop}" if self.drop else "",
            "" if self.at_least is None else f"cs>={self.at_least}",
            "" if self.at_most is None else f"cs<={self.at_most}",
            "" if self.times is None else f"*{self.times}",
        ]
        return "".join(parts)

    @property
    def counts(self) -> bool:
        """Whether it counts its dice instead of adding them."""
        return self.at_least is not None or self.at_most is not None

    @property
    def multiplier(self) -> int:
        return 1 if self.times is None else self.times

    def worth(self, face: int) -> int:
        """What a kept die adds, before the sign and the multiplier."""
        if self.at_least is not None:
            return int(face >= self.at_least)
        if self.at_most is not None:
            return int(face <= self.at_most)
        return face - 2 if self.fudge else face

    def words(self) -> str:
        if not self.sides:
            return str(self.count)
        kind = "Fudge" if self.fudge else f"{self.sides}-sided"
        text = f"{_spelt(self.count)} {kind} {'die' if self.count == 1 else 'dice'}"
        end = "lowest" if self.lowest else "highest"
        if self.explodes:
            text += f" (each {self.sides} adds another)"
        if self.rerolls:
            text += f" (each {' or '.join(map(str, self.rerolls))} is re-rolled once)"
        if 0 < self.keep < self.count:
            text = f"the {end}{f' {_spelt(self.keep)}' if self.keep > 1 else ''} of {text}"
        if self.drop:
            text += f" without the {end}" + (f" {_spelt(self.drop)}" if self.drop > 1 else "")
        if self.at_least is not None:
            text += f", counting each {self.at_least} or more as a success"
        if self.at_most is not None:
            text += f", counting each {self.at_most} or less as a success"
        return text if self.times is None else f"{text} × {self.times}"

    def values(self, tray: Tray) -> list[int]:
        """What each kept die adds to the total, before the multiplier."""
        if not self.sides:
            return [self.sign * self.count]
        marks = ["fudge"] if self.fudge else []
        dice = [tray.throw(self.sides, *marks) for _ in range(self.count) if not tray.full]
        if self.explodes:
            dice = tray.explode(dice)
        dice = [self._standing(die, tray) for die in dice]
        ranked = sorted(dice, key=lambda die: die.face, reverse=not self.lowest)
        for die in ranked[self.keep :] if self.keep else ranked[: self.drop]:
            die.marks.add("dropped")
        if self.counts:
            for die in dice:
                die.marks.add("counted" if self.worth(die.face) else "uncounted")
        return [self.sign * self.worth(die.face) for die in dice if "dropped" not in die.marks]

    def _standing(self, die: Thrown, tray: Tray) -> Thrown:
        if die.face not in self.rerolls or tray.full:
            return die
        die.marks.add("rerolled")
        return tray.throw(self.sides, "added")

    def addends(self, tray: Tray) -> list[Addend]:
        values = self.values(tray)
        if self.times is None and not self.counts:
            return [Addend(value, str(abs(value)), value < 0) for value in values]
        unsigned = [self.sign * value for value in values]
        if self.counts:
            text = plural(sum(unsigned), "success", "successes")
        else:
            text = added_up(unsigned).partition(" = ")[0]
            text = text if text.isdigit() else f"({text})"
        text += "" if self.times is None else f" × {self.times}"
        return [Addend(sum(values) * self.multiplier, text, self.sign < 0)]


@dataclass(frozen=True, kw_only=True)
class Sum(Notation):
    terms: tuple[Term, ...]
    target: int | None = None
    under: bool = False  # it passes at the target or less, not at the target or more

    def margin(self, total: int) -> int | None:
        """By how much this total passes. Below 0 it fails."""
        if self.target is None:
            return None
        return self.target - total if self.under else total - self.target

    def words(self) -> str:
        first, *rest = self.terms
        more = "".join(f", {'plus' if term.sign > 0 else 'minus'} {term.words()}" for term in rest)
        if self.target is not None:
            more += f"; passes on a total of {self.target} or {'less' if self.under else 'more'}"
        return first.words() + more

    def play(self, tray: Tray) -> tuple[Result, str]:
        addends = [addend for term in self.terms for addend in term.addends(tray)]
        total = sum(addend.value for addend in addends)
        first, *rest = addends
        working = ("-" if first.negative else "") + first.text
        working += "".join(f" {'-' if each.negative else '+'} {each.text}" for each in rest)
        if rest or "×" in working:
            working += f" = {total}"
        margin = self.margin(total)
        if margin is None:
            return {"total": total}, working
        working += f" against {self.target}{' or less' if self.under else ''}: {verdict(margin)}"
        outcome = "pass" if margin >= 0 else "fail"
        return {"total": total, "outcome": outcome, "margin": margin}, working


def written(terms: Iterable[Term], target: int | None = None, under: bool = False) -> str:
    """The canonical text. Only `parse` says whether it may be rolled.

    A plain number may be negative. A sum cannot start with a sign, so one that would starts at 0.
    """
    text = ""
    for term in terms:
        number = term.sign * term.count
        text += f"{'+' if term.sign > 0 else '-'}{term}" if term.sides else f"{number:+}"
        if not term.sides and not number and term.sign < 0:
            text = text.removesuffix("+0") + "-0"  # as it has always been logged
    text = "0" + text if text.startswith("-") else text.removeprefix("+")
    return text if target is None else f"{text} {'under' if under else 'dc'}{target}"
