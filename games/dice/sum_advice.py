"""What to write instead of a sum that cannot be read.

A correction is the writer's whole roll with one fault mended. An example comes after "as in".
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from games.dice.sums import Term, written
from games.dice.typed import EXAMPLES

_DIFFER = "Sites read {} in different ways: write "
_ORDER = (
    "After a term’s dice come ! or ro1, then only one of kh, kl, dh, dl and cs, then *10, "
    "as in 4d6ro1kh3*10."
)
_N = r" ?([0-9]{1,4})(?![0-9])"
_CHOICE = {"keep", "drop", "at_least", "at_most"}

# By the text at which reading stopped, when no correction is certain.
_EXAMPLES = (
    (r"k ?[hl](?! ?[0-9])|keep", "Say how many dice to keep, as in 4d6kh3 or 2d20kl1."),
    (r"d ?[hl](?! ?[0-9])|drop", "Say how many dice to drop, as in 4d6dl1 or 4d6dh1."),
    (r"ro(?! ?[0-9])(?!ll)|rr? ?[<>=]", "Name each face to re-roll once, as in 2d6ro1ro2."),
    (r"cs(?! ?[<>] ?= ?[0-9])", "Say which dice count, as in 6d10cs>=8 or 4d6cs<=2."),
    (r"\*(?! ?[0-9])", "A whole number must follow the *, as in 3d6*10."),
    (r"[!*<>=]|r[or]? ?[0-9]|[kd] ?[hl]|[kxt] ?[0-9]|cs|- ?[lh]\b", _ORDER),
    (r"(dc|under) ?-", "A target is 0 or more. Add the same to both sides, as in 4dF+1 dc0."),
    (r"dc|under", "Give the target a number, as in 1d20+5 dc15 or 1d100 under45."),
    (r"ob", "An Ob needs a pool and a number, as in 5D Ob3."),
    (r"[+-]$", "Something must follow the sign."),
    (r"[+-]? ?\(", "A roll has no brackets. Each term is multiplied by itself, with a * after it."),
    (r"[0-9]|d ?[0-9%f]", "A + or - goes between each two terms, as in 2d6+1."),
)

ReadTerms = Callable[[str], Sequence[Term]]  # none, unless the whole text is terms


@dataclass(frozen=True)
class Typed:
    """A sum, cut where reading stopped."""

    terms: Sequence[Term]
    words: str  # such as adv and dc15, which were read after the terms
    rest: str
    label: str

    @property
    def dice(self) -> Term | None:
        return next((term for term in reversed(self.terms) if term.sides), None)

    def spelt(self, word: str = "") -> str:
        """What carries on the sum goes before the words that end it."""
        sum_, ending = written(self.terms), f"{self.words} {word}"
        goes_on = re.match(r" ?[+*-]|\S", self.rest)
        text = f"{sum_}{self.rest} {ending}" if goes_on else f"{sum_} {ending}{self.rest}"
        return " ".join(text.split()) + (f" # {self.label}" if self.label else "")

    def with_dice(self, **changes: Any) -> str:
        """With its last dice changed."""
        terms = [replace(term, **changes) if term is self.dice else term for term in self.terms]
        return replace(self, terms=terms).spelt()

    def can_take(self, *changes: str) -> bool:
        """Whether its last dice can be changed so, and lose nothing."""
        if (dice := self.dice) is None:
            return False
        if _CHOICE.intersection(changes) and (dice.keep or dice.drop or dice.counts):
            return False
        return "times" not in changes or dice.times is None


def advice(typed: Typed, read: ReadTerms) -> str:
    rest = typed.rest.strip()
    typed = replace(typed, rest=rest)
    if said := _rearranged(typed, read) or (typed.dice and _corrected(typed, typed.dice)):
        return said
    for start, text in _EXAMPLES:
        if re.match(start, rest):
            return text
    if typed.dice or re.search(r"(?<![a-z])d ?[0-9%]", rest):
        return "A sum looks like 2d6+1, 4d6dl1 or 1d20+5 adv dc15. A label goes after a #."
    return f"A roll looks like {EXAMPLES}. A label goes after a #."


def _rearranged(typed: Typed, read: ReadTerms) -> str:
    rest = typed.rest
    if not typed.dice and (edge := re.match(r"(adv(antage)?|dis(adv(antage)?)?) ?", rest)):
        said = "Put adv or dis after the sum"
        if typed.terms or not re.match(r"[0-9]* ?d ?[0-9]", rest[edge.end() :]):
            return f"{said}, as in 1d20+5 adv."
        label = f" # {typed.label}" if typed.label else ""
        return f"{said}: write {rest[edge.end() :]} {edge[1]}{label}."
    if typed.words and re.match(r"[+-] ?([0-9]|d ?[0-9%f])", rest):
        return f"Put adv, dis, dc and under after the sum: write {typed.spelt()}."
    group = re.match(rf"([+-]?) ?\(([^()]+)\)(?: ?[*x]{_N})?(?=$| ?[+-]| [a-z]{{2}})", rest)
    if group and bool(group[1]) == bool(typed.terms) and (inner := read(group[2].strip())):
        sign, by = -1 if group[1] == "-" else 1, int(group[3] or 1)
        terms = [*typed.terms, *(_multiplied(term, sign, by) for term in inner)]
        opened = replace(typed, terms=terms, rest=rest[group.end() :])
        return f"A roll has no brackets: write {opened.spelt()}, which comes to the same."
    return ""


def _multiplied(term: Term, sign: int, by: int) -> Term:
    term = replace(term, sign=term.sign * sign)
    if not term.sides:
        return replace(term, count=term.count * by)
    return term if by == 1 else replace(term, times=term.multiplier * by)


def _corrected(typed: Typed, dice: Term) -> str:
    for pattern, changes, say in _CORRECTIONS:
        if (found := re.match(pattern, typed.rest)) and typed.can_take(*changes):
            return say(replace(typed, rest=typed.rest[found.end() :]), dice, found)
    return ""


def _keep(typed: Typed, dice: Term, found: re.Match[str]) -> str:
    high, low = (typed.with_dice(keep=int(found[1]), lowest=end) for end in (False, True))
    return _DIFFER.format("k") + f"{high} to keep the highest, or {low} the lowest."


def _drop(typed: Typed, dice: Term, found: re.Match[str]) -> str:
    low, high = (typed.with_dice(drop=int(found[1]), lowest=end) for end in (True, False))
    return (
        _DIFFER.format("d") + f"{low} to drop the lowest, or {high} the highest. "
        "To add more dice, put a + between the terms."
    )


def _chosen(typed: Typed, dice: Term, found: re.Match[str]) -> str:
    """As 4d6-L, 4d6 drop lowest and 4d6+1kh3 mean."""
    way = "keep" if found[1].startswith("k") else "drop"
    lowest, n = found[2].startswith("l"), int(found[3] or 1)
    mended = typed.with_dice(**{way: n}, lowest=lowest)
    return f"To {way} the {'lowest' if lowest else 'highest'}, write {mended}."


def _reroll(typed: Typed, dice: Term, found: re.Match[str]) -> str:
    face = int(found[1] or 1)
    mended = typed.with_dice(rerolls=tuple(dict.fromkeys((*dice.rerolls, face))))
    return f"To re-roll each {face} once, write {mended}."


def _times(typed: Typed, dice: Term, found: re.Match[str]) -> str:
    mended = typed.with_dice(times=int(found[2]))
    if not typed.terms[-1].sides:  # the number or the whole sum may be meant
        return "Only dice can be multiplied, with the * straight after them, as in 3d6*10+5."
    if found[1] == "*":
        return f"The * goes straight after the dice: write {mended}."
    return _DIFFER.format("x") + f"{mended} to multiply. A ! adds a die for each top face."


def _successes(typed: Typed, dice: Term, found: re.Match[str]) -> str:
    mended = typed.with_dice(at_least=int(found[1]))
    return f"To count the dice that show {found[1]} or more, write {mended}."


def _target(typed: Typed, dice: Term, found: re.Match[str]) -> str:
    word, n = found[1], found[2]
    if owner := {"ob": "An Ob belongs to a Torchbearer pool", "dn": "A dn is Torg’s"}.get(word[:2]):
        return f"{owner}. A sum has a dc: write {typed.spelt(f'dc{n}')}."
    return f"For a target, write {typed.spelt(f'dc{n}')} or {typed.spelt(f'under{n}')}."


def _comparison(typed: Typed, dice: Term, found: re.Match[str]) -> str:
    counting, sign = bool(found[1]), found[2]
    under = "<" in sign
    n = max(0, int(found[3]) + {">": 1, "<": -1}.get(sign, 0))
    meets = f"{n} or {'less' if under else 'more'}"
    total = typed.spelt(f"{'under' if under else 'dc'}{n}")
    ways = [] if counting else [f"{total} to pass on a total of {meets}"]
    countable = typed.can_take("at_least") and not dice.fudge
    if countable and (counting or (dice is typed.terms[-1] and (dice.count > 1 or dice.explodes))):
        counted = typed.with_dice(at_most=n) if under else typed.with_dice(at_least=n)
        ways.insert(0, f"{counted} to count the dice that show {meets}")
    if not ways:
        return ""
    text = _DIFFER.format("comparisons") + ", or ".join(ways) + "."
    if typed.spelt() == f"{dice.count}d6" and (n, under) == (4, False):
        text += f" A Torchbearer pool looks like {dice.count}D Ob3."
    return text


# The text at which reading stopped, what mending it changes about the last dice, and how.
_CORRECTIONS = (
    (rf"(cs)? ?(=?[<>]=?|=){_N}", (), _comparison),
    (rf"k{_N}", ("keep",), _keep),
    (r"d ?([1-9])(?![0-9])", ("drop",), _drop),
    (rf"([kd]) ?([hl]){_N}", ("keep",), _chosen),
    (rf"(-|keep|drop) ?(?:the )?(l(?:owest)?|h(?:ighest)?)(?:{_N})?(?![a-z])", ("keep",), _chosen),
    (rf"(?:r[or]?|re-?roll)(?:{_N}|$)", (), _reroll),
    (rf"([x*]){_N}", ("times",), _times),
    (rf"t{_N}", ("at_least",), _successes),
    (rf"(vs|versus|against|tn|ac|target|ob(?:stacle)?|dn)\.?{_N}", (), _target),
)
