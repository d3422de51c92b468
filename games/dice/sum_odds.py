"""The chance of each total of a sum.

A sum is cut into independent *parts*, most of them one die, which are added one at a time. A
part's equally likely values are taken together as a *run*, so a d1000 costs what a d4 does.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, groupby
from math import comb, fsum
from operator import sub
from types import MappingProxyType
from typing import NamedTuple

from games.dice.roll import MAX_DRAWN, Notation
from games.dice.sums import Sum, Term
from games.refusal import Refusal

# The rules have no clock, so work is counted, in steps of one multiplication and addition.
MAX_WORK = 10_000_000  # from half a second to a second
_CALL, _WINDOW, _BINOMIAL, _PAIR, _TOTAL = 40, 2, 12, 3, 12  # what other things cost in those steps
_CACHED_WORK = 20_000  # anything larger has too many totals to keep
_UNLIKELY = 1e-15  # explosions are followed until they are this rare


class Run(NamedTuple):
    low: int
    width: int
    chance: float  # of each value


class Spread(NamedTuple):
    low: int
    chances: list[float]


Part = list[Run]


def totals(notation: Notation) -> Mapping[int, float]:
    """The chance of each total, lowest first. Exploding dice stop at what is all but impossible."""
    if not isinstance(notation, Sum):
        raise Refusal("Only a sum, such as 2d6+1, has a chance for each total.")
    needed = work(notation)
    if needed > MAX_WORK:
        raise Refusal("Its odds would take too long to work out. It can still be rolled.")
    return (_cached_totals if needed <= _CACHED_WORK else _totals)(notation.terms)


@lru_cache(maxsize=2048)
def chance_to_pass(notation: Sum) -> float:
    """The chance that a sum meets its target."""
    spread = totals(notation)
    passes = [chance for total, chance in spread.items() if (notation.margin(total) or 0) >= 0]
    return 1.0 if len(passes) == len(spread) else min(1.0, fsum(passes))


@lru_cache(maxsize=2048)
def work(notation: Sum) -> int:
    """What `totals` would cost, found without doing it."""
    steps, found, reach = 0, 1, 1
    for multiplier, terms in _by_multiplier(notation.terms).items():
        length = 1
        for term in terms:
            if kept := _kept(term):
                width = kept * (term.sides - 1)
                steps += _keeping_work(term) + (width + 1) * (length + _CALL)
                length += width
                continue
            for part in _parts(term):
                steps += sum(
                    _CALL + (length + run.width) * (_WINDOW if run.width > 1 else 1) for run in part
                )
                length += _width(part) - 1
        steps += found * length * _PAIR
        reach += multiplier * (length - 1)
        found = min(found * length, reach)
        steps += found * _TOTAL
    return steps


def _totals(terms: tuple[Term, ...]) -> Mapping[int, float]:
    found = {sum(term.sign * term.count for term in terms if not term.sides): 1.0}
    for multiplier, alike in _by_multiplier(terms).items():
        spread = Spread(0, [1.0])
        for term in alike:
            for part in _parts(term):
                spread = _plus(spread, part if term.sign > 0 else _negated(part))
        before, found = found, defaultdict(float)
        for value, chance in enumerate(spread.chances, spread.low):
            if chance:
                for total, earlier in before.items():
                    found[total + value * multiplier] += earlier * chance
    return MappingProxyType({total: found[total] for total in sorted(found)})


_cached_totals = lru_cache(maxsize=256)(_totals)


def _by_multiplier(terms: Iterable[Term]) -> dict[int, list[Term]]:
    groups = defaultdict(list)
    for term in terms:
        if term.sides and term.multiplier:
            groups[term.multiplier].append(term)
    return groups


def _parts(term: Term) -> list[Part]:
    if term.explodes:
        return _exploding(term)
    if _kept(term):
        return [_keeping(term)]
    return [_die(term, _faces(term))] * term.count


def _faces(term: Term) -> list[float]:
    """The chance that a die ends on each face."""
    again = len(term.rerolls) / term.sides
    return [(again + (face not in term.rerolls)) / term.sides for face in range(1, term.sides + 1)]


def _die(term: Term, faces: Sequence[float]) -> Part:
    worths: dict[int, float] = defaultdict(float)
    for face, chance in enumerate(faces, 1):
        worths[term.worth(face)] += chance
    return _runs([worths[worth] for worth in sorted(worths)], min(worths))


def _runs(chances: Iterable[float], low: int) -> Part:
    part = []
    for chance, alike in groupby(chances):
        part.append(Run(low, len(list(alike)), chance))
        low += part[-1].width
    return part


def _negated(part: Part) -> Part:
    return [Run(1 - run.low - run.width, run.width, run.chance) for run in part]


def _width(part: Part) -> int:
    return max(run.low + run.width for run in part) - min(run.low for run in part)


def _plus(spread: Spread, part: Part) -> Spread:
    low = min(run.low for run in part)
    after = [0.0] * (len(spread.chances) + _width(part) - 1)
    for start, width, chance in part:
        sums = _windows(spread.chances, width)
        at = slice(start - low, start - low + len(sums))
        if len(part) == 1:
            after = [chance * more for more in sums]
        else:
            after[at] = [had + chance * more for had, more in zip(after[at], sums, strict=True)]
    return Spread(spread.low + low, after)


def _windows(chances: list[float], width: int) -> list[float]:
    """Each sum of `width` neighbours. Working in from both ends keeps the tiny tails accurate."""
    if width == 1:
        return chances
    padding = [0.0] * (width - 1)

    def rising(values: list[float], count: int) -> list[float]:
        running = list(accumulate((values + padding)[:count]))
        return running[:width] + list(map(sub, running[width:], running))

    length = len(chances) + width - 1
    return rising(chances, length // 2) + rising(chances[::-1], length - length // 2)[::-1]


def _exploding(term: Term) -> list[Part]:
    """Each die ends on a face below the top, and the top faces on the way are one more part."""
    count, sides, top = term.count, term.sides, term.worth(term.sides)
    tops = [(1 - 1 / sides) ** count]
    while len(tops) <= count / (sides - 1) or tops[-1] > _UNLIKELY:
        tops.append(tops[-1] * (count + len(tops) - 1) / len(tops) / sides)
    on_the_way = [Run(n * top, 1, chance) for n, chance in enumerate(tops)]
    if sides == 2 and count + len(tops) > MAX_DRAWN:  # no larger die gets near the stop
        stopped = [
            Run(
                (MAX_DRAWN - ended) * top - (count - ended) * term.worth(1),
                1,
                comb(MAX_DRAWN, ended) / 2**MAX_DRAWN,
            )
            for ended in range(count)
        ]
        on_the_way = on_the_way[: MAX_DRAWN - count + 1] + stopped
    return [*[_die(term, [1 / (sides - 1)] * (sides - 1))] * count, on_the_way]


def _kept(term: Term) -> int:
    """How many dice are kept, or 0 if they all are."""
    return (term.keep or term.count - term.drop) % term.count


def _keeping(term: Term) -> Part:
    """For each face that the worst kept die may show, add up the dice that beat it."""
    count, kept = term.count, _kept(term)
    highest = term.lowest == bool(term.drop)
    faces = _faces(term)[:: 1 if highest else -1]  # the worst first
    runs = _runs(faces, 0)
    chances = [0.0] * (kept * (term.sides - 1) + 1)
    for worst, (same, worse) in enumerate(zip(faces, accumulate([0.0, *faces]), strict=False)):
        better = [
            Run(max(low - worst, 1), min(width, low + width - worst - 1), chance)
            for low, width, chance in runs
            if low + width > worst + 1
        ]
        above: list[float] = []
        for beating in reversed(range(kept if better else 1)):  # Horner's rule
            rest = count - beating
            ways = fsum(
                comb(rest, ties) * same**ties * worse ** (rest - ties)
                for ties in range(kept - beating, rest + 1)
            )
            more = _plus(Spread(0, above), better).chances if above else []
            above = [comb(count, beating) * ways, *more]
        at = slice(kept * worst, kept * worst + len(above))
        chances[at] = [had + more for had, more in zip(chances[at], above, strict=True)]
    ordered = chances if highest else chances[::-1]
    return [Run(value, 1, chance) for value, chance in enumerate(ordered, kept * term.worth(1))]


def _keeping_work(term: Term) -> int:
    kept, runs = _kept(term), len(_runs(_faces(term), 0))
    each_face = kept * ((term.count - kept + 1) * _BINOMIAL + (runs + 1) * _CALL)
    adding = (kept - 1) * (kept * runs * _WINDOW + 2) * term.sides // 4
    return term.sides * (each_face + adding)
