"""Ordinary dice, added up: `2d6+1`, `4d6kh3`, `3d6!`, `4dF`."""

from dataclasses import dataclass

from games.dice.roll import Notation, Result, Tray, added_up, plural


@dataclass(frozen=True, slots=True)
class Term:
    """Some dice, or with no sides a plain number."""

    sign: int
    count: int
    sides: int = 0
    fudge: bool = False
    explodes: bool = False
    keep: int = 0
    lowest: bool = False

    def __str__(self) -> str:
        if not self.sides:
            return str(self.count)
        keep = f"k{'l' if self.lowest else 'h'}{self.keep}" if self.keep else ""
        return (
            f"{self.count}d{'F' if self.fudge else self.sides}{'!' if self.explodes else ''}{keep}"
        )

    def words(self) -> str:
        if not self.sides:
            return str(self.count)
        kind = "Fudge" if self.fudge else f"{self.sides}-sided"
        text = plural(self.count, f"{kind} die", f"{kind} dice")
        if self.keep:
            return f"the {'lowest' if self.lowest else 'highest'} {self.keep} of {text}"
        return f"{text} (each {self.sides} adds another)" if self.explodes else text

    def values(self, tray: Tray) -> list[int]:
        """What each kept die adds to the total."""
        if not self.sides:
            return [self.sign * self.count]
        marks = ["fudge"] if self.fudge else []
        dice = [tray.throw(self.sides, *marks) for _ in range(self.count) if not tray.full]
        if self.explodes:
            dice = tray.explode(dice)
        if self.keep:
            for die in sorted(dice, key=lambda die: die.face, reverse=not self.lowest)[self.keep :]:
                die.marks.add("dropped")
        offset = 2 if self.fudge else 0
        return [self.sign * (die.face - offset) for die in dice if "dropped" not in die.marks]


@dataclass(frozen=True, kw_only=True)
class Sum(Notation):
    terms: tuple[Term, ...]

    def words(self) -> str:
        first, *rest = self.terms
        more = "".join(f", {'plus' if term.sign > 0 else 'minus'} {term.words()}" for term in rest)
        return first.words() + more

    def play(self, tray: Tray) -> tuple[Result, str]:
        values = [value for term in self.terms for value in term.values(tray)]
        return {"total": sum(values)}, added_up(values)
