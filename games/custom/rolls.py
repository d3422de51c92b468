"""Turns a design's roll, such as `1d20+{Agility}`, into notation for one character."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from games import dice
from games.core import Character
from games.custom import formulas, limits, roll_patterns
from games.custom.design import NUMERIC, Design, Field, Mechanics
from games.custom.roll_patterns import Part, Pattern, Slot
from games.custom.sheet import Numbers, Row, Sheet, numbers
from games.dice import Term
from games.refusal import Refusal


@dataclass(frozen=True, slots=True)
class Filled:
    """A roll with its numbers in. What it reads is for its roller and the GMs if it is `secret`."""

    notation: str  # canonical; empty if there are no dice to roll, and then the total is `flat`
    flat: int  # the sum of its plain numbers
    working: str  # "Agility 3, Level 2"
    secret: bool
    target: int | None = None  # even one that the notation leaves out
    under: bool = False

    def margin(self, total: int) -> int | None:
        if self.target is None:
            return None
        return self.target - total if self.under else total - self.target


@dataclass(frozen=True, slots=True)
class Changes:
    """What a test does to its roll."""

    bonus: int = 0
    edge: int = 0  # 1 for one more die with the worst dropped, -1 for the best
    target: int | None = None  # in place of the roll's own
    hidden: bool = False  # the target stays out of the notation
    mechanics: Mechanics | None = None  # the design's, if none


_UNCHANGED = Changes()


def check(text: str, *, needs_dice: bool = True) -> None:
    """Refuses a roll that cannot work whatever its numbers are. Its names are not looked up."""
    pattern = roll_patterns.read(text)
    if needs_dice and all(part.sides is None for part in pattern.parts):
        raise Refusal(f"This has no dice in it. A roll looks like {roll_patterns.EXAMPLE}.")
    for slot in (pattern.target, *(part.count for part in pattern.parts)):
        if isinstance(slot, int) and slot > limits.NUMBER:
            raise Refusal(f"Numbers go up to {limits.NUMBER}, so {slot} is too large.")
    if any(part.rule[:1] in ("k", "d") and part.number == 0 for part in pattern.parts):
        raise Refusal("Keep or drop at least one die, as in 4d6kh3.")
    for part in pattern.parts:
        if part.sides == 0:
            raise Refusal(f"A die needs at least one side, as in {roll_patterns.EXAMPLE}.")
        fixed = isinstance(part.count, int) and isinstance(part.number, int)
        if fixed and part.rule.startswith("k") and int(part.number) > int(part.count) > 0:
            raise Refusal(f"Cannot keep {part.number} of {part.count} dice.")
    if terms := [_sample(part, 1) for part in pattern.parts if part.sides is not None]:
        dice.parse(dice.written(terms))


def example(text: str) -> str:
    """The dice of a roll, with likely numbers in place of its names."""
    parts = roll_patterns.read(text).parts
    terms = [_sample(part, 3) for part in parts if part.sides is not None]
    return dice.parse(dice.written(terms)).canonical


def _sample(part: Part, count: int) -> Term:
    """With numbers that work, if any do."""

    def known(slot: Slot | None, otherwise: int) -> int:
        return slot if isinstance(slot, int) else otherwise

    rerolls = tuple(face for face in part.rerolls if isinstance(face, int))
    number, count = known(part.number, 1), known(part.count, 0) or count
    if part.rule.startswith("d") and not isinstance(part.count, int):
        count = max(count, number + 1)
    return _term(
        part,
        count=count,
        sides=known(part.sides, max([6, *rerolls])),
        rerolls=rerolls or (1,) * bool(part.rerolls),
        number=min(number, count) if part.rule.startswith("k") else number,
        times=known(part.times, 1),
    )


def _term(
    part: Part, *, count: int, sides: int, rerolls: tuple[int, ...], number: int, times: int
) -> Term:
    return Term(
        -part.sign if times < 0 else part.sign,
        count,
        sides,
        fudge=part.fudge,
        explodes=part.explodes,
        rerolls=rerolls,
        keep=number if part.rule.startswith("k") else 0,
        drop=number if part.rule.startswith("d") else 0,
        lowest=part.rule.endswith("l"),
        at_least=number if part.rule == "cs>=" else None,
        at_most=number if part.rule == "cs<=" else None,
        times=None if abs(times) == 1 else abs(times),
    )


def has_target(text: str) -> bool:
    return roll_patterns.read(text).target is not None


def missing(design: Design, text: str, rows: Field | None = None) -> str:
    """Why a roll cannot be made now, if it names what is not a number on the sheet."""
    for name in formulas.names_in(text):
        field = design.named(name, rows)
        if field is None or field.kind not in NUMERIC:
            return _no_number(design, name, rows)
    return ""


def _no_number(design: Design, name: str, rows: Field | None) -> str:
    return f"The sheet has no number called “{design.name_now(name, rows)}”."


def initiative(design: Design, who: Character[Sheet]) -> Filled:
    """An NPC's is `secret` only if it reads a number."""
    return fill(design, who.sheet, design.mechanics.initiative, npc=who.npc)


def fill(
    design: Design,
    sheet: Sheet,
    text: str,
    *,
    npc: bool = False,
    rows: Field | None = None,
    row: Row | None = None,
    changes: Changes = _UNCHANGED,
    known: Numbers | None = None,
) -> Filled:
    """Refuses what cannot be rolled. `known` saves working the sheet out again for each roll."""
    values = (known or numbers(design, sheet)).values
    read: dict[str, tuple[str, int]] = {}

    def value_of(name: str) -> int:
        field = design.named(name, rows)
        if field is None or field.kind not in NUMERIC:
            raise Refusal(_no_number(design, name, rows))
        value = values.get(field.key, (row or {}).get(field.key))
        read[field.key] = field.name, value if isinstance(value, int) else field.initial
        return read[field.key][1]

    def number(slot: Slot) -> int:
        return slot if isinstance(slot, int) else formulas.evaluate(slot, value_of)

    pattern, mechanics = roll_patterns.read(text), changes.mechanics or design.mechanics
    target = changes.target
    if target is None and pattern.target is not None:
        target = number(pattern.target)
    terms, flat, bonus, emptied = _terms(pattern, number, changes, mechanics)
    if pattern.under and target is not None:
        target += bonus
    else:
        flat += bonus
    notation = ""
    if terms:
        # The notation has no targets below 0, so the log then proves the total alone.
        shown = None if changes.hidden or target is None or target < 0 else target
        notation = _canonical(terms, flat, shown, under=pattern.under)
    working = [f"{name} {value}".replace(" -", " −") for name, value in read.values()]
    return Filled(
        notation,
        flat,
        ", ".join([*working, *(["a pool of 0"] if emptied else [])]),
        secret=bool(read) if npc else not design.secret_keys.isdisjoint(read),
        target=target,
        under=pattern.under,
    )


def _canonical(terms: list[Term], flat: int, target: int | None, *, under: bool) -> str:
    every = [*terms, *([Term(1, flat)] if flat else [])]
    if every[0].sign < 0 and flat > 0:
        every.insert(0, every.pop())
    try:
        return dice.parse(dice.written(every, target, under)).canonical
    except Refusal as refusal:
        raise Refusal(f"With these numbers it cannot be rolled. {refusal.message}") from refusal


def _terms(
    pattern: Pattern, number: Callable[[Slot], int], changes: Changes, mechanics: Mechanics
) -> tuple[list[Term], int, int, bool]:
    """The dice, the plain numbers' sum, the bonus still to add, and whether the pool was empty.

    The pool is the first dice. It alone gains dice, and has advantage.
    """
    flat = sum(p.sign * number(p.count) * number(p.times) for p in pattern.parts if p.sides is None)
    thrown = [part for part in pattern.parts if part.sides is not None]
    if not thrown:
        return [], flat, changes.bonus, False
    first, bonus, edge = thrown[0], changes.bonus, changes.edge
    if edge and first.explodes and not first.rule:  # no die of these can be dropped
        bonus, edge = bonus + edge * mechanics.advantage_bonus, 0
    edge *= -1 if pattern.under else 1
    count = number(first.count)
    if mechanics.bonus == "dice":
        count, bonus = count + bonus, 0
    if first.rule.startswith("cs"):  # nor of these, so it is simply one more or one fewer
        count, edge = count + edge, 0
    pool = _dice(first, max(0, count), number)
    others = [term for part in thrown[1:] for term in _dice(part, number(part.count), number)]
    emptied = count <= 0 and not any(term.sign > 0 for term in others)
    if emptied and mechanics.empty_pool:
        empty = roll_patterns.read(mechanics.empty_pool)
        pool, more, _, _ = _terms(empty, number, _UNCHANGED, Mechanics())
        flat += more
    if pool and edge and not (pool[0].counts or pool[0].explodes):
        pool[0] = _with_edge(pool[0], high=edge * pool[0].sign > 0)
    return [*pool, *others], flat, bonus, emptied


def _dice(part: Part, count: int, number: Callable[[Slot], int]) -> list[Term]:
    """None if no die would count. Fewer than no dice are so many subtracted."""
    sides, times = number(part.sides or 0), number(part.times)
    rerolls, chosen = dict.fromkeys(map(number, part.rerolls)), max(0, number(part.number))
    if count < 0:
        count, times = -count, -times
    if part.rule.startswith("k"):
        chosen = min(chosen, count)
    kept = {"k": chosen, "d": count - chosen}.get(part.rule[:1], count)
    if kept <= 0 or not times:
        return []
    if sides < 1:
        raise Refusal(f"With these numbers it cannot be rolled: a die would have {sides} sides.")
    shown = tuple(face for face in rerolls if 1 <= face <= sides)
    return [_term(part, count=count, sides=sides, rerolls=shown, number=chosen, times=times)]


def _with_edge(term: Term, *, high: bool) -> Term:
    """One more die to choose from, or one fewer where the choice already leans the other way."""
    kept = term.keep or term.count - term.drop
    keeps_high = term.lowest == bool(term.drop)
    if kept == term.count or keeps_high == high:
        return replace(term, count=term.count + 1, keep=kept, drop=0, lowest=not high)
    keep = kept if kept < term.count - 1 else 0
    return replace(term, count=term.count - 1, keep=keep, drop=0, lowest=not keeps_high)
