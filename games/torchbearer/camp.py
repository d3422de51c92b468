"""Phases, and what is done in camp and town: giving checks, eating and recovering."""

import re
from collections.abc import Iterator
from typing import Annotated

from games.core import Dice, Offer, Place
from games.fields import Choice, Number, Option, Values, fold
from games.references import Who, one_of
from games.refusal import Refusal
from games.results import Role
from games.torchbearer import checks, leaving, levels, ordinary, picks, recovery, rolling
from games.torchbearer.afflictions import afflict, relieve
from games.torchbearer.attempt import Terms
from games.torchbearer.bout import Side
from games.torchbearer.conditions import RECOVERY, Condition
from games.torchbearer.deeds import recorded
from games.torchbearer.inventory import WORN, Item
from games.torchbearer.state import Character, Phase, Table, living, named
from games.words import count

_PHASES = {
    Phase.ADVENTURE: ("Set out on the adventure", "The party sets out. It is turn 1."),
    Phase.CAMP: ("Make camp", "The party makes camp, and the count of turns restarts."),
    Phase.TOWN: ("Enter town", "The party enters town."),
}
_FOUND, _NOTHING = "found", "nothing"
_EDIBLE = re.compile(
    r"\b(ration|food|provision|meal|bread|loaf|loaves|biscuit|hardtack|cheese|meat|jerky|sausage"
    r"|ham|fish|stew|soup|pie|apple|fruit|berries|nut|mushroom|honey|game|forage"
    r"|ale|beer|mead|cider|milk|(water|wine)(skin)?)s?\b"
)


def enter(table: Table, phase: Phase) -> Table:
    table = _enter_phase(ordinary.accept_results(table), phase)
    return levels.announce(table) if phase is Phase.TOWN else table


def _phase_reads(table: Table, phase: str) -> list[str]:
    fields = ("conditions", "checks", "tried", "rested")
    sheets = (f"{who.id}.{field}" for who in table.company for field in fields)
    return ["phase", "stint", "turn", "lights", *sheets]


@recorded("phase", _phase_reads)
def _enter_phase(table: Table, name: Annotated[str, one_of(*Phase)]) -> Table:
    party, phase = table.party, Phase(name)
    table = table.say(_PHASES[phase][1], role=Role.OPENING)
    for who in table.company:
        sheet = who.sheet.but(tried=(), rested=())
        if party.phase is Phase.CAMP and sheet.checks:
            table = table.say(
                f"{who.name} loses {count(sheet.checks, 'unspent check')}.", about=[who.id]
            )
            sheet = sheet.but(checks=0)
        table = table.with_sheet(who.id, sheet)
        if party.phase is Phase.TOWN and not sheet.conditions:
            table = afflict(table, who.id, Condition.FRESH)
    lights = tuple(light for light in party.lights if light.left > 0 and phase is not Phase.TOWN)
    return table.with_party(
        party.but(phase=phase, stint=party.stint + 1, turn=1, tolls=(), lights=lights)
    )


def offers(table: Table) -> Iterator[Offer]:
    yield from (_enter(table, phase) for phase in Phase if phase is not table.party.phase)
    for who in living(table):
        if who.sheet.has(Condition.HUNGRY):
            yield _eat(table, who)
        resting = table.party.phase is not Phase.ADVENTURE
        if resting and any(condition in RECOVERY for condition in who.sheet.conditions):
            yield _recover(table, who)
        if table.party.phase is Phase.CAMP and who.sheet.checks:
            yield _give(table, who)


def _enter(table: Table, phase: Phase) -> Offer:
    offer = Offer(
        phase.value,
        _PHASES[phase][0],
        lambda *_: enter(table, phase),
        hint="Unspent checks are lost." if table.party.phase is Phase.CAMP else "",
        prose="Set the scene",
        place=Place.STATUS,
    )
    return leaving.with_bills(table, offer) if table.party.phase is Phase.TOWN else offer


def is_food(item: Item) -> bool:
    """A silver fish is treasure, and a honey-coloured hat is worn."""
    plain = item.count and not item.value and item.slot not in WORN
    return bool(plain and _EDIBLE.search(fold(item.name)))


def _meal_reads(table: Table, character: int, item: str) -> list[str]:
    return [f"{character}.conditions", *([f"{character}.stock.{item}"] if item else [])]


@recorded("eat", _meal_reads)
def meal(table: Table, character: Who, item: str) -> Table:
    sheet, name = table.sheet(character), table.name(character)
    if not sheet.has(Condition.HUNGRY):
        return table
    line = f"{name} eats or drinks: {item}." if item else f"{name} eats or drinks what is to hand."
    table = table.with_sheet(character, sheet.stocked(item, -1)).say(line, about=[character])
    return relieve(table, character, Condition.HUNGRY)


def _eat(table: Table, who: Character) -> Offer:
    def run(values: Values, _: Dice) -> Table:
        food = values.text("food")
        if not food:
            raise Refusal(f"Choose what {who.name} eats or drinks.", "food")
        if food == _NOTHING:
            after = recovery.attempt(table, who.id, Condition.HUNGRY)
            return after.say(f"{who.name} goes without food and drink.", about=[who.id])
        return meal(table, who.id, "" if food == _FOUND else food.removeprefix("item:"))

    edible = dict.fromkeys(item.name for item in who.sheet.items if is_food(item))
    options = [
        *([] if edible else [Option("", "Choose…")]),
        *(Option(f"item:{name}", name) for name in edible),
        Option(_FOUND, "Something else: found, bought or shared"),
        Option(
            _NOTHING,
            "Nothing: go without, and move on to other recovery",
            recovery.forbidden(table, who.id, Condition.HUNGRY),
        ),
    ]
    return Offer(
        "eat",
        "Eat or drink",
        run,
        by=who.id,
        about=who.id,
        fields=[Choice("food", "What", options, hint="It costs no check.")],
        place=Place.STATUS,
    )


def _recover(table: Table, who: Character) -> Offer:
    def side(condition: Condition) -> Side:
        ability, ob = RECOVERY[condition]
        return ordinary.begin(table, who.id, Terms(skill=ability, ob=ob, recovers=condition))

    def chosen(values: Values) -> Side:
        return side(Condition(values.text("condition")))

    options = [
        Option(each, f"{each}: {ability} Ob {ob}", recovery.forbidden(table, who.id, each))
        for each, (ability, ob) in RECOVERY.items()
        if who.sheet.has(each)
    ]
    blocked = options[0].blocked if all(option.blocked for option in options) else ""
    if table.party.phase is Phase.CAMP and not (who.sheet.checks or blocked):
        blocked = f"In camp this costs a check, and {who.name} has none."
    return Offer(
        "recover",
        "Recover",
        lambda values, dice: rolling.roll(chosen(values), values, dice),
        by=who.id,
        about=who.id,
        fields=[Choice("condition", "From", options), *picks.fields(side(Condition.ANGRY))],
        preview=lambda values: rolling.preview(chosen(values), values),
        blocked=blocked,
        rolls=True,
        prose="How do you recover?",
        place=Place.STATUS,
    )


def _give(table: Table, who: Character) -> Offer:
    allies = named(each for each in living(table) if each.id != who.id)

    def run(values: Values, _: Dice) -> Table:
        ally, number = table.characters[values.number("to")], values.number("checks")
        return checks.give(table, who.id, ally.id, number).say(
            f"{who.name} gives {count(number, 'check')} to {ally.name}.", about=[who.id, ally.id]
        )

    return Offer(
        "give-checks",
        "Give a check",
        run,
        by=who.id,
        about=who.id,
        fields=[
            Choice("to", "To", allies),
            Number("checks", "Checks", low=1, high=who.sheet.checks, initial=1),
        ],
        blocked="" if allies else "There is nobody to give one to.",
        place=Place.STATUS,
    )
