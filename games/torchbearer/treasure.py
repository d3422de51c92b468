"""Spending treasure and cash for dice on a Resources test."""

from collections import Counter
from itertools import count, takewhile

from games.fields import Choice, Choices, Field, Group, Layout, Option, Values
from games.refusal import Refusal
from games.results import Role
from games.torchbearer import inventory, stowing
from games.torchbearer.attempt import Picks, Spent
from games.torchbearer.bout import Side
from games.torchbearer.sheet import Sheet
from games.torchbearer.skills import RESOURCES
from games.torchbearer.state import Table
from games.words import listed

MOST_DICE = 30


def _purse(sheet: Sheet) -> Counter[tuple[str, int]]:
    """How many there are of each name and value, in whichever slots."""
    purse = Counter[tuple[str, int]]()
    for item in sheet.items:
        if item.value and item.count:
            purse[item.name, item.value] += item.count
    return purse


def _answer(spent: Spent) -> str:
    return f"{spent.count}:{spent.value}:{spent.name}"


def fields(side: Side) -> Layout:
    """A tick for each single thing, and for each stack a choice of how many."""
    skill, purse = side.attempt.terms.skill, _purse(side.who.sheet)
    if skill not in (RESOURCES, "") or not purse:
        return []
    meant = [_answer(spent) for spent in side.attempt.meant.treasure]
    singles, stacks = list[Option](), list[Field]()
    for (name, value), held in purse.items():
        amounts = range(1, min(held, max(1, MOST_DICE // value)) + 1)
        ways = [Spent(name=name, value=value, count=number) for number in amounts]
        if held == 1:
            singles.append(Option(_answer(ways[0]), f"{name}: +{value}D"))
            continue
        options = [Option(_answer(way), f"{way.count} of {held}: +{way.dice}D") for way in ways]
        chosen = next((each.value for each in options if each.value in meant), None)
        stacks.append(Choice(f"cash_{len(stacks)}", name, [Option("", "None"), *options], chosen))
    ticked = [each.value for each in singles if each.value in meant]
    ticks = [Choices("treasure", "Treasure", singles, ticked)] if singles else []
    return [
        Group(
            "Spend treasure and cash",
            [*stacks, *ticks],
            folded=not (skill or meant),
            hint="It is spent, pass or fail." if skill else "Only on a Resources test.",
        )
    ]


def read(values: Values) -> tuple[Spent, ...]:
    stacks = takewhile(values.__contains__, (f"cash_{place}" for place in count()))
    answers = filter(None, (*map(values.text, stacks), *values.many("treasure")))
    parts = (answer.split(":", 2) for answer in answers)
    return tuple(Spent(name=name, value=int(value), count=int(n)) for n, value, name in parts)


def check(side: Side, picks: Picks) -> None:
    if picks.treasure and side.attempt.terms.skill != RESOURCES:
        raise Refusal("Treasure and cash add dice only to a Resources test.")
    if (dice := sum(spent.dice for spent in picks.treasure)) > MOST_DICE:
        raise Refusal(f"One test can take {MOST_DICE}D of treasure and cash; this is {dice}D.")
    for spent in picks.treasure:
        if spent.name in (picks.gear, picks.supplies):
            raise Refusal(f"{spent.name} cannot be both spent and used as gear or supplies.")


def pay(table: Table, who: int, treasure: tuple[Spent, ...]) -> Table:
    if not treasure:
        return table
    items = table.sheet(who).items
    for spent in treasure:
        for _ in range(spent.count):
            place = next(
                place
                for place, item in enumerate(items)
                if item.count and (item.name, item.value) == (spent.name, spent.value)
            )
            items = inventory.split(items, place, 1)[0]
    what, dice = listed(each.counted for each in treasure), sum(each.dice for each in treasure)
    return stowing.with_items(table, who, items).say(
        f"{table.name(who)} spends {what}: +{dice}D.", about=[who], role=Role.STEP
    )
