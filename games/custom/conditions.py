"""The GM gives a character a condition from the design's list, or clears one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from games.core import Character, Dice, Offer, Place, Secret
from games.custom.design import Condition
from games.custom.sheet import Sheet, conditions_of, with_condition, without_condition
from games.custom.state import Custom
from games.fields import Choice, Later, Option, Values
from games.words import signed


def offers(table: Custom, who: Character[Sheet]) -> Iterator[Offer]:
    held = conditions_of(table.settings, who.sheet)
    if others := [each for each in table.settings.live_conditions if each not in held]:
        yield Offer(
            "give_condition",
            "Give a condition",
            partial(_give, table, who),
            about=who.id,
            fields=Later(
                lambda: [Choice("condition", "Condition", list(map(_option, others)), buttons=True)]
            ),
            place=Place.CHARACTER,
        )
    for each in held:
        clear = partial(_clear, table, who, each)
        yield Offer(
            f"clear_{each.key}", f"Clear {each.name}", clear, about=who.id, place=Place.CHARACTER
        )


def _option(condition: Condition) -> Option:
    modifier = f" {signed(condition.modifier)}" if condition.modifier else ""
    return Option(condition.key, condition.name + modifier)


def _give(table: Custom, who: Character[Sheet], values: Values, dice: Dice) -> Custom:
    given = next(each for each in table.settings.conditions if each.key == values.text("condition"))
    table = table.with_sheet(who.id, with_condition(who.sheet, given.key))
    return _tell(table, who, f"{who.name} takes a condition: {given.name}.")


def _clear(
    table: Custom, who: Character[Sheet], condition: Condition, values: Values, dice: Dice
) -> Custom:
    table = table.with_sheet(who.id, without_condition(who.sheet, condition.key))
    return _tell(table, who, f"{who.name} is rid of a condition: {condition.name}.")


def _tell(table: Custom, who: Character[Sheet], text: str) -> Custom:
    return table.say(text, Secret() if who.npc else None, about=[who.id])
