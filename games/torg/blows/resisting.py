"""Working out what to resist among blows that land together, and the standing order to do so."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from games.fields import Option
from games.refusal import Refusal
from games.torg import harm
from games.torg.blows.state import BlowState
from games.torg.damage import Damage, Effects
from games.torg.possibilities import spendable
from games.torg.table import Torg

WHEN_DROPPED = "resist_when_dropped"
ORDER = Option(WHEN_DROPPED, "Resist a blow that would drop me")

Plan = dict[int, Effects]  # what is resisted, by the blow's id
_NOTHING = Effects()


class _End(NamedTuple):
    """One way through the blows. Up to `spent`, the lesser of two is the better."""

    dying: bool
    out: bool
    wounds: int
    down: bool
    k: bool
    shock: int
    o: bool
    spent: int
    picks: tuple[int, ...]  # for each blow, which of its options

    @property
    def fall(self) -> int:
        return 2 if self.dying else self.out


def checked(table: Torg, chosen: Effects) -> Effects:
    most = table.settings.resisted
    if not chosen:
        raise Refusal("Choose at least one effect to resist.")
    if chosen.cost > most:
        raise Refusal(f"One possibility resists up to {most} effects; those are {chosen.cost}.")
    return chosen


def best(table: Torg, blows: Sequence[BlowState], asked: Mapping[int, Effects]) -> Plan:
    """For the blows in `asked`, with the best effects wherever it names none."""
    options = [
        (_NOTHING,)
        if blow.id not in asked
        else (asked[blow.id],)
        if asked[blow.id]
        else harm.resistances(blow.due(table), table.settings.resisted)
        for blow in blows
    ]
    return _plan(blows, options, min(_ways(table, blows, options, len(asked))))


def to_stay_up(table: Torg, blows: Sequence[BlowState]) -> Plan:
    """The fewest possibilities that keep the victim alive, and awake if they can. Often none."""
    options = _all_options(table, blows)
    if not _ways(table, blows, options, 0)[0].fall:
        return {}
    ways = _ways(table, blows, options, spendable(table, blows[0].victim))
    return _plan(blows, options, min(ways, key=lambda end: (end.fall, end.spent, end)))


def suggested(table: Torg, blows: Sequence[BlowState]) -> Plan:
    """`to_stay_up`, or if a knockout is certain, the fewest that leave the least wounds."""
    if certain_fall(table, blows) != "awake":
        return to_stay_up(table, blows)
    options = _all_options(table, blows)
    ways = _ways(table, blows, options, spendable(table, blows[0].victim))
    return _plan(blows, options, min(ways, key=lambda end: (end.wounds, end.spent, end)))


def certain_fall(table: Torg, blows: Sequence[BlowState]) -> str:
    """What no resisting can keep the victim, "alive" or "awake", if it can better nothing."""
    options = _all_options(table, blows)
    fall = _ways(table, blows, options, 0)[0].fall
    return ("", "awake", "alive")[fall] if fall and not to_stay_up(table, blows) else ""


def hopeless(table: Torg, blows: Sequence[BlowState]) -> str:
    """Says so, if it is."""
    victim = table.characters[blows[0].victim]
    if not (spendable(table, victim.id) and (state := certain_fall(table, blows))):
        return ""
    order = ", so the standing order spent none" if WHEN_DROPPED in victim.orders else ""
    return f"Possibilities alone cannot keep {victim.name} {state}{order}."


def _all_options(table: Torg, blows: Sequence[BlowState]) -> list[tuple[Effects, ...]]:
    most = table.settings.resisted
    return [(_NOTHING, *harm.resistances(blow.due(table), most)) for blow in blows]


def by_order(table: Torg, blows: Sequence[BlowState]) -> Plan:
    ordered = WHEN_DROPPED in table.characters[blows[0].victim].orders
    return to_stay_up(table, blows) if ordered else {}


def _plan(blows: Sequence[BlowState], options: Sequence[Sequence[Effects]], end: _End) -> Plan:
    picked = zip(blows, options, end.picks, strict=True)
    return {blow.id: some[pick] for blow, some, pick in picked if some[pick]}


def _ways(
    table: Torg, blows: Sequence[BlowState], options: Sequence[tuple[Effects, ...]], budget: int
) -> list[_End]:
    sheet = table.sheet(blows[0].victim)
    choices = tuple(zip((blow.effects for blow in blows), options, strict=True))
    return _search(choices, sheet.damage, sheet.toughness, sheet.death_at(table.settings), budget)


@lru_cache(maxsize=64)
def _search(
    choices: tuple[tuple[Effects, tuple[Effects, ...]], ...],
    damage: Damage,
    toughness: int,
    death: int,
    budget: int,
) -> list[_End]:
    """Of the ways that differ only in shock it follows the least, so twenty blows are no burden."""
    start = 0, damage.wounds, damage.down, damage.has_k, damage.has_o
    ways: dict[tuple[int, int, bool, bool, bool], tuple[int, tuple[int, ...]]]
    ways = {start: (damage.shock, ())}
    for effects, options in choices:
        earlier, ways = ways, {}
        for pick, resisted in enumerate(options):
            cost = 1 if resisted else 0
            left = harm.left_of(effects, damage, resisted)
            for (spent, wounds, down, k, o), (shock, picks) in earlier.items():
                key = (
                    spent + cost,
                    min(wounds + left.wounds, 2 * death),
                    down or left.knockdown,
                    k or left.k or left.k_or_o,
                    o or left.o or (k and left.k_or_o),
                )
                if spent + cost <= budget and (
                    key not in ways or shock + left.shock < ways[key][0]
                ):
                    ways[key] = shock + left.shock, (*picks, pick)
    return [
        _End(
            wounds >= death,
            (k and o) or shock >= toughness,
            wounds,
            down,
            k,
            shock,
            o,
            spent,
            picks,
        )
        for (spent, wounds, down, k, o), (shock, picks) in ways.items()
    ]
