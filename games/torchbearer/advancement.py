"""Marks, rises, and the tax on Nature."""

from games.references import Who
from games.torchbearer.conditions import Condition
from games.torchbearer.deeds import recorded
from games.torchbearer.outcome import Outcome
from games.torchbearer.sheet import Rating
from games.torchbearer.skills import BASES, NATURE, highest
from games.torchbearer.state import Table


def needed(value: int) -> tuple[int, int]:
    """The passes and failures that raise a rating."""
    return max(1, value), max(0, value - 1)


def mark(table: Table, character: int, name: str, *, passed: bool, base: str = "") -> Table:
    return table if table.characters[character].npc else _mark(table, character, name, passed, base)


def _mark_reads(table: Table, character: int, name: str, *_: object) -> list[str]:
    return [f"{character}.conditions", *(f"{character}.rating.{each}" for each in (name, NATURE))]


@recorded("mark", _mark_reads)
def _mark(table: Table, character: Who, name: str, passed: bool, base: str) -> Table:
    who = table.characters[character]
    rating = who.sheet.rating(name)
    if who.sheet.has(Condition.SICK) or rating.value >= highest(name):
        return table
    if not who.sheet.knows(name):
        return _learn(table, character, name, base)
    passes, fails = needed(rating.value)
    rating = rating.but(
        passes=min(passes, rating.passes + passed), fails=min(fails, rating.fails + (not passed))
    )
    if (rating.passes, rating.fails) == (passes, fails):
        rating = Rating(value=rating.value + 1, base=rating.base)
        table = table.say(f"{who.name}’s {name} rises to {rating.value}.", about=[character])
    return table.with_sheet(character, who.sheet.with_rating(name, rating))


def _learn(table: Table, character: int, name: str, base: str) -> Table:
    sheet = table.sheet(character)
    base = "" if name in BASES else sheet.base(name, base)
    rating = Rating(attempts=sheet.rating(name).attempts + 1, base=base)
    if rating.attempts >= sheet.rating(NATURE).value:
        rating = Rating(value=2, base=base)
        table = table.say(f"{table.name(character)} learns {name}, at 2.", about=[character])
    return table.with_sheet(character, sheet.with_rating(name, rating))


def tax_due(outcome: Outcome, *, channelled: bool, in_place: bool, within: bool) -> int:
    """One roll is taxed once, even if Nature was both rolled and channelled."""
    if outcome.margin < 0:
        return -outcome.margin if channelled or (in_place and not within) else 0
    return int(channelled and outcome.passed and not within)


def tax(table: Table, character: int, amount: int) -> Table:
    return _tax(table, character, amount) if amount else table


@recorded("tax", lambda table, who, amount: [f"{who}.rating.{NATURE}", f"{who}.taxed"])
def _tax(table: Table, character: Who, amount: int) -> Table:
    sheet, name = table.sheet(character), table.name(character)
    if amount < sheet.nature:
        table = table.with_sheet(character, sheet.but(taxed=sheet.taxed + amount))
        return table.say(f"{name}’s Nature is taxed to {sheet.nature - amount}.", about=[character])
    lower = Rating(value=max(0, sheet.rating(NATURE).value - 1))
    table = table.with_sheet(character, sheet.with_rating(NATURE, lower).but(taxed=0))
    return table.say(
        f"{name}’s Nature is taxed to 0: its maximum drops to {lower.value}.", about=[character]
    )
