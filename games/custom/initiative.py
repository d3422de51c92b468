"""Rolling for a turn order. Everyone's dice are one entry of the log, so they have one audience."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction

from games import dice as notation
from games.core import Dice, Secret
from games.custom import roll_patterns, rolls
from games.custom.order import Entrant, Order, possessive
from games.custom.rolls import Filled
from games.custom.sheet import Sheet
from games.custom.state import Custom
from games.refusal import Refusal
from games.results import Role

RULE = (
    "Everyone is rolled for at once. The highest goes first, or the side with the higher average. "
    "Ties go to the party, then to whoever is listed first."
)


def for_all(table: Custom, order: Order, dice: Dice) -> tuple[Custom, Order]:
    here = order.in_play(table)
    absent = [e.but(total=None, secret=False, entry=None) for e in order.entrants if e not in here]
    table, rolled = _rolled(table, here, dice)
    order = order.but(entrants=(*sorted(rolled, key=_rank), *absent))
    if order.by_side:
        party, others = (_average(e for e in rolled if e.party == side) for side in (True, False))
        order = order.with_first(party=party >= others)
    return table, order


def joining(table: Custom, order: Order, new: list[Entrant], dice: Dice) -> tuple[Custom, Order]:
    """Each goes before the first whom it beats, and the rest stay as the GM left them."""
    table, rolled = _rolled(table, new, dice)
    placed = list(order.entrants)
    for each in rolled:
        beaten = (
            at for at, e in enumerate(placed) if e.total is not None and _rank(each) < _rank(e)
        )
        placed.insert(next(beaten, len(placed)), each)
    return table, order.but(entrants=tuple(placed))


def _rank(entrant: Entrant) -> tuple[int, bool, int]:
    return -(entrant.total or 0), not entrant.party, entrant.id


def _average(side: Iterable[Entrant]) -> Fraction:
    totals = [each.total or 0 for each in side]
    return Fraction(sum(totals), len(totals) or 1)


def _filled(table: Custom, entrant: Entrant) -> Filled:
    """A squad rolls once, and a name with no sheet rolls as a new character would."""
    design = table.settings
    try:
        if entrant.members:
            return rolls.initiative(design, entrant.here(table)[0])
        return rolls.fill(design, Sheet(), design.mechanics.initiative)
    except Refusal as refusal:
        raise Refusal(f"{entrant.called(table)}: {refusal.message}") from refusal


def _same_dice_for_all(text: str) -> bool:
    """Whether a sheet's numbers only add to the roll, so that its dice betray none of them."""
    thrown = [part for part in roll_patterns.read(text).parts if part.sides is not None]
    slots = (s for p in thrown for s in (p.count, p.sides, p.number, p.times, *p.rerolls))
    return all(isinstance(slot, int) for slot in slots) and all(part.count for part in thrown)


def _bare(filled: Filled) -> str:
    parsed = notation.parse(filled.notation)
    assert isinstance(parsed, notation.Sum)
    return notation.written(term for term in parsed.terms if term.sides)


def _rolled(table: Custom, entrants: list[Entrant], dice: Dice) -> tuple[Custom, list[Entrant]]:
    asked = [(each, _filled(table, each)) for each in entrants]  # any refusal comes before a die
    hides = any(filled.secret for _, filled in asked)
    sealed = hides and not _same_dice_for_all(table.settings.mechanics.initiative)
    found = []
    for each, filled in asked:
        name, total, entry = each.called(table), filled.flat, None
        label = f"{possessive(name)} initiative"
        if filled.notation and filled.secret and not sealed:
            rolled = dice.roll(_bare(filled), label=f"{label}, before hidden numbers")
            total, entry = rolled.result["total"] + filled.flat, rolled.entry
        elif filled.notation:
            rolled = dice.roll(
                filled.notation,
                label=label,
                working=filled.working,
                secret=Secret() if sealed else None,
            )
            total, entry = rolled.result["total"], rolled.entry
        if filled.secret or sealed or not filled.notation:  # the dice do not show the total
            hero = each.hero(table)
            told = Secret(frozenset([hero] if hero else [])) if filled.secret else None
            text = f"Initiative for {name}: {total}" + (
                f" ({filled.working})" if filled.working else ""
            )
            table = table.say(f"{text}.", told, about=each.named(table), role=Role.STEP)
        found.append(each.but(total=total, secret=filled.secret, entry=entry))
    return table, found
